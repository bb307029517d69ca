use std::ops::Range;
use std::sync::Arc;

use crate::statistics::{extremes, median};
use crate::{TransferError, ensure};

/// One parameter through time. Cloning is cheap.
///
/// Times may be uneven and in any unit, as long as all curves share the unit.
#[derive(Debug, Clone, PartialEq)]
pub struct Curve {
    /// When the recording began, which is before the first value if it opens with a gap.
    start: f64,
    times: Arc<[f64]>,
    values: Arc<[f64]>,
}

impl Curve {
    /// A curve from samples in any order. A NaN value is a gap, and a repeated sample counts once.
    ///
    /// # Errors
    /// If the slices differ in length, a number is infinite, one time has two different values,
    /// or fewer than two values are present.
    pub fn new(times: &[f64], values: &[f64]) -> Result<Self, TransferError> {
        ensure::count("values, one for each time", times.len(), values.len())?;
        ensure::finite("time", times.iter().copied())?;
        ensure::finite("value", values.iter().map(|&v| if v.is_nan() { 0.0 } else { v }))?;
        let samples = times.iter().copied().zip(values.iter().copied());
        let mut samples: Vec<_> = samples.filter(|(_, value)| !value.is_nan()).collect();
        samples.sort_by(|a, b| a.0.total_cmp(&b.0));
        samples.dedup();
        if let Some(pair) = samples.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(TransferError::RepeatedTime { time: pair[0].0 });
        }
        if samples.len() < 2 {
            return Err(TransferError::TooFewValues { found: samples.len() });
        }
        Ok(Curve {
            start: extremes(times.iter().copied()).0,
            times: samples.iter().map(|sample| sample.0).collect(),
            values: samples.iter().map(|sample| sample.1).collect(),
        })
    }

    /// A curve sampled every `step`, from time 0.
    ///
    /// # Errors
    /// As [`Curve::new`], and if `step` is not above 0.
    pub fn sampled(step: f64, values: &[f64]) -> Result<Self, TransferError> {
        ensure::positive("the step", step)?;
        let times: Vec<f64> = (0..values.len()).map(|index| index as f64 * step).collect();
        Curve::new(&times, values)
    }

    /// The times that have a value, rising. There are at least two.
    pub fn times(&self) -> &[f64] {
        &self.times
    }

    /// The value at each of [`times`](Self::times).
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The first time given, with or without a value.
    pub fn start(&self) -> f64 {
        self.start
    }

    /// The last time that has a value.
    pub fn end(&self) -> f64 {
        self.times[self.times.len() - 1]
    }

    /// The value at `time`: linear between samples, and level beyond the ends.
    pub fn at(&self, time: f64) -> f64 {
        let after = self.times.partition_point(|&t| t < time).clamp(1, self.times.len() - 1);
        self.between(after, time)
    }

    /// The value at `time` on the segment that ends at sample `after`.
    pub(crate) fn between(&self, after: usize, time: f64) -> f64 {
        let (from, to) = (self.times[after - 1], self.times[after]);
        let (low, high) = (self.values[after - 1], self.values[after]);
        if time >= to { high } else { low + (high - low) * ((time - from) / (to - from)).max(0.0) }
    }

    /// The usual time between samples.
    pub(crate) fn step(&self) -> f64 {
        median(self.times.array_windows().map(|[before, after]| after - before))
    }

    /// The values after a running median of five, which removes spikes and keeps steps.
    pub(crate) fn denoised(&self) -> Vec<f64> {
        let last = self.values.len() - 1;
        let smooth = |index: usize| {
            let reach = index.min(last - index).min(2);
            let mut window = [0.0; 5];
            let window = &mut window[..=2 * reach];
            window.copy_from_slice(&self.values[index - reach..=index + reach]);
            window.sort_unstable_by(f64::total_cmp);
            window[reach]
        };
        (0..=last).map(smooth).collect()
    }

    pub(crate) fn map_values(&self, each: impl Fn(f64) -> f64) -> Self {
        Curve { values: self.values.iter().map(|&value| each(value)).collect(), ..self.clone() }
    }

    /// Keeps one copy of the times, if `other` has the same.
    pub(crate) fn share_times(&mut self, other: &Curve) {
        if self.times == other.times {
            self.times = other.times.clone();
        }
    }

    pub(crate) fn shares_times(&self, other: &Curve) -> bool {
        Arc::ptr_eq(&self.times, &other.times)
    }

    /// The curve on a clock that reads 0 at `zero`. A `twin` has those times already.
    pub(crate) fn shifted(&self, zero: f64, twin: Option<&Curve>) -> Self {
        let anew = || self.times.iter().map(|time| time - zero).collect();
        let times = twin.map_or_else(anew, |twin| twin.times.clone());
        Curve { start: self.start - zero, times, values: self.values.clone() }
    }

    /// The samples from `span.start` to `span.end` inclusive, widened to two if there are fewer.
    pub(crate) fn cut(&self, span: &Range<f64>) -> Self {
        let count = self.times.len();
        let from = self.times.partition_point(|&time| time < span.start).min(count - 2);
        let to = self.times.partition_point(|&time| time <= span.end).max(from + 2);
        let (times, values) = (self.times[from..to].into(), self.values[from..to].into());
        Curve { start: span.start.min(self.times[from]), times, values }
    }
}
