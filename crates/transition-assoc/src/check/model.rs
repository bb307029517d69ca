//! The learned responses, as they are saved.

use telemetry_prep::itemset_core::FormatVersion;
use telemetry_prep::{CommandLog, Recording};

use super::{Checker, Finding, Habits};
use crate::{AssocError, Direction};

/// What a system's channels do after each command, and between commands.
///
/// [`Association::model`](crate::Association::model) learns one. With the `serde` feature it can be
/// saved; it carries a format version, and loading checks both that and its values.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(transparent))]
pub struct ResponseModel(pub(super) Learned);

#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Learned {
    pub(super) format_version: FormatVersion<1>,
    /// The seconds between frames, and the most that are not a logging gap.
    pub(super) period: f64,
    pub(super) longest_interval: f64,
    /// In alphabetical order.
    pub(super) commands: Vec<String>,
    /// For each command, the seconds within which all its responses begin.
    pub(super) reaches: Vec<f64>,
    pub(super) channels: Vec<ChannelModel>,
}

#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct ChannelModel {
    pub(super) name: String,
    pub(super) states: Option<Vec<String>>,
    pub(super) habits: Habits,
    /// The size up to which the channel often moves with no command.
    pub(super) routine: f64,
    /// The same shortly after a command that has no rule for the channel.
    pub(super) side_effects: f64,
    pub(super) responses: Vec<Expected>,
}

/// One stage of a command's response. Lags are in seconds.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Expected {
    pub(super) command: usize,
    pub(super) lag: f64,
    pub(super) earliest: f64,
    pub(super) latest: f64,
    pub(super) direction: Direction,
    pub(super) size: f64,
    /// How far the size may differ, if it can be judged.
    pub(super) tolerance: Option<f64>,
    /// Whether it is so reliable and so plain that its absence is a finding.
    pub(super) required: bool,
    /// The state in which it always leaves a discrete channel.
    pub(super) state: Option<f64>,
}

impl Expected {
    pub(super) fn signed_size(&self) -> f64 {
        if self.direction == Direction::Down { -self.size } else { self.size }
    }

    /// Whether a transition of this signed size could be the response.
    pub(super) fn fits(&self, size: f64) -> bool {
        let size = match self.direction {
            Direction::Up => size,
            Direction::Down => -size,
            Direction::Alternating | Direction::Mixed => size.abs(),
        };
        size > 0.0 && self.tolerance.is_none_or(|tolerance| (size - self.size).abs() <= tolerance)
    }
}

impl ResponseModel {
    /// The commands that fired in the runs learned from, in alphabetical order.
    pub fn commands(&self) -> &[String] {
        &self.0.commands
    }

    /// The channels that a checked run must have.
    pub fn channels(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.channels.iter().map(|channel| &*channel.name)
    }

    /// Checks a whole run. The findings are in order of time.
    ///
    /// # Errors
    /// If the recording lacks one of the model's channels or has another frame rate, or the log
    /// lies wholly outside its time.
    pub fn check(
        &self,
        recording: &Recording,
        log: &CommandLog,
    ) -> Result<Vec<Finding>, AssocError> {
        log.count_unobserved(recording.clock())?;
        let (period, learned) = (recording.clock().period(), self.0.period);
        if recording.clock().is_steady()
            && self.0.longest_interval <= 20.0 * learned
            && period > 0.0
            && !(0.2..=5.0).contains(&(period / learned))
        {
            return Err(AssocError::OtherPeriod { period, learned });
        }
        let mut checker = Checker::new(self);
        let mut findings = checker.push(recording, log)?;
        findings.extend(checker.finish());
        Finding::sort(&mut findings);
        Ok(findings)
    }
}

#[cfg(feature = "serde")]
mod loading {
    use super::{ChannelModel, Expected, Learned, ResponseModel};
    use crate::detect::SCALES;

    impl<'de> serde::Deserialize<'de> for ResponseModel {
        fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
            let learned = Learned::deserialize(from)?;
            match learned.damage() {
                None => Ok(ResponseModel(learned)),
                Some(place) => Err(serde::de::Error::custom(format!(
                    "the model is damaged at {place}; learn it again"
                ))),
            }
        }
    }

    fn are_sizes(values: impl IntoIterator<Item = f64>) -> bool {
        values.into_iter().all(|value| (0.0..f64::INFINITY).contains(&value))
    }

    impl Learned {
        /// The first part that is not valid.
        fn damage(&self) -> Option<String> {
            if !(self.period > 0.0 && are_sizes([self.period, self.longest_interval])) {
                return Some("its frame period".into());
            }
            let sorted = self.commands.is_sorted_by(|a, b| a < b);
            if !(sorted
                && self.reaches.len() == self.commands.len()
                && are_sizes(self.reaches.iter().copied()))
            {
                return Some("its commands".into());
            }
            let damaged =
                self.channels.iter().find(|channel| !channel.is_valid(self.commands.len()));
            damaged.map(|channel| format!("channel {:?}", channel.name))
        }
    }

    impl ChannelModel {
        fn is_valid(&self, commands: usize) -> bool {
            let (habits, profile) = (&self.habits, &self.habits.profile);
            let (least, most) = habits.long_roughness.unwrap_or_default();
            let counts = [profile.hold, profile.dropout, habits.hold.max(1)];
            let is_valid = |expected: &Expected| {
                expected.command < commands
                    && expected.earliest.is_finite()
                    && expected.state.is_none_or(f64::is_finite)
                    && are_sizes([expected.lag - expected.earliest, expected.latest - expected.lag])
                    && are_sizes([expected.size, expected.tolerance.unwrap_or(0.0)])
            };
            counts.iter().all(|count| (1..=usize::MAX / 64).contains(count))
                && (usize::from(!profile.discrete)..=SCALES).contains(&profile.noise.len())
                && profile.noise.iter().all(|&noise| noise > 0.0 && noise.is_finite())
                && profile.level >= 1.0
                && are_sizes([
                    profile.quantum,
                    profile.level,
                    self.routine,
                    self.side_effects,
                    habits.roughness,
                ])
                && are_sizes([least, most, habits.creep.unwrap_or(0.0)])
                && self.responses.iter().all(is_valid)
        }
    }
}
