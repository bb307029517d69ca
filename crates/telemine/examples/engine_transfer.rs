//! Paper 4 on simulated start-ups: feature relevance, the similarity of the two engine types, the
//! six experiments, and the default method with the reason for one verdict.
//!
//! `cargo run --release --example engine_transfer`
//!
//! Given a folder, it writes curves and labels there for `telemine detect` instead.

use std::error::Error;
use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::Path;

use telemine::transfer_detect::evaluation::{Protocol, Rates};
use telemine::transfer_detect::features::{FeatureExtractor, PaperFeatures};
use telemine::transfer_detect::relevance::{Pls, similarity};
use telemine::transfer_detect::sim::{Engine, Fault, Simulator};
use telemine::transfer_detect::{CurveDetector, Judge, Method, Task};

fn main() -> Result<(), Box<dyn Error>> {
    let mut simulator = Simulator::new(0);
    let task = simulator.task();
    if let Some(folder) = std::env::args_os().nth(1) {
        return write_files(Path::new(&folder), &task, &mut simulator);
    }

    let mut out = io::stdout().lock();
    let (features, names) = (PaperFeatures::All, PaperFeatures::All.names());
    let (source, target) =
        (task.sources()[0].samples(&features)?, task.target().samples(&features)?);
    let (pls, gaps) = (Pls::fit(&source, 2)?, similarity(&source, &target)?);
    writeln!(
        out,
        "Feature          Importance  Range gaps in %: normal low, high, abnormal low, high"
    )?;
    for feature in pls.ranking() {
        write!(out, "{:17}{:10.2}", names[feature], pls.importance()[feature])?;
        for gap in gaps.iter().filter(|gap| gap.feature == feature) {
            write!(out, "{:8.1}{:8.1}", 100.0 * gap.low, 100.0 * gap.high)?;
        }
        writeln!(out)?;
    }

    writeln!(out, "\nExperiment            Method           Missed %  False %")?;
    let row = |setting: &str, method: Method, rates: &Rates| {
        let (missed, false_alarm) = (100.0 * rates.missed(), 100.0 * rates.false_alarm());
        format!("{setting:22}{method:17}{missed:8.1}{false_alarm:9.1}")
    };
    let protocol = Protocol::default();
    for experiment in protocol.six_experiments(&task)? {
        let setting = format!("{} {}", experiment.number, experiment.setting);
        writeln!(out, "{}", row(&setting, experiment.method, &experiment.rates))?;
    }
    for (setting, method) in
        [("  target alone", Method::EnsembleTarget), ("  default", Method::Ensemble)]
    {
        let rates = protocol.evaluate(&task, |task| CurveDetector::new(method).fit(task))?;
        writeln!(out, "{}", row(setting, method, &rates))?;
    }

    let model = CurveDetector::default().fit(&task)?;
    let verdict = model.judge(&simulator.run(Engine::New, Some((Fault::Dip, 0))))?;
    writeln!(out, "\nA new run with a dip is {} (score {:.2})", verdict.label(), verdict.score())?;
    for reason in verdict.reasons() {
        let (feature, stretch, by) = (reason.feature(), reason.stretch(), reason.deviation());
        writeln!(
            out,
            "Its {feature} over {stretch:.2?} s is {by:+.1} standard deviations from normal"
        )?;
    }
    Ok(())
}

/// Writes the task, and four more runs of the new engine with no label: the last two are faulty.
fn write_files(
    folder: &Path,
    task: &Task,
    simulator: &mut Simulator,
) -> Result<(), Box<dyn Error>> {
    let mut runs = Vec::new();
    for domain in [&task.sources()[0], task.target()] {
        let labelled = domain.runs().iter().zip(domain.labels());
        runs.extend(labelled.map(|(run, label)| (run.clone(), domain.name(), label.name())));
    }
    for fault in [None, None, Some((Fault::Dip, 0)), Some((Fault::SlowStart, 0))] {
        runs.push((simulator.run(Engine::New, fault), task.target().name(), ""));
    }
    let (mut curves, mut labels) =
        (String::from("run,time,speed\n"), String::from("run,domain,label\n"));
    for (number, (run, domain, label)) in (1..).zip(runs) {
        writeln!(labels, "{number},{domain},{label}")?;
        let speed = &run.curves()[0];
        for (time, value) in speed.times().iter().zip(speed.values()) {
            writeln!(curves, "{number},{time},{value:.0}")?;
        }
    }
    std::fs::create_dir_all(folder)?;
    std::fs::write(folder.join("curves.csv"), curves)?;
    Ok(std::fs::write(folder.join("labels.csv"), labels)?)
}
