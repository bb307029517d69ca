//! Spike removal that leaves steps alone.

use crate::PrepError;
use crate::error::positive;
use crate::statistics::lower_median;

/// The median absolute difference of Gaussian noise, in standard deviations.
const MEDIAN_STEP: f64 = 0.954;
/// A spike is this many times the steps around it.
const LOCAL_RATIO: f64 = 3.0;

/// Finds values that leave the signal and come straight back. Missing values are passed over.
///
/// A spike stands out from both neighbours, on the same side, by more than 6 standard deviations
/// of the noise, twice the difference between those neighbours, and 3 times the steps nearby. The
/// noise is estimated from the median step, and is at least half the signal's resolution. So
/// steps, ramps, overshoots and a flicker of one count are kept.
///
/// ```
/// use telemetry_prep::clean::Spikes;
///
/// assert_eq!(Spikes::default().find(&[5.0, 5.0, 5.0, 50.0, 5.0, 5.0, 5.0]), [3]);
/// assert!(Spikes::default().find(&[0.0, 0.0, 0.0, 0.0, 8.0, 8.0, 8.0, 8.0]).is_empty());
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spikes {
    deviations: f64,
    width: usize,
}

impl Default for Spikes {
    fn default() -> Self {
        Spikes { deviations: 6.0, width: 1 }
    }
}

impl Spikes {
    /// Sets how many standard deviations of the noise a spike must stand out by (default 6).
    ///
    /// # Errors
    /// If it is not above zero.
    pub fn with_deviations(self, deviations: f64) -> Result<Self, PrepError> {
        Ok(Spikes { deviations: positive("the number of deviations", deviations)?, ..self })
    }

    /// Sets how many values in a row a spike may have (default 1). Longer pulses are kept.
    ///
    /// # Errors
    /// If it is not from 1 to 16.
    pub fn with_width(self, width: usize) -> Result<Self, PrepError> {
        let refused = || PrepError::setting("a spike's width", width, "from 1 to 16");
        (1..=16).contains(&width).then_some(Spikes { width, ..self }).ok_or_else(refused)
    }

    /// The indices of the spikes, in order.
    pub fn find(&self, values: &[f64]) -> Vec<usize> {
        self.remove(&mut values.to_vec())
    }

    /// Replaces each spike with the mean of its neighbours, and returns their indices.
    pub fn remove(&self, values: &mut [f64]) -> Vec<usize> {
        let mut present: Vec<f64> =
            values.iter().copied().filter(|value| !value.is_nan()).collect();
        if present.len() < 4 {
            return Vec::new();
        }
        let threshold = self.deviations * noise(&present);
        let mut is_spike = vec![false; present.len()];
        for start in 0..present.len() {
            let ends = (start + 1..=present.len()).take(self.width);
            if let Some((end, level)) = ends
                .into_iter()
                .find_map(|end| Some((end, level_under(&present, start, end, threshold)?)))
            {
                present[start..end].fill(level);
                is_spike[start..end].fill(true);
            }
        }
        let slots = values.iter_mut().enumerate().filter(|(_, value)| !value.is_nan());
        let spikes =
            slots.zip(present.into_iter().zip(is_spike)).filter(|(_, (_, is_spike))| *is_spike);
        spikes
            .map(|((index, value), (level, _))| {
                *value = level;
                index
            })
            .collect()
    }
}

/// If `values[start..end]` is a spike, the level that it left.
fn level_under(values: &[f64], start: usize, end: usize, threshold: f64) -> Option<f64> {
    let (earlier, later) = (&values[..start], &values[end..]);
    let (before, after) = (*earlier.last().or(later.first())?, *later.first().or(earlier.last())?);
    let (low, high) = (before.min(after), before.max(after));
    let height = values[start..end]
        .iter()
        .map(|value| (value - high).max(low - value))
        .fold(f64::INFINITY, f64::min);
    if height <= threshold || height <= 2.0 * (high - low) {
        return None;
    }
    let nearby = earlier.windows(2).rev().take(3).chain(later.windows(2).take(3));
    let steps: Vec<f64> = nearby.map(|pair| (pair[1] - pair[0]).abs()).collect();
    // With one neighbour only, the start of a fast decay must not pass for a spike.
    let local = if earlier.is_empty() || later.is_empty() {
        steps.iter().copied().reduce(f64::max)?
    } else {
        lower_median(steps)
    };
    (height > LOCAL_RATIO * local).then_some(before.midpoint(after))
}

fn noise(values: &[f64]) -> f64 {
    let steps: Vec<f64> =
        values.array_windows().map(|[before, after]| (after - before).abs()).collect();
    let least = steps.iter().copied().filter(|&step| step > 0.0).fold(f64::INFINITY, f64::min);
    // The least step is one count if the signal keeps taking it. Otherwise it may be the spike
    // itself, and one count is the last decimal place in use.
    let recurs = steps.iter().filter(|&&step| step > 0.0 && step < 1.5 * least).nth(5).is_some();
    let is_place = |scale: &f64| {
        values.iter().all(|value| (value * scale - (value * scale).round()).abs() < 1e-6)
    };
    let decimal =
        || (0..7).map(|decimals| 10_f64.powi(decimals)).find(is_place).map_or(0.0, f64::recip);
    let resolution = if recurs { least } else { decimal() };
    (lower_median(steps) / MEDIAN_STEP).max(resolution / 2.0)
}
