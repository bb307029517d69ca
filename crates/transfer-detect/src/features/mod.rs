//! Curves as vectors of numbers.

mod convolution;
mod interval;
mod paper;

use ndarray::{Array1, Array2};

pub use convolution::Convolutions;
pub use interval::Intervals;
pub use paper::PaperFeatures;

use crate::{Curve, TransferError, ensure};

/// Describes a curve of any length by a fixed number of features.
pub trait FeatureExtractor: Sync {
    /// The name of each feature.
    fn names(&self) -> Vec<String>;

    /// One finite value for each name.
    fn extract(&self, curve: &Curve) -> Array1<f64>;

    /// A row of features for each curve.
    ///
    /// # Errors
    /// If [`extract`](Self::extract) does not give one value for each name.
    fn matrix(&self, curves: &[Curve]) -> Result<Array2<f64>, TransferError> {
        stacked(&crate::parallel::map(curves, |curve| self.extract(curve)), self.names().len())
    }
}

pub(crate) fn stacked(rows: &[Array1<f64>], width: usize) -> Result<Array2<f64>, TransferError> {
    rows.iter().try_for_each(|row| ensure::count("features", width, row.len()))?;
    Ok(Array2::from_shape_fn((rows.len(), width), |(row, column)| rows[row][column]))
}

/// The curve at as many even steps as it has samples.
fn evenly(curve: &Curve) -> Vec<f32> {
    let (start, count) = (curve.times()[0], curve.times().len());
    let step = (curve.end() - start) / (count - 1) as f64;
    (0..count).map(|index| curve.at(start + index as f64 * step) as f32).collect()
}
