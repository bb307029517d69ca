//! Correlation alignment.

use ndarray::{Array1, Array2, Axis};

use crate::classify::{Samples, Standardiser, check_features};
use crate::{TransferError, ensure};

/// The cost grows with the cube of this.
const MOST_FEATURES: usize = 500;

/// CORAL (Sun, Feng and Saenko): the source's samples, moved to the target's mean, spread and
/// correlations. It uses no labels.
///
/// Each domain is standardised, and the identity is added to its correlation matrix. The source is
/// then whitened by its own matrix and coloured by the target's.
///
/// # Errors
/// If the domains differ in their number of features, or have more than 500.
pub fn coral(source: &Samples, target: &Samples) -> Result<Samples, TransferError> {
    let width = source.features().ncols();
    ensure::within("the number of features for CORAL", width, MOST_FEATURES)?;
    check_features(target.features(), width)?;
    let from = Standardiser::fit(source.features()).apply(source.features())?;
    let units = Standardiser::fit(target.features());
    let to = units.apply(target.features())?;
    let correlation =
        |rows: &Array2<f64>| rows.t().dot(rows) / rows.nrows() as f64 + Array2::<f64>::eye(width);
    let mut moved = from.dot(&power(correlation(&from), -0.5)).dot(&power(correlation(&to), 0.5));
    for (mut column, (centre, factor)) in moved.columns_mut().into_iter().zip(units.columns) {
        column.mapv_inplace(|value| value / factor + centre);
    }
    source.with_features(moved.view())
}

/// A power of a symmetric positive definite matrix, by Jacobi's rotations.
fn power(mut matrix: Array2<f64>, exponent: f64) -> Array2<f64> {
    let size = matrix.nrows();
    let mut vectors = Array2::<f64>::eye(size);
    for _sweep in 0..30 {
        let mut rotated = false;
        for (p, q) in (0..size).flat_map(|q| (0..q).map(move |p| (p, q))) {
            if matrix[[p, q]].abs() < 1e-12 {
                continue;
            }
            rotated = true;
            let angle = (2.0 * matrix[[p, q]] / (matrix[[q, q]] - matrix[[p, p]])).atan() / 2.0;
            let (sin, cos) = angle.sin_cos();
            let rotate = |of: &mut Array2<f64>, axis| {
                for mut lane in of.lanes_mut(Axis(axis)) {
                    (lane[p], lane[q]) =
                        (cos * lane[p] - sin * lane[q], sin * lane[p] + cos * lane[q]);
                }
            };
            rotate(&mut matrix, 0);
            rotate(&mut matrix, 1);
            rotate(&mut vectors, 1);
        }
        if !rotated {
            break;
        }
    }
    let values: Array1<f64> = matrix.diag().powf(exponent);
    (&vectors * &values).dot(&vectors.t())
}
