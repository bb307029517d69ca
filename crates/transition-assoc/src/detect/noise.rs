//! How large a channel's noise is, at each scale and near each sample.

use std::collections::HashMap;
use std::ops::Range;

use super::{Profile, Samples};
use crate::statistics::{lower_quantile, scattered, sum_of};

/// The windows from which the noise at one scale is estimated.
const WINDOWS: usize = 2048;

/// The root mean square of the values that are not outliers. Unlike the median alone, it sees the
/// flicker of a channel whose changes are mostly zero. Overwrites `values`.
pub(crate) fn robust_deviation(values: &mut [f64], quantum: f64) -> f64 {
    values.iter_mut().for_each(|value| *value = value.abs());
    // A third of normal values lie within 0.43 deviations. That holds up among more outliers than
    // the median does, as when steps follow each other closely.
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    let mut deviation =
        *values.select_nth_unstable_by_key(last / 3, |value| value.to_bits()).1 / 0.43;
    for _ in 0..3 {
        let limit = (3.3 * deviation).max(1.6 * quantum);
        let squares = sum_of(values, |value| if value <= limit { value * value } else { 0.0 });
        let count = values.iter().filter(|&&value| value <= limit).count();
        deviation = (squares / count.max(1) as f64).sqrt();
    }
    deviation
}

/// The deviation of `shifts`, unless `detrended` shows it to be far less. Those are differences
/// between shifts some way apart, in which a long ramp cancels and noise does not.
fn without_ramps(shifts: &mut [f64], detrended: &mut [f64], quantum: f64) -> f64 {
    let deviation = robust_deviation(shifts, quantum);
    if 2 * detrended.len() < shifts.len() {
        return deviation;
    }
    deviation.min(1.25 * robust_deviation(detrended, quantum) / 2f64.sqrt())
}

/// The standard deviation of `shift`, the change between neighbouring windows of `width` samples,
/// within the `free` stretches. It is `None` if they are too short to tell.
pub(super) fn at_scale(
    free: &[Range<usize>],
    width: usize,
    quantum: f64,
    shift: impl Fn(usize) -> f64,
) -> Option<f64> {
    let places = |run: &Range<usize>| (run.len() + 1).saturating_sub(2 * width);
    let total: usize = free.iter().map(places).sum();
    let independent = total as f64 / width as f64;
    if total == 0 || (width > 1 && independent < 8.0) {
        return None;
    }

    let apart = (2 * width).max(8);
    let (mut shifts, mut detrended) = (Vec::with_capacity(WINDOWS), Vec::with_capacity(WINDOWS));
    let (mut run, mut passed) = (0, 0);
    for place in scattered(total, WINDOWS.min((2 * total / width).max(256))) {
        while place >= passed + places(&free[run]) {
            passed += places(&free[run]);
            run += 1;
        }
        let at = free[run].start + width + place - passed;
        let own = shift(at);
        shifts.push(own);
        if at + apart + width <= free[run].end {
            detrended.push(shift(at + apart) - own);
        }
    }
    let deviation = without_ramps(&mut shifts, &mut detrended, quantum);
    // An estimate from few windows may be too low.
    Some(deviation * if width > 1 { 1.0 + 2.0 / independent.sqrt() } else { 1.0 })
}

/// The noise near a sample.
#[derive(Debug, Clone, Copy)]
pub(super) struct Nearby {
    /// Its ratio to the channel's usual noise, and at least 1.
    pub(super) excess: f64,
    /// The size of one count there, and at least the usual one.
    pub(super) quantum: f64,
}

/// Finds where the noise exceeds the channel's usual noise, as it does under load.
#[derive(Debug)]
pub(super) struct LocalNoise {
    usual: f64,
    quantum: f64,
    window: usize,
    /// The noise in each window measured so far, by its first and last sample.
    measured: HashMap<Range<usize>, Nearby>,
}

impl LocalNoise {
    /// A longer recording asks for a surer estimate, and so a longer window.
    pub(super) fn new(profile: &Profile) -> Self {
        let (usual, quantum) = (profile.noise[0], profile.quantum);
        let window = if profile.is_long() { 96 } else { 24 };
        LocalNoise { usual, quantum, window, measured: HashMap::new() }
    }

    /// The noise on the noisier side of `at`.
    pub(super) fn near(&mut self, samples: &Samples, at: usize) -> Nearby {
        let (run, window) = (samples.run_of(at), self.window);
        let cell = window / 4;
        let middle = (at + cell / 2) / cell * cell;
        let [left, right] = [middle.saturating_sub(window), middle].map(|start| {
            let start = start.min(run.end.saturating_sub(window)).max(run.start);
            let range = start..(start + window).min(run.end);
            let measure = || measure(&samples.values[range.clone()], self.usual, self.quantum);
            *self.measured.entry(range.clone()).or_insert_with(measure)
        });
        Nearby { excess: left.excess.max(right.excess), quantum: left.quantum.max(right.quantum) }
    }
}

fn measure(values: &[f64], usual: f64, quantum: f64) -> Nearby {
    let mut steps: Vec<f64> =
        values.array_windows().map(|[before, after]| after - before).collect();
    let changes = steps.iter().copied().filter(|&step| step != 0.0);
    let signs = changes.clone().map(|step| step > 0.0);
    // Only a channel that goes to and fro shows the size of its flicker.
    let flickers = signs.clone().zip(signs.skip(1)).filter(|(a, b)| a != b).count() >= 3;
    let least = changes.map(f64::abs).fold(f64::INFINITY, f64::min);
    let quantum = if flickers { least.max(quantum) } else { quantum };

    let mut detrended: Vec<f64> = steps.windows(4).map(|four| four[3] - four[0]).collect();
    let slope = lower_quantile(&mut steps, 0.5);
    steps.iter_mut().for_each(|step| *step -= slope);
    let deviation = without_ramps(&mut steps, &mut detrended, quantum);
    Nearby { excess: (deviation / usual).max(1.0), quantum }
}
