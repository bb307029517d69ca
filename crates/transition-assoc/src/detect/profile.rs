//! What kind of channel this is, and how much it varies when nothing happens.

use super::Samples;
use super::noise::Nearby;
use crate::statistics::{extremes, lower_quantile, scattered};

/// The number of window widths: 1, 2, 4 and so on.
pub(crate) const SCALES: usize = 8;
/// A converter that flickers by one count each way spans two, so a transition must exceed that.
const LEAST_COUNTS: f64 = 2.4;
/// A long recording shows how far the flicker moves a mean, so there two counts that last will do.
const LEAST_LASTING_COUNTS: f64 = 1.4;
/// This many of a channel's usual intervals without a value end a run.
const DROPOUT: usize = 64;
/// The changes that are examined to classify a channel.
const EXAMINED: usize = 4096;

#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Profile {
    /// Whether the channel holds its values exactly, so that every change means something.
    pub(crate) discrete: bool,
    /// Whether a discrete channel's one-sample excursions are signals, and not spikes.
    pub(crate) pulses: bool,
    /// The size of one count: the smallest usual change.
    pub(crate) quantum: f64,
    /// The samples for which the logger repeats each reading.
    pub(crate) hold: usize,
    /// The frames without a value that end a run.
    pub(crate) dropout: usize,
    /// The standard deviations beyond which noise is not expected to reach.
    pub(crate) level: f64,
    /// At each scale, the standard deviation of the difference between neighbouring means.
    pub(crate) noise: Vec<f64>,
}

impl Profile {
    /// Classifies the channel. An analogue one's samples are thinned and split at dropouts.
    pub(super) fn of(samples: &mut Samples, steady_clock: bool) -> Self {
        let values = &samples.values;
        let changes: Vec<usize> = samples.changes().take(EXAMINED).collect();
        let seen = if changes.len() == EXAMINED { changes[EXAMINED - 1] } else { values.len() };
        let step = |at: usize| values[at] - values[at - 1];

        let mut levels: Vec<f64> =
            changes.iter().flat_map(|&at| [values[at - 1], values[at]]).take(128).collect();
        levels.sort_unstable_by(f64::total_cmp);
        levels.dedup();
        let two_levels =
            levels.len() <= 2 && changes.iter().all(|&at| levels.contains(&values[at]));
        let hold = if levels.len() > 3 { usual_hold(samples, &changes) } else { 1 };
        let jitters = |pair: &&[usize]| {
            pair[1] - pair[0] <= 2 && (step(pair[0]) > 0.0) != (step(pair[1]) > 0.0)
        };
        let jitter = changes.windows(2).filter(jitters).count();
        let restless = (jitter >= 3 && 5 * jitter >= changes.len()) || 2 * changes.len() > seen;
        // A logger that writes on change gives a state one row, however long it lasts.
        let pulses = two_levels && (!steady_clock || (jitter >= 3 && 50 * changes.len() <= seen));
        let discrete = pulses || (hold == 1 && !restless);

        let mut sizes: Vec<f64> = changes.iter().map(|&at| step(at).abs()).collect();
        // Without a floor, a noiseless curve's last digits would count as transitions.
        let mut some: Vec<f64> = scattered(values.len(), 256).map(|at| values[at]).collect();
        let floor = 1e-7 * (lower_quantile(&mut some, 0.9) - lower_quantile(&mut some, 0.1));
        // Counts matter only where values repeat. Elsewhere the least change may be a ramp's.
        let repeats = 50 * (changes.len() + samples.runs.len()) < 49 * seen;
        let quantum = if repeats { lower_quantile(&mut sizes, 0.1).max(floor) } else { floor };

        if hold > 1 {
            samples.thin(hold);
        }
        let dropout = DROPOUT * samples.stride();
        if !discrete {
            samples.split_at_dropouts(dropout);
        }
        // The largest of n normal values is near √(2 ln n); the rest is a margin.
        let level = (2.0 * (samples.values.len().max(32) as f64).ln()).sqrt() + 0.8;
        Profile { discrete, pulses, quantum, hold, dropout, level, noise: Vec::new() }
    }

    /// Whether there were some 7,000 samples or more.
    pub(super) fn is_long(&self) -> bool {
        self.level >= 5.0
    }

    /// The usual number of frames from one sample to the next.
    pub(crate) fn samples_apart(&self) -> usize {
        if self.discrete { 1 } else { self.dropout / DROPOUT }
    }

    /// The least change that counts at a scale, where the noise is as usual.
    pub(crate) fn threshold(&self, scale: usize) -> f64 {
        self.threshold_near(scale, Nearby { excess: 1.0, quantum: self.quantum })
    }

    pub(super) fn threshold_near(&self, scale: usize, nearby: Nearby) -> f64 {
        let counts = if scale >= 3 && self.is_long() { LEAST_LASTING_COUNTS } else { LEAST_COUNTS };
        (self.level * self.noise[scale] * nearby.excess).max(counts * nearby.quantum)
    }

    /// The standard deviation of one sample's noise, as far as the first scales show it.
    pub(crate) fn sample_noise(&self) -> f64 {
        extremes(self.noise.iter().copied().take(4)).1 / 2f64.sqrt()
    }
}

/// The longest [`hold`] that a quarter of the runs show. Thinning does a run without one no harm.
fn usual_hold(samples: &Samples, changes: &[usize]) -> usize {
    let runs = changes.chunk_by(|&a, &b| b < samples.run_of(a).end);
    let mut holds: Vec<f64> = runs.map(|changes| -(hold(changes) as f64)).collect();
    hold(changes).max(-lower_quantile(&mut holds, 0.25) as usize)
}

/// The number of samples between readings, if changes come on a regular beat; otherwise 1.
fn hold(changes: &[usize]) -> usize {
    const LONGEST: f64 = 64.0;
    let mut dwells: Vec<f64> =
        changes.array_windows().map(|[before, after]| (after - before) as f64).collect();
    let (shortest, usual) = (lower_quantile(&mut dwells, 0.1), lower_quantile(&mut dwells, 0.4));
    let on_beat = usual <= 1.25 * shortest + 1.0;
    // A slow beat could also be a short schedule of set points, so it needs more changes.
    let enough = dwells.len() as f64 >= 12.0 + 2.0 * usual;
    if enough && on_beat && (2.0..=LONGEST).contains(&shortest) { usual as usize } else { 1 }
}
