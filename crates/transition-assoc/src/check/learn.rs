//! From an association to the model that new runs are checked against.

use std::collections::HashSet;

use telemetry_prep::itemset_core::FormatVersion;

use super::ResponseModel;
use super::history::History;
use super::model::{ChannelModel, Expected, Learned};
use super::vitals::CHECKED_SCALES;
use crate::associate::{Links, Observation, Response, Study, Support};
use crate::statistics::{deviation, extremes, lower_median, mean};
use crate::{Association, Direction, Shape, Transition};

/// An uncommanded transition is routine if one as large comes once in this many samples.
const ROUTINE: usize = 1000;
/// A response that answers this share of the firings is owed.
const RELIABLE: f64 = 0.9;
/// A channel never rests if no rule explains this many of its transitions, and one in this many
/// samples.
const RESTLESS: usize = 100;
/// A channel that comes to more levels than this is a measurement, even if it holds them exactly.
const FEW_LEVELS: usize = 32;

impl Association {
    /// The model against which to [check](ResponseModel::check) other runs. Everything in the recording is
    /// taken to be normal, so learn from runs without faults.
    pub fn model(&self) -> ResponseModel {
        let study = &self.study;
        let expected = |seen: &Observation, found: &Links, least_rate: f64| {
            let stages = found.links.iter().flat_map(|link| match &link.support {
                Support::Transitions(stages) => {
                    stages.iter().map(|stage| expect(stage, seen, study, least_rate)).collect()
                }
                Support::MeanShift(shift) => vec![Expected {
                    command: link.command,
                    lag: shift.lag,
                    earliest: -shift.reach / 2.0,
                    latest: shift.reach.max(shift.lag),
                    direction: Direction::Mixed,
                    size: shift.size,
                    tolerance: None,
                    required: false,
                    state: None,
                }],
            });
            stages.collect::<Vec<_>>()
        };
        let observed = || self.observations.iter().zip(&self.links);
        let mut reaches = vec![0f64; study.commands.len()];
        let responses = observed().flat_map(|(seen, found)| expected(seen, found, RELIABLE));
        for expected in responses.filter(|expected| expected.required) {
            reaches[expected.command] = reaches[expected.command].max(expected.latest);
        }
        let period = study.range.resolution;
        let (mut history, mut fired) = (History::new(period, &reaches), study.firings.concat());
        fired.sort_unstable_by(f64::total_cmp);
        fired.into_iter().for_each(|time| history.fire(time, true));

        let channel = |(seen, found): (&Observation, &Links)| {
            let restless = never_rests(seen, found);
            let responses = expected(seen, found, if restless { 1.0 } else { RELIABLE });
            let stray = seen
                .transitions
                .iter()
                .filter(|found| !is_commanded(found, &responses, &reaches, study));
            let (near, far): (Vec<_>, Vec<_>) =
                stray.partition(|found| history.is_known_before(found));
            let exceptions = if restless { 0 } else { seen.habits.samples / ROUTINE };
            ChannelModel {
                name: seen.name.clone(),
                states: seen.states.clone(),
                habits: seen.habits.clone(),
                routine: routine(&far, exceptions),
                side_effects: routine(&[near, far].concat(), exceptions),
                responses,
            }
        };
        let channels = observed().map(channel).collect();
        ResponseModel(Learned {
            format_version: FormatVersion,
            period,
            longest_interval: (2.0 * study.longest_interval).max(10.0 * period),
            commands: study.commands.clone(),
            reaches,
            channels,
        })
    }
}

/// The window and size of one stage. The fewer responses were seen, the more room they get.
fn expect(stage: &Response, seen: &Observation, study: &Study, least_rate: f64) -> Expected {
    let responses: Vec<&Transition> =
        stage.pairs.iter().map(|pair| &seen.transitions[pair.transition]).collect();
    let typical = |measure: fn(&Transition) -> f64| {
        lower_median(responses.iter().map(|found| measure(found)))
    };
    let (count, profile) = (responses.len() as f64, &seen.habits.profile);
    let (period, lag) = (study.range.resolution, stage.lag());

    let (earliest, latest) = extremes(stage.lags());
    let sample = period * profile.samples_apart() as f64;
    let margin = 1.5 * sample
        + typical(Transition::uncertainty)
        + (latest - earliest + lag.abs() / 4.0) * 2.0 / count.sqrt();

    let sizes: Vec<f64> = responses.iter().map(|found| found.size().abs()).collect();
    let size = mean(&sizes);
    // The size of a ramp that outlasts its run says only how long the run was.
    let outlasts = |found: &&Transition| {
        let end = found.time() + 1.25 * found.settling() + 2.0 * sample;
        found.shape() == Shape::Ramp
            && seen.runs.iter().any(|run| (found.time()..=end).contains(&run.1))
    };
    let noise = if profile.discrete { 0.0 } else { size / typical(Transition::strength) };
    // A slow tail is measured less surely than a step.
    let share = if responses.iter().any(|found| found.shape() == Shape::Ramp) { 0.33 } else { 0.2 };
    let tolerance = (deviation(&sizes) * (4.0 + 10.0 / count))
        .max(size * (share + 0.4 / count))
        .max(4.0 * noise);

    let threshold =
        (0..profile.noise.len().min(CHECKED_SCALES)).map(|scale| profile.threshold(scale));
    let plain = profile.discrete
        || typical(Transition::strength) * profile.sample_noise() >= 3.0 * extremes(threshold).0;
    let (lowest, highest) = extremes(responses.iter().map(|found| found.after()));
    let is_pulse = responses[0].shape() == Shape::Pulse;
    Expected {
        command: stage.command,
        lag,
        earliest: earliest - margin,
        latest: latest + margin,
        // One or two responses do not show whether the command toggles.
        direction: if count > 2.0 { stage.direction(&seen.transitions) } else { Direction::Mixed },
        size,
        tolerance: (plain && tolerance.is_finite() && !responses.iter().any(outlasts))
            .then_some(tolerance),
        required: plain && stage.rate() >= least_rate,
        state: (profile.discrete && !is_pulse && count > 2.0 && lowest == highest)
            .then_some(lowest),
    }
}

/// Whether a measurement is always on the move, as a machine's axis is. Much of what it does is
/// then beyond the command log, so only what it never did in learning is a finding.
fn never_rests(seen: &Observation, found: &Links) -> bool {
    let explained: usize = found.links.iter().map(|link| link.onsets(seen).len()).sum();
    let levels: HashSet<u64> = seen.transitions.iter().map(|own| own.after().to_bits()).collect();
    seen.transitions.len() >= explained + RESTLESS.max(seen.habits.samples / RESTLESS)
        && levels.len() > FEW_LEVELS
}

/// Whether the transition lies within the reach of a command that moves its channel.
fn is_commanded(
    found: &Transition,
    responses: &[Expected],
    reaches: &[f64],
    study: &Study,
) -> bool {
    responses.iter().any(|expected| {
        let firings = &study.firings[expected.command];
        let reach = expected.latest.max(reaches[expected.command]);
        let next = firings.partition_point(|time| time + reach < found.time());
        firings.get(next).is_some_and(|time| time + expected.earliest.min(0.0) <= found.time())
    })
}

/// The size up to which `stray` transitions came, but for so many `exceptions`.
fn routine(stray: &[&Transition], exceptions: usize) -> f64 {
    let mut sizes: Vec<f64> = stray.iter().map(|found| found.size().abs()).collect();
    sizes.sort_unstable_by(|a, b| b.total_cmp(a));
    sizes.get(exceptions).copied().unwrap_or(0.0)
}
