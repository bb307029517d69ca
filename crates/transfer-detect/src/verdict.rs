use std::ops::Range;

use crate::{Label, Run, TransferError, parallel};

/// The most reasons that a verdict gives.
const REASONS: usize = 3;

/// Anything fitted that judges runs.
pub trait Judge: Sync {
    /// Judges one run.
    ///
    /// # Errors
    /// If the run does not fit the model, such as by its number of parameters.
    fn judge(&self, run: &Run) -> Result<Verdict, TransferError>;

    /// Judges each run by itself, on all cores.
    fn judge_all(&self, runs: &[Run]) -> Vec<Result<Verdict, TransferError>> {
        parallel::map(runs, |run| self.judge(run))
    }
}

/// What a run is judged to be, and why.
#[derive(Debug, Clone, PartialEq)]
pub struct Verdict {
    pub(crate) score: f64,
    pub(crate) reasons: Vec<Reason>,
}

impl Verdict {
    /// A verdict with no reasons, for a [`Judge`] of your own.
    pub fn new(score: f64) -> Self {
        Verdict { score, reasons: Vec::new() }
    }

    /// Explains the score by the parameters with the most `blame`.
    pub(crate) fn explained(score: f64, blame: &[f64], reason: impl Fn(usize) -> Reason) -> Self {
        let mut blamed: Vec<usize> = (0..blame.len()).filter(|&p| blame[p] > 0.0).collect();
        let total: f64 = blamed.iter().map(|&parameter| blame[parameter]).sum();
        blamed.sort_by(|&a, &b| blame[b].total_cmp(&blame[a]));
        let shared = |&p: &usize| Reason { share: blame[p] / total, ..reason(p) };
        Verdict { score, reasons: blamed.iter().take(REASONS).map(shared).collect() }
    }

    /// Abnormal if the score is above zero.
    pub fn label(&self) -> Label {
        Label::of_score(self.score)
    }

    /// Higher is more abnormal. Beyond ±1 the case is clear. It is not a probability.
    pub fn score(&self) -> f64 {
        self.score
    }

    /// Up to three parameters that speak for abnormal, strongest first. A normal run can have
    /// reasons too: they were outweighed.
    pub fn reasons(&self) -> &[Reason] {
        &self.reasons
    }
}

/// A parameter that speaks for abnormal, and where it is furthest from the normal curves.
#[derive(Debug, Clone, PartialEq)]
pub struct Reason {
    parameter: usize,
    feature: String,
    pub(crate) stretch: Range<f64>,
    deviation: f64,
    share: f64,
}

impl Reason {
    pub(crate) fn new(
        parameter: usize,
        feature: &str,
        stretch: Range<f64>,
        deviation: f64,
    ) -> Self {
        Reason { parameter, feature: feature.into(), stretch, deviation, share: 1.0 }
    }

    /// The parameter's position in the run.
    pub fn parameter(&self) -> usize {
        self.parameter
    }

    /// The feature that is furthest from normal, such as `maximum` or `mean slope`.
    pub fn feature(&self) -> &str {
        &self.feature
    }

    /// The stretch of time that the feature covers, on the run's own clock.
    pub fn stretch(&self) -> Range<f64> {
        self.stretch.clone()
    }

    /// How far the feature is above normal, or below if negative: in standard deviations of the
    /// normal curves, or for red lines and envelopes in half-widths of the band. NaN for `no data`.
    pub fn deviation(&self) -> f64 {
        self.deviation
    }

    /// This parameter's part, from 0 to 1, of all that speaks for abnormal.
    pub fn share(&self) -> f64 {
        self.share
    }
}
