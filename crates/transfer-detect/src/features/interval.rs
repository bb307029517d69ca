use std::ops::Range;

use ndarray::Array1;

use super::{FeatureExtractor, evenly};
use crate::Curve;

const STATISTICS: [[&str; 5]; 2] = [
    ["minimum", "median", "maximum", "mean", "deviation"],
    ["minimum slope", "median slope", "maximum slope", "mean slope", "slope deviation"],
];
/// The whole, 2 halves, 4 quarters, 8 eighths and 16 sixteenths.
const PARTS: usize = 31;

/// The minimum, median, maximum, mean and standard deviation over 1, 2, 4, 8 and 16 equal parts
/// of a curve and of its first difference: 310 features, in single precision.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Intervals;

impl Intervals {
    pub(crate) const COUNT: usize = 2 * PARTS * 5;

    /// A feature's statistic, and the points it covers of a series of this length.
    pub(crate) fn describe(feature: usize, length: usize) -> (&'static str, Range<usize>) {
        let differenced = feature / 5 / PARTS;
        let Range { start, end } = points(feature / 5 % PARTS, length - differenced);
        (STATISTICS[differenced][feature % 5], start..end + differenced)
    }

    /// Whether a feature is a minimum or a maximum.
    pub(crate) fn is_extreme(feature: usize) -> bool {
        matches!(feature % 5, 0 | 2)
    }

    /// Appends the features of two or more evenly spaced values.
    pub(crate) fn append(series: &[f32], features: &mut Vec<f32>) {
        let differences: Vec<f32> = series.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let mut keys = Vec::with_capacity(series.len());
        for signal in [series, &differences] {
            for part in 0..PARTS {
                features.extend(summary(&signal[points(part, signal.len())], &mut keys));
            }
        }
    }
}

/// A part's position, and how many parts there are of its size.
fn place(part: usize) -> (usize, usize) {
    let of = 1 << (part + 1).ilog2();
    (part + 1 - of, of)
}

fn points(part: usize, length: usize) -> Range<usize> {
    let (index, of) = place(part);
    let from = index * length / of;
    from..((index + 1) * length / of).max(from + 1)
}

/// Maps a float's bits to an integer of the same order, and back: integers select faster.
fn ordered(bits: i32) -> i32 {
    bits ^ ((bits >> 31) & i32::MAX)
}

fn summary(values: &[f32], keys: &mut Vec<i32>) -> [f32; 5] {
    let value = |key: i32| f32::from_bits(ordered(key) as u32);
    keys.clear();
    keys.extend(values.iter().map(|value| ordered(value.to_bits() as i32)));
    let (below, &mut middle, above) = keys.select_nth_unstable(values.len() / 2);
    let minimum = below.iter().copied().fold(middle, i32::min);
    let maximum = above.iter().copied().fold(middle, i32::max);
    let lower = below.iter().copied().max().filter(|_| values.len().is_multiple_of(2));
    let median = value(middle).midpoint(value(lower.unwrap_or(middle)));
    // Sums about the median lose nothing to a large level.
    let offsets = values.iter().map(|&value| f64::from(value - median));
    let (sum, squares) = offsets.fold((0.0, 0.0), |(sum, squares), v| (sum + v, squares + v * v));
    let shift = sum / values.len() as f64;
    let deviation = (squares / values.len() as f64 - shift * shift).max(0.0).sqrt();
    [value(minimum), median, value(maximum), median + shift as f32, deviation as f32]
}

impl FeatureExtractor for Intervals {
    fn names(&self) -> Vec<String> {
        let name = |feature| {
            let (index, of) = place(feature / 5 % PARTS);
            format!("{} in part {} of {of}", Intervals::describe(feature, 2).0, index + 1)
        };
        (0..Intervals::COUNT).map(name).collect()
    }

    fn extract(&self, curve: &Curve) -> Array1<f64> {
        let mut features = Vec::with_capacity(Intervals::COUNT);
        Intervals::append(&evenly(curve), &mut features);
        features.into_iter().map(f64::from).collect()
    }
}
