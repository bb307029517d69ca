//! Bins by distance: optimal k-means in one dimension.

use std::ops::Range;

use super::{Bins, Discretiser, USUAL_BINS, bin_count, finite};
use crate::PrepError;

/// Chooses the bins with the least sum of squared distances from each value to its bin's mean.
///
/// The result is the optimum, found by dynamic programming in time `bins × n log n`. It suits a
/// machine that dwells at a few operating points.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Clusters {
    bins: usize,
}

impl Clusters {
    /// Makes this many bins, or one for each distinct value if those are fewer.
    ///
    /// # Errors
    /// If `bins` is not from 1 to 1000.
    pub fn new(bins: usize) -> Result<Self, PrepError> {
        Ok(Clusters { bins: bin_count(bins)? })
    }
}

impl Default for Clusters {
    /// Five bins.
    fn default() -> Self {
        Clusters { bins: USUAL_BINS }
    }
}

impl Discretiser for Clusters {
    fn fit(&self, values: &[f64]) -> Bins {
        let mut sorted: Vec<f64> = finite(values).collect();
        sorted.sort_unstable_by(f64::total_cmp);
        let sums = Sums::of(&sorted);
        sorted.dedup();
        let (count, bins) = (sorted.len(), self.bins.min(sorted.len()));
        // `gains[end]` is the best for the first `end` distinct values with the bins so far.
        let mut gains: Vec<f64> = (0..=count).map(|end| sums.gain(0..end)).collect();
        let mut starts_by_bin = Vec::new();
        for bin in 1..bins {
            let mut step = Step {
                sums: &sums,
                before: &gains,
                gains: vec![0.0; count + 1],
                starts: vec![0; count + 1],
            };
            let first_end = if bin + 1 == bins { count } else { bin + 1 };
            step.solve(first_end..count + 1, bin..count);
            starts_by_bin.push(step.starts);
            gains = step.gains;
        }
        let (mut end, mut cuts) = (count, Vec::new());
        for starts in starts_by_bin.iter().rev() {
            end = starts[end] as usize;
            cuts.push(end);
        }
        // New values scatter around a cluster, so an edge keeps away from both.
        Bins::parting(cuts.iter().rev().map(|&cut| (sorted[cut - 1], sorted[cut])), 0.25)
    }
}

/// The count and the sum of the values below each distinct one. They are centred and scaled, so
/// that neither an offset nor a unit costs precision.
struct Sums(Vec<(f64, f64)>);

impl Sums {
    fn of(sorted: &[f64]) -> Self {
        let centre = sorted.get(sorted.len() / 2).copied().unwrap_or(0.0);
        let scale = sorted.iter().fold(f64::MIN_POSITIVE, |scale, value| value.abs().max(scale));
        let mut sums = vec![(0.0, 0.0)];
        for tie in sorted.chunk_by(|a, b| a == b) {
            let ((count, sum), weight) = (sums[sums.len() - 1], tie.len() as f64);
            sums.push((count + weight, sum + weight * ((tie[0] / 2.0 - centre / 2.0) / scale)));
        }
        Sums(sums)
    }

    /// What a bin of these distinct values takes off the total sum of squares.
    fn gain(&self, values: Range<usize>) -> f64 {
        let (from, to) = (self.0[values.start], self.0[values.end]);
        (to.1 - from.1).powi(2) / (to.0 - from.0)
    }
}

/// The addition of one bin.
struct Step<'a> {
    sums: &'a Sums,
    before: &'a [f64],
    gains: Vec<f64>,
    /// Where the new bin starts, for each end.
    starts: Vec<u32>,
}

impl Step<'_> {
    /// The best start never falls as the end rises, so solving the middle end halves the search.
    fn solve(&mut self, ends: Range<usize>, starts: Range<usize>) {
        if ends.is_empty() {
            return;
        }
        let end = ends.start.midpoint(ends.end - 1);
        let (mut best, mut most) = (starts.start, f64::MIN);
        for start in starts.start..starts.end.min(end) {
            let gain = self.before[start] + self.sums.gain(start..end);
            if gain > most {
                (best, most) = (start, gain);
            }
        }
        (self.gains[end], self.starts[end]) = (most, best as u32);
        self.solve(ends.start..end, starts.start..best + 1);
        self.solve(end + 1..ends.end, best..starts.end);
    }
}
