//! From values to pixels, and the axes that show how.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

use super::colour::{GREY, GRID};
use super::{Area, Canvas, Font, Path, Pen, WIDTH, text};

/// Larger values are drawn as this, so that the difference of two is finite.
const LARGEST: f64 = 1e300;

/// The least and the greatest of the finite `values`, or 0 and 1 if there are none.
pub(crate) fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let finite = values.into_iter().filter(|value| value.is_finite());
    let range = finite.fold((f64::MAX, f64::MIN), |(low, high), v| (low.min(v), high.max(v)));
    if range.0 <= range.1 { range } else { (0.0, 1.0) }
}

/// A linear map from a range of values to a range of pixels.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Scale {
    pub(crate) low: f64,
    pub(crate) high: f64,
    pub(crate) from: f64,
    pub(crate) to: f64,
}

impl Scale {
    /// A range that is empty, or lost in rounding, is widened.
    pub(crate) fn new((low, high): (f64, f64), from: f64, to: f64) -> Self {
        let (low, high) = (low.clamp(-LARGEST, LARGEST), high.clamp(-LARGEST, LARGEST));
        let size = low.abs().max(high.abs());
        let slack = match high - low {
            span if span > (size * 1e-14).max(1.0 / LARGEST) => 0.0,
            _ if size < 1.0 / LARGEST => 1.0,
            _ => (size / 10.0).min(1.0).max(size * 1e-12),
        };
        Scale { low: low - slack, high: high + slack, from, to }
    }

    /// The same pixels, with so many of them left clear at each end.
    pub(crate) fn padded(self, pixels: f64) -> Self {
        let margin = (self.high - self.low) * pixels / ((self.to - self.from).abs() - 2.0 * pixels);
        Scale { low: self.low - margin, high: self.high + margin, ..self }
    }

    pub(crate) fn at(&self, value: f64) -> f64 {
        // plotters maps to whole numbers, so it is given tenths of a pixel.
        let tenths = ((self.to - self.from) * 10.0).round() as i32;
        let map = RangedCoordf64::from(self.low..self.high);
        self.from + f64::from(map.map(&value.clamp(-LARGEST, LARGEST), (0, tenths))) / 10.0
    }

    /// Round values at least `spacing` pixels apart, each with its label.
    pub(crate) fn ticks(&self, spacing: f64) -> Vec<(f64, String)> {
        let most = ((self.to - self.from).abs() / spacing) as usize + 1;
        // plotters compares with an absolute epsilon, so it is given a span between 1 and 10.
        let unit = 10f64.powf((self.high - self.low).log10().floor());
        let range = RangedCoordf64::from(self.low / unit - 1e-9..self.high / unit + 1e-9);
        let ticks = range.key_points(most.max(2));
        let size = self.low.abs().max(self.high.abs());
        let label = |tick: f64| {
            let value = (tick * 100.0).round() / 100.0 * unit + 0.0;
            let digits = (value.abs() / unit).log10().floor().clamp(-2.0, 13.0) + 2.0;
            let value: f64 = format!("{value:.*e}", digits as usize).parse().unwrap_or(value);
            let is_plain = value == 0.0 || (1e-4..1e7).contains(&size) || unit * 1e3 < size;
            let is_plain = is_plain && (value == 0.0 || (1e-6..1e16).contains(&size));
            (value, if is_plain { value.to_string() } else { format!("{value:e}") })
        };
        ticks.into_iter().map(label).collect()
    }

    /// Ticks for an axis that runs across, at their pixels.
    pub(crate) fn ticks_across(&self) -> Vec<(f64, String)> {
        let width = text::widest(self.ticks(50.0).iter().map(|tick| &tick.1), Font::SMALL.size);
        let ticks =
            self.ticks((width + 20.0).max((self.to - self.from) / 12.0).max(44.0)).into_iter();
        ticks.map(|(value, label)| (self.at(value), label)).collect()
    }
}

/// An axis that runs up. Its labels decide where the plot can begin.
#[derive(Debug)]
pub(crate) struct ValueAxis {
    pub(crate) scale: Scale,
    ticks: Vec<(f64, String)>,
}

impl ValueAxis {
    const MOST_WIDTH: f64 = 110.0;

