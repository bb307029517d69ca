use ndarray::Array1;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{FeatureExtractor, evenly};
use crate::kernels::{LANES, count_above};
use crate::saved::{Consistent, Saved};
use crate::statistics::{median, quantile, thinned};
use crate::{Curve, TransferError, ensure};

const TAPS: usize = 9;
const THRESHOLDS: usize = 4;
const DILATIONS: usize = 12;
const WIDEST_DILATION: usize = 1 << 16;
/// Its multiples spread over 0 to 1 as evenly as any number's can.
const GOLDEN: f64 = 0.381_966_011_250_105;

/// Random convolution features in the manner of MiniRocket (Dempster, Schmidt and Webb).
///
/// Each of 84 kernels of nine taps, three weighing 2 and six −1, slides over the curve at
/// 12 dilations. A feature is the share of positions where the response exceeds a threshold, so
/// it says whether a shape occurs, wherever it does and however long the curve is. Half of the
/// kernels overhang the ends into zeros and so see the curve's level: bring curves near zero first.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Convolutions(Saved<Vec<Dilation>>);

#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Dilation {
    spacing: usize,
    filters: Vec<Filter>,
}

#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Filter {
    /// The three taps that weigh 2.
    taps: [usize; 3],
    /// Whether to skip the positions where the kernel overhangs an end.
    inner: bool,
    thresholds: [f32; THRESHOLDS],
}

impl Consistent for Vec<Dilation> {
    fn is_consistent(&self) -> bool {
        self.iter().all(|Dilation { spacing, filters }| {
            *spacing <= WIDEST_DILATION && filters.iter().flat_map(|f| f.taps).all(|tap| tap < TAPS)
        })
    }
}

/// A series made ready for one dilation. A response is three times the sum of the heavy taps less
/// the sum of all taps, so a third of the latter is shared by every kernel.
struct Padded {
    spacing: usize,
    values: Vec<f32>,
    /// For all positions and for the inner ones: the first, how many, and that third at each.
    stretches: [(usize, usize, Vec<f32>); 2],
}

impl Padded {
    fn new(series: &[f32], spacing: usize) -> Self {
        let (length, reach) = (series.len(), TAPS / 2 * spacing);
        let mut values = vec![0.0; length + 2 * reach + LANES];
        values[reach..][..length].copy_from_slice(series);
        let mut sums = vec![0.0; length];
        for tap in 0..TAPS {
            sums.iter_mut().zip(&values[tap * spacing..]).for_each(|(sum, value)| *sum += value);
        }
        let stretches = [0, if length > 2 * reach { reach } else { 0 }].map(|skip| {
            let count = length - 2 * skip;
            let mut third = vec![f32::INFINITY; count.next_multiple_of(LANES)];
            third[..count].iter_mut().zip(&sums[skip..]).for_each(|(to, sum)| *to = sum / 3.0);
            (skip, count, third)
        });
        Padded { spacing, values, stretches }
    }

    /// The rows of the heavy taps, the row to take from their sum, and how many positions count.
    #[inline]
    fn rows(&self, [a, b, c]: [usize; 3], inner: bool) -> ([&[f32]; 3], &[f32], usize) {
        let (skip, count, third) = &self.stretches[usize::from(inner)];
        let row = |tap: usize| &self.values[skip + tap * self.spacing..];
        ([row(a), row(b), row(c)], third, *count)
    }
}

impl Convolutions {
    /// Draws the thresholds from the responses of `examples`, which should be in the units and at
    /// the rate of the curves to come.
    ///
    /// # Errors
    /// If there is no example.
    pub fn fit(examples: &[Curve], seed: u64) -> Result<Self, TransferError> {
        ensure::count("or more example curves", 1, examples.len().min(1))?;
        let series: Vec<Vec<f32>> = examples.iter().map(evenly).collect();
        let series: Vec<&[f32]> = series.iter().map(Vec::as_slice).collect();
        Ok(Convolutions::fit_series(&series, usize::MAX, seed))
    }

    /// Uses at most `budget` pairs of a kernel and a dilation.
    pub(crate) fn fit_series(examples: &[&[f32]], budget: usize, seed: u64) -> Self {
        let length = median(examples.iter().map(|series| series.len() as f64));
        let widest = ((length - 1.0) / (TAPS - 1) as f64).clamp(1.0, WIDEST_DILATION as f64);
        let spacing = |index| widest.powf(index as f64 / (DILATIONS - 1) as f64) as usize;
        // A small dilation may come up several times, and so gets more thresholds.
        let spacings: Vec<usize> = (0..DILATIONS).map(spacing).collect();
        let pairs = (0..TAPS).flat_map(|a| (a + 1..TAPS).map(move |b| (a, b)));
        let kernels: Vec<_> =
            pairs.flat_map(|(a, b)| (b + 1..TAPS).map(move |c| [a, b, c])).collect();

        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut fraction = 0.0;
        let dilation = |(order, &spacing): (usize, &usize)| {
            let mut kernels = kernels.clone();
            // With a small budget, each dilation keeps other kernels.
            kernels.rotate_left(order);
            let kernels = thinned(&kernels, (budget / spacings.len()).max(1));
            let filter = |(index, &taps): (usize, &[usize; 3])| {
                let padded = Padded::new(examples[random.random_range(0..examples.len())], spacing);
                let inner = index % 2 == 1;
                let ([a, b, c], third, count) = padded.rows(taps, inner);
                let response = |i: usize| f64::from(a[i] + b[i] + c[i] - third[i]);
                let thresholds = [(); THRESHOLDS].map(|()| {
                    fraction = (fraction + GOLDEN) % 1.0;
                    // Where the curve is flat the response is rounding error, which must not count.
                    quantile((0..count).map(response), fraction) as f32 + 1e-5
                });
                Filter { taps, inner, thresholds }
            };
            Dilation { spacing, filters: kernels.iter().enumerate().map(filter).collect() }
        };
        Convolutions(Saved(spacings.iter().enumerate().map(dilation).collect()))
    }

    pub(crate) fn count(&self) -> usize {
        self.0.iter().map(|dilation| dilation.filters.len() * THRESHOLDS).sum()
    }

    /// Appends the features of one or more evenly spaced values.
    pub(crate) fn append(&self, series: &[f32], features: &mut Vec<f32>) {
        for Dilation { spacing, filters } in self.0.iter() {
            let padded = Padded::new(series, *spacing);
            let first = features.len();
            features.resize(first + filters.len() * THRESHOLDS, 0.0);
            for (filter, to) in filters.iter().zip(features[first..].as_chunks_mut().0) {
                let (heavy, third, count) = padded.rows(filter.taps, filter.inner);
                count_above(heavy, third, &filter.thresholds, (count as f32).recip(), to);
            }
        }
    }
}

impl FeatureExtractor for Convolutions {
    fn names(&self) -> Vec<String> {
        let mut names = Vec::with_capacity(self.count());
        for Dilation { spacing, filters } in self.0.iter() {
            for Filter { taps, thresholds, .. } in filters {
                let name = |level| format!("kernel {taps:?} at dilation {spacing} above {level}");
                names.extend(thresholds.map(name));
            }
        }
        names
    }

    fn extract(&self, curve: &Curve) -> Array1<f64> {
        let mut features = Vec::with_capacity(self.count());
        self.append(&evenly(curve), &mut features);
        features.into_iter().map(f64::from).collect()
    }
}
