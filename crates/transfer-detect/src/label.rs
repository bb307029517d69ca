use std::fmt;
use std::str::FromStr;

use crate::{TransferError, ensure};

/// What a run is, or is judged to be.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "lowercase"))]
pub enum Label {
    /// Healthy.
    Normal,
    /// Faulty: the class that raises an alarm.
    Abnormal,
}

impl Label {
    pub(crate) const BOTH: [Label; 2] = [Label::Normal, Label::Abnormal];

    /// Abnormal for a score above zero.
    pub fn of_score(score: f64) -> Self {
        if score <= 0.0 { Label::Normal } else { Label::Abnormal }
    }

    /// `normal` or `abnormal`.
    pub fn name(self) -> &'static str {
        ["normal", "abnormal"][self as usize]
    }

    /// −1 for normal and +1 for abnormal.
    pub fn sign(self) -> f64 {
        [-1.0, 1.0][self as usize]
    }

    /// The positions in `labels` that hold this one.
    pub(crate) fn positions(self, labels: &[Label]) -> Vec<usize> {
        (0..labels.len()).filter(|&index| labels[index] == self).collect()
    }

    /// A weight for each label, such that each class that is present totals one half.
    pub(crate) fn balanced_weights(labels: &[Label]) -> Vec<f64> {
        let counts = Label::BOTH.map(|class| class.positions(labels).len());
        labels.iter().map(|&label| 0.5 / counts[label as usize] as f64).collect()
    }
}

impl fmt::Display for Label {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        to.pad(self.name())
    }
}

impl FromStr for Label {
    type Err = TransferError;

    /// Reads `normal` or `abnormal` in any letter case.
    fn from_str(text: &str) -> Result<Self, TransferError> {
        ensure::named("label", &Label::BOTH, Label::name, text)
    }
}
