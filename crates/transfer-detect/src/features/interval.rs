use std::ops::Range;

use ndarray::Array1;

use super::{FeatureExtractor, evenly};
use crate::Curve;
use crate::kernels::{LANES, merge, sort_each};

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
        let differences: Vec<f32> =
            series.array_windows().map(|[before, after]| after - before).collect();
        for signal in [series, &differences] {
            features.extend(summaries(signal).as_flattened());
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
    let from = (index * length) >> of.ilog2();
    from..(((index + 1) * length) >> of.ilog2()).max(from + 1)
}

/// Maps a float's bits to an integer of the same order, and back: integers sort faster.
fn ordered(bits: i32) -> i32 {
    bits ^ ((bits >> 31) & i32::MAX)
}

/// The statistics of each part. Only the smallest parts are sorted and summed: a larger one merges
/// its halves.
fn summaries(signal: &[f32]) -> [[f32; 5]; PARTS] {
    let length = signal.len();
    let (mut summaries, mut moments) = ([[0.0; 5]; PARTS], [Moments::default(); PARTS]);
    // In a short signal the parts of one point overlap, and so cannot be merged.
    let finest: usize = 1 << length.min(LANES).ilog2();
    for (part, summary) in summaries.iter_mut().enumerate().skip(2 * finest - 1) {
        let value = signal[points(part, length).start];
        *summary = [value, value, value, value, 0.0];
    }

    let mut keys: Vec<i32> = signal.iter().map(|value| ordered(value.to_bits() as i32)).collect();
    let mut halves = vec![0; length];
    let starts: Vec<usize> = (0..=finest).map(|index| index * length / finest).collect();
    sort_each(&mut keys, &starts);
    for part in (0..2 * finest - 1).rev() {
        let (own, (index, of)) = (points(part, length), place(part));
        if of == finest {
            moments[part] = Moments::of(&signal[own.clone()]);
        } else {
            if index + 1 == of {
                std::mem::swap(&mut keys, &mut halves);
            }
            let (left, right) = (2 * part + 1, 2 * part + 2);
            let [a, b] = [left, right].map(|half| &halves[points(half, length)]);
            merge(a, b, &mut keys[own.clone()]);
            moments[part] = moments[left].joined(moments[right]);
        }
        let (last, Moments { count, mean, squares }) = (own.len() - 1, moments[part]);
        let ranked = |rank: usize| f32::from_bits(ordered(keys[own.start + rank]) as u32);
        let median = ranked(last / 2).midpoint(ranked(last.div_ceil(2)));
        let deviation = (squares / count).sqrt() as f32;
        summaries[part] = [ranked(0), median, ranked(last), mean as f32, deviation];
    }
    summaries
}

#[derive(Clone, Copy, Default)]
struct Moments {
    count: f64,
    mean: f64,
    /// The sum of squares about the mean.
    squares: f64,
}

impl Moments {
    fn of(values: &[f32]) -> Self {
        // Sums about the first value lose nothing to a large level.
        let (first, count) = (f64::from(values[0]), values.len() as f64);
        let offsets = values.iter().map(|&value| f64::from(value) - first);
        let (sum, squares) = offsets.fold((0.0, 0.0), |(sum, all), v| (sum + v, all + v * v));
        let shift = sum / count;
        Moments { count, mean: first + shift, squares: (squares - sum * shift).max(0.0) }
    }

    fn joined(self, other: Moments) -> Self {
        let (count, gap) = (self.count + other.count, other.mean - self.mean);
        let shift = gap * other.count / count;
        let squares = self.squares + other.squares + gap * shift * self.count;
        Moments { count, mean: self.mean + shift, squares }
    }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::statistics::{deviation, extremes, mean, median};

    #[test]
    fn merged_summaries_agree_with_those_of_each_part_alone() {
        for length in (1..70).chain([201, 1023, 1500]) {
            let signal: Vec<f32> = (0..length).map(|at| (at * at % 37) as f32 - 20.0).collect();
            for (part, found) in summaries(&signal).into_iter().enumerate() {
                let own: Vec<f64> =
                    signal[points(part, length)].iter().map(|&v| v.into()).collect();
                let (least, greatest) = extremes(own.clone());
                let plain = [least, median(own.clone()), greatest, mean(&own), deviation(&own)];
                let agrees = |(found, plain): (&f32, f64)| (f64::from(*found) - plain).abs() < 1e-5;
                assert!(found.iter().zip(plain).all(agrees), "part {part} of {length} points");
            }
        }
    }
}
