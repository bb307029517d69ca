//! Damaged response models and curve models. One that loads then judges a run.

#![no_main]

use std::sync::LazyLock;

use arbitrary::Unstructured;
use serde_json::{Value, to_value};
use telemine_fuzz::damage::load;
use transfer_detect::{Curve, CurveDetector, Domain, Judge, Label, Method, Run, Task};
use transition_assoc::{Associator, Channel, Clock, CommandLog, Recording};

/// A pump that draws `amps` after each start, and its relay.
fn pump(amps: f64) -> (Recording, CommandLog) {
    let is_on = |frame: usize| frame % 150 >= 53;
    let noise = |frame: usize| (frame * frame % 17) as f64 * 0.002;
    let current = (0..600).map(|frame| noise(frame) + if is_on(frame) { amps } else { 0.0 });
    let relay = (0..600).map(|frame| Some(if is_on(frame) { "shut" } else { "open" }));
    let channels =
        vec![Channel::new("current", current.collect()), Channel::from_states("relay", relay)];
    let firings =
        [0.0, 150.0, 300.0, 450.0].map(|time| [(time + 50.0, "on"), (time + 149.0, "off")]);
    let recording = Recording::new(Clock::regular(600, 1.0).unwrap(), channels).unwrap();
    (recording, CommandLog::new(firings.concat()).unwrap())
}

fn start_up(lag: f64, samples: u32) -> Run {
    let speed: Vec<f64> = (0..samples).map(|at| 1.0 - (-0.2 * f64::from(at) / lag).exp()).collect();
    Curve::sampled(0.2, &speed).unwrap().into()
}

fn engine(name: &str, pairs: u32) -> Domain {
    let mut domain = Domain::new(name);
    for spread in (0..pairs).map(|pair| 0.02 * f64::from(pair)) {
        domain.push(start_up(0.5 + spread, 20), Label::Normal);
        domain.push(start_up(0.8 + spread, 20), Label::Abnormal);
    }
    domain
}

static RESPONSES: LazyLock<Value> = LazyLock::new(|| {
    let (recording, log) = pump(4.0);
    to_value(Associator::default().associate(&recording, &log).unwrap().model()).unwrap()
});

static CURVE_MODELS: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let task = Task::new(engine("new", 3)).with_source(engine("mature", 4));
    let fit = |&method| to_value(CurveDetector::new(method).fit(&task).unwrap()).unwrap();
    Method::ALL.iter().map(fit).collect()
});

fn check_run(edits: &mut Unstructured<'_>) -> Option<()> {
    let model: transition_assoc::ResponseModel = load(&RESPONSES, edits)?;
    let (recording, log) = pump(*edits.choose(&[4.0, 0.0, 9.0, f64::NAN]).ok()?);
    let findings = model.check(&recording, &log).ok()?;
    assert!(findings.is_sorted_by_key(|finding| finding.time()), "{findings:?}");
    Some(())
}

fn judge_curve(edits: &mut Unstructured<'_>) -> Option<()> {
    let model: transfer_detect::CurveModel = load(edits.choose(&CURVE_MODELS).ok()?, edits)?;
    let run = start_up(0.6, *edits.choose(&[20, 3, 45]).ok()?);
    let _ = (model.influence(), model.has_unusual_length(&run));
    if edits.ratio(1, 16).ok()? {
        let _ = model.adapted_to(&engine("newer", 2)).and_then(|adapted| adapted.judge(&run));
    }
    let score = model.judge(&run).ok()?.score();
    assert!(!score.is_nan(), "a run with no score would pass as normal");
    Some(())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, edits)) = input.split_first() else { return };
    [check_run, judge_curve][usize::from(choice % 2)](&mut Unstructured::new(edits));
});
