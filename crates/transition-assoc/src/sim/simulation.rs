//! One run of a simulated system.

use std::ops::RangeInclusive;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use telemetry_prep::{Channel, Clock, CommandLog, Recording};

use super::Scenario;
use crate::error::checked;
use crate::{AssocError, Truth, parallel};

/// The frames at each end of a run in which no command fires.
const QUIET_ENDS: usize = 200;
const SHADOW: &str = "IDLE";
const FRAMES_PER_SPIKE: usize = 5000;
const FRAMES_PER_DROPOUT: usize = 2000;

/// The independent streams of random numbers.
#[derive(Clone, Copy)]
enum Stream {
    Wiring,
    Schedule,
    Sensor,
    Noise,
}

/// How a command moves a channel.
#[derive(Debug, Clone, PartialEq)]
struct Effect {
    command: usize,
    channel: usize,
    size: f64,
    lag: usize,
    settling: f64,
    straight: bool,
}

/// One run of a simulated system. Channels are generated when asked for, so a run of any width
/// takes little memory.
#[derive(Debug, Clone, PartialEq)]
pub struct Simulation {
    scenario: Scenario,
    seed: u64,
    run: u64,
    clock: Clock,
    log: CommandLog,
    /// The frames at which each command fires.
    firings: Vec<Vec<usize>>,
    effects: Vec<Effect>,
}

fn generator(seed: u64, stream: Stream, run: u64, channel: usize) -> Xoshiro256PlusPlus {
    let mix = |state: u64, part| Xoshiro256PlusPlus::seed_from_u64(state).random::<u64>() ^ part;
    Xoshiro256PlusPlus::seed_from_u64(
        [stream as u64, run, channel as u64].into_iter().fold(seed, mix),
    )
}

/// A size of either sign, with its logarithm uniform over the range.
fn signed_size(random: &mut Xoshiro256PlusPlus, sizes: &RangeInclusive<f64>) -> f64 {
    let size = random.random_range(sizes.start().ln()..=sizes.end().ln()).exp();
    if random.random() { size } else { -size }
}

fn wire(scenario: &Scenario, random: &mut Xoshiro256PlusPlus) -> Vec<Effect> {
    let mut pairs: Vec<usize> = (0..scenario.commands * scenario.channels).collect();
    pairs.shuffle(random);
    pairs.truncate((scenario.rules_per_channel * scenario.channels as f64).round() as usize);
    let effect = |pair| Effect {
        command: pair % scenario.commands,
        channel: pair / scenario.commands,
        size: signed_size(random, &scenario.sizes),
        lag: random.random_range(0..=scenario.longest_lag),
        settling: random.random_range(0.0..=scenario.longest_settling),
        straight: random.random_bool(0.25),
    };
    pairs.into_iter().map(effect).collect()
}

fn schedule(
    scenario: &Scenario,
    random: &mut Xoshiro256PlusPlus,
) -> Result<Vec<Vec<usize>>, AssocError> {
    let repeated = scenario.commands - scenario.one_shots;
    let counts: Vec<usize> = (0..scenario.commands)
        .map(
            |command| {
                if command < repeated { random.random_range(scenario.firings.clone()) } else { 1 }
            },
        )
        .collect();
    let total = counts.iter().fold(0, |total: usize, &count| total.saturating_add(count));
    let needed = total.saturating_mul(scenario.spacing.max(1)).saturating_add(2 * QUIET_ENDS);
    let (frames, allowed) = (scenario.frames, "enough for every firing at the set spacing");
    checked("the frame count", (), frames as f64, needed <= frames, allowed)?;

    let mut order: Vec<usize> = (0..counts.len()).flat_map(|id| vec![id; counts[id]]).collect();
    order.shuffle(random);
    let mut slack: Vec<usize> =
        (0..total).map(|_| random.random_range(0..=frames - needed)).collect();
    slack.sort_unstable();
    let mut firings = vec![Vec::new(); scenario.commands];
    for (place, (command, slack)) in order.into_iter().zip(slack).enumerate() {
        firings[command].push(QUIET_ENDS + place * scenario.spacing + slack);
    }
    Ok(firings)
}

fn command_name(command: usize) -> String {
    format!("CMD{:02}", command + 1)
}

impl Simulation {
    pub(super) fn new(scenario: Scenario, seed: u64, run: u64) -> Result<Self, AssocError> {
        let effects = wire(&scenario, &mut generator(seed, Stream::Wiring, 0, 0));
        let random = &mut generator(seed, Stream::Schedule, run, 0);
        let firings = schedule(&scenario, random)?;
        // Dividing by the rate gives times that print short, such as 0.06.
        let time = |frame: usize| frame as f64 / scenario.period.recip();
        let clock = Clock::new((0..scenario.frames).map(time).collect())?;

        let mut entries = Vec::new();
        for (command, frames) in firings.iter().enumerate() {
            entries.extend(frames.iter().map(|&frame| (time(frame), command_name(command))));
        }
        if scenario.shadow {
            let mut shadowed = firings[0].clone();
            shadowed.shuffle(random);
            shadowed.truncate((0.6 * shadowed.len() as f64).round() as usize);
            let before = |frame| (time(frame - random.random_range(1..=5usize)), SHADOW.to_owned());
            entries.extend(shadowed.into_iter().map(before));
        }
        let log = CommandLog::new(entries)?;
        Ok(Simulation { scenario, seed, run, clock, log, firings, effects })
    }

