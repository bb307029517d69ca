//! Named channels on one clock.

use hashbrown::HashSet;

use crate::table::Content;
use crate::{Clock, Column, PrepError, Table, states};

/// One parameter of a recording: a value for each frame, with NaN where it is missing.
#[derive(Debug, Clone, PartialEq)]
pub struct Channel {
    name: String,
    unit: Option<String>,
    values: Vec<f64>,
    states: Option<Vec<String>>,
}

impl Channel {
    /// A channel of numbers.
    pub fn new(name: impl Into<String>, values: Vec<f64>) -> Self {
        Channel { name: name.into(), unit: None, values, states: None }
    }

    /// A channel of named states, such as `open` and `closed`. Its values are indices into
    /// [`states`](Self::states), which is in alphabetical order.
    pub fn from_states<S: AsRef<str>>(
        name: impl Into<String>,
        states: impl IntoIterator<Item = Option<S>>,
    ) -> Self {
        Channel::from_column(Column::from_texts(name, states))
    }

    pub(crate) fn from_column(column: Column) -> Self {
        let Column { name, unit, values, content, .. } = column;
        let states = if let Content::Text(labels) = content { Some(labels) } else { None };
        Channel { name, unit, values, states }
    }

    /// A column like this channel, with other values.
    pub(crate) fn column_with(&self, values: Vec<f64>) -> Column {
        let (name, unit, states) = (self.name.clone(), self.unit.clone(), self.states.clone());
        Channel { name, unit, values, states }.into_column()
    }

    pub(crate) fn into_column(self) -> Column {
        let content = self.states.map_or(Content::Number, Content::Text);
        Column { unit: self.unit, ..Column::of(self.name, self.values, content) }
    }

    /// Sets the unit, such as `V`.
    #[must_use]
    pub fn with_unit(self, unit: impl Into<String>) -> Self {
        Channel { unit: Some(unit.into()), ..self }
    }

    /// The channel's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The unit, if the input gave one.
    pub fn unit(&self) -> Option<&str> {
        self.unit.as_deref()
    }

    /// The value at each frame.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The values, for cleaning in place.
    pub fn values_mut(&mut self) -> &mut [f64] {
        &mut self.values
    }

    /// Takes the values out.
    pub fn into_values(self) -> Vec<f64> {
        self.values
    }

    /// The labels of a channel of named states; `None` for a channel of numbers.
    pub fn states(&self) -> Option<&[String]> {
        self.states.as_deref()
    }

    /// The label of the state that `value` stands for.
    pub fn label(&self, value: f64) -> Option<&str> {
        states::label(self.states()?, value)
    }
}

/// Named channels on one [`Clock`].
///
/// ```
/// use telemetry_prep::{Channel, Clock, Recording};
///
/// let volts = Channel::new("bus", vec![0.0, 28.1, f64::NAN]);
/// let relay = Channel::from_states("relay", [Some("open"), Some("closed"), None]);
/// let recording = Recording::new(Clock::regular(3, 0.5)?, vec![volts, relay])?;
/// let relay = recording.channel("relay").unwrap();
/// assert_eq!(relay.label(relay.values()[1]), Some("closed"));
/// # Ok::<(), telemetry_prep::PrepError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Recording {
    clock: Clock,
    channels: Vec<Channel>,
}

impl Recording {
    /// Puts channels on a clock.
    ///
    /// # Errors
    /// If a channel does not have one value for each frame, or two have the same name.
    pub fn new(clock: Clock, channels: Vec<Channel>) -> Result<Self, PrepError> {
        check_columns(
            channels.iter().map(|channel| (channel.name(), channel.values.len())),
            clock.len(),
        )?;
        Ok(Recording { clock, channels })
    }

    /// The clock.
    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    /// The time of each frame, in seconds.
    pub fn times(&self) -> &[f64] {
        self.clock.times()
    }

    /// The number of frames.
    pub fn frame_count(&self) -> usize {
        self.clock.len()
    }

    /// The channels, in the input's order.
    pub fn channels(&self) -> &[Channel] {
        &self.channels
    }

    /// Each channel's values, for cleaning in place.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut [f64]> {
        self.channels.iter_mut().map(Channel::values_mut)
    }

    /// Each run of each channel of numbers, for removing spikes in place.
    pub fn runs_mut(&mut self) -> impl Iterator<Item = &mut [f64]> {
        let runs = self.clock.runs();
        self.channels.iter_mut().filter(|channel| channel.states.is_none()).flat_map(
            move |channel| {
                let mut rest = channel.values.as_mut_slice();
                runs.iter().filter_map(move |run| rest.split_off_mut(..run.len()))
            },
        )
    }

    pub(crate) fn parts_mut(&mut self) -> (&Clock, &mut [Channel]) {
        (&self.clock, &mut self.channels)
    }

    /// The channel with exactly this name.
    pub fn channel(&self, name: &str) -> Option<&Channel> {
        self.channels.iter().find(|channel| channel.name == name)
    }

    /// The channels as a table with a row for each frame, without the times.
    pub fn into_table(self) -> Table {
        Table::of(self.channels.into_iter().map(Channel::into_column).collect())
    }

    /// Takes the recording apart.
    pub fn into_parts(self) -> (Clock, Vec<Channel>) {
        (self.clock, self.channels)
    }
}

/// Checks that columns, given as name and length, have distinct names and the expected length.
pub(crate) fn check_columns<'a>(
    columns: impl Iterator<Item = (&'a str, usize)>,
    expected: usize,
) -> Result<(), PrepError> {
    let mut names = HashSet::new();
    for (name, length) in columns {
        if length != expected {
            return Err(PrepError::LengthMismatch { name: name.into(), length, expected });
        }
        if !names.insert(name) {
            return Err(PrepError::DuplicateName { name: name.into() });
        }
    }
    Ok(())
}
