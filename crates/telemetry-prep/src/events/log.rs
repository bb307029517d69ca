//! What happened to which asset, and when it was maintained.

use hashbrown::HashMap;

use crate::states::Dictionary;
use crate::{PrepError, TimeNotation};

/// One asset's events, as time and code, and its maintenance; both in any order.
#[derive(Debug, Clone, Default)]
pub(super) struct History {
    pub(super) events: Vec<(f64, usize)>,
    pub(super) maintenance: Vec<f64>,
}

/// The events and the maintenance of some assets, with times in seconds.
///
/// A log of one asset may call it `""`. Maintenance of `""` applies to every asset.
#[derive(Debug, Clone, Default)]
pub struct EventLog {
    pub(super) assets: HashMap<String, History>,
    pub(super) names: Dictionary,
    notation: TimeNotation,
}

impl EventLog {
    /// A log of these events, given in any order as time, asset and event.
    ///
    /// # Errors
    /// If a time is not finite.
    pub fn new<A: AsRef<str>, E: AsRef<str>>(
        events: impl IntoIterator<Item = (f64, A, E)>,
    ) -> Result<Self, PrepError> {
        EventLog::default().with_events(events)
    }

    /// Adds events.
    ///
    /// # Errors
    /// If a time is not finite.
    pub fn with_events<A: AsRef<str>, E: AsRef<str>>(
        mut self,
        events: impl IntoIterator<Item = (f64, A, E)>,
    ) -> Result<Self, PrepError> {
        for (index, (time, asset, event)) in events.into_iter().enumerate() {
            let code = self.names.code(event.as_ref());
            self.record(index, time, asset.as_ref(), |history| history.events.push((time, code)))?;
        }
        Ok(self)
    }

    /// Adds maintenance, given in any order as time and asset.
    ///
    /// # Errors
    /// If a time is not finite.
    pub fn with_maintenance<A: AsRef<str>>(
        mut self,
        records: impl IntoIterator<Item = (f64, A)>,
    ) -> Result<Self, PrepError> {
        for (index, (time, asset)) in records.into_iter().enumerate() {
            self.record(index, time, asset.as_ref(), |history| history.maintenance.push(time))?;
        }
        Ok(self)
    }

    fn record(
        &mut self,
        index: usize,
        time: f64,
        asset: &str,
        add: impl FnOnce(&mut History),
    ) -> Result<(), PrepError> {
        match self.assets.get_mut(asset) {
            _ if !time.is_finite() => return Err(PrepError::TimeNotFinite { index, time }),
            Some(history) => add(history),
            None => add(self.assets.entry(asset.into()).or_default()),
        }
        Ok(())
    }

    /// Sets how times are printed, and so the zone in which calendar periods begin.
    #[must_use]
    pub fn with_notation(self, notation: TimeNotation) -> Self {
        EventLog { notation, ..self }
    }

    /// How the input wrote its times.
    pub fn notation(&self) -> &TimeNotation {
        &self.notation
    }

    /// The assets that have events or maintenance, in alphabetical order.
    pub fn assets(&self) -> impl Iterator<Item = &str> {
        let mut names: Vec<&str> = self.assets.keys().map(String::as_str).collect();
        names.sort_unstable();
        names.into_iter()
    }

    /// The number of events.
    pub fn len(&self) -> usize {
        self.assets.values().map(|history| history.events.len()).sum()
    }

    /// Whether there are no events.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether any maintenance is recorded.
    pub fn has_maintenance(&self) -> bool {
        self.assets.values().any(|history| !history.maintenance.is_empty())
    }

    /// The times of the first and the last event.
    pub fn span(&self) -> Option<(f64, f64)> {
        let times = self
            .assets
            .values()
            .flat_map(|history| &history.events)
            .map(|event| (event.0, event.0));
        times.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }
}
