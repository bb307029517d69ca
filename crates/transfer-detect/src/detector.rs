use crate::classify::{FeatureWeights, Knn, Standardised, Svm};
use crate::ensemble::Ensemble;
use crate::features::PaperFeatures;
use crate::framing::Framing;
use crate::limits::Limits;
use crate::model::{Learnt, checked_cost};
use crate::transfer::Transfer;
use crate::{CurveModel, Method, Pipeline, Task, TransferError, Window};

/// Fits a [`CurveModel`] to a [`Task`]. The default needs no tuning.
///
/// Runs may differ in length and rate and have gaps. If the labelled runs start at about the same
/// time, they are taken to share a clock; otherwise time counts from each run's start.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CurveDetector {
    method: Method,
    window: Window,
    missed_alarm_cost: f64,
}

impl Default for CurveDetector {
    fn default() -> Self {
        CurveDetector::new(Method::default())
    }
}

impl CurveDetector {
    /// A detector that uses `method` on whole runs, with both errors costing the same.
    pub fn new(method: Method) -> Self {
        CurveDetector { method, window: Window::Whole, missed_alarm_cost: 1.0 }
    }

    /// Looks at one stretch of each run.
    #[must_use]
    pub fn with_window(self, window: Window) -> Self {
        CurveDetector { window, ..self }
    }

    /// Sets how many times worse a missed alarm is than a false one. A score estimates 2p − 1,
    /// where p is the chance of a fault if both classes were equally common, so every score rises
    /// by (cost − 1) / (cost + 1).
    ///
    /// # Errors
    /// If `cost` is not above 0.
    pub fn with_missed_alarm_cost(self, cost: f64) -> Result<Self, TransferError> {
        Ok(CurveDetector { missed_alarm_cost: checked_cost(cost)?, ..self })
    }

    /// Learns to judge runs of the task's target. The model does not depend on the threads.
    ///
    /// # Errors
    /// If the task has too few runs for the method, or its runs differ in their parameters.
    pub fn fit(&self, task: &Task) -> Result<CurveModel, TransferError> {
        use Method::*;
        let alone = matches!(
            self.method,
            EnsembleTarget | RedLine | Envelope | EnvelopeStrict | KnnTarget | SvmTarget
        );
        let task = if alone { &task.without_sources() } else { task };
        let parameters = task.check()?;
        let framing = Framing::fit(task, self.window);
        let task = &framing.frame_task(task);

        let limits = |limits: Limits| limits.fit(task.target()).map(Learnt::Limits);
        let knn = |features, weights, transfer| {
            let knn = Standardised::new(Knn::default()).with_feature_weights(weights)?;
            Pipeline::new(features, knn, transfer).fit(task).map(Learnt::Knn)
        };
        let plain_knn = |transfer| knn(PaperFeatures::Expert, FeatureWeights::Equal, transfer);
        let svm = |transfer| {
            let svm = Standardised::new(Svm::rbf());
            Pipeline::new(PaperFeatures::Expert, svm, transfer).fit(task).map(Learnt::Svm)
        };
        let learnt = match self.method {
            Ensemble | EnsembleTarget => self::Ensemble::fit(task, None).map(Learnt::Ensemble),
            RedLine => limits(Limits::red_lines()),
            Envelope => limits(Limits::envelope()),
            EnvelopeStrict => limits(Limits::envelope().with_margin(0.0)?),
            KnnTarget => plain_knn(Transfer::None),
            KnnInstance => plain_knn(Transfer::Instance),
            KnnModel => plain_knn(Transfer::Model),
            KnnRelevance => knn(PaperFeatures::All, FeatureWeights::Relevance, Transfer::Instance),
            SvmTarget => svm(Transfer::None),
            SvmInstance => svm(Transfer::Instance),
            SvmModel => svm(Transfer::Model),
            SvmWeighted => svm(Transfer::Weighted),
            SvmTrAdaBoost => svm(Transfer::TrAdaBoost),
            SvmCoral => svm(Transfer::Coral),
            SvmAdapted => svm(Transfer::Adapted),
        }?;
        Ok(CurveModel::new(task, parameters, framing, learnt, self.missed_alarm_cost))
    }
}
