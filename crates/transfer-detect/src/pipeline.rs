use ndarray::{Array1, Axis};

use crate::classify::{Classifier, Samples, Scorer, Standardiser};
use crate::features::{FeatureExtractor, stacked};
use crate::saved::{Consistent, Saved};
use crate::statistics::greatest;
use crate::transfer::{Transfer, Transferred};
use crate::{
    Domain, Judge, Label, RatedScale, Reason, Run, Task, TransferError, Verdict, ensure, parallel,
};

/// The paper's recipe with parts of your choice: rated normalisation of each domain, features of
/// each parameter side by side, and a classifier fitted by a transfer.
///
/// ```
/// use transfer_detect::classify::{Knn, Standardised};
/// use transfer_detect::features::PaperFeatures;
/// use transfer_detect::transfer::Transfer;
/// use transfer_detect::{Curve, Domain, Judge, Label, Pipeline, Task};
///
/// let rise = |to: f64| Curve::sampled(1.0, &[0.0, to / 2.0, to, to, to]);
/// let (mut old, mut new) = (Domain::new("old"), Domain::new("new"));
/// for spread in [0.0, 1.0, 2.0] {
///     old.push(rise(100.0 + spread)?, Label::Normal);
///     old.push(rise(80.0 + spread)?, Label::Abnormal);
///     new.push(rise(500.0 + spread)?, Label::Normal);
/// }
/// let knn = Standardised::new(Knn::default());
/// let pipeline = Pipeline::new(PaperFeatures::Expert, knn, Transfer::Instance);
/// let model = pipeline.fit(&Task::new(new).with_source(old))?;
/// assert_eq!(model.judge(&rise(400.0)?.into())?.label(), Label::Abnormal);
/// # Ok::<(), transfer_detect::TransferError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Pipeline<F, C> {
    features: F,
    classifier: C,
    transfer: Transfer,
}

impl<F: FeatureExtractor + Clone, C: Classifier> Pipeline<F, C> {
    /// A pipeline of these parts.
    pub fn new(features: F, classifier: C, transfer: Transfer) -> Self {
        Pipeline { features, classifier, transfer }
    }

    /// Learns to judge the task's target. Several sources are pooled into one.
    ///
    /// # Errors
    /// If the task has too few runs, or a part refuses them.
    pub fn fit(&self, task: &Task) -> Result<PipelineModel<F, C::Model>, TransferError> {
        task.check()?;
        let mut pooled: Option<Samples> = None;
        for domain in task.sources() {
            let own = domain.samples(&self.features)?;
            pooled = Some(pooled.map_or(Ok(own.clone()), |pooled| pooled.joined(&own))?);
        }
        PipelineModel::new(self.features.clone(), task.target(), |target| {
            self.transfer.fit(&self.classifier, pooled.as_ref(), target)
        })
    }
}

impl Domain {
    /// A row for each run: the features of each parameter in turn, after rated normalisation by
    /// this domain's normal runs.
    ///
    /// # Errors
    /// If there is no normal run, the runs differ in their parameters, or a feature is not finite.
    pub fn samples(&self, features: &impl FeatureExtractor) -> Result<Samples, TransferError> {
        self.scaled_samples(features).map(|(_, samples)| samples)
    }

    fn scaled_samples(
        &self,
        features: &impl FeatureExtractor,
    ) -> Result<(Vec<RatedScale>, Samples), TransferError> {
        self.expect_runs(Label::Normal, 1)?;
        let parameters = self.runs()[0].curves().len();
        self.runs().iter().try_for_each(|run| run.expect_parameters(parameters))?;
        let scales: Vec<_> =
            (0..parameters).map(|p| RatedScale::fit(self.normal_curves(p))).collect();
        let rows = parallel::map(self.runs(), |run| describe(features, &scales, run));
        let matrix = stacked(&rows, parameters * features.names().len())?;
        Ok((scales, Samples::new(matrix.view(), self.labels())?))
    }
}

fn describe(features: &impl FeatureExtractor, scales: &[RatedScale], run: &Run) -> Array1<f64> {
    let curves = scales.iter().zip(run.curves());
    curves.flat_map(|(scale, curve)| features.extract(&scale.apply(curve))).collect()
}

/// A fitted [`Pipeline`]. Its reasons are the features furthest from the target's normal runs.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct PipelineModel<F, M>(Saved<Stages<F, M>>);

#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Stages<F, M> {
    scales: Vec<RatedScale>,
    features: F,
    normal: Standardiser,
    classifier: Transferred<M>,
}

impl<F, M> Consistent for Stages<F, M> {
    fn is_consistent(&self) -> bool {
        !self.normal.columns.is_empty()
    }
}

impl<F: FeatureExtractor, M: Scorer> PipelineModel<F, M> {
    fn new(
        features: F,
        target: &Domain,
        fit: impl FnOnce(&Samples) -> Result<Transferred<M>, TransferError>,
    ) -> Result<Self, TransferError> {
        let (scales, samples) = target.scaled_samples(&features)?;
        let normal = samples.features().select(Axis(0), &Label::Normal.positions(target.labels()));
        let normal = Standardiser::fit(normal.view());
        Ok(PipelineModel(Saved(Stages { scales, features, normal, classifier: fit(&samples)? })))
    }

    /// The model for another domain, from that domain's labelled runs alone. See
    /// [`Transferred::adapted_to`].
    ///
    /// # Errors
    /// If the domain has fewer than two normal runs, or other parameters.
    pub fn adapted_to(self, target: &Domain) -> Result<Self, TransferError> {
        target.check_as_target()?;
        let Stages { features, classifier, .. } = self.0.0;
        PipelineModel::new(features, target, |samples| classifier.adapted_to(samples))
    }
}

impl<F: FeatureExtractor, M: Scorer> Judge for PipelineModel<F, M> {
    fn judge(&self, run: &Run) -> Result<Verdict, TransferError> {
        let Stages { scales, features, normal, classifier } = &*self.0;
        run.expect_parameters(scales.len())?;
        let (row, names) = (describe(features, scales, run).insert_axis(Axis(0)), features.names());
        ensure::count("features", scales.len() * names.len(), row.len())?;
        let deviations: Vec<f64> = normal.apply(row.view())?.into_iter().collect();
        let by_parameter: Vec<&[f64]> = deviations.chunks(names.len()).collect();
        let blame: Vec<f64> =
            by_parameter.iter().map(|own| crate::kernels::dot(own, own)).collect();
        Ok(Verdict::explained(classifier.scores(row.view())?[0], &blame, |parameter| {
            let own = by_parameter[parameter];
            let (feature, _) = greatest(own.iter().map(|deviation| deviation.abs()));
            Reason::new(parameter, &names[feature], run.span(), own[feature])
        }))
    }
}
