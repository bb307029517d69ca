mod cache;
mod smo;

use ndarray::{Array1, ArrayView2, Axis};

use super::points::Points;
use super::{Classifier, Samples, Scorer, check_features};
use crate::kernels::{decay, dot, products, squared_distances};
use crate::saved::{Consistent, Saved};
use crate::statistics::divisor;
use crate::{TransferError, ensure, parallel};

#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Kernel {
    Linear,
    Rbf { gamma: f64 },
}

impl Kernel {
    /// Writes the kernel of `point` with each of `points`.
    fn row(self, points: &Points, point: &[f64], to: &mut [f64]) {
        match self {
            Kernel::Linear => products(points.blocks_from(0), point, to),
            Kernel::Rbf { gamma } => {
                squared_distances(points.blocks_from(0), point, to);
                decay(to, gamma);
            }
        }
    }
}

/// A weighted sum of kernels.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Expansion {
    kernel: Kernel,
    points: Points,
    coefficients: Vec<f64>,
}

impl Expansion {
    /// Keeps the points whose coefficient is not zero; for the linear kernel, only their sum.
    fn new(kernel: Kernel, points: &Points, coefficients: &[f64]) -> Self {
        let used: Vec<usize> = (0..points.count()).filter(|&i| coefficients[i] != 0.0).collect();
        let (points, coefficients) = if kernel == Kernel::Linear {
            let sum = |_, j| used.iter().map(|&i| coefficients[i] * points.value(i, j)).sum();
            (Points::new(1, points.width(), sum), vec![1.0])
        } else {
            (points.select(&used), used.iter().map(|&i| coefficients[i]).collect())
        };
        Expansion { kernel, points, coefficients }
    }

    fn at(&self, point: &[f64]) -> f64 {
        let mut row = vec![0.0; self.points.padded()];
        self.kernel.row(&self.points, point, &mut row);
        dot(&row, &self.coefficients)
    }
}

/// A soft-margin support vector machine, trained by sequential minimal optimisation.
///
/// A sample's penalty is C times its weight, so class weights go through
/// [`Samples::with_class_weights`]. The defaults are scikit-learn's: C = 1, a tolerance of 0.001
/// and a kernel cache of 200 MiB.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Svm {
    /// `None` is an RBF kernel whose width follows from the samples.
    kernel: Option<Kernel>,
    penalty: f64,
    tolerance: f64,
    cache_bytes: usize,
    max_iterations: Option<usize>,
}

impl Svm {
    /// The kernel x·y.
    pub fn linear() -> Self {
        Svm { kernel: Some(Kernel::Linear), ..Svm::rbf() }
    }

    /// The kernel exp(−γ·|x − y|²), with γ one over the sum of the features' variances.
    pub fn rbf() -> Self {
        let cache_bytes = 200 << 20;
        Svm { kernel: None, penalty: 1.0, tolerance: 1e-3, cache_bytes, max_iterations: None }
    }

    /// Uses the RBF kernel with this γ.
    ///
    /// # Errors
    /// If it is not above 0.
    pub fn with_gamma(self, gamma: f64) -> Result<Self, TransferError> {
        let gamma = ensure::positive("gamma", gamma)?;
        Ok(Svm { kernel: Some(Kernel::Rbf { gamma }), ..self })
    }

    /// Sets C, the cost of a sample inside the margin.
    ///
    /// # Errors
    /// If it is not above 0.
    pub fn with_penalty(self, penalty: f64) -> Result<Self, TransferError> {
        Ok(Svm { penalty: ensure::positive("the penalty C", penalty)?, ..self })
    }

    /// Sets how far from optimal the solver may stop.
    ///
    /// # Errors
    /// If it is not above 0.
    pub fn with_tolerance(self, tolerance: f64) -> Result<Self, TransferError> {
        Ok(Svm { tolerance: ensure::positive("the tolerance", tolerance)?, ..self })
    }

