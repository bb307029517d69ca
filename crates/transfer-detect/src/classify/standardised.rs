use ndarray::{Array1, Array2, ArrayView2};

use super::{Classifier, Samples, Scorer, check_features};
use crate::relevance::Pls;
use crate::saved::{Consistent, Saved};
use crate::statistics::{deviation, divisor, mean};
use crate::{TransferError, ensure};

/// Subtracts each feature's mean and multiplies by a factor, at first one over its deviation.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Standardiser {
    pub(crate) columns: Vec<(f64, f64)>,
}

impl Standardiser {
    pub(crate) fn fit(features: ArrayView2<'_, f64>) -> Self {
        let column = |values: Vec<f64>| {
            let centre = mean(&values);
            (centre, divisor(deviation(&values), centre).recip())
        };
        let columns = features.columns().into_iter().map(|values| column(values.to_vec()));
        Standardiser { columns: columns.collect() }
    }

    pub(crate) fn apply(
        &self,
        features: ArrayView2<'_, f64>,
    ) -> Result<Array2<f64>, TransferError> {
        check_features(features, self.columns.len())?;
        Ok(Array2::from_shape_fn(features.dim(), |(row, column)| {
            let (centre, factor) = self.columns[column];
            (features[[row, column]] - centre) * factor
        }))
    }
}

/// What each standardised feature is multiplied by.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub enum FeatureWeights {
    /// 1, as in the paper.
    #[default]
    Equal,
    /// Its [importance](Pls::importance) in a PLS regression on the training samples.
    Relevance,
    /// These, one for each feature.
    Given(Vec<f64>),
}

/// A classifier that sees each feature in standard deviations from its mean, and then weighted.
#[derive(Debug, Clone, PartialEq)]
pub struct Standardised<C> {
    classifier: C,
    weights: FeatureWeights,
}

impl<C> Standardised<C> {
    /// Wraps `classifier`, with equal weights.
    pub fn new(classifier: C) -> Self {
        Standardised { classifier, weights: FeatureWeights::Equal }
    }

    /// Sets the features' weights.
    ///
    /// # Errors
    /// If a given weight is negative or not finite.
    pub fn with_feature_weights(self, weights: FeatureWeights) -> Result<Self, TransferError> {
        if let FeatureWeights::Given(given) = &weights {
            for &weight in given {
                ensure::non_negative("a feature's weight", weight)?;
            }
        }
        Ok(Standardised { weights, ..self })
    }
}

impl<C: Classifier> Classifier for Standardised<C> {
    type Model = StandardisedModel<C::Model>;

    fn fit(&self, samples: &Samples) -> Result<Self::Model, TransferError> {
        let mut standardiser = Standardiser::fit(samples.features());
        let width = standardiser.columns.len();
        let weights = match &self.weights {
            FeatureWeights::Equal => vec![1.0; width],
            FeatureWeights::Relevance => Pls::fit(samples, width.min(2))?.importance().to_vec(),
            FeatureWeights::Given(given) => given.clone(),
        };
        ensure::count("feature weights", width, weights.len())?;
        standardiser.columns.iter_mut().zip(weights).for_each(|(column, by)| column.1 *= by);
        let scaled = samples.with_features(standardiser.apply(samples.features())?.view())?;
        Ok(StandardisedModel(Saved(Scaled { standardiser, inner: self.classifier.fit(&scaled)? })))
    }
}

/// A fitted [`Standardised`].
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct StandardisedModel<M>(Saved<Scaled<M>>);

#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Scaled<M> {
    standardiser: Standardiser,
    inner: M,
}

impl<M> Consistent for Scaled<M> {
    fn is_consistent(&self) -> bool {
        !self.standardiser.columns.is_empty()
    }
}

impl<M> StandardisedModel<M> {
    /// The model of the standardised features.
    pub fn inner(&self) -> &M {
        &self.0.inner
    }
}

impl<M: Scorer> Scorer for StandardisedModel<M> {
    fn scores(&self, features: ArrayView2<'_, f64>) -> Result<Array1<f64>, TransferError> {
        self.0.inner.scores(self.0.standardiser.apply(features)?.view())
    }
}
