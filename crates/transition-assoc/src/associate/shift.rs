//! Responses too faint to see one at a time: the shift of the mean across each firing, against
//! the same shift at all other times.

use super::Direction;
use crate::detect::{Analysis, onset, robust_deviation};
use crate::statistics::{lower_median, mean, scattered};

/// The samples in each mean, and the samples skipped after the firing to let the response come.
const WINDOWS: [(usize, usize); 9] =
    [(8, 4), (16, 8), (16, 32), (32, 8), (32, 32), (64, 16), (64, 64), (128, 32), (256, 64)];
/// Shifts are clipped at this many standard deviations, so that no single firing decides.
const CLIP: f64 = 3.0;
const LEAST_FIRINGS: usize = 6;
/// The null distribution is trusted only if it rests on this many samples and separate windows.
const LEAST_SAMPLES: usize = 4096;
const LEAST_WINDOWS: usize = 128;
/// The log of the choices made in a test's favour: window, pattern of signs and size.
const CHOICES: f64 = 4.5;

/// A straight rise, fitted to a curved one, may start this many samples early.
const EARLY: f64 = 5.0;

/// The samples allowed for another command's response to settle.
const SETTLING: f64 = 32.0;

/// A command after which a channel's mean shifts more than at other times.
#[derive(Debug, Clone)]
pub(crate) struct Shift {
    pub(crate) command: usize,
    pub(crate) firings: usize,
    pub(crate) responses: usize,
    pub(crate) lag: f64,
    /// How far the lag may be out.
    pub(crate) doubt: f64,
    /// The seconds after a firing within which the response lies.
    pub(crate) reach: f64,
    pub(crate) size: f64,
    pub(crate) direction: Direction,
    trials: Vec<Trial>,
}

/// The shifts at one window.
#[derive(Debug, Clone)]
struct Trial {
    width: usize,
    guard: usize,
    /// The seconds that the window covers before and after a firing.
    extent: (f64, f64),
    /// The long-run variance of one sample's noise.
    variance: f64,
    shifts: Vec<Measured>,
}

#[derive(Debug, Clone, Copy)]
struct Measured {
    time: f64,
    sample: usize,
    /// Whether an odd number of firings came before this one.
    odd: bool,
    shift: f64,
    /// The clipped shift, scaled so that its mean square is 1 at other times.
    score: f64,
}

impl Measured {
    /// The sign that the shift should have if `direction` is right, up to a common factor.
    fn sign(&self, direction: Direction) -> f64 {
        match direction {
            Direction::Alternating if self.odd => -1.0,
            Direction::Mixed => self.shift.signum(),
            _ => 1.0,
        }
    }
}

/// The log Bayes factor for the pattern of signs that fits best.
fn evidence<'a>(shifts: impl Iterator<Item = &'a Measured>) -> (f64, Direction) {
    let (mut count, mut one_way, mut toggling, mut squares) = (0.0, 0.0, 0.0, 0.0);
    for measured in shifts {
        count += 1.0;
        one_way += measured.score;
        toggling += measured.score * measured.sign(Direction::Alternating);
        squares += measured.score * measured.score;
    }
    if count < LEAST_FIRINGS as f64 {
        return (f64::NEG_INFINITY, Direction::Mixed);
    }
    let inflation = f64::max(squares / count, 1.0);
    let patterns = [
        (count / 2.0 * (inflation - 1.0 - inflation.ln()), Direction::Mixed),
        (toggling * toggling / (2.0 * count), Direction::Alternating),
        (
            one_way * one_way / (2.0 * count),
            if one_way > 0.0 { Direction::Up } else { Direction::Down },
        ),
    ];
    let best = patterns.into_iter().fold(patterns[0], |a, b| if b.0 > a.0 { b } else { a });
    (best.0 - CHOICES, best.1)
}

impl Shift {
    /// The log Bayes factor from the firings whose windows hold none of the `explained` times,
    /// which are in order.
    pub(crate) fn evidence_apart_from(&self, explained: &[f64]) -> f64 {
        let apart = |trial: &Trial| {
            let (before, after) =
                (trial.extent.0 * (1.0 + SETTLING / trial.width as f64), trial.extent.1);
            let clear = |measured: &&Measured| {
                let next = explained.partition_point(|&time| time < measured.time - before);
                explained.get(next).is_none_or(|&time| time > measured.time + after)
            };
            evidence(trial.shifts.iter().filter(clear)).0
        };
        self.trials.iter().map(apart).fold(f64::NEG_INFINITY, f64::max)
    }
}

