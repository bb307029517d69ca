//! Curves of any length and rate, with gaps, as even series in their domain's own units.

use super::roster::Roster;
use crate::features::Intervals;
use crate::statistics::{deviation, divisor, extremes, mean, median, quantile, thinned};
use crate::{Curve, TransferError};

const MOST_POINTS: usize = 1 << 24;
/// A median over more curves than this is no better.
const TYPICAL_OF: usize = 31;

/// The times at which one parameter is read: every `step` from 0.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Grid {
    pub(super) step: f64,
    /// The points of a curve of the usual length.
    pub(super) points: usize,
    /// Whether the labelled curves differ in length.
    pub(super) varying: bool,
}

impl Grid {
    pub(super) fn fit(roster: &Roster<'_>, parameter: usize) -> Result<Self, TransferError> {
        let curve = |row: usize| &roster.runs[row].curves()[parameter];
        // A curve that is logged in bursts must not ask for far more points than it has.
        let step = |curve: &Curve| curve.step().max(curve.end() / (4 * curve.times().len()) as f64);
        let domains = roster.domains.iter().map(|rows| {
            let rows = thinned(&rows.clone().collect::<Vec<_>>(), TYPICAL_OF);
            median(rows.into_iter().map(|row| step(curve(row))))
        });
        let (finest, coarsest) = extremes(domains);
        let ends = || (0..roster.runs.len()).map(|row| curve(row).end());
        let own = median(roster.target().map(|row| curve(row).end()));
        let usual = median(ends()).max(own);
        // Skipping samples keeps their noise, while adding them would smooth one domain only.
        let step = coarsest.min(own / 16.0).max(finest);
        let varying = quantile(ends(), 0.9) - quantile(ends(), 0.1) > 0.05 * usual;
        Ok(Grid { step, points: points(usual, step)?, varying })
    }

    /// The curve on the grid, at least to the usual length; whether a sample lies near each point;
    /// and how many points are the curve's own.
    fn read(&self, curve: &Curve) -> Result<(Vec<f64>, Vec<bool>, usize), TransferError> {
        let own = if self.varying { points(curve.end(), self.step)? } else { self.points };
        let (times, mut after, count) = (curve.times(), 1, own.max(self.points));
        let is_on_grid = |all: bool, (index, time): (u32, &f64)| {
            all & ((f64::from(index) * self.step - time).abs() < 1e-9 * self.step)
        };
        if times.len() >= count && (0..).zip(&times[..count]).fold(true, is_on_grid) {
            return Ok((curve.values()[..count].to_vec(), vec![true; count], own));
        }
        let point = |index: usize| {
            let time = index as f64 * self.step;
            while after + 1 < times.len() && times[after] < time {
                after += 1;
            }
            let nearest = (time - times[after - 1]).abs().min((times[after] - time).abs());
            (curve.between(after, time), nearest < 0.75 * self.step)
        };
        let (values, present) = (0..count).map(point).unzip();
        Ok((values, present, own))
    }
}

fn points(duration: f64, step: f64) -> Result<usize, TransferError> {
    match (duration / step).round() {
        steps if steps < MOST_POINTS as f64 => Ok((steps as usize + 1).max(2)),
        _ => Err(TransferError::TooLong { duration, step, limit: MOST_POINTS }),
    }
}

/// One parameter's typical normal curve in one domain, and its units. This is rated normalisation
/// made robust: the unit is the normal curves' median standard deviation, not their extremes.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Reference {
    pub(super) grid: Grid,
    typical: Vec<f64>,
    level: f64,
    unit: f64,
}

/// A median over some runs, and how far single runs scatter about it.
#[derive(Debug, Clone, Copy)]
struct Estimate {
    value: f64,
    scatter: f64,
    runs: usize,
}

impl Estimate {
    fn of(values: Vec<f64>) -> Self {
        Estimate { scatter: deviation(&values), runs: values.len(), value: median(values) }
    }

    /// The value, moved towards `anchor` by as much as chance explains of their difference.
    fn towards(self, anchor: f64, its_scatter: f64) -> f64 {
        let chance = 3.0 * self.scatter.max(its_scatter) / (self.runs as f64).sqrt();
        let difference = self.value - anchor;
        if difference.abs() <= chance { anchor } else { self.value - chance * chance / difference }
    }
}