    /// The same system's next run, with another schedule and other noise.
    ///
    /// # Errors
    /// If its firings do not fit into the frames at the set spacing.
    pub fn next_run(&self) -> Result<Self, AssocError> {
        Simulation::new(self.scenario.clone(), self.seed, self.run + 1)
    }

    /// The clock.
    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    /// The command log. Odd-numbered commands toggle, and the others push one way each time.
    pub fn commands(&self) -> &CommandLog {
        &self.log
    }

    /// The number of channels.
    pub fn channel_count(&self) -> usize {
        self.scenario.channels
    }

    /// The rules by which the run was generated.
    pub fn truth(&self) -> Truth {
        let pair = |effect: &Effect| (command_name(effect.command), self.name(effect.channel));
        Truth::new(self.effects.iter().map(pair))
    }

    fn name(&self, channel: usize) -> String {
        let digits = self.scenario.channels.to_string().len();
        format!("{}{:0digits$}", ["U", "I"][channel % 2], channel + 1)
    }

    /// Generates every channel.
    pub fn recording(&self) -> Recording {
        let channels = parallel::map(0..self.channel_count(), |index| self.channel(index));
        Recording::new(self.clock.clone(), channels)
            .expect("the channels have distinct names and the clock's length")
    }

    /// Generates one channel. One beyond [`channel_count`](Self::channel_count) responds to no command.
    pub fn channel(&self, index: usize) -> Channel {
        let scenario = &self.scenario;
        let sensor = &mut generator(self.seed, Stream::Sensor, 0, index);
        let deviation = 10f64.powf(sensor.random_range(-2.5..-1.5));
        let offset = sensor.random_range(5.0..30.0) / deviation;
        let colour = scenario.colour * sensor.random_range(0.5..=1.0);
        let quantum = (scenario.rough && index % 3 == 2).then(|| sensor.random_range(0.5..2.5));
        // A random walk that strays by about 3 σ in 100,000 frames.
        let wander = if scenario.rough { 0.01 } else { 0.0 };

        let random = &mut generator(self.seed, Stream::Noise, self.run, index);
        let mut values = self.increments(index, random);
        let (mut level, mut noise) = (offset, 0.0);
        let innovation = (1.0 - colour * colour).sqrt();
        for value in &mut values {
            level += *value + if random.random() { wander } else { -wander };
            noise = colour * noise + innovation * random.sample::<f64, _>(StandardNormal);
            *value = level + noise;
        }
        for _ in 0..scenario.frames / FRAMES_PER_SPIKE {
            values[random.random_range(0..scenario.frames)] += signed_size(random, &(8.0..=50.0));
        }
        for _ in 0..scenario.frames / FRAMES_PER_DROPOUT {
            let length = if scenario.rough { random.random_range(1..=5) } else { 1 };
            values[random.random_range(0..scenario.frames - length)..][..length].fill(f64::NAN);
        }
        for value in &mut values {
            let read = quantum.map_or(*value, |quantum| (*value / quantum).round() * quantum);
            *value = read * deviation;
        }
        Channel::new(self.name(index), values)
    }

    /// The change of the noiseless level at each frame.
    fn increments(&self, channel: usize, random: &mut Xoshiro256PlusPlus) -> Vec<f64> {
        let scenario = &self.scenario;
        let mut increments = vec![0.0; scenario.frames];
        for effect in self.effects.iter().filter(|effect| effect.channel == channel) {
            let toggles = effect.command % 2 == 0;
            let done = |frames: usize| match (frames, effect.straight) {
                (0, _) => 0.0,
                (_, true) => (frames as f64 / (2.0 * effect.settling)).min(1.0),
                (_, false) => 1.0 - (-(frames as f64) / effect.settling).exp(),
            };
            for (count, &frame) in self.firings[effect.command].iter().enumerate() {
                let size = if toggles && count % 2 == 1 { -effect.size } else { effect.size };
                let onset = frame + effect.lag + random.random_range(0..=effect.lag.div_ceil(12));
                let moving =
                    increments[onset..].iter_mut().take(1 + (12.0 * effect.settling) as usize);
                for (age, increment) in moving.enumerate() {
                    *increment += size * (done(age + 1) - done(age));
                }
            }
        }
        for _ in 0..scenario.uncommanded {
            increments[random.random_range(1..scenario.frames)] +=
                signed_size(random, &scenario.sizes);
        }
        increments
    }
}
