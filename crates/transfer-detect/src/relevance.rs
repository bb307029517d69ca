//! Which features tell the classes apart, and whether two engine types are alike in them.

use ndarray::{Array1, ArrayView1, ArrayView2, Axis};

use crate::classify::{Samples, Standardiser, check_features};
use crate::statistics::extremes;
use crate::{Label, TransferError, ensure};

/// Partial least squares regression of the label (0 for normal, 1 for abnormal) on standardised
/// features. Sample weights play no part.
///
/// ```
/// use transfer_detect::Label::{Abnormal, Normal};
/// use transfer_detect::{classify::Samples, ndarray::array, relevance::Pls};
///
/// let features = array![[1.0, 0.1], [2.0, 0.2], [2.0, 0.9], [1.0, 0.8]];
/// let samples = Samples::new(features.view(), &[Normal, Normal, Abnormal, Abnormal])?;
/// assert_eq!(Pls::fit(&samples, 1)?.ranking(), [1, 0]);
/// # Ok::<(), transfer_detect::TransferError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Pls {
    coefficients: Array1<f64>,
    intercept: f64,
    importance: Array1<f64>,
}

impl Pls {
    /// Extracts `components` directions, or fewer if those explain all that can be.
    ///
    /// # Errors
    /// If there is one class, or `components` is 0 or more than the features.
    pub fn fit(samples: &Samples, components: usize) -> Result<Self, TransferError> {
        samples.rows_that_count()?;
        let width = samples.features().ncols();
        ensure::within("the number of components", components, width)?;
        let standardiser = Standardiser::fit(samples.features());
        let mut rest = standardiser.apply(samples.features())?;
        let response: Array1<f64> = samples.labels().iter().map(|l| l.sign().max(0.0)).collect();
        let level = response.mean().unwrap_or_default();
        let response = response - level;

        let (mut slopes, mut importance) = (Array1::zeros(width), Array1::<f64>::zeros(width));
        let mut earlier: Vec<(Array1<f64>, Array1<f64>)> = Vec::new();
        for _ in 0..components {
            let direction = response.dot(&rest);
            let length = direction.dot(&direction).sqrt();
            if length < 1e-10 * response.len() as f64 {
                break;
            }
            let direction = direction / length;
            let scores = rest.dot(&direction);
            let energy = scores.dot(&scores);
            let (loading, slope) = (scores.dot(&rest) / energy, scores.dot(&response) / energy);
            rest -= &(&scores.insert_axis(Axis(1)) * &loading);
            importance.scaled_add(slope * slope * energy, &direction.pow2());
            // The same direction, as it applies to features that were not deflated.
            let mut rotation = direction.clone();
            for (other, its_loading) in &earlier {
                rotation.scaled_add(-its_loading.dot(&direction), other);
            }
            slopes.scaled_add(slope, &rotation);
            earlier.push((rotation, loading));
        }
        let (centres, factors): (Vec<f64>, Vec<f64>) = standardiser.columns.into_iter().unzip();
        let coefficients = slopes * Array1::from(factors);
        let intercept = level - coefficients.dot(&Array1::from(centres));
        let explained = importance.sum();
        importance.mapv_inplace(|part| match explained > 0.0 {
            true => (width as f64 * part / explained).sqrt(),
            false => 1.0,
        });
        Ok(Pls { coefficients, intercept, importance })
    }

    /// The slope on each feature, in the feature's own units.
    pub fn coefficients(&self) -> ArrayView1<'_, f64> {
        self.coefficients.view()
    }

    /// Each feature's variable importance in projection. Their squares average 1.
    pub fn importance(&self) -> ArrayView1<'_, f64> {
        self.importance.view()
    }

    /// The features' positions, most important first.
    pub fn ranking(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.importance.len()).collect();
        order.sort_by(|&a, &b| self.importance[b].total_cmp(&self.importance[a]));
        order
    }

    /// The fitted label of each row.
    ///
    /// # Errors
    /// If the rows have the wrong width or are not finite.
    pub fn predict(&self, features: ArrayView2<'_, f64>) -> Result<Array1<f64>, TransferError> {
        check_features(features, self.coefficients.len())?;
        Ok(features.dot(&self.coefficients) + self.intercept)
    }
}

/// How far apart two domains' ranges of one feature are, in one class.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct RangeGap {
    /// The feature's position.
    pub feature: usize,
    /// The class.
    pub class: Label,
    /// |a − b| / mean(|a|, |b|) of the two least values: 0 if they are equal, and at most 2.
    pub low: f64,
    /// The same of the two greatest values.
    pub high: f64,
}

/// The paper's similarity table: a row for each feature, in each class that both domains have.
///
/// # Errors
/// If the domains differ in their number of features.
pub fn similarity(source: &Samples, target: &Samples) -> Result<Vec<RangeGap>, TransferError> {
    let width = source.features().ncols();
    check_features(target.features(), width)?;
    let gap = |a: f64, b: f64| if a == b { 0.0 } else { (a - b).abs() / a.abs().midpoint(b.abs()) };
    let mut table = Vec::new();
    for class in Label::BOTH {
        let [a, b] = [source, target]
            .map(|samples| samples.features().select(Axis(0), &class.positions(samples.labels())));
        for feature in (0..width).filter(|_| !a.is_empty() && !b.is_empty()) {
            let [a, b] = [&a, &b].map(|rows| extremes(rows.column(feature).iter().copied()));
            table.push(RangeGap { feature, class, low: gap(a.0, b.0), high: gap(a.1, b.1) });
        }
    }
    Ok(table)
}