/// A domain's level, and the logarithm of its unit.
#[derive(Debug, Clone, Copy)]
pub(super) struct Units {
    level: Estimate,
    size: Estimate,
}

impl Reference {
    /// A few runs that differ among themselves give noisy units, so those of `anchor`, a larger
    /// domain, are kept unless these clearly differ.
    pub(super) fn fit(
        grid: Grid,
        normal: &[&Curve],
        anchor: Option<Units>,
    ) -> Result<(Self, Units), TransferError> {
        let read = thinned(normal, TYPICAL_OF).into_iter().map(|curve| grid.read(curve));
        let mut read = read.collect::<Result<Vec<_>, _>>()?;
        let middle = |point: usize| {
            let seen = read.iter().any(|(_, present, _)| present[point]);
            median(read.iter().filter(|each| each.1[point] == seen).map(|each| each.0[point]))
        };
        let typical: Vec<f64> = (0..grid.points).map(middle).collect();
        for (values, present, _) in &mut read {
            fill_gaps(values, present, &typical);
        }
        let each = |of: fn(&[f64]) -> f64| read.iter().map(move |r| of(&r.0[..grid.points]));
        let level = Estimate::of(each(mean).collect());
        let unit = divisor(median(each(deviation)), level.value);
        // One flat run among lively ones must not make the scatter boundless.
        let size = Estimate::of(each(deviation).map(|own| own.max(unit / 10.0).ln()).collect());
        let own = Units { level, size: Estimate { value: unit.ln(), ..size } };
        let (level, unit) = anchor.map_or((level.value, unit), |Units { level: at, size }| {
            let scatter = at.scatter * unit / size.value.exp();
            (level.towards(at.value, scatter), own.size.towards(size.value, size.scatter).exp())
        });
        Ok((Reference { grid, typical, level, unit }, own))
    }

    pub(super) fn series(&self, curve: &Curve) -> Result<Series, TransferError> {
        let (mut values, present, own) = self.grid.read(curve)?;
        fill_gaps(&mut values, &present, &self.typical);
        let scaled = |value: &f64| ((value - self.level) / self.unit).clamp(-1e6, 1e6) as f32;
        let mut values: Vec<f32> = values.iter().map(scaled).collect();
        let mut intervals = Vec::with_capacity(Intervals::COUNT);
        Intervals::append(&values[..self.grid.points], &mut intervals);
        values.truncate(own);
        Ok(Series { values, intervals, usual: self.grid.points })
    }

    pub(super) fn is_whole(&self) -> bool {
        let Grid { step, points, .. } = self.grid;
        step > 0.0 && self.unit > 0.0 && points >= 2 && points == self.typical.len()
    }
}

/// In a gap, follows the typical curve at the distance that the curve had at the gap's ends. A
/// straight line through a peak would look like a fault.
fn fill_gaps(values: &mut [f64], present: &[bool], typical: &[f64]) {
    let mut from = 0;
    for stretch in present[..typical.len()].chunk_by(|a, b| a == b) {
        let to = from + stretch.len();
        if !stretch[0] {
            let distance = |point: usize| Some(values.get(point)? - typical.get(point)?);
            let (before, after) = (from.checked_sub(1).and_then(distance), distance(to));
            if let (Some(first), Some(last)) = (before.or(after), after.or(before)) {
                for point in from..to {
                    let part = (point - from + 1) as f64 / (stretch.len() + 1) as f64;
                    values[point] = typical[point] + first + (last - first) * part;
                }
            }
        }
        from = to;
    }
}

/// One curve on its grid.
pub(super) struct Series {
    /// At its own length if lengths vary, and otherwise at the usual one.
    pub(super) values: Vec<f32>,
    /// Its interval features over the usual length, so that each covers a fixed time.
    pub(super) intervals: Vec<f32>,
    usual: usize,
}

impl Series {
    /// Its length over the usual length.
    pub(super) fn relative_length(&self) -> f64 {
        (self.values.len() - 1) as f64 / (self.usual - 1) as f64
    }

    /// Its values, stretched or squeezed to the usual length.
    pub(super) fn stretched(&self) -> Vec<f32> {
        let pace = self.relative_length();
        let at = |point: usize| {
            let position = point as f64 * pace;
            let before = (position as usize).min(self.values.len() - 2);
            let (low, high) = (self.values[before], self.values[before + 1]);
            low + (high - low) * (position - before as f64) as f32
        };
        (0..self.usual).map(at).collect()
    }
}