/// Tests each command, given by its firing times, and returns those with any evidence.
pub(crate) fn test(analysis: &Analysis, times: &[f64], firings: &[Vec<f64>]) -> Vec<Shift> {
    let samples = &analysis.samples;
    if analysis.profile.discrete || firings.iter().all(|times| times.len() < LEAST_FIRINGS) {
        return Vec::new();
    }
    let time = |sample: usize| times[samples.frames[sample]];
    let count = samples.values.len();
    let interval =
        lower_median(scattered(count.saturating_sub(1), 256).map(|at| time(at + 1) - time(at)));
    let nulls: Vec<Null> =
        WINDOWS.iter().filter_map(|&window| Null::new(analysis, window)).collect();

    let test_command = |(command, firings): (usize, &Vec<f64>)| {
        let place = |&at: &f64| (at, samples.frames.partition_point(|&frame| times[frame] < at));
        let places: Vec<(f64, usize)> = firings.iter().map(place).collect();
        let mut trials: Vec<Trial> =
            nulls.iter().map(|null| null.trial(&places, interval)).collect();
        trials.retain(|trial| evidence(trial.shifts.iter()).0 > 0.0);
        let strength = |trial: &&Trial| evidence(trial.shifts.iter()).0;
        let best = trials.iter().max_by(|a, b| strength(a).total_cmp(&strength(b)))?;

        let direction = evidence(best.shifts.iter()).1;
        let aligned =
            || best.shifts.iter().map(|measured| measured.shift * measured.sign(direction));
        let size = lower_median(aligned());
        let responses = aligned().filter(|shift| shift / size > 0.5).count();
        // A shift that starts before the firing is not a response to it.
        let onset = mean_onset(&samples.values, best, direction, size) as f64 - best.width as f64;
        let (firings, lag, reach) = (best.shifts.len(), onset.max(0.0) * interval, best.extent.1);
        let doubt = (EARLY + 20.0 * best.variance / (firings as f64 * size * size))
            .min(best.width as f64 / 2.0);
        let (follows, doubt) = (onset >= -doubt, doubt * interval);
        let size = size.abs();
        follows.then_some(Shift {
            command,
            firings,
            responses,
            lag,
            doubt,
            reach,
            size,
            direction,
            trials,
        })
    };
    firings.iter().enumerate().filter_map(test_command).collect()
}

/// The onset, from the start of the window, of the response averaged over the firings.
fn mean_onset(values: &[f64], trial: &Trial, direction: Direction, size: f64) -> usize {
    let mut average = vec![0.0; 2 * trial.width + trial.guard];
    // A window that holds some other, larger step would drown the rest.
    for measured in trial.shifts.iter().filter(|measured| measured.shift.abs() <= 3.0 * size.abs())
    {
        let window = &values[measured.sample - trial.width..][..average.len()];
        for (sum, value) in average.iter_mut().zip(window) {
            *sum += (value - window[0]) * measured.sign(direction);
        }
    }
    onset::fit(&average, size > 0.0, average.len() - 1, 0.0)
}

/// The shifts at one window at arbitrary times.
struct Null<'a> {
    analysis: &'a Analysis,
    width: usize,
    guard: usize,
    centre: f64,
    deviation: f64,
    /// The mean square of the clipped shifts.
    power: f64,
}

impl<'a> Null<'a> {
    fn new(analysis: &'a Analysis, (width, guard): (usize, usize)) -> Option<Self> {
        let mut null = Null { analysis, width, guard, centre: 0.0, deviation: 1.0, power: 1.0 };
        let count = analysis.samples.values.len();
        let places = scattered(count, 1024);
        let shifts: Vec<f64> = places.filter_map(|at| null.shift(at)).collect();
        let covered = shifts.len() * count.div_ceil(1024);
        if covered < LEAST_SAMPLES.max(LEAST_WINDOWS * width) {
            return None;
        }
        null.centre = lower_median(shifts.iter().copied());
        let mut centred: Vec<f64> = shifts.iter().map(|shift| shift - null.centre).collect();
        let white = analysis.profile.noise[0] / (width as f64).sqrt();
        null.deviation = robust_deviation(&mut centred, 0.0).max(white);
        let squares: Vec<f64> = centred.iter().map(|&shift| null.clipped(shift).powi(2)).collect();
        // An estimate from few windows may be too low.
        null.power = mean(&squares).max(1.0) * (1.0 + (width as f64 / covered as f64).sqrt());
        Some(null)
    }

    /// The centred shift at a sample, if its windows lie within one run.
    fn shift(&self, at: usize) -> Option<f64> {
        let run = self.analysis.samples.run_of(at);
        let fits = run.start + self.width <= at && at + self.guard + self.width <= run.end;
        fits.then(|| self.analysis.sums.shift(at, self.width, self.guard) - self.centre)
    }

    fn clipped(&self, shift: f64) -> f64 {
        (shift / self.deviation).clamp(-CLIP, CLIP)
    }

    /// Measures the shift at each firing, given by its time and the sample that follows it.
    fn trial(&self, firings: &[(f64, usize)], interval: f64) -> Trial {
        let (width, guard) = (self.width, self.guard);
        // A command may fire only while the channel is restless. Then so is the time just before.
        let earlier =
            firings.iter().filter_map(|firing| self.shift(firing.1.checked_sub(width + guard)?));
        let restless = mean(&earlier.map(|shift| self.clipped(shift).powi(2)).collect::<Vec<_>>());
        let scale = if restless > 2.0 * self.power { restless } else { self.power }.sqrt();

        let (mut shifts, mut free_from) = (Vec::new(), 0);
        for (count, &(time, sample)) in firings.iter().enumerate() {
            // Firings that share samples are not separate evidence.
            if let Some(shift) = self.shift(sample).filter(|_| sample >= free_from) {
                let score = self.clipped(shift) / scale;
                shifts.push(Measured { time, sample, odd: count % 2 == 1, shift, score });
                free_from = sample + 2 * width + guard;
            }
        }
        let extent = (width as f64 * interval, (width + guard) as f64 * interval);
        let variance = self.deviation.powi(2) * width as f64 / 2.0;
        Trial { width, guard, extent, variance, shifts }
    }
}
