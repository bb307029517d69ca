//! Ways for a classifier to learn from a source domain's samples as well as the target's.
//!
//! ```
//! use transfer_detect::Label::{Abnormal, Normal};
//! use transfer_detect::classify::{Samples, Scorer, Svm};
//! use transfer_detect::{ndarray::array, transfer::Transfer};
//!
//! // On the new engine, everything runs 2 higher.
//! let source = Samples::new(array![[0.0], [2.0]].view(), &[Normal, Abnormal])?;
//! let target = Samples::new(array![[2.0], [4.0]].view(), &[Normal, Abnormal])?;
//! let healthy = array![[2.1]];
//!
//! let unchanged = Transfer::Model.fit(&Svm::linear(), Some(&source), &target)?;
//! assert_eq!(unchanged.predict(healthy.view())?, [Abnormal]);
//! assert_eq!(unchanged.adapted_to(&target)?.predict(healthy.view())?, [Normal]);
//! # Ok::<(), transfer_detect::TransferError>(())
//! ```

mod boosting;
mod coral;

use ndarray::{Array1, ArrayView2};

pub use coral::coral;

use crate::classify::{Classifier, Samples, Scorer, Standardiser};
use crate::margin::{Margin, gram};
use crate::saved::{Consistent, Saved};
use crate::statistics::thinned;
use crate::{Label, TransferError, ensure};

/// How the source is used.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Transfer {
    /// Not at all: the target's samples alone.
    None,
    /// The paper's instance transfer: the samples of both are pooled.
    Instance,
    /// The paper's model transfer: the source's model, unchanged.
    Model,
    /// Pooled, with the same total weight for each domain and class.
    Weighted,
    /// TrAdaBoost (Dai, Yang, Xue and Yu), from the weights of `Weighted`: over 20 rounds, source
    /// samples that are misjudged lose weight and target samples that are misjudged gain it.
    TrAdaBoost,
    /// `Weighted`, after [`coral`] has moved the source onto the target.
    Coral,
    /// The source's model, then [`Transferred::adapted_to`] the target.
    Adapted,
}

impl Transfer {
    /// Fits `classifier` for use on the target.
    ///
    /// # Errors
    /// If a source is needed and lacking, the domains differ in their number of features, or the
    /// classifier refuses its samples.
    pub fn fit<C: Classifier>(
        self,
        classifier: &C,
        source: Option<&Samples>,
        target: &Samples,
    ) -> Result<Transferred<C::Model>, TransferError> {
        let source = || source.ok_or(TransferError::NoSource);
        let alone = |samples: &Samples| Ok(vec![(1.0, classifier.fit(samples)?)]);
        let voters = match self {
            Transfer::None => alone(target),
            Transfer::Instance => alone(&source()?.joined(target)?),
            Transfer::Model | Transfer::Adapted => alone(source()?),
            Transfer::Weighted => alone(&balanced(source()?, target)?),
            Transfer::Coral => alone(&balanced(&coral(source()?, target)?, target)?),
            Transfer::TrAdaBoost => {
                boosting::boost(classifier, balanced(source()?, target)?, target.labels().len())
            }
        }?;
        let model = Transferred(Saved(Committee { voters, corrections: Vec::new() }));
        if self == Transfer::Adapted { model.adapted_to(target) } else { Ok(model) }
    }
}

/// The source and then the target, with equal weight on each domain's classes.
fn balanced(source: &Samples, target: &Samples) -> Result<Samples, TransferError> {
    let pooled = source.joined(target)?;
    let shares = [source, target].map(|samples| Label::balanced_weights(samples.labels())).concat();
    let half = shares.len() as f64 / 2.0;
    let weights: Vec<f64> =
        shares.iter().zip(pooled.weights()).map(|(a, b)| a * b * half).collect();
    pooled.with_weights(&weights)
}

/// A classifier fitted by a [`Transfer`].
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Transferred<M>(Saved<Committee<M>>);

#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Committee<M> {
    voters: Vec<(f64, M)>,
    corrections: Vec<Correction>,
}

/// A linear term on top of the voters' score.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Correction {
    standardiser: Standardiser,
    weights: Vec<f64>,
    intercept: f64,
}

impl<M> Consistent for Committee<M> {
    fn is_consistent(&self) -> bool {
        let whole = |each: &Correction| each.weights.len() == each.standardiser.columns.len();
        !self.voters.is_empty() && self.corrections.iter().all(whole)
    }
}

impl<M: Scorer> Transferred<M> {
    /// Adapts the model to a domain from that domain's samples alone, by adding the smallest
    /// linear correction that puts them on the right side. Of many samples, 2,000 are used.
    ///
    /// # Errors
    /// If the samples have another number of features.
    pub fn adapted_to(mut self, target: &Samples) -> Result<Self, TransferError> {
        const STIFFNESS: f64 = 0.02;
        let used = thinned(&(0..target.labels().len()).collect::<Vec<_>>(), 2000);
        let features = target.features().select(ndarray::Axis(0), &used);
        let labels: Vec<Label> = used.iter().map(|&row| target.labels()[row]).collect();
        let mut standardiser = Standardiser::fit(features.view());
        let shrink = (features.ncols() as f64).sqrt();
        standardiser.columns.iter_mut().for_each(|column| column.1 /= shrink);
        let rows = standardiser.apply(features.view())?.mapv(|value| value as f32);
        let shares = Label::balanced_weights(&labels);
        let weights = used.iter().zip(shares).map(|(&row, share)| share * target.weights()[row]);
        let slack: Vec<f64> = weights.map(|weight| STIFFNESS / weight).collect();
        let margin = Margin {
            gram: &gram(rows.view()),
            labels: &labels,
            members: &(0..used.len()).filter(|&row| slack[row].is_finite()).collect::<Vec<_>>(),
            slack: &slack,
            offsets: &self.scores(features.view())?.to_vec(),
        };
        let (weights, intercept) = margin.solve(None).hyperplane(rows.view());
        self.0.0.corrections.push(Correction { standardiser, weights, intercept });
        Ok(self)
    }

    /// The fitted classifiers with their votes: one, unless they were boosted.
    pub fn voters(&self) -> &[(f64, M)] {
        &self.0.voters
    }
}

impl<M: Scorer> Scorer for Transferred<M> {
    fn scores(&self, features: ArrayView2<'_, f64>) -> Result<Array1<f64>, TransferError> {
        let mut scores = Array1::zeros(features.nrows());
        for (vote, voter) in &self.0.voters {
            let own = voter.scores(features)?;
            ensure::count("scores, one for each row", scores.len(), own.len())?;
            // A committee counts labels, as boosting assumes.
            let say =
                |score| if self.0.voters.len() > 1 { Label::of_score(score).sign() } else { score };
            scores.scaled_add(*vote, &own.mapv(say));
        }
        for Correction { standardiser, weights, intercept } in &self.0.corrections {
            scores += &(standardiser.apply(features)?.dot(&ndarray::aview1(weights)) + *intercept);
        }
        Ok(scores)
    }
}
