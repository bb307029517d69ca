//! Two-class classifiers over feature matrices, with a row for each sample.
//!
//! ```
//! use transfer_detect::Label::{Abnormal, Normal};
//! use transfer_detect::classify::{Classifier, Samples, Scorer, Svm};
//! use transfer_detect::ndarray::array;
//!
//! let samples = Samples::new(array![[3.0, 1e8], [5.0, 1e8]].view(), &[Normal, Abnormal])?;
//! let model = Svm::linear().fit(&samples)?;
//! assert!(model.converged());
//! assert_eq!(model.scores(array![[4.5, 1e8]].view())?, array![0.5]);
//! # Ok::<(), transfer_detect::TransferError>(())
//! ```

mod kd_tree;
mod knn;
mod points;
mod screen;
mod standardised;
mod svm;

use ndarray::{Array1, Array2, ArrayView2, Axis};

pub use knn::{Knn, KnnModel};
pub(crate) use standardised::Standardiser;
pub use standardised::{FeatureWeights, Standardised, StandardisedModel};
pub use svm::{Svm, SvmModel};

use crate::{Label, TransferError, ensure};

/// A way to learn from labelled, weighted samples.
pub trait Classifier: Sync {
    /// What is learnt.
    type Model: Scorer;

    /// Learns from `samples`.
    ///
    /// # Errors
    /// If the samples are not enough for this classifier.
    fn fit(&self, samples: &Samples) -> Result<Self::Model, TransferError>;
}

/// A fitted classifier.
pub trait Scorer: Sync {
    /// A score for each row: above zero for abnormal, and about ±1 for a clear case.
    ///
    /// # Errors
    /// If the rows have the wrong width or are not finite.
    fn scores(&self, features: ArrayView2<'_, f64>) -> Result<Array1<f64>, TransferError>;

    /// The label of each row.
    ///
    /// # Errors
    /// As [`scores`](Self::scores).
    fn predict(&self, features: ArrayView2<'_, f64>) -> Result<Vec<Label>, TransferError> {
        Ok(self.scores(features)?.into_iter().map(Label::of_score).collect())
    }
}

pub(crate) fn check_features(
    features: ArrayView2<'_, f64>,
    width: usize,
) -> Result<(), TransferError> {
    ensure::count("features in each row", width, features.ncols())?;
    ensure::finite("matrix element", features.iter().copied())
}

/// Rows of finite features, each with a label and a weight.
#[derive(Debug, Clone, PartialEq)]
pub struct Samples {
    features: Array2<f64>,
    labels: Vec<Label>,
    weights: Vec<f64>,
}

impl Samples {
    /// Samples that each weigh 1.
    ///
    /// # Errors
    /// If there is no row or no column, a label is lacking or a feature is not finite.
    pub fn new(features: ArrayView2<'_, f64>, labels: &[Label]) -> Result<Self, TransferError> {
        ensure::count("labels, one for each row", features.nrows(), labels.len())?;
        ensure::count("or more rows and columns", 1, features.len().min(1))?;
        check_features(features, features.ncols())?;
        let features = features.as_standard_layout().into_owned();
        Ok(Samples { features, labels: labels.to_vec(), weights: vec![1.0; labels.len()] })
    }

    /// Sets the weight of each sample.
    ///
    /// # Errors
    /// If a weight is lacking, negative or not finite.
    pub fn with_weights(mut self, weights: &[f64]) -> Result<Self, TransferError> {
        ensure::count("weights, one for each row", self.labels.len(), weights.len())?;
        for (own, &weight) in self.weights.iter_mut().zip(weights) {
            *own = ensure::non_negative("a sample's weight", weight)?;
        }
        Ok(self)
    }

    /// Multiplies each sample's weight by that of its class.
    ///
    /// # Errors
    /// If a weight is not above 0.
    pub fn with_class_weights(mut self, normal: f64, abnormal: f64) -> Result<Self, TransferError> {
        for (weight, &label) in self.weights.iter_mut().zip(&self.labels) {
            let factor = [normal, abnormal][label as usize];
            *weight *= ensure::positive("a class's weight", factor)?;
        }
        Ok(self)
    }

    /// A row for each sample.
    pub fn features(&self) -> ArrayView2<'_, f64> {
        self.features.view()
    }

    /// The label of each sample.
    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    /// The weight of each sample.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// These samples, then `others`.
    ///
    /// # Errors
    /// If they differ in their number of features.
    pub fn joined(&self, others: &Samples) -> Result<Self, TransferError> {
        let mut all = self.clone();
        all.features.append(Axis(0), others.features()).map_err(|_| TransferError::Count {
            what: "features in each row",
            expected: self.features.ncols(),
            found: others.features.ncols(),
        })?;
        all.labels.extend(&others.labels);
        all.weights.extend(&others.weights);
        Ok(all)
    }

    pub(crate) fn with_features(
        &self,
        features: ArrayView2<'_, f64>,
    ) -> Result<Self, TransferError> {
        Samples::new(features, &self.labels)?.with_weights(&self.weights)
    }

    /// The rows of positive weight, which must include both classes.
    pub(crate) fn rows_that_count(&self) -> Result<Vec<usize>, TransferError> {
        let rows: Vec<usize> = (0..self.labels.len()).filter(|&i| self.weights[i] > 0.0).collect();
        match Label::BOTH.into_iter().find(|&class| rows.iter().all(|&i| self.labels[i] != class)) {
            Some(missing) => Err(TransferError::OneClass { missing }),
            None => Ok(rows),
        }
    }
}
