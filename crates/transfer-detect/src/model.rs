use crate::band::Band;
use crate::classify::{KnnModel, StandardisedModel, SvmModel};
use crate::coverage::Coverage;
use crate::ensemble::Ensemble;
use crate::features::PaperFeatures;
use crate::framing::Framing;
use crate::limits::LimitsModel;
use crate::saved::{Consistent, Saved};
use crate::{
    Domain, Influence, Judge, PipelineModel, Run, Task, TransferError, Verdict, ensure, parallel,
};

pub(crate) fn checked_cost(cost: f64) -> Result<f64, TransferError> {
    ensure::positive("the cost of a missed alarm", cost)
}

/// A fitted [`CurveDetector`](crate::CurveDetector), for runs of one domain. It judges each run by itself, through [`Judge`].
///
/// A run in which a parameter has no data for over half of the time is abnormal, with the reason
/// `no data`, unless the labelled runs had such gaps too.
///
/// With the `serde` feature it can be saved. Loading checks the format version and the contents.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct CurveModel(Saved<Fitted>);

#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Fitted {
    target: String,
    parameters: Vec<String>,
    coverage: Coverage,
    missed_alarm_cost: f64,
    framing: Framing,
    learnt: Learnt,
    normal_bands: Vec<Band>,
}

#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Learnt {
    Ensemble(Ensemble),
    Limits(LimitsModel),
    Knn(PipelineModel<PaperFeatures, StandardisedModel<KnnModel>>),
    Svm(PipelineModel<PaperFeatures, StandardisedModel<SvmModel>>),
}

impl Consistent for Fitted {
    fn is_consistent(&self) -> bool {
        checked_cost(self.missed_alarm_cost).is_ok()
            && self.normal_bands.len() == self.parameters.len()
            && self.normal_bands.iter().all(Band::is_whole)
            && match &self.learnt {
                Learnt::Ensemble(ensemble) => ensemble.is_whole(self.parameters.len()),
                Learnt::Limits(_) | Learnt::Knn(_) | Learnt::Svm(_) => true,
            }
    }
}

impl CurveModel {
    /// `task` is checked and framed.
    pub(crate) fn new(
        task: &Task,
        parameters: Vec<String>,
        framing: Framing,
        learnt: Learnt,
        missed_alarm_cost: f64,
    ) -> Self {
        let band = |parameter| Band::outline(&task.target().normal_curves(parameter));
        CurveModel(Saved(Fitted {
            target: task.target().name().into(),
            coverage: Coverage::fit(task, parameters.len()),
            normal_bands: parallel::map(0..parameters.len(), band),
            parameters,
            missed_alarm_cost,
            framing,
            learnt,
        }))
    }

    /// The domain whose runs it judges.
    pub fn target(&self) -> &str {
        &self.0.target
    }

    /// The parameters that a run must have, in order.
    pub fn parameters(&self) -> &[String] {
        &self.0.parameters
    }

    /// For an ensemble, how much say each kind of member has.
    pub fn influence(&self) -> Option<Influence> {
        match &self.0.learnt {
            Learnt::Ensemble(ensemble) => Some(ensemble.influence()),
            Learnt::Limits(_) | Learnt::Knn(_) | Learnt::Svm(_) => None,
        }
    }

    /// The stretch of `run` that is judged, with time counted from its beginning, and that moment
    /// on the run's own clock.
    pub fn frame(&self, run: &Run) -> (Run, f64) {
        self.0.framing.frame(run)
    }

    /// The range of the target's normal runs in one parameter, to draw a [framed](Self::frame) run
    /// against: up to 200 even times, each with the least and the greatest value near it. `None`
    /// if there is no such parameter.
    pub fn normal_band(
        &self,
        parameter: usize,
    ) -> Option<impl ExactSizeIterator<Item = (f64, f64, f64)> + Clone> {
        self.0.normal_bands.get(parameter).map(Band::points)
    }

    /// Whether `run` is over a quarter shorter or longer than every labelled run. Its verdict then
    /// rests on the stretch that they share.
    pub fn has_unusual_length(&self, run: &Run) -> bool {
        self.0.coverage.is_unusual(&self.frame(run).0)
    }

    /// Changes the cost, without fitting again. See
    /// [`CurveDetector::with_missed_alarm_cost`](crate::CurveDetector::with_missed_alarm_cost).
    ///
    /// # Errors
    /// If `cost` is not above 0.
    pub fn with_missed_alarm_cost(mut self, cost: f64) -> Result<Self, TransferError> {
        self.0.0.missed_alarm_cost = checked_cost(cost)?;
        Ok(self)
    }

    /// A model for another domain, from this one and that domain's labelled runs. The runs that
    /// this model learnt from are not needed.
    ///
    /// # Errors
    /// If the domain has fewer than two normal runs or other parameters, or the model is one of
    /// limits.
    pub fn adapted_to(&self, target: &Domain) -> Result<CurveModel, TransferError> {
        let task = Task::new(target.clone()).with_parameter_names(self.parameters());
        let parameters = task.check()?;
        let framing = Framing::fit(&task, self.0.framing.window());
        let task = framing.frame_task(&task);
        let learnt = match &self.0.learnt {
            Learnt::Ensemble(old) => Learnt::Ensemble(Ensemble::fit(&task, Some(old))?),
            Learnt::Knn(old) => Learnt::Knn(old.clone().adapted_to(task.target())?),
            Learnt::Svm(old) => Learnt::Svm(old.clone().adapted_to(task.target())?),
            Learnt::Limits(_) => return Err(TransferError::NotAdaptable),
        };
        Ok(CurveModel::new(&task, parameters, framing, learnt, self.0.missed_alarm_cost))
    }
}

impl Judge for CurveModel {
    fn judge(&self, run: &Run) -> Result<Verdict, TransferError> {
        run.expect_parameters(self.0.parameters.len())?;
        let (run, zero) = self.frame(run);
        let mut verdict = match &self.0.learnt {
            Learnt::Ensemble(model) => model.judge(&run),
            Learnt::Limits(model) => model.judge(&run),
            Learnt::Knn(model) => model.judge(&run),
            Learnt::Svm(model) => model.judge(&run),
        }?;
        if verdict.score.is_nan() {
            return Err(TransferError::NoScore);
        }
        if verdict.score < 1.0 {
            verdict = self.0.coverage.alarm(&run).unwrap_or(verdict);
        }
        let cost = self.0.missed_alarm_cost;
        verdict.score += (cost - 1.0) / (cost + 1.0);
        // A multiple of a measured step is out in its last digits.
        let own = |time: f64| format!("{time:.9e}").parse().unwrap_or(time) + zero;
        for reason in &mut verdict.reasons {
            reason.stretch = own(reason.stretch.start)..own(reason.stretch.end);
        }
        Ok(verdict)
    }
}
