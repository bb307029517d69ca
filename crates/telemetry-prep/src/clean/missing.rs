//! Filling missing values.

use crate::error::positive;
use crate::{ColumnKind, PrepError, Recording, Table, statistics};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Method {
    Neighbour,
    Mean,
    Value(f64),
    Interpolate,
}

/// A way to fill missing values. A gap longer than the limits is left whole, not filled in part.
/// To drop rows instead, see [`Table::complete_rows`].
///
/// ```
/// use telemetry_prep::clean::Fill;
///
/// let mut volts = [0.0, f64::NAN, 8.0];
/// Fill::interpolate().apply_at(&[0.0, 1.0, 4.0], &mut volts)?;
/// assert_eq!(volts[1], 2.0);
/// # Ok::<(), telemetry_prep::PrepError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fill {
    method: Method,
    most_values: usize,
    most_seconds: f64,
}

impl Fill {
    const fn by(method: Method) -> Self {
        Fill { method, most_values: usize::MAX, most_seconds: f64::INFINITY }
    }

    /// Takes the previous value, or the next one at the start, as paper 1 does.
    pub const fn neighbour() -> Self {
        Fill::by(Method::Neighbour)
    }

    /// Takes the mean, or for text the commonest label.
    pub const fn mean() -> Self {
        Fill::by(Method::Mean)
    }

    /// Takes this number. Text is left missing.
    ///
    /// # Errors
    /// If it is not finite.
    pub fn value(value: f64) -> Result<Self, PrepError> {
        let refused = || PrepError::setting("the value to fill in", value, "a finite number");
        value.is_finite().then(|| Fill::by(Method::Value(value))).ok_or_else(refused)
    }

    /// Takes the straight line in time between the values on either side, so the ends stay
    /// missing. Text takes the previous label.
    pub const fn interpolate() -> Self {
        Fill::by(Method::Interpolate)
    }

    /// Fills only gaps of at most this many values.
    #[must_use]
    pub const fn with_longest_gap(self, values: usize) -> Self {
        Fill { most_values: values, ..self }
    }

    /// Fills only gaps whose neighbours are at most this far apart in time.
    ///
    /// # Errors
    /// If `seconds` is not above zero.
    pub fn with_longest_duration(self, seconds: f64) -> Result<Self, PrepError> {
        Ok(Fill { most_seconds: positive("the longest gap", seconds)?, ..self })
    }

    /// Fills values that are one second apart, and returns how many.
    pub fn apply(&self, values: &mut [f64]) -> usize {
        self.for_column(values, false).fill(|index| index as f64, values)
    }

    /// Fills values at these rising times, and returns how many.
    ///
    /// # Errors
    /// If there is not one time for each value.
    pub fn apply_at(&self, times: &[f64], values: &mut [f64]) -> Result<usize, PrepError> {
        crate::recording::check_columns([("values", values.len())].into_iter(), times.len())?;
        Ok(self.for_column(values, false).fill(|index| times[index], values))
    }

    /// Fills each channel, never across a logging gap, and returns how many values.
    pub fn apply_to_recording(&self, recording: &mut Recording) -> usize {
        let (clock, channels) = recording.parts_mut();
        let fill_channel = |channel: &mut crate::Channel| {
            let fill = self.for_column(channel.values(), channel.states().is_some());
            let runs = clock.runs().iter().cloned();
            runs.map(|run| {
                fill.fill(
                    |index| clock.times()[run.start + index],
                    &mut channel.values_mut()[run.clone()],
                )
            })
            .sum::<usize>()
        };
        channels.iter_mut().map(fill_channel).sum()
    }

    /// Fills each column of numbers or text, with rows one second apart, and returns how many
    /// cells.
    pub fn apply_to_table(&self, table: &mut Table) -> usize {
        let columns = table.columns.iter_mut().filter(|column| column.kind() != ColumnKind::Time);
        columns
            .map(|column| {
                self.for_column(&column.values, column.labels().is_some())
                    .fill(|row| row as f64, &mut column.values)
            })
            .sum()
    }

    /// This filling with the mean worked out, and suited to codes if the values are those.
    fn for_column(&self, values: &[f64], codes: bool) -> Fill {
        let present = values.iter().copied().filter(|value| !value.is_nan());
        let method = match (self.method, codes) {
            (Method::Mean, false) => Method::Value(match &present.collect::<Vec<_>>()[..] {
                [] => f64::NAN,
                present => statistics::mean(present),
            }),
            (Method::Mean, true) => Method::Value(
                statistics::commonest(present.map(|code| code as usize))
                    .map_or(f64::NAN, |code| code as f64),
            ),
            (Method::Value(_), true) => Method::Value(f64::NAN),
            (Method::Interpolate, true) => Method::Neighbour,
            (method, _) => method,
        };
        Fill { method, ..*self }
    }

    fn fill(&self, time: impl Fn(usize) -> f64, values: &mut [f64]) -> usize {
        let (mut filled, mut end) = (0, 0);
        while let Some(skipped) = values[end..].iter().position(|value| value.is_nan()) {
            let start = end + skipped;
            end = start + values[start..].iter().take_while(|value| value.is_nan()).count();
            // At an end of the values, the gap's own end stands in for the neighbour, and is NaN.
            let (before, after) = (start.saturating_sub(1), end.min(values.len() - 1));
            let (from, to, duration) = (values[before], values[after], time(after) - time(before));
            if end - start > self.most_values || duration > self.most_seconds {
                continue;
            }
            for (index, value) in values.iter_mut().enumerate().take(end).skip(start) {
                *value = match self.method {
                    Method::Value(given) => given,
                    Method::Interpolate => {
                        from + (to - from)
                            * if duration > 0.0 {
                                (time(index) - time(before)) / duration
                            } else {
                                0.5
                            }
                    }
                    Method::Neighbour | Method::Mean => {
                        if from.is_nan() {
                            to
                        } else {
                            from
                        }
                    }
                };
                filled += usize::from(!value.is_nan());
            }
        }
        filled
    }
}
