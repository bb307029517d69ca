//! Bins of equal width.

use super::bins::roundest;
use super::{Bins, Discretiser, USUAL_BINS, bin_count, finite, range};
use crate::PrepError;

/// Divides the range of the values into equal parts, as paper 2 does for slow signals.
///
/// An edge is rounded, by under a thousandth of a bin, as far as moves no value to another bin.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct EqualWidth {
    bins: usize,
}

impl EqualWidth {
    /// Makes this many bins, or one for a constant column.
    ///
    /// # Errors
    /// If `bins` is not from 1 to 1000.
    pub fn new(bins: usize) -> Result<Self, PrepError> {
        Ok(EqualWidth { bins: bin_count(bins)? })
    }
}

impl Default for EqualWidth {
    /// Five bins.
    fn default() -> Self {
        EqualWidth { bins: USUAL_BINS }
    }
}

impl Discretiser for EqualWidth {
    fn fit(&self, values: &[f64]) -> Bins {
        let Some((least, most)) = range(values) else { return Bins::default() };
        let width = most / self.bins as f64 - least / self.bins as f64;
        // 3 × 0.1 is just above 0.3, which would put a value of 0.3 in the bin below.
        let cleaned = |edge: f64| {
            if edge.abs() <= 1e-9 * width {
                0.0
            } else {
                roundest(&[edge], |rounded| (rounded - edge).abs() <= 1e-9 * width).unwrap_or(edge)
            }
        };
        let mut edges: Vec<f64> = (1..self.bins)
            .map(|bin| cleaned(width.mul_add(bin as f64, least)))
            .filter(|&edge| edge > least && edge <= most)
            .collect();
        edges.dedup();
        let exact = Bins { edges };

        let mut extremes = vec![(f64::INFINITY, f64::NEG_INFINITY); exact.edges.len() + 1];
        for value in finite(values) {
            let (lowest, highest) = &mut extremes[exact.index(value).unwrap_or(0)];
            (*lowest, *highest) = (lowest.min(value), highest.max(value));
        }
        let round = |(&edge, sides): (&f64, &[(f64, f64)])| {
            let harmless = |rounded: f64| {
                sides[0].1 < rounded
                    && rounded <= sides[1].0
                    && (rounded - edge).abs() <= 1e-3 * width
            };
            roundest(&[edge], harmless).unwrap_or(edge)
        };
        Bins { edges: exact.edges.iter().zip(extremes.windows(2)).map(round).collect() }
    }
}
