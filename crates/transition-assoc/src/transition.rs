//! A channel's move from one state to another, and the seam for finding such moves.

use std::fmt;

use telemetry_prep::{Clock, Recording};

use crate::parallel;

/// How a channel moved.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shape {
    /// To a new level within three samples.
    Step,
    /// To a new level more slowly, or still on its way when the run ended.
    Ramp,
    /// Briefly away, and at least half way back.
    Pulse,
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Shape::Step => "step",
            Shape::Ramp => "ramp",
            Shape::Pulse => "pulse",
        })
    }
}

/// One move of a channel, from its onset until it has settled.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Transition {
    frame: usize,
    time: f64,
    before: f64,
    after: f64,
    peak: f64,
    shape: Shape,
    settling: f64,
    uncertainty: f64,
    strength: f64,
}

impl Transition {
    /// A noiseless step whose first changed frame is `frame`, at `time` seconds.
    pub fn new(frame: usize, time: f64, before: f64, after: f64) -> Self {
        let (shape, strength) = (Shape::Step, f64::INFINITY);
        let (peak, settling, uncertainty) = (after, 0.0, 0.0);
        Transition { frame, time, before, after, peak, shape, settling, uncertainty, strength }
    }

    /// Sets the shape, and the seconds from the onset until the channel settled.
    #[must_use]
    pub fn with_shape(self, shape: Shape, settling: f64) -> Self {
        Transition { shape, settling: settling.max(0.0), ..self }
    }

    /// Sets the level furthest from [`before`](Self::before).
    #[must_use]
    pub fn with_peak(self, peak: f64) -> Self {
        Transition { peak, ..self }
    }

    /// Sets by how many seconds the onset may be out.
    #[must_use]
    pub fn with_uncertainty(self, seconds: f64) -> Self {
        Transition { uncertainty: seconds.max(0.0), ..self }
    }

    /// Sets the strength.
    #[must_use]
    pub fn with_strength(self, strength: f64) -> Self {
        Transition { strength, ..self }
    }

    getters! {
        /// The first changed frame, from 0.
        frame: usize,
        /// The time of that frame, in seconds.
        time: f64,
        /// The level before the onset.
        before: f64,
        /// The level once settled.
        after: f64,
        /// The level furthest from [`before`](Self::before): a pulse's top, or an overshoot.
        peak: f64,
        /// How the channel moved.
        shape: Shape,
        /// The seconds from the onset until the channel is within 5% (or its noise) of the new level.
        settling: f64,
        /// By how many seconds the onset may be out, if it is faint or values are missing beside it.
        uncertainty: f64,
        /// The size in standard deviations of the noise nearby; infinite on a discrete channel.
        strength: f64,
    }

    /// The signed change of level, or a pulse's signed height.
    pub fn size(&self) -> f64 {
        if self.shape == Shape::Pulse { self.peak - self.before } else { self.after - self.before }
    }
}

/// Finds the transitions of one channel. A closure with the signature of
/// [`detect`](Self::detect) is a detector too.
///
/// ```
/// use transition_assoc::{Clock, Transition, TransitionDetector};
///
/// let crosses_five = |clock: &Clock, values: &[f64]| {
///     let crossings = (1..values.len()).filter(|&i| (values[i - 1] < 5.0) != (values[i] < 5.0));
///     crossings.map(|i| Transition::new(i, clock.times()[i], values[i - 1], values[i])).collect()
/// };
/// let found = crosses_five.detect(&Clock::regular(4, 1.0)?, &[1.0, 2.0, 8.0, 9.0]);
/// assert_eq!(found, [Transition::new(2, 2.0, 2.0, 8.0)]);
/// # Ok::<(), transition_assoc::PrepError>(())
/// ```
pub trait TransitionDetector: Send + Sync {
    /// The transitions in order of time. `values` has one value for each frame of `clock`, with
    /// NaN where it is missing; frames that only one of them has are ignored.
    fn detect(&self, clock: &Clock, values: &[f64]) -> Vec<Transition>;

    /// The transitions of each channel, one channel at a time on each thread.
    fn detect_all(&self, recording: &Recording) -> Vec<Vec<Transition>> {
        parallel::map(recording.channels(), |channel| {
            self.detect(recording.clock(), channel.values())
        })
    }
}

impl<F: Fn(&Clock, &[f64]) -> Vec<Transition> + Send + Sync> TransitionDetector for F {
    fn detect(&self, clock: &Clock, values: &[f64]) -> Vec<Transition> {
        self(clock, values)
    }
}
