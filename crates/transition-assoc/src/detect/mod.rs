//! The default detector.
//!
//! A channel is first [profiled](profile). On a discrete one every change counts. On an analogue
//! one, [`seeds`] finds where the level changes at each scale, and [`moves`] joins those places
//! into transitions.

mod discrete;
mod moves;
mod noise;
pub(crate) mod onset;
mod profile;
mod samples;
mod seeds;

use std::ops::Range;

use telemetry_prep::Clock;

pub(crate) use noise::robust_deviation;
pub(crate) use profile::{Profile, SCALES};
pub(crate) use samples::{Samples, Sums, Thinning};

use crate::{Transition, TransitionDetector};

/// Finds steps, ramps and pulses on analogue and discrete channels, with nothing to tune.
///
/// It compares the means before and after each sample over windows of 1 to 128 samples, against
/// the noise that the channel itself shows at that scale and near that sample. So the result does
/// not depend on units or offset, and coloured noise, drift and quantisation raise the thresholds
/// only as far as they must. A one-sample spike, a flicker of two counts and a change across a
/// logging gap are not transitions.
///
/// ```
/// use transition_assoc::{Clock, MultiScale, TransitionDetector};
///
/// let volts = [0.0, 0.1, 0.0, 9.0, 0.1, 0.0, 0.1, 0.0, 5.1, 5.0, 5.1, 5.0, f64::NAN, 5.1, 5.0];
/// let found = MultiScale::default().detect(&Clock::regular(15, 0.5)?, &volts);
/// assert_eq!(found.len(), 1);
/// assert_eq!((found[0].frame(), found[0].size().round()), (8, 5.0));
/// # Ok::<(), transition_assoc::PrepError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub struct MultiScale {}

impl TransitionDetector for MultiScale {
    fn detect(&self, clock: &Clock, values: &[f64]) -> Vec<Transition> {
        Analysis::of(clock, values).transitions()
    }
}

/// A transition, with its place among the samples.
#[derive(Debug, Clone)]
pub(crate) struct Located {
    pub(crate) transition: Transition,
    /// From the first changed sample to the last that shows any movement.
    pub(crate) extent: Range<usize>,
    /// The window, in samples, at which it was first seen.
    pub(crate) scale: usize,
    /// Whether it began before the run did, so that its onset is unknown.
    pub(crate) under_way: bool,
}

/// All that the detector learns about a channel.
#[derive(Debug)]
pub(crate) struct Analysis {
    /// The samples, without spikes.
    pub(crate) samples: Samples,
    /// Their running sums, on an analogue channel.
    pub(crate) sums: Sums,
    pub(crate) profile: Profile,
    pub(crate) located: Vec<Located>,
}

impl Analysis {
    /// Profiles a channel and finds its transitions.
    pub(crate) fn of(clock: &Clock, values: &[f64]) -> Self {
        let mut samples = Samples::present(clock, values);
        let profile = Profile::of(&mut samples, clock.is_steady());
        Analysis::with_profile(samples, clock.times(), profile)
    }

    /// Finds the transitions in samples that `profile` describes. If it has no noise levels yet,
    /// they are measured.
    pub(crate) fn with_profile(mut samples: Samples, times: &[f64], mut profile: Profile) -> Self {
        if profile.discrete {
            let located = discrete::transitions(&samples, times, profile.pulses);
            return Analysis { samples, sums: Sums::default(), profile, located };
        }
        let (seeds, sums) = seeds::find(&mut samples, &mut profile);
        let located = moves::transitions(&seeds, &samples, times, &profile);
        Analysis { samples, sums, profile, located }
    }

    /// The first and last time of each stretch in which the channel was being recorded. A discrete
    /// channel may be written only when it changes, so it holds to the end of the clock's run.
    pub(crate) fn observed_spans(&self, clock: &Clock) -> Vec<(f64, f64)> {
        let span = |run: &Range<usize>| {
            let [first, last] =
                [run.start, run.end - 1].map(|at| clock.times()[self.samples.frames[at]]);
            let whole = clock.run_at(last).filter(|_| self.profile.discrete);
            (first, whole.map_or(last, |run| clock.times()[clock.runs()[run].end - 1]))
        };
        self.samples.runs.iter().map(span).collect()
    }

    pub(crate) fn transitions(&self) -> Vec<Transition> {
        self.located.iter().filter(|found| !found.under_way).map(|found| found.transition).collect()
    }
}
