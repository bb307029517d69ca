//! A channel as a line, thinned to the pixels that show it.

use std::ops::Range;

use telemetry_prep::statistics::lower_median;
use telemetry_prep::{Channel, Clock};

use super::{Path, Scale, extent};

/// A value for each frame of a clock.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Trace<'a> {
    clock: &'a Clock,
    values: &'a [f64],
    /// The names of the values, if they are states.
    pub(crate) states: Option<&'a [String]>,
}

impl<'a> Trace<'a> {
    pub(crate) fn new(clock: &'a Clock, values: &'a [f64], states: Option<&'a [String]>) -> Self {
        Trace { clock, values, states }
    }

    pub(crate) fn of(clock: &'a Clock, channel: &'a Channel) -> Self {
        Trace::new(clock, channel.values(), channel.states())
    }

    /// The frames from `start` to `end`, and one more on each side.
    fn frames(&self, start: f64, end: f64) -> Range<usize> {
        let last = self.clock.times().partition_point(|&time| time <= end);
        self.clock.frame_at(start).saturating_sub(1)..(last + 1).min(self.values.len())
    }

    pub(crate) fn extent(&self) -> (f64, f64) {
        extent(self.values.iter().copied())
    }

    /// The values from `start` to `end`, after the one in effect at `start`.
    pub(crate) fn between(&self, start: f64, end: f64) -> impl Iterator<Item = f64> {
        let times = self.clock.times();
        let last = times.partition_point(|&time| time <= end);
        let held = usize::from(self.clock.run_at(start).is_some());
        let values = self.values.get(self.clock.frame_at(start).saturating_sub(held)..last);
        values.unwrap_or_default().iter().copied().filter(|value| value.is_finite())
    }

    /// The first value at or soon after `time`.
    pub(crate) fn near(&self, time: f64) -> Option<f64> {
        let later = self.values.iter().skip(self.clock.frame_at(time));
        later.take(20).copied().find(|value| value.is_finite())
    }

    /// The frames between one value and the next, usually. A slow channel has more than one.
    fn stride(&self, frames: Range<usize>) -> usize {
        let present: Vec<usize> =
            frames.filter(|&frame| self.values[frame].is_finite()).take(200).collect();
        lower_median(present.array_windows().map(|[before, after]| (after - before) as f64))
            .max(1.0) as usize
    }

    /// The frames to draw, as separate lines. Each column of pixels keeps its first, least,
    /// greatest and last value, so the line looks as it would with every frame. A logging gap, or
    /// a stretch of missing values, ends a line unless it is narrower than a pixel.
    fn thinned(&self, x: &Scale) -> Vec<Vec<usize>> {
        let (times, values, runs) = (self.clock.times(), self.values, self.clock.runs());
        let per_second = (x.to - x.from) / (x.high - x.low);
        let column = |frame: usize| ((times[frame] - x.low) * per_second).floor();
        let frames = self.frames(x.low, x.high);
        let longest_stride = self.stride(frames.clone()) * 3 / 2;
        let is_gap = |before: usize, after: usize| {
            let run = |frame: usize| runs.partition_point(|run| run.end <= frame);
            (times[after] - times[before]) * per_second >= 1.0
                && (after - before > longest_stride || run(before) != run(after))
        };
        let mut lines: Vec<Vec<usize>> = Vec::new();
        let mut present = frames.filter(|&frame| values[frame].is_finite()).peekable();
        while let Some(first) = present.next() {
            let (own, [mut least, mut greatest, mut last]) = (column(first), [first; 3]);
            while let Some(frame) = present.next_if(|&frame| column(frame) == own) {
                least = if values[frame] < values[least] { frame } else { least };
                greatest = if values[frame] > values[greatest] { frame } else { greatest };
                last = frame;
            }
            let mut kept = vec![first, least.min(greatest), least.max(greatest), last];
            kept.dedup();
            match lines.last_mut().filter(|line| !is_gap(line[line.len() - 1], first)) {
                Some(line) => line.extend(kept),
                None => lines.push(kept),
            }
        }
        lines
    }

    /// The line along these `pieces` of an axis. `y` places a value.
    pub(crate) fn path(&self, pieces: &[Scale], y: impl Fn(f64) -> f64) -> Path {
        // A state, or a value that is logged when it changes, lasts until the next.
        let holds = self.states.is_some() || !self.clock.is_steady();
        let mut path = Path::default();
        let times = self.clock.times();
        for x in pieces {
            // A line may run out of a window, to be clipped, but not into the next piece.
            let is_drawn =
                |&frame: &usize| pieces.len() == 1 || (x.low..=x.high).contains(&times[frame]);
            for line in self.thinned(x) {
                let mut points: Vec<(f64, f64)> = Vec::new();
                for frame in line.into_iter().filter(is_drawn) {
                    let point = (x.at(times[frame]), y(self.values[frame]));
                    let before = points.last().filter(|_| holds);
                    points.extend(
                        before.map(|before| (point.0, before.1)).into_iter().chain([point]),
                    );
                }
                path.add(points);
            }
        }
        path
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn thinned(clock: &Clock, values: &[f64]) -> Vec<Vec<usize>> {
        Trace::new(clock, values, None).thinned(&Scale::new(clock.span().unwrap(), 0.0, 500.0))
    }

    #[test]
    fn a_million_frames_keep_every_spike() {
        let mut values: Vec<f64> =
            (0..1_000_000u64).map(|n| (n * n % 101) as f64 / 101.0).collect();
        // The third and fourth share a column, and the last is the last frame.
        let spikes = [(0, 3.0), (77_777, 1.1), (500_100, -9.0), (500_101, 9.0), (999_999, -0.1)];
        spikes.iter().for_each(|&(frame, value)| values[frame] = value);
        let lines = thinned(&Clock::regular(values.len(), 0.02).unwrap(), &values);
        assert!(lines.len() == 1 && lines[0].len() <= 4 * 501);
        assert!(spikes.iter().all(|(frame, _)| lines[0].contains(frame)));
        assert!(lines[0].is_sorted());
    }

    #[test]
    fn gaps_stay_gaps() {
        let times = (0..30_000).map(|frame| f64::from(frame + frame / 20_000 * 1000)).collect();
        let mut values = vec![1.0; 30_000];
        values[5000..5100].fill(f64::NAN);
        // Narrower than a pixel.
        values[9000] = f64::NAN;
        let lines = thinned(&Clock::new(times).unwrap(), &values);
        let ends: Vec<_> = lines.iter().map(|line| (line[0], line[line.len() - 1])).collect();
        assert_eq!(ends, [(0, 4999), (5100, 19_999), (20_000, 29_999)]);
    }

    #[test]
    fn a_slow_channel_is_one_line() {
        let values: Vec<f64> = (0..101).map(|n| if n % 10 == 0 { 1.0 } else { f64::NAN }).collect();
        assert_eq!(thinned(&Clock::regular(101, 1.0).unwrap(), &values).len(), 1);
    }
}
