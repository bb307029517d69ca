//! A command's effect on a channel, with its evidence.

use std::fmt;

/// Which way a command moves a channel.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "lowercase"))]
pub enum Direction {
    /// Up, nine times in ten or more.
    Up,
    /// Down, nine times in ten or more.
    Down,
    /// Up and down in turn, as when the command toggles.
    Alternating,
    /// Either way, in no order.
    Mixed,
}

impl Direction {
    /// The direction of responses given as the number of the firing and whether it rose.
    pub(crate) fn of(responses: &[(usize, bool)]) -> Self {
        let mostly = |count: usize, of: usize| 10 * count >= 9 * of;
        let rises = responses.iter().filter(|response| response.1).count();
        let in_turn = |pair: &&[(usize, bool)]| {
            ((pair[1].0 - pair[0].0) % 2 == 1) == (pair[0].1 != pair[1].1)
        };
        if mostly(rises, responses.len()) {
            Direction::Up
        } else if mostly(responses.len() - rises, responses.len()) {
            Direction::Down
        } else if mostly(responses.windows(2).filter(in_turn).count(), responses.len() - 1) {
            Direction::Alternating
        } else {
            Direction::Mixed
        }
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Direction::Up => "up",
            Direction::Down => "down",
            Direction::Alternating => "alternating",
            Direction::Mixed => "mixed",
        })
    }
}

/// The test that found a rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Basis {
    /// Transitions follow the firings at a like lag.
    Transitions,
    /// The responses are too faint to detect singly, but the mean shifts across the firings.
    MeanShift,
}

impl fmt::Display for Basis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Basis::Transitions => "transitions",
            Basis::MeanShift => "mean-shift",
        })
    }
}

/// A command that moves a channel.
#[derive(Debug, Clone, PartialEq)]
pub struct CommandRule {
    pub(super) command: String,
    pub(super) channel: String,
    pub(super) firings: usize,
    pub(super) responses: usize,
    pub(super) lag: f64,
    pub(super) lag_spread: Option<f64>,
    pub(super) direction: Direction,
    pub(super) size: f64,
    pub(super) probability: f64,
    pub(super) basis: Basis,
    pub(super) indistinguishable: Vec<String>,
    pub(super) look_alikes: Vec<String>,
    pub(super) onsets: Vec<f64>,
}

impl CommandRule {
    /// The command's name.
    pub fn command(&self) -> &str {
        &self.command
    }

    /// The channel's name.
    pub fn channel(&self) -> &str {
        &self.channel
    }

    getters! {
        /// The firings during which the channel was being recorded.
        firings: usize,
        /// The firings that the channel answered.
        responses: usize,
        /// The median seconds from a firing to the onset of its response.
        lag: f64,
        /// A robust standard deviation of the lag; `None` for one response or a mean shift.
        lag_spread: Option<f64>,
        /// Which way the channel moves.
        direction: Direction,
        /// The median absolute size of a response, in the channel's units.
        size: f64,
        /// The posterior probability that the responses are not coincidences.
        probability: f64,
        /// The test that found the rule.
        basis: Basis,
    }

    /// The [`time`](crate::Transition::time) of each transition that is one of the
    /// [`responses`](Self::responses), in order. A mean shift has none.
    pub fn onsets(&self) -> &[f64] {
        &self.onsets
    }

    /// Commands that fit the same responses just as well, so that the data cannot tell which is
    /// the cause. Those that fire within a frame of this one have rules of their own.
    pub fn indistinguishable(&self) -> &[String] {
        &self.indistinguishable
    }

    /// Commands that also precede many of these responses, but explain them worse and were
    /// rejected.
    pub fn look_alikes(&self) -> &[String] {
        &self.look_alikes
    }
}
