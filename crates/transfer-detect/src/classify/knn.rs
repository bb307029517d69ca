use ndarray::{Array1, ArrayView2};

use super::kd_tree::KdTree;
use super::{Classifier, Samples, Scorer, check_features};
use crate::saved::{Consistent, Saved};
use crate::{Label, TransferError, ensure};

/// The vote of the k nearest samples, by Euclidean distance. The default k is the paper's 3; for
/// its standardised distance, wrap this in [`Standardised`](super::Standardised).
///
/// A sample votes with its weight. The score is the abnormal share of the vote, from −1 to 1, and
/// the nearest sample decides a tie.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Knn {
    k: usize,
}

impl Default for Knn {
    fn default() -> Self {
        Knn { k: 3 }
    }
}

impl Knn {
    /// A vote of `k` neighbours.
    ///
    /// # Errors
    /// If `k` is 0.
    pub fn new(k: usize) -> Result<Self, TransferError> {
        ensure::positive("k", k as f64).map(|_| Knn { k })
    }
}

impl Classifier for Knn {
    type Model = KnnModel;

    fn fit(&self, samples: &Samples) -> Result<KnnModel, TransferError> {
        let rows = samples.rows_that_count()?;
        let k = ensure::within("k, which cannot exceed the samples,", self.k, rows.len())?;
        let signed = |(label, weight): (&Label, &f64)| label.sign() * weight;
        let votes = samples.labels().iter().zip(samples.weights()).map(signed).collect();
        Ok(KnnModel(Saved(Voters { k, votes, tree: KdTree::new(samples.features(), rows) })))
    }
}

/// A fitted [`Knn`].
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct KnnModel(Saved<Voters>);

#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Voters {
    k: usize,
    votes: Vec<f64>,
    tree: KdTree,
}

impl Consistent for Voters {
    fn is_consistent(&self) -> bool {
        self.tree.is_whole(self.k, self.votes.len())
    }
}

impl KnnModel {
    /// For each row, the positions of its k nearest training samples: nearest first, and of
    /// equally near ones the earliest.
    ///
    /// # Errors
    /// If the rows have the wrong width or are not finite.
    pub fn neighbours(
        &self,
        features: ArrayView2<'_, f64>,
    ) -> Result<Vec<Vec<usize>>, TransferError> {
        self.each(features, |nearest| nearest.iter().map(|&(_, row)| row).collect())
    }

    fn each<T>(
        &self,
        features: ArrayView2<'_, f64>,
        answer: impl Fn(&[(f64, usize)]) -> T,
    ) -> Result<Vec<T>, TransferError> {
        check_features(features, self.0.tree.width())?;
        Ok(self.0.tree.nearest_each(features, self.0.k).iter().map(|own| answer(own)).collect())
    }
}

impl Scorer for KnnModel {
    fn scores(&self, features: ArrayView2<'_, f64>) -> Result<Array1<f64>, TransferError> {
        const TIE: f64 = 1e-9;
        let scores = self.each(features, |nearest| {
            let votes = || nearest.iter().map(|&(_, row)| self.0.votes[row]);
            let share = votes().sum::<f64>() / votes().map(f64::abs).sum::<f64>();
            if share.abs() < TIE { TIE.copysign(self.0.votes[nearest[0].1]) } else { share }
        });
        scores.map(Array1::from)
    }
}
