//! The library's side of `peers/association.py`. Each command prints one JSON value.
//!
//! - `detect`: seconds for our detector, and with the `peers` feature for the `pelt` crate.
//! - `stream CHANNELS FRAMES`: seconds to associate a run that is generated channel by channel.
//! - `accuracy FIRST_SEED SEEDS`: each scenario's scores.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use serde_json::{Value, json};
use telemine::transition_assoc::overlap::Overlap;
use telemine::transition_assoc::sim::{Scenario, Simulation};
use telemine::transition_assoc::{
    AssocError, Association, Associator, MultiScale, TransitionDetector,
};

fn seconds<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (black_box(work()), start.elapsed().as_secs_f64())
}

fn associate(run: &Simulation) -> Result<Association, AssocError> {
    let load = |index| Ok(run.channel(index));
    Associator::default().associate_streamed(run.clock(), run.commands(), run.channel_count(), load)
}

/// The `pelt` crate at its fastest: squared loss, and its default grid of every fifth frame. It is
/// given channels without missing values, in units of their noise.
#[cfg(feature = "peers")]
fn pelt(values: &[f64]) -> Result<f64, Box<dyn Error>> {
    let mut values = values.to_vec();
    telemine::telemetry_prep::clean::Fill::neighbour().apply(&mut values);
    let mut steps: Vec<f64> =
        values.array_windows().map(|[before, after]| (after - before).abs()).collect();
    steps.sort_unstable_by(f64::total_cmp);
    let (noise, first) = (1.05 * steps[steps.len() / 2], values[0]);
    values.iter_mut().for_each(|value| *value = (*value - first) / noise);
    let search = pelt::Pelt::new().with_segment_cost_function(pelt::SegmentCostFunction::L2);
    let (found, taken) = seconds(|| search.predict(&values[..], 3.0 * (values.len() as f64).ln()));
    Ok(found.map(|_| taken)?)
}

fn detect() -> Result<Value, Box<dyn Error>> {
    let short = Scenario::field().with_frames(3000)?.with_firings(1..=3)?.with_spacing(20);
    let mut rows = Vec::new();
    for (name, scenario) in
        [("paper", Scenario::paper()), ("field", Scenario::field()), ("field", short)]
    {
        let run = scenario.simulate(0)?;
        let channels = [0, 1, 3].map(|index| run.channel(index));
        let detect = || {
            channels.each_ref().map(|one| MultiScale::default().detect(run.clock(), one.values()))
        };
        let ours = (0..5).map(|_| seconds(detect).1).fold(f64::INFINITY, f64::min);
        #[cfg(feature = "peers")]
        let pelt =
            Some(channels.iter().map(|channel| pelt(channel.values())).sum::<Result<f64, _>>()?);
        #[cfg(not(feature = "peers"))]
        let pelt = None::<f64>;
        rows.push(json!({ "name": name, "frames": run.clock().len(), "ours": ours, "pelt": pelt }));
    }
    Ok(rows.into())
}

fn stream(channels: usize, frames: usize) -> Result<Value, Box<dyn Error>> {
    let run = Scenario::field().with_channels(channels).with_frames(frames)?.simulate(0)?;
    let (found, taken) = seconds(|| associate(&run));
    Ok(json!({ "seconds": taken, "f1": run.truth().score(found?.pairs()).f1() }))
}

/// Changes what a scenario's description leaves open, differently for each seed.
fn varied(scenario: Scenario, name: &str, seed: usize) -> Result<Scenario, AssocError> {
    let mut scenario = scenario
        .with_period([1.0, 0.001, 0.1][seed % 3])?
        .with_frames([20_000, 40_000, 60_000, 200_000][seed % 4])?
        .with_spacing([1, 5, 20, 30, 40][seed % 5]);
    if name != "paper" {
        scenario = scenario.with_colour([0.0, 0.5, 0.9][seed / 2 % 3])?;
    }
    if name != "faint" {
        scenario = scenario.with_firings([2..=6, 5..=40, 1..=12][seed / 3 % 3].clone())?;
    }
    Ok(scenario)
}

fn accuracy(first: usize, seeds: usize) -> Result<Value, Box<dyn Error>> {
    let scenarios = [
        ("paper", Scenario::paper()),
        ("field", Scenario::field()),
        ("shadow", Scenario::shadow()),
        ("faint", Scenario::faint()),
        ("unrelated", Scenario::unrelated()),
    ];
    let mut rows = Vec::new();
    for (name, scenario) in scenarios {
        for seed in first..first + seeds {
            for (vary, scenario) in
                [(false, scenario.clone()), (true, varied(scenario.clone(), name, seed)?)]
            {
                let run = scenario.simulate(seed as u64)?;
                let (recording, truth) = (run.recording(), run.truth());
                let ours = truth
                    .score(Associator::default().associate(&recording, run.commands())?.pairs());
                let table = Overlap::default().degrees(&recording, run.commands())?;
                let overlap = truth.score(table.rules().map(|rule| (rule.0, rule.1))).f1();
                let wrong = ours.wrong().len();
                rows.push(json!({ "name": name, "varied": vary, "f1": ours.f1(), "false": wrong, "overlap": overlap }));
            }
        }
    }
    Ok(rows.into())
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let result = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["detect"] => detect()?,
        ["stream", channels, frames] => stream(channels.parse()?, frames.parse()?)?,
        ["accuracy", first, seeds] => accuracy(first.parse()?, seeds.parse()?)?,
        _ => return Err("give detect, stream CHANNELS FRAMES, or accuracy FIRST_SEED SEEDS".into()),
    };
    println!("{result}");
    Ok(())
}
