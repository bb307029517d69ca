//! The times of a recording's frames, and the gaps between its runs.

use std::ops::Range;

use super::TimeNotation;
use crate::error::{PrepError, positive};

/// On a steady clock, an interval this many times the usual one is a gap.
const STEADY_GAP: f64 = 10.0;
/// A logger that writes on change can be silent for long, so there a gap must be this many times
/// the usual interval, and [`STANDS_APART`] times the longest interval that is not a gap.
const UNSTEADY_GAP: f64 = 500.0;
const STANDS_APART: f64 = 4.0;

/// The time of each frame in seconds, never decreasing, divided into runs by logging gaps.
///
/// A change across a gap is not a step, and time in a gap is not observed time.
///
/// ```
/// use telemetry_prep::Clock;
///
/// let clock = Clock::new(vec![0.0, 1.0, 2.0, 3.0, 600.0, 601.0, 602.0])?;
/// assert_eq!(clock.runs(), [0..4, 4..7]);
/// assert_eq!(clock.observed_duration(), 5.0);
/// # Ok::<(), telemetry_prep::PrepError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Clock {
    times: Vec<f64>,
    notation: TimeNotation,
    runs: Vec<Range<usize>>,
    period: f64,
    steady: bool,
}

impl Clock {
    /// A clock with these times, which may repeat.
    ///
    /// Gaps are found from the intervals. On a [steady](Self::is_steady) clock a gap is over 10
    /// times the median interval. On any other it is over 500 times the median, and 4 times the
    /// longest interval that is not a gap. [`with_longest_interval`](Self::with_longest_interval)
    /// overrides this.
    ///
    /// # Errors
    /// If a time is not finite, or is earlier than the one before it.
    pub fn new(times: Vec<f64>) -> Result<Self, PrepError> {
        check_finite(&times)?;
        if let Some(before) = times.array_windows().position(|[before, after]| after < before) {
            let (previous, time) = (times[before], times[before + 1]);
            return Err(PrepError::TimeOutOfOrder { frame: before + 1, previous, time });
        }
        let mut intervals: Vec<f64> = times
            .array_windows()
            .map(|[before, after]| after - before)
            .filter(|&step| step > 0.0)
            .collect();
        let period = crate::statistics::lower_quantile(&mut intervals, 0.5);
        let is_usual = |step: f64| (0.5 * period..=2.0 * period).contains(&step);
        let unusual = intervals.iter().filter(|&&step| !is_usual(step)).count();
        let steady = unusual <= intervals.len().div_ceil(10);
        let longest = if steady { STEADY_GAP * period } else { longest_silence(intervals, period) };
        let runs = runs(&times, longest);
        Ok(Clock { times, notation: TimeNotation::SECONDS, runs, period, steady })
    }

    /// A clock of `frames` frames, `period` seconds apart, from 0.
    ///
    /// # Errors
    /// If the period is not above zero.
    pub fn regular(frames: usize, period: f64) -> Result<Self, PrepError> {
        let period = positive("the period", period)?;
        Self::new((0..frames).map(|frame| frame as f64 * period).collect())
    }

    /// Sets how times are printed.
    #[must_use]
    pub fn with_notation(self, notation: TimeNotation) -> Self {
        Clock { notation, ..self }
    }

    /// Makes every interval above `seconds` a gap, and no other. Infinity gives one run.
    ///
    /// # Errors
    /// If `seconds` is not above zero.
    pub fn with_longest_interval(self, seconds: f64) -> Result<Self, PrepError> {
        if seconds != f64::INFINITY {
            positive("the longest interval", seconds)?;
        }
        Ok(Clock { runs: runs(&self.times, seconds), ..self })
    }

    /// The time of each frame, in seconds.
    pub fn times(&self) -> &[f64] {
        &self.times
    }

    /// The number of frames.
    pub fn len(&self) -> usize {
        self.times.len()
    }

    /// Whether there are no frames.
    pub fn is_empty(&self) -> bool {
        self.times.is_empty()
    }

    /// How the input wrote its times.
    pub fn notation(&self) -> &TimeNotation {
        &self.notation
    }

    /// Writes a time, given in seconds, as the input would.
    pub fn format(&self, seconds: f64) -> String {
        self.notation.format(seconds)
    }

    /// The frames of each stretch without a gap, in order. Together they hold every frame.
    pub fn runs(&self) -> &[Range<usize>] {
        &self.runs
    }

    /// The median interval between distinct times, or 0 if there is none.
    pub fn period(&self) -> f64 {
        self.period
    }

    /// Whether nine intervals in ten are within a factor of two of the median. A logger that
    /// writes on change is not steady.
    pub fn is_steady(&self) -> bool {
        self.steady
    }

    /// The first and last time.
    pub fn span(&self) -> Option<(f64, f64)> {
        Some((*self.times.first()?, *self.times.last()?))
    }

    /// The first and last time, for a message.
    pub(crate) fn describe(&self) -> String {
        self.span().map(|(start, end)| self.notation.format_span(start, end)).unwrap_or_default()
    }

    /// The seconds that the runs cover, without the gaps.
    pub fn observed_duration(&self) -> f64 {
        self.runs.iter().map(|run| self.times[run.end - 1] - self.times[run.start]).sum()
    }

    /// The first frame at or after `time`, which is [`len`](Self::len) if there is none.
    pub fn frame_at(&self, time: f64) -> usize {
        self.times.partition_point(|&frame_time| frame_time < time)
    }

    /// The index of the run that `time` falls in; `None` in a gap or beyond the ends.
    pub fn run_at(&self, time: f64) -> Option<usize> {
        let index = self.runs.partition_point(|run| self.times[run.end - 1] < time);
        (self.times[self.runs.get(index)?.start] <= time).then_some(index)
    }
}

pub(crate) fn check_finite(times: &[f64]) -> Result<(), PrepError> {
    let index = times.iter().position(|time| !time.is_finite());
    index.map_or(Ok(()), |index| Err(PrepError::TimeNotFinite { index, time: times[index] }))
}

/// The longest interval that is not a gap, on a clock that is not steady.
fn longest_silence(mut intervals: Vec<f64>, period: f64) -> f64 {
    let floor = UNSTEADY_GAP * period;
    let mut longest =
        intervals.iter().copied().filter(|&step| step <= floor).fold(period, f64::max);
    intervals.retain(|&step| step > floor);
    intervals.sort_unstable_by(f64::total_cmp);
    for step in intervals {
        if step > STANDS_APART * longest {
            break;
        }
        longest = step;
    }
    longest
}

fn runs(times: &[f64], longest: f64) -> Vec<Range<usize>> {
    let mut start = 0;
    let mut runs = Vec::new();
    for run in times.chunk_by(|earlier, later| later - earlier <= longest) {
        runs.push(start..start + run.len());
        start += run.len();
    }
    runs
}
