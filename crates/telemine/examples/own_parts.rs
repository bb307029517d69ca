//! A measure, a transition detector and a classifier of your own, each in place of the built-in
//! one while the rest of the method stays.
//!
//! `cargo run --example own_parts`

use std::error::Error;
use std::io::{self, Write};

use telemine::Auto;
use telemine::itemset_core::{Miner, Query, Transactions};
use telemine::rule_metrics::{Contingency, Measure, Ranker, RuleQuery, RuleSearch, Side};
use telemine::transfer_detect::classify::{Classifier, Samples, Scorer, Standardised};
use telemine::transfer_detect::evaluation::Protocol;
use telemine::transfer_detect::features::PaperFeatures;
use telemine::transfer_detect::ndarray::{Array1, ArrayView1, ArrayView2};
use telemine::transfer_detect::sim::Simulator;
use telemine::transfer_detect::transfer::Transfer;
use telemine::transfer_detect::{Label, Pipeline, TransferError};
use telemine::transition_assoc::sim::Scenario;
use telemine::transition_assoc::{Associator, Clock, Transition, TransitionDetector};

/// What acting on a rule would save: 10 for each fault caught, less 3 for each needless stop.
struct Saving;

impl Measure for Saving {
    fn name(&self) -> &str {
        "saving"
    }

    fn of(&self, table: &Contingency) -> f64 {
        10.0 * table.both() - 3.0 * table.x_only()
    }
}

fn rank_by_saving(out: &mut impl Write) -> Result<(), Box<dyn Error>> {
    let shifts = ["ice arc trip", "arc trip", "arc trip", "ice trip", "ice", "ice wind", "wind"];
    let faults = Transactions::from_labels(shifts.map(str::split_whitespace));
    let itemsets = Auto::new().collect(&faults, &Query::min_count(2)?)?;
    let query = RuleQuery::min_confidence(0.5)?.with_consequent(Side::among(["trip"]));
    let ranking = RuleSearch::new(&faults, &itemsets, &query)?.rank(&Ranker::by(Saving))?;
    for (rule, saving) in ranking.iter() {
        writeln!(out, "measure: {rule} saves {saving}")?;
    }
    Ok(())
}

/// Sees a transition where a value and the next both lie beyond a fixed band around the two before.
struct Deadband(f64);

impl TransitionDetector for Deadband {
    fn detect(&self, clock: &Clock, values: &[f64]) -> Vec<Transition> {
        let step = |(first, four): (usize, &[f64])| {
            let (frame, beyond) =
                (first + 2, |a: usize, b: usize| (four[a] - four[b]).abs() > self.0);
            let lasts = beyond(0, 2) && beyond(1, 2) && beyond(1, 3);
            lasts.then(|| Transition::new(frame, clock.times()[frame], four[1], four[3]))
        };
        values.windows(4).enumerate().filter_map(step).collect()
    }
}

fn associate_by_deadband(out: &mut impl Write) -> Result<(), Box<dyn Error>> {
    let run = Scenario::paper().with_frames(30_000)?.simulate(1)?;
    let associator = Associator::default().with_detector(Deadband(0.2));
    let association = associator.associate(&run.recording(), run.commands())?;
    let (truth, score) = (run.truth().pairs().len(), run.truth().score(association.pairs()));
    let (found, wrong) = (score.found(), score.wrong().len());
    Ok(writeln!(out, "detector: {found} of {truth} true rules, and {wrong} false ones")?)
}

/// Gives a sample the class whose weighted mean is nearer.
struct NearestMean;

struct Means {
    normal: Array1<f64>,
    abnormal: Array1<f64>,
}

impl Classifier for NearestMean {
    type Model = Means;

    fn fit(&self, samples: &Samples) -> Result<Means, TransferError> {
        let mean = |class: Label| {
            let weights = samples.labels().iter().zip(samples.weights());
            let own = Array1::from_iter(weights.map(|(&label, w)| w * f64::from(label == class)));
            match own.sum() {
                0.0 => Err(TransferError::OneClass { missing: class }),
                total => Ok(own.dot(&samples.features()) / total),
            }
        };
        Ok(Means { normal: mean(Label::Normal)?, abnormal: mean(Label::Abnormal)? })
    }
}

impl Scorer for Means {
    fn scores(&self, features: ArrayView2<'_, f64>) -> Result<Array1<f64>, TransferError> {
        let score = |row: ArrayView1<'_, f64>| {
            let distance = |mean: &Array1<f64>| (&row - mean).pow2().sum().sqrt();
            distance(&self.normal) - distance(&self.abnormal)
        };
        Ok(features.outer_iter().map(score).collect())
    }
}

fn judge_by_nearest_mean(out: &mut impl Write) -> Result<(), Box<dyn Error>> {
    let task = Simulator::new(0).task();
    for transfer in [Transfer::None, Transfer::Weighted] {
        let pipeline = Pipeline::new(PaperFeatures::All, Standardised::new(NearestMean), transfer);
        let error = 100.0 * Protocol::default().evaluate(&task, |task| pipeline.fit(task))?.error();
        writeln!(out, "classifier: {error:.0}% error with Transfer::{transfer:?}")?;
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut out = io::stdout().lock();
    rank_by_saving(&mut out)?;
    associate_by_deadband(&mut out)?;
    judge_by_nearest_mean(&mut out)
}
