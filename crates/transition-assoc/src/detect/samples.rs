//! A channel's values that are present, run by run.

use std::ops::Range;

use telemetry_prep::Clock;

use crate::statistics::{lower_median, scattered};

/// Values beyond this are a logger's markers, not readings, and their squares could overflow.
const LARGEST: f64 = 1e100;

#[derive(Debug, Clone, Default)]
pub(crate) struct Samples {
    pub(crate) values: Vec<f64>,
    /// The frame of each value.
    pub(crate) frames: Vec<usize>,
    /// The stretches of values without a gap. None is empty.
    pub(crate) runs: Vec<Range<usize>>,
}

impl Samples {
    pub(crate) fn is_reading(value: f64) -> bool {
        value.abs() < LARGEST
    }

    pub(super) fn present(clock: &Clock, all: &[f64]) -> Self {
        let (mut values, mut frames) =
            (Vec::with_capacity(all.len()), Vec::with_capacity(all.len()));
        let mut runs = Vec::new();
        for run in clock.runs() {
            let (first, end) = (values.len(), run.end.min(all.len()));
            let mut from = run.start;
            while from < end {
                let to =
                    first_of_three(all, from..end, 0, |_, value, _| !Samples::is_reading(value));
                values.extend_from_slice(&all[from..to]);
                frames.extend(from..to);
                from = to + 1;
            }
            runs.extend(Some(first..values.len()).filter(|run| !run.is_empty()));
        }
        Samples { values, frames, runs }
    }

    /// Samples that are one run, with a frame for each.
    pub(crate) fn unbroken(values: Vec<f64>) -> Self {
        let runs = std::iter::once(0..values.len()).filter(|run| !run.is_empty()).collect();
        Samples { frames: (0..values.len()).collect(), runs, values }
    }

    /// The samples that differ from the one before them in their run.
    pub(super) fn changes(&self) -> impl Iterator<Item = usize> {
        let inner = self.runs.iter().flat_map(|run| run.start + 1..run.end);
        inner.filter(|&at| self.values[at] != self.values[at - 1])
    }

    /// The usual number of frames from one sample to the next.
    pub(super) fn stride(&self) -> usize {
        let some = scattered(self.frames.len().saturating_sub(1), 256);
        (lower_median(some.map(|at| (self.frames[at + 1] - self.frames[at]) as f64)) as usize)
            .max(1)
    }

    /// Drops the repeats of a sensor that is read once in `hold` samples.
    pub(super) fn thin(&mut self, hold: usize) {
        let mut kept = 0;
        for run in &mut self.runs {
            let (first, mut thinning) = (kept, Thinning::new(hold));
            for at in run.clone() {
                if thinning.keeps(self.values[at]) {
                    (self.values[kept], self.frames[kept]) = (self.values[at], self.frames[at]);
                    kept += 1;
                }
            }
            *run = first..kept;
        }
        self.values.truncate(kept);
        self.frames.truncate(kept);
    }

    /// Ends a run wherever the next sample is over `frames` frames away.
    pub(super) fn split_at_dropouts(&mut self, frames: usize) {
        const BLOCK: usize = 256;
        let mut runs = Vec::new();
        for run in &self.runs {
            let mut start = run.start;
            for block in run.clone().step_by(BLOCK) {
                let last = (block + BLOCK).min(run.end - 1);
                // A block with few frames missing in all holds no dropout.
                if self.frames[last] - self.frames[block] < frames + (last - block) {
                    continue;
                }
                for at in
                    (block + 1..=last).filter(|&at| self.frames[at] - self.frames[at - 1] > frames)
                {
                    runs.push(start..at);
                    start = at;
                }
            }
            runs.push(start..run.end);
        }
        self.runs = runs;
    }

    /// The run that holds a sample.
    pub(crate) fn run_of(&self, sample: usize) -> Range<usize> {
        let run = self.runs.get(self.runs.partition_point(|run| run.end <= sample));
        run.cloned().unwrap_or(sample..sample)
    }
}

