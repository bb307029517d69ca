//! Curves against the band of the normal runs, and beside that their distance from its middle.

use std::ops::Range;

use telemetry_prep::{Clock, TimeNotation};
use transfer_detect::Curve;

use crate::report::draw::{
    Area, Canvas, Path, Pen, Scale, TimeAxis, Trace, ValueAxis, WIDTH, extent,
};

pub(super) const BAND: &str = "#b7c6d6";
pub(super) const STRETCH: &str = "#fcefd2";
const GUTTER: f64 = 24.0;

/// One parameter's normal range, on the model's clock.
pub(super) struct Band<'a> {
    /// Each time, with the least and the greatest normal value there.
    pub(super) limits: Vec<(f64, f64, f64)>,
    pub(super) parameter: &'a str,
    /// The time on the input's clock at which the model's reads 0, and how it is written. Without
    /// one, the runs begin at different times.
    pub(super) clock: Option<(f64, &'a TimeNotation)>,
    pub(super) stretch: Option<Range<f64>>,
}

impl Band<'_> {
    /// Linear between the limits' times, and level beyond them.
    fn middle(&self, time: f64) -> f64 {
        let after = self.limits.partition_point(|limit| limit.0 < time);
        let near = [after.saturating_sub(1), after.min(self.limits.len().saturating_sub(1))];
        let [Some(a), Some(b)] = near.map(|at| self.limits.get(at)) else { return 0.0 };
        let part = if a.0 < b.0 { (time - a.0) / (b.0 - a.0) } else { 0.0 };
        a.1.midpoint(a.2) * (1.0 - part) + b.1.midpoint(b.2) * part
    }

    /// Draws both panels from `top` down, and returns where they end.
    pub(super) fn draw(
        &self,
        canvas: &mut Canvas,
        (top, height): (f64, f64),
        curves: &[(Curve, Pen<'_>)],
    ) -> f64 {
        let width = (WIDTH - GUTTER) / 2.0 - 3.0;
        let [left, right] = [0.0, width + GUTTER].map(|left| Area::new(left, top, width, height));
        self.panel(canvas, left, self.parameter, curves, |_| 0.0);
        self.panel(canvas, right, "from the middle of the band", curves, |time| self.middle(time))
    }

    fn panel(
        &self,
        canvas: &mut Canvas,
        outer: Area,
        name: &str,
        curves: &[(Curve, Pen<'_>)],
        base: impl Fn(f64) -> f64,
    ) -> f64 {
        // Subtracting comes before thinning, so that the spikes kept are those of the difference.
        let less_base = |curve: &Curve| -> Vec<f64> {
            curve.times().iter().zip(curve.values()).map(|(&time, v)| v - base(time)).collect()
        };
        let values: Vec<Vec<f64>> = curves.iter().map(|(curve, _)| less_base(curve)).collect();
        let limits =
            self.limits.iter().flat_map(|&(at, low, high)| [low - base(at), high - base(at)]);
        let range = extent(values.iter().flatten().copied().chain(limits));
        let y = ValueAxis::new(range, None, outer.top, outer.bottom);
        let area = Area { left: outer.left + 16.0 + y.width().max(34.0), ..outer };
        let ends = curves.iter().flat_map(|(curve, _)| [curve.start(), curve.end()]);
        let span = extent(ends.chain(self.limits.iter().map(|limit| limit.0)));
        let x = Scale::new(span, area.left, area.right);

        if let Some(stretch) = &self.stretch {
            let [left, right] = [stretch.start, stretch.end].map(|t| x.at(t.clamp(x.low, x.high)));
            canvas.rectangle(Area { left: left - 2.0, right: right + 2.0, ..area }, STRETCH);
        }
        y.draw(canvas, area);
        canvas.side_name(outer.left + 6.0, area, name);
        let point = |time: f64, value: f64| (x.at(time), y.scale.at(value - base(time)));
        let upper = self.limits.iter().map(|&(time, _, high)| point(time, high));
        let lower = self.limits.iter().rev().map(|&(time, low, _)| point(time, low));
        let band = Path::through(upper.chain(lower));
        canvas.fill(&band, BAND);
        canvas.stroke(&band, Pen::new(BAND, 2.0));
        for ((curve, pen), values) in curves.iter().zip(&values) {
            let Ok(clock) = Clock::new(curve.times().to_vec()) else { continue };
            canvas.stroke(&Trace::new(&clock, values, None).path(&[x], |v| y.scale.at(v)), *pen);
        }
        match self.clock {
            Some((zero, notation)) => {
                TimeAxis::over((zero + x.low, zero + x.high), notation, area).draw(canvas, area)
            }
            None => canvas.bottom_axis(area, &x.ticks_across(), "time from each run's own start"),
        }
    }
}
