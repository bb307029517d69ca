//! Recordings at another rate.

use super::join::{Series, assemble, common_time, shifted};
use crate::error::positive;
use crate::memory::Limit;
use crate::time::Grid;
use crate::{Clock, PrepError, Recording, parallel};

/// How a channel of numbers gets its value at a tick. Named states are always held.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Hash)]
#[non_exhaustive]
pub enum Resampling {
    /// The mean of the samples from this tick up to the next. With none, the last one is held.
    #[default]
    Mean,
    /// Their root mean square, for vibration. With none, the size of the last one is held.
    Rms,
    /// The last sample at or before the tick.
    Hold,
    /// The straight line between the samples on either side of the tick.
    Linear,
}

/// Puts recordings on ticks that are whole multiples of one period.
///
/// There are no ticks where no recording was logging, and no value is carried over a logging gap.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Resampler {
    period: f64,
    method: Resampling,
}

impl Resampler {
    /// Ticks every `period` seconds.
    ///
    /// # Errors
    /// If the period is not above zero.
    pub fn new(period: f64) -> Result<Self, PrepError> {
        Ok(Resampler { period: positive("the period", period)?, method: Resampling::default() })
    }

    /// Sets how values are found (default [`Resampling::Mean`]).
    #[must_use]
    pub fn with_method(self, method: Resampling) -> Self {
        Resampler { method, ..self }
    }

    /// One recording at this rate.
    ///
    /// # Errors
    /// If the result would hold over 500 million values.
    pub fn resample(&self, recording: &Recording) -> Result<Recording, PrepError> {
        self.merge([recording])
    }

    /// The channels of several recordings at this rate. A name that comes again is numbered.
    ///
    /// # Errors
    /// If a recording has no time in common with the others, or the result would hold over 500
    /// million values.
    pub fn merge<'a>(
        &self,
        recordings: impl IntoIterator<Item = &'a Recording>,
    ) -> Result<Recording, PrepError> {
        self.merge_by(recordings.into_iter().map(|recording| (recording, self.method)))
    }

    /// Like [`merge`](Self::merge), with a method for each recording: say, the mean of slow
    /// signals and the root mean square of vibration.
    ///
    /// # Errors
    /// As for [`merge`](Self::merge).
    pub fn merge_by<'a>(
        &self,
        recordings: impl IntoIterator<Item = (&'a Recording, Resampling)>,
    ) -> Result<Recording, PrepError> {
        let (recordings, methods): (Vec<&Recording>, Vec<Resampling>) =
            recordings.into_iter().unzip();
        let (notation, shifts) = common_time(&recordings)?;
        let grid = Grid { start: 0.0, step: self.period };
        let mut stretches = Vec::new();
        for (recording, shift) in recordings.iter().zip(&shifts) {
            let tick = |frame: usize| grid.floor(recording.times()[frame] + shift);
            stretches.extend(
                recording.clock().runs().iter().map(|run| (tick(run.start), tick(run.end - 1))),
            );
        }
        stretches.sort_by(|a, b| a.0.total_cmp(&b.0));
        stretches.dedup_by(|next, kept| {
            next.0 <= kept.1 && {
                kept.1 = kept.1.max(next.1);
                true
            }
        });
        // From 2^53 on, a tick's number and the next one's are the same.
        if stretches.iter().any(|(first, last)| first.abs().max(last.abs()) > 1e15) {
            let expected = "long enough for times this large to tell its ticks apart";
            return Err(PrepError::setting("the period", self.period, expected));
        }
        let count: f64 = stretches.iter().map(|(first, last)| last - first + 1.0).sum();
        let channels = (0..recordings.len()).flat_map(|source| {
            recordings[source].channels().iter().map(move |channel| (source, channel))
        });
        // The times and their intervals count as two more channels.
        let values = count * (channels.clone().count() + 2) as f64;
        Limit::VALUES.admit("the resampled values", values, "choose a longer period")?;
        let mut times = Vec::with_capacity(count as usize);
        for (first, last) in stretches {
            times.extend((0..=(last - first) as usize).map(|step| grid.time(first + step as f64)));
        }
        let own_times: Vec<_> = recordings
            .iter()
            .zip(shifts)
            .map(|(recording, shift)| shifted(recording, shift))
            .collect();
        let ticks = Ticks { times: &times, grid };
        let columns = parallel::map(channels, |(source, channel)| {
            let method =
                if channel.states().is_some() { Resampling::Hold } else { methods[source] };
            let clock = recordings[source].clock();
            channel.column_with(ticks.values(method, &own_times[source], channel.values(), clock))
        });
        assemble(Series { times, columns }, notation)
    }
}

/// Times on a grid, with gaps between their stretches.
struct Ticks<'a> {
    times: &'a [f64],
    grid: Grid,
}

impl Ticks<'_> {
    /// The time up to which a tick takes samples.
    fn end(&self, index: usize) -> f64 {
        let (time, grid) = (self.times[index], self.grid);
        let next = self.times.get(index + 1).copied().filter(|next| next - time < 1.5 * grid.step);
        next.unwrap_or_else(|| grid.time(grid.floor(time) + 1.0))
    }

    /// A channel's value at each tick. `clock` has its runs.
    fn values(&self, method: Resampling, times: &[f64], values: &[f64], clock: &Clock) -> Vec<f64> {
        let mut resampled = Vec::with_capacity(self.times.len());
        // The sum and the count of the last tick with samples, which the next run may share.
        let mut gathered = (usize::MAX, 0.0, 0.0);
        for run in clock.runs() {
            let samples =
                times[run.clone()].iter().copied().zip(values[run.clone()].iter().copied());
            let mut samples = samples.filter(|sample| !sample.1.is_nan()).peekable();
            let Some(&first) = samples.peek() else { continue };
            let last = times[run.end - 1];
            let within = |&tick: &f64| tick <= last || tick < last + clock.period() * (1.0 - 1e-6);
            let start = self.times.partition_point(|&tick| tick <= first.0).saturating_sub(1);
            resampled.resize(start, f64::NAN);
            let mut latest = first;
            for index in start..self.times.partition_point(within) {
                let (from, to) = (self.times[index], self.end(index));
                let (mut sum, mut count) =
                    if gathered.0 == index { (gathered.1, gathered.2) } else { (0.0, 0.0) };
                // The last sample up to the tick, and the first after it.
                let (mut held, mut coming) = (latest, None);
                while let Some(sample @ (time, value)) = samples.next_if(|sample| sample.0 < to) {
                    sum += if method == Resampling::Rms { value * value } else { value };
                    count += 1.0;
                    latest = sample;
                    if time <= from { held = sample } else { coming = coming.or(Some(sample)) }
                }
                if count > 0.0 {
                    gathered = (index, sum, count);
                }
                resampled.push(match (method, coming.or(samples.peek().copied())) {
                    (Resampling::Mean, _) if count > 0.0 => sum / count,
                    (Resampling::Rms, _) if count > 0.0 => (sum / count).sqrt(),
                    (Resampling::Rms, _) => held.1.abs(),
                    (Resampling::Linear, Some((until, coming))) if held.0 <= from => {
                        held.1 + (coming - held.1) * (from - held.0) / (until - held.0)
                    }
                    _ => held.1,
                });
            }
        }
        resampled.resize(self.times.len(), f64::NAN);
        resampled
    }
}
