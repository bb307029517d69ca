//! Paper 1's removal of spikes.

use crate::PrepError;
use crate::statistics;

/// Paper 1's spike removal. Missing values are passed over.
///
/// A candidate lies more than 1.5 standard deviations from the mean. A frame is suspect if its
/// second difference exceeds a third of the largest one, or 10 standard deviations of them. A
/// candidate is a spike if it and both neighbours are suspect, and its second difference is twice
/// theirs. It takes the previous value.
///
/// ```
/// let mut volts = [5.0, 5.1, 5.0, 50.0, 5.1, 5.0, 5.1];
/// assert_eq!(telemetry_prep::clean::PaperSpikes::default().remove(&mut volts), [3]);
/// assert_eq!(volts[3], 5.0);
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PaperSpikes {
    tolerance: f64,
}

impl Default for PaperSpikes {
    fn default() -> Self {
        PaperSpikes { tolerance: 0.25 }
    }
}

impl PaperSpikes {
    /// Sets the share by which the ratio may fall short of 2 (default 0.25). An ideal spike has a
    /// ratio of exactly 2, so noise defeats the literal test, which is a tolerance of 0.
    ///
    /// # Errors
    /// If the tolerance is outside [0, 0.5).
    pub fn with_tolerance(self, tolerance: f64) -> Result<Self, PrepError> {
        if (0.0..0.5).contains(&tolerance) {
            Ok(PaperSpikes { tolerance })
        } else {
            Err(PrepError::setting("the spike tolerance", tolerance, "at least 0 and below 0.5"))
        }
    }

    /// The indices of the spikes, in order.
    pub fn find(&self, values: &[f64]) -> Vec<usize> {
        if values.iter().any(|value| value.is_nan()) {
            let (indices, present): (Vec<usize>, Vec<f64>) =
                values.iter().enumerate().filter(|(_, value)| !value.is_nan()).unzip();
            return self.find(&present).into_iter().map(|spike| indices[spike]).collect();
        }
        let second = |three: &[f64]| (three[0] - three[1]) + (three[2] - three[1]);
        let (mean, deviation) = (statistics::mean(values), statistics::deviation(values));
        let bends: Vec<f64> = values.windows(3).map(second).collect();
        let largest = bends.iter().fold(0.0, |largest, bend| bend.abs().max(largest));
        let suspect = (largest / 3.0).min(10.0 * statistics::deviation(&bends));
        let ratio = 2.0 * (1.0 - self.tolerance);
        let is_spike = |five: &[f64]| {
            (five[2] - mean).abs() > 1.5 * deviation && {
                let [before, own, after] = [0, 1, 2].map(|start| second(&five[start..]).abs());
                before.min(after) > suspect && own >= ratio * before.max(after)
            }
        };
        values.windows(5).zip(2..).filter(|(five, _)| is_spike(five)).map(|(_, at)| at).collect()
    }

    /// Replaces the spikes, and returns their indices.
    pub fn remove(&self, values: &mut [f64]) -> Vec<usize> {
        let spikes = self.find(values);
        for &spike in &spikes {
            values[spike] =
                values[..spike].iter().copied().rfind(|value| !value.is_nan()).unwrap_or(f64::NAN);
        }
        spikes
    }
}
