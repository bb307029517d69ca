use std::fmt;
use std::str::FromStr;

use crate::TransferError;
use crate::ensure;

macro_rules! methods {
    ($($(#[$attribute:meta])* $variant:ident = $name:literal: $summary:literal,)*) => {
        /// A ready-made way to judge runs. The kNN and SVM methods are
        /// [`Pipeline`](crate::Pipeline)s on the paper's five features, standardised, with k = 3
        /// or an RBF kernel.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
        #[non_exhaustive]
        pub enum Method {
            $(#[doc = $summary] $(#[$attribute])* $variant,)*
        }

        impl Method {
            /// Every method, the default first.
            pub const ALL: &[Method] = &[$(Method::$variant),*];

            /// The name that [`FromStr`] reads.
            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            /// What the method is, in a line.
            pub fn summary(self) -> &'static str {
                [$($summary),*][self as usize]
            }
        }
    };
}

methods! {
    #[default]
    Ensemble = "ensemble": "Several kinds of feature, with and without transfer, weighted by held-out error",
    EnsembleTarget = "ensemble-target": "The ensemble on the target's runs alone",
    RedLine = "red-line": "Constant limits from the target's normal runs, with a margin",
    Envelope = "envelope": "Limits over time from the target's normal runs, with a margin",
    EnvelopeStrict = "envelope-strict": "The paper's envelope, with no margin",
    KnnTarget = "knn-target": "The paper's kNN on the target's runs alone",
    SvmTarget = "svm-target": "The paper's SVM on the target's runs alone",
    KnnInstance = "knn-instance": "The paper's kNN on source and target, pooled",
    SvmInstance = "svm-instance": "The paper's SVM on source and target, pooled",
    KnnModel = "knn-model": "The paper's kNN on the source, applied unchanged",
    SvmModel = "svm-model": "The paper's SVM on the source, applied unchanged",
    KnnRelevance = "knn-relevance": "Pooled kNN on all ten features, weighted by PLS relevance",
    SvmWeighted = "svm-weighted": "Pooled SVM with equal weight on each domain and class",
    SvmTrAdaBoost = "svm-tradaboost": "SVMs boosted by TrAdaBoost",
    SvmCoral = "svm-coral": "Weighted SVM after CORAL has moved the source onto the target",
    SvmAdapted = "svm-adapted": "The source's SVM, corrected by the target's runs",
}

impl fmt::Display for Method {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        to.pad(self.name())
    }
}

impl FromStr for Method {
    type Err = TransferError;

    fn from_str(text: &str) -> Result<Self, TransferError> {
        ensure::named("method", Method::ALL, Method::name, text)
    }
}