    /// Bounds the memory for kernel rows. Two rows are always kept.
    #[must_use]
    pub fn with_cache_bytes(self, cache_bytes: usize) -> Self {
        Svm { cache_bytes, ..self }
    }

    /// Bounds the iterations, by default to a million plus 100 for each sample. See
    /// [`SvmModel::converged`].
    #[must_use]
    pub fn with_max_iterations(self, iterations: usize) -> Self {
        Svm { max_iterations: Some(iterations), ..self }
    }
}

impl Classifier for Svm {
    type Model = SvmModel;

    fn fit(&self, samples: &Samples) -> Result<SvmModel, TransferError> {
        let rows = samples.rows_that_count()?;
        let features = samples.features().select(Axis(0), &rows);
        // Moving the origin changes neither machine, and keeps a large level out of the products.
        let centre = (features.sum_axis(Axis(0)) / rows.len() as f64).to_vec();
        let points = Points::new(rows.len(), centre.len(), |i, j| features[[i, j]] - centre[j]);
        let kernel = self.kernel.unwrap_or_else(|| Kernel::Rbf {
            gamma: divisor(features.var_axis(Axis(0), 0.0).sum(), 0.0).recip(),
        });
        let widest = (&features - &ndarray::aview1(&centre)).fold(0.0, |most, v| v.abs().max(most));
        // Kernel rows are kept in single precision.
        if kernel == Kernel::Linear && widest > 1e15 {
            let expected = "below 1e15 for a linear kernel; standardise the features";
            return Err(TransferError::setting(
                "a feature's distance from its mean",
                widest,
                expected,
            ));
        }
        let limit = |&i: &usize| samples.labels()[i].sign() * self.penalty * samples.weights()[i];
        let solved = smo::solve(self, kernel, &points, &rows.iter().map(limit).collect::<Vec<_>>());
        Ok(SvmModel(Saved(Machine {
            centre,
            expansion: Expansion::new(kernel, &points, &solved.coefficients),
            intercept: solved.intercept,
            iterations: solved.iterations,
            converged: solved.converged,
        })))
    }
}

/// A fitted [`Svm`].
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct SvmModel(Saved<Machine>);

#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Machine {
    centre: Vec<f64>,
    expansion: Expansion,
    intercept: f64,
    iterations: usize,
    converged: bool,
}

impl Consistent for Machine {
    fn is_consistent(&self) -> bool {
        let Expansion { points, coefficients, .. } = &self.expansion;
        points.is_whole()
            && points.width() == self.centre.len()
            && points.count() == coefficients.len()
    }
}

impl SvmModel {
    /// Whether the solver met its tolerance within its iterations. If not, standardise the
    /// features or lower the penalty.
    pub fn converged(&self) -> bool {
        self.0.converged
    }

    /// How many pairs the solver optimised.
    pub fn iterations(&self) -> usize {
        self.0.iterations
    }

    /// For the linear kernel, w and b of the score w·x + b.
    pub fn hyperplane(&self) -> Option<(Array1<f64>, f64)> {
        let Machine { centre, expansion, intercept, .. } = &*self.0;
        (expansion.kernel == Kernel::Linear && expansion.points.count() == 1).then(|| {
            let weights = expansion.points.point(0);
            let intercept = intercept - dot(&weights, centre);
            (weights.into(), intercept)
        })
    }
}

impl Scorer for SvmModel {
    fn scores(&self, features: ArrayView2<'_, f64>) -> Result<Array1<f64>, TransferError> {
        let Machine { centre, expansion, intercept, .. } = &*self.0;
        check_features(features, centre.len())?;
        let rows: Vec<_> = features.rows().into_iter().collect();
        let scores = parallel::map(&rows, |row| {
            let point: Vec<f64> = row.iter().zip(centre).map(|(value, at)| value - at).collect();
            expansion.at(&point) + intercept
        });
        Ok(scores.into())
    }
}
