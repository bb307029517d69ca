//! Paper 2: the rules of a test rig, from the exports of a slow and a fast logging system.
//!
//! `cargo run --example test_rig` simulates the two. Paths of your own exports may follow.

use std::error::Error;
use std::io::{self, Write};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use telemine::apriori_bitmatrix::Apriori;
use telemine::itemset_core::{Miner, Query};
use telemine::rule_metrics::{Metric, Ranker, RuleQuery, RuleSearch};
use telemine::telemetry_prep::align::{Resampler, Resampling};
use telemine::telemetry_prep::baskets::Itemiser;
use telemine::telemetry_prep::clean::Fill;
use telemine::telemetry_prep::discretise::EqualFrequency;
use telemine::telemetry_prep::read::Reader;
use telemine::telemetry_prep::select::Selector;
use telemine::telemetry_prep::{Channel, Clock, PrepError, Recording};

const MOST_ROWS: usize = 100_000;

fn main() -> Result<(), Box<dyn Error>> {
    let mut out = io::stdout().lock();
    let mut exports = Vec::new();
    for path in std::env::args_os().skip(1) {
        exports.push(Reader::default().recording(path)?.into_inner());
    }
    let merged = match exports.iter().map(|export| export.clock().period()).reduce(f64::max) {
        Some(_) if exports.len() == 1 => exports.remove(0),
        Some(slowest) => Resampler::new(slowest)?.merge(&exports)?,
        None => {
            let (process, vibration) = simulated_gearbox()?;
            let sources = [(&process, Resampling::Mean), (&vibration, Resampling::Rms)];
            Resampler::new(1.0)?.merge_by(sources)?
        }
    };

    let (mut table, dropped) = Selector::default().select(merged.into_table().sample(MOST_ROWS, 1));
    dropped.iter().try_for_each(|redundancy| writeln!(out, "dropped: {redundancy}"))?;
    Fill::mean().apply_to_table(&mut table);
    let coding = Itemiser::default().with_discretiser(EqualFrequency::new(5)?).fit(&table)?;
    let baskets = coding.apply(&table)?;

    let itemsets = Apriori::new().collect(&baskets, &Query::min_support(0.1)?)?;
    let query = RuleQuery::min_confidence(0.9)?.with_redundancy_pruning(true);
    let by_confidence = Ranker::by(Metric::Confidence).with_top(30);
    let ranking = RuleSearch::new(&baskets, &itemsets, &query)?.rank(&by_confidence)?;

    let (rows, rules) = (baskets.len(), ranking.tally().found());
    writeln!(out, "{rows} rows, {} itemsets, {rules} rules", itemsets.len())?;
    writeln!(out, "\nconfidence  support  rule")?;
    for (rule, _) in ranking.iter() {
        writeln!(out, "{:>10.4}  {:>7.3}  {rule}", rule.confidence(), rule.support())?;
    }
    Ok(())
}

/// An hour of a gearbox on test: its process values at 1 Hz, and its vibration at 50 Hz. Torque
/// heats the oil, and the housing resonates at high speed.
fn simulated_gearbox() -> Result<(Recording, Recording), PrepError> {
    const SECONDS: usize = 3600;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    let mut noise = |size: f64| size * random.random_range(-1.0..1.0);
    let speed: Vec<f64> = (0..SECONDS).map(|_| 2000.0 + noise(1000.0)).collect();
    let torque: Vec<f64> = (0..SECONDS).map(|_| 300.0 + noise(200.0)).collect();
    let power = speed.iter().zip(&torque).map(|(speed, torque)| speed * torque / 9549.0).collect();
    let mut oil: Vec<f64> =
        torque.iter().map(|own| 40.0 + (own / 100.0).powi(2) + noise(0.5)).collect();
    oil.iter_mut().step_by(97).for_each(|lost| *lost = f64::NAN);
    let housing =
        (0..50 * SECONDS).map(|at| noise(if speed[at / 50] > 2600.0 { 6.0 } else { 1.0 }));
    let vibration = vec![Channel::new("vibration", housing.collect())];

    let process = [("speed", speed), ("torque", torque), ("power", power), ("oil", oil)];
    let process = process.map(|(name, values)| Channel::new(name, values));
    Ok((
        Recording::new(Clock::regular(SECONDS, 1.0)?, process.into())?,
        Recording::new(Clock::regular(50 * SECONDS, 0.02)?, vibration)?,
    ))
}