/// The first index in `range` at which `test` holds for the values `apart` before it, at it and
/// `apart` after it; or the range's end. Whole blocks are tested at once, on vector instructions.
pub(super) fn first_of_three(
    values: &[f64],
    range: Range<usize>,
    apart: usize,
    test: impl Fn(f64, f64, f64) -> bool,
) -> usize {
    const BLOCK: usize = 16;
    let blocks = |start: usize| values[start..][..range.len()].as_chunks::<BLOCK>().0;
    let (before, own) = (blocks(range.start - apart), blocks(range.start));
    let mut start = range.start;
    for ((before, own), after) in before.iter().zip(own).zip(blocks(range.start + apart)) {
        let mut any = false;
        for lane in 0..BLOCK {
            any |= test(before[lane], own[lane], after[lane]);
        }
        if any {
            break;
        }
        start += BLOCK;
    }
    let holds = |&at: &usize| test(values[at - apart], values[at], values[at + apart]);
    (start..range.end).find(holds).unwrap_or(range.end)
}

/// Tells fresh readings from the repeats of a sensor that is slower than its logger.
#[derive(Debug, Clone)]
pub(crate) struct Thinning {
    hold: usize,
    last: f64,
    age: usize,
}

impl Thinning {
    pub(crate) fn new(hold: usize) -> Self {
        Thinning { hold, last: f64::NAN, age: 0 }
    }

    pub(crate) fn keeps(&mut self, value: f64) -> bool {
        self.age += 1;
        // The two clocks slip against each other, so a reading may be repeated once more.
        let overdue = self.hold == 1 || self.age >= self.hold + self.hold.div_ceil(4);
        if value != self.last {
            (self.last, self.age) = (value, 0);
            return true;
        }
        self.age -= if overdue { self.hold } else { 0 };
        overdue
    }
}

/// Running sums, which give the mean of any window at once.
#[derive(Debug, Default)]
pub(crate) struct Sums(Vec<f64>);

impl Sums {
    /// Sums about the median. One wild value would cost every later sum its digits, so values are
    /// clamped to a range that is vast beside `noise`.
    pub(super) fn new(values: &[f64], noise: f64) -> Self {
        let centre = lower_median(scattered(values.len(), 64).map(|at| values[at]));
        let limit = 1e11 * noise;
        let centred = |value: f64| {
            let value = if value - centre < limit { value - centre } else { limit };
            if value > -limit { value } else { -limit }
        };
        let (mut sums, mut sum) = (vec![0.0; values.len() + 1], 0.0);
        // Four at a time, so that only one addition in four waits for the one before it.
        let (fours, rest) = values.as_chunks::<4>();
        let (sums_of_fours, sums_of_rest) = sums[1..].as_chunks_mut::<4>();
        for (sums, four) in sums_of_fours.iter_mut().zip(fours) {
            let (a, b, c, d) =
                (centred(four[0]), centred(four[1]), centred(four[2]), centred(four[3]));
            *sums = [sum + a, sum + (a + b), sum + (a + b + c), sum + ((a + b) + (c + d))];
            sum = sums[3];
        }
        for (slot, &value) in sums_of_rest.iter_mut().zip(rest) {
            sum += centred(value);
            *slot = sum;
        }
        Sums(sums)
    }

    /// The mean of the `width` samples from `at + guard`, less that of the `width` before `at`.
    pub(crate) fn shift(&self, at: usize, width: usize, guard: usize) -> f64 {
        let total = |from: usize| self.0[from + width] - self.0[from];
        (total(at + guard) - total(at - width)) / width as f64
    }

    /// The first sample in `range` whose unguarded shift exceeds `limit`, or the range's end.
    pub(super) fn first_shift(&self, range: Range<usize>, width: usize, limit: f64) -> usize {
        // A shift changes little within a quarter of its window, so wide ones can be skimmed.
        if width >= 16 {
            let mut skimmed = range.clone().step_by(width / 4);
            return skimmed.find(|&at| self.shift(at, width, 0).abs() > limit).unwrap_or(range.end);
        }
        let limit = limit * width as f64;
        first_of_three(&self.0, range, width, |before, at, after| {
            ((after - at) - (at - before)).abs() > limit
        })
    }
}
