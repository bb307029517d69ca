//! Firings paired with the transitions that follow them.

use super::Direction;
use crate::Transition;
use crate::statistics::lower_median;

/// The standard deviation of a normal distribution over its median absolute deviation.
const MAD_TO_DEVIATION: f64 = 1.4826;
/// The transitions after a firing that are considered as its response.
const CANDIDATES: usize = 8;

/// The lags that are searched, in seconds.
#[derive(Debug, Clone, Copy)]
pub(crate) struct LagRange {
    /// The frame period: the finest lag that can be told, and how early a response may be stamped.
    pub(crate) resolution: f64,
    pub(crate) horizon: f64,
}

impl LagRange {
    /// Lags up to half the mean time between `firings` firings, and at least 64 frames.
    pub(crate) fn new(period: f64, duration: f64, firings: usize) -> Self {
        let resolution = if period > 0.0 { period } else { 1.0 };
        let horizon = (duration / (2 * firings.max(1)) as f64).max(64.0 * resolution);
        LagRange { resolution, horizon }
    }
}

/// A firing that the channel was there to answer.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Firing {
    pub(crate) time: f64,
    /// The channel's first and last time in that run.
    pub(crate) run: (f64, f64),
}

/// The `times` that lie within one of the `runs`.
pub(crate) fn observed(times: &[f64], runs: &[(f64, f64)]) -> Vec<Firing> {
    let firing = |&time: &f64| {
        let run = *runs.get(runs.partition_point(|run| run.1 < time))?;
        (run.0 <= time).then_some(Firing { time, run })
    };
    times.iter().filter_map(firing).collect()
}

/// A firing and a transition that may be its response, by their indices.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pair {
    pub(crate) lag: f64,
    pub(crate) firing: usize,
    pub(crate) transition: usize,
}

/// The last firing, of any command, before a transition.
#[derive(Debug, Clone, Copy)]
pub(crate) struct LastFiring {
    pub(crate) lag: f64,
    /// The rate per second at which the channel moves so long after any firing.
    pub(crate) intensity: f64,
}

impl LastFiring {
    /// Whether it comes between the pair's firing and its transition.
    pub(crate) fn interrupts(self, pair: &Pair, range: LagRange) -> bool {
        self.lag < pair.lag - range.resolution
    }
}

/// Each firing with the first few transitions after it, in order of lag.
pub(crate) fn pairs(firings: &[Firing], transitions: &[Transition], range: LagRange) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for (index, firing) in firings.iter().enumerate() {
        let earliest = firing.time - 0.999 * range.resolution;
        let latest = (firing.time + range.horizon).min(firing.run.1);
        let mut first = transitions.partition_point(|found| found.time() < earliest);
        if first > 0
            && transitions[first - 1].time() + transitions[first - 1].uncertainty() >= firing.time
        {
            first -= 1;
        }
        let following = transitions.iter().enumerate().skip(first).take(CANDIDATES);
        for (transition, found) in following.take_while(|(_, found)| found.time() <= latest) {
            let lag = found.time() - firing.time;
            // A faint onset that seems early is taken to be prompt.
            let lag = (lag + found.uncertainty()).min(lag.max(0.0));
            if found.time() >= firing.run.0 {
                pairs.push(Pair { lag, firing: index, transition });
            }
        }
    }
    pairs.sort_by(|a, b| a.lag.total_cmp(&b.lag));
    pairs
}

/// Transitions that follow a command's firings at a like lag, at most one for each firing.
#[derive(Debug, Clone)]
pub(crate) struct Response {
    pub(crate) command: usize,
    /// The number of firings that the channel observed.
    pub(crate) firings: usize,
    /// In order of firing.
    pub(crate) pairs: Vec<Pair>,
    /// The log Bayes factor against these transitions being background.
    pub(crate) evidence: f64,
}

impl Response {
    pub(crate) fn rate(&self) -> f64 {
        self.pairs.len() as f64 / self.firings as f64
    }

    pub(crate) fn lags(&self) -> impl Iterator<Item = f64> {
        self.pairs.iter().map(|pair| pair.lag)
    }

    pub(crate) fn lag(&self) -> f64 {
        lower_median(self.lags())
    }

    pub(crate) fn strength(&self, transitions: &[Transition]) -> f64 {
        strength(&self.pairs, transitions)
    }

    pub(crate) fn direction(&self, transitions: &[Transition]) -> Direction {
        direction(&self.pairs, transitions)
    }

    /// A robust standard deviation of the lags.
    pub(crate) fn spread(&self) -> f64 {
        let lag = self.lag();
        MAD_TO_DEVIATION * lower_median(self.lags().map(|other| (other - lag).abs()))
    }
}

pub(super) fn strength(pairs: &[Pair], transitions: &[Transition]) -> f64 {
    lower_median(pairs.iter().map(|pair| transitions[pair.transition].strength()))
}

pub(super) fn direction(pairs: &[Pair], transitions: &[Transition]) -> Direction {
    let rises = pairs.iter().map(|pair| (pair.firing, transitions[pair.transition].size() > 0.0));
    Direction::of(&rises.collect::<Vec<_>>())
}