    /// `states` names the values 0, 1, 2 and so on.
    pub(crate) fn new(range: (f64, f64), states: Option<&[String]>, top: f64, bottom: f64) -> Self {
        let height = bottom - top;
        let range = states.map_or(range, |states| (0.0, states.len().max(2) as f64 - 1.0));
        let scale = Scale::new(range, bottom, top).padded(7.0);
        let spaced = |closer: f64| {
            let mut ticks = scale.ticks((height / 6.0).clamp(20.0, 40.0) / closer);
            // One at the very edge would touch those of the next plot.
            ticks.retain(|tick| (top + 3.0..=bottom - 3.0).contains(&scale.at(tick.0)));
            ticks
        };
        // One tick alone gives no scale.
        let mut ticks = [1.0, 1.5, 2.0, 3.0]
            .into_iter()
            .map(spaced)
            .find(|ticks| ticks.len() > 1)
            .unwrap_or_default();
        while ticks.len() > 2 && scale.at(ticks[0].0) - scale.at(ticks[1].0) < 14.0 {
            ticks = ticks.into_iter().step_by(2).collect();
        }
        if let Some(states) = states {
            let named = |value: f64| states.get(value as usize).filter(|_| value >= 0.0);
            let whole = ticks.iter().filter(|tick| tick.0.fract() == 0.0);
            ticks = whole.filter_map(|tick| Some((tick.0, named(tick.0)?.clone()))).collect();
        }
        ValueAxis { scale, ticks }
    }

    /// Drops the ticks at values that cannot occur.
    pub(crate) fn within(mut self, possible: std::ops::RangeInclusive<f64>) -> Self {
        self.ticks.retain(|tick| possible.contains(&tick.0));
        self
    }

    /// The room that its labels need.
    pub(crate) fn width(&self) -> f64 {
        let labels = self.ticks.iter().map(|tick| &tick.1);
        text::widest(labels, Font::SMALL.size).min(Self::MOST_WIDTH).ceil() + 8.0
    }

    /// Draws the grid lines across `area`, and the labels to its left.
    pub(crate) fn draw(&self, canvas: &mut Canvas, area: Area) {
        let mut grid = Path::default();
        for (value, label) in &self.ticks {
            let y = self.scale.at(*value);
            grid.add([(area.left, y), (area.right, y)]);
            canvas.text((area.left - 6.0, y), label, Font::SMALL.ending().within(Self::MOST_WIDTH));
        }
        canvas.stroke(&grid, Pen::new(GRID, 1.0));
    }
}

impl Canvas {
    /// Draws an axis under `area`, and returns where it ends. A label that would touch the one
    /// before it is left out.
    pub(crate) fn bottom_axis(&mut self, area: Area, ticks: &[(f64, String)], name: &str) -> f64 {
        let mut axis = Path::through([(area.left, area.bottom), (area.right, area.bottom)]);
        let mut free = (area.left - 50.0).max(0.0);
        for (x, label) in ticks {
            let half = text::width(label, Font::SMALL.size) / 2.0;
            let centre = x.min((area.right + 14.0).min(WIDTH) - half);
            if centre - half >= free {
                axis.add([(*x, area.bottom), (*x, area.bottom + 4.0)]);
                self.text((centre, area.bottom + 13.0), label, Font::SMALL.centred());
                free = centre + half + 6.0;
            }
        }
        self.stroke(&axis, Pen::new(GREY, 1.0));
        if name.is_empty() {
            return area.bottom + 22.0;
        }
        let font = Font::SMALL.centred().within(area.width());
        self.text((area.centre().0, area.bottom + 29.0), name, font);
        area.bottom + 38.0
    }

    /// Draws lines from the top of `area` to its bottom, at most one to a pixel.
    pub(crate) fn uprights(&mut self, area: Area, xs: impl IntoIterator<Item = f64>, pen: Pen<'_>) {
        let (mut path, mut last) = (Path::default(), f64::NEG_INFINITY);
        for x in xs {
            if (x - last).abs() >= 1.0 {
                path.add([(x, area.top), (x, area.bottom)]);
                last = x;
            }
        }
        self.stroke(&path, pen);
    }

    /// Names the axis that runs up beside `area`, at `x`.
    pub(crate) fn side_name(&mut self, x: f64, area: Area, name: &str) {
        let font = Font::SMALL.centred().upright().within(area.height() + 10.0);
        self.text((x, area.centre().1), name, font);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(low: f64, high: f64) -> Vec<String> {
        Scale::new((low, high), 0.0, 300.0).ticks(100.0).into_iter().map(|tick| tick.1).collect()
    }

    #[test]
    fn ticks_are_round_at_any_size_and_offset() {
        assert_eq!(labels(0.0, 0.3), ["0", "0.1", "0.2", "0.3"]);
        assert_eq!(labels(-1.2, 1.2), ["-1", "0", "1"]);
        assert_eq!(labels(0.0, 3e-20), ["0", "1e-20", "2e-20", "3e-20"]);
        assert_eq!(labels(1e9 + 0.05, 1e9 + 0.25), ["1000000000.1", "1000000000.2"]);
        assert_eq!(labels(f64::MIN, f64::MAX), ["-1e300", "0", "1e300"]);
        assert_eq!(labels(0.0, 0.0), ["-1", "0", "1"]);
    }
}
