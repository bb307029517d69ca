//! A lower and an upper limit at even times.

use crate::Curve;
use crate::statistics::{extremes, greatest, mean, median};

/// An outline has no more points than a plot can show.
const OUTLINE_POINTS: usize = 200;

#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Band {
    start: f64,
    step: f64,
    limits: Vec<(f64, f64)>,
}

/// The first time of the curves, a step that suits them, and how many steps reach their end.
fn grid(curves: &[&Curve]) -> (f64, f64, usize) {
    let (start, end) = extremes(curves.iter().flat_map(|curve| [curve.start(), curve.end()]));
    let most = curves.iter().map(|curve| curve.times().len()).max().unwrap_or(1);
    let step = median(curves.iter().map(|curve| curve.step()));
    let step = step.max((end - start) / (4 * most) as f64);
    (start, step, ((end - start) / step).round() as usize)
}

impl Band {
    /// The curves' extremes over all time.
    pub(crate) fn constant(curves: &[&Curve]) -> Self {
        let limits = vec![extremes(curves.iter().flat_map(|curve| curve.values()).copied())];
        Band { start: 0.0, step: 1.0, limits }
    }

    /// The curves' extremes at each of their usual steps.
    pub(crate) fn envelope(curves: &[&Curve]) -> Self {
        Band::on_grid(curves, grid(curves))
    }

    /// The envelope at few times. Each takes in the samples nearest to it, so no spike is lost.
    pub(crate) fn outline(curves: &[&Curve]) -> Self {
        let (start, step, steps) = grid(curves);
        let kept = steps.clamp(1, OUTLINE_POINTS - 1);
        let step = step * steps.max(1) as f64 / kept as f64;
        let mut band = Band::on_grid(curves, (start, step, kept));
        for (time, &value) in curves.iter().flat_map(|c| c.times().iter().zip(c.values())) {
            let (low, high) = &mut band.limits[(((time - start) / step + 0.5) as usize).min(kept)];
            (*low, *high) = (low.min(value), high.max(value));
        }
        band
    }

    fn on_grid(curves: &[&Curve], (start, step, steps): (f64, f64, usize)) -> Self {
        let at = |index| extremes(curves.iter().map(|curve| curve.at(start + index as f64 * step)));
        Band { start, step, limits: (0..=steps).map(at).collect() }
    }

    /// Moves each limit out by `margin` times the width there, or the mean width if that is more.
    pub(crate) fn widen(&mut self, margin: f64) {
        let usual = mean(&self.limits.iter().map(|(low, high)| high - low).collect::<Vec<_>>());
        for (low, high) in &mut self.limits {
            let margin = margin * usual.max(*high - *low);
            (*low, *high) = (*low - margin, *high + margin);
        }
    }

    /// Each time, with its lower and upper limit.
    pub(crate) fn points(&self) -> impl ExactSizeIterator<Item = (f64, f64, f64)> + Clone {
        let time = |index: usize| self.start + index as f64 * self.step;
        self.limits.iter().enumerate().map(move |(index, &(low, high))| (time(index), low, high))
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.step > 0.0 && !self.limits.is_empty()
    }

    /// The sample of `curve` that is furthest out: its time, and its place with the limits at ±1.
    pub(crate) fn worst(&self, curve: &Curve) -> (f64, f64) {
        let place = |index: usize| {
            let last = self.limits.len() - 1;
            let position =
                ((curve.times()[index] - self.start) / self.step).clamp(0.0, last as f64);
            let (before, part) = (position as usize, position.fract());
            let (a, b) = (self.limits[before], self.limits[last.min(before + 1)]);
            let (low, high) = (a.0 + (b.0 - a.0) * part, a.1 + (b.1 - a.1) * part);
            // A value on the limit is inside, whatever the rounding.
            let half = (high - low) / 2.0 * (1.0 + 1e-9) + 1e-12 * high.abs() + 1e-100;
            (curve.values()[index] - low.midpoint(high)) / half
        };
        let (index, _) = greatest((0..curve.times().len()).map(|index| place(index).abs()));
        (curve.times()[index], place(index))
    }
}
