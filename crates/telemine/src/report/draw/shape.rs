//! Outlines: paths, and the symbols that mark points.

use std::fmt::Write;

/// Far enough beyond any plot that a line to it keeps its slope.
const FAR: f64 = 1e6;

/// SVG path data, in relative steps of a tenth of a pixel, which keeps it short.
#[derive(Debug, Default)]
pub(crate) struct Path {
    data: String,
    at: (i64, i64),
    /// The part of a level line that is not yet written.
    level: i64,
}

impl Path {
    /// The line through these points.
    pub(crate) fn through(points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let mut path = Path::default();
        path.add(points);
        path
    }

    /// Adds a separate line. That through one point is a dot.
    pub(crate) fn add(&mut self, points: impl IntoIterator<Item = (f64, f64)>) {
        let tenths = |pixels: f64| (pixels.clamp(-FAR, FAR) * 10.0).round() as i64;
        let mut points = points.into_iter().map(|(x, y)| (tenths(x), tenths(y)));
        let Some(first) = points.next() else { return };
        self.write('M', &[first.0, first.1]);
        let moved = self.data.len();
        self.at = first;
        for point in points {
            match (point.0 - self.at.0, point.1 - self.at.1) {
                (across, 0) if across * self.level >= 0 => self.level += across,
                (0, down) => self.write('v', &[down]),
                (across, down) => self.write('l', &[across, down]),
            }
            self.at = point;
        }
        if self.level != 0 || self.data.len() == moved {
            let level = std::mem::take(&mut self.level);
            self.write('h', &[level]);
        }
    }

    /// Adds a closed outline.
    pub(crate) fn add_closed(&mut self, points: impl IntoIterator<Item = (f64, f64)>) {
        self.add(points);
        self.data.push_str(if self.data.is_empty() { "" } else { "z" });
    }

    fn write(&mut self, command: char, tenths: &[i64]) {
        let level = std::mem::take(&mut self.level);
        if level != 0 {
            self.write('h', &[level]);
        }
        for (index, &step) in tenths.iter().enumerate() {
            let lead = if index == 0 { command } else { ' ' };
            let _ = write!(self.data, "{lead}{}", step as f64 / 10.0);
        }
    }

    pub(crate) fn data(&self) -> &str {
        &self.data
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Symbol {
    Circle,
    Square,
    Diamond,
    Up,
    Down,
    UpAndDown,
    Cross,
}

/// A symbol in a colour. Marks that mean different things differ in both.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Mark<'a> {
    pub(crate) symbol: Symbol,
    pub(crate) colour: &'a str,
    pub(crate) radius: f64,
    pub(crate) hollow: bool,
}

impl<'a> Mark<'a> {
    pub(crate) const fn new(symbol: Symbol, colour: &'a str, radius: f64) -> Self {
        Mark { symbol, colour, radius, hollow: false }
    }

    pub(crate) const fn hollow(self) -> Self {
        Mark { hollow: true, ..self }
    }

    /// Adds its outline about a point to `path`.
    pub(super) fn outline(&self, (x, y): (f64, f64), path: &mut Path) {
        let r = self.radius;
        let corners: &[&[(f64, f64)]] = match self.symbol {
            Symbol::Circle => {
                let (left, across) = (x - r, 2.0 * r);
                let arc = format!("a{r:.1} {r:.1} 0 1 0");
                let _ =
                    write!(path.data, "M{left:.1} {y:.1}{arc} {across:.1} 0{arc} -{across:.1} 0z");
                return;
            }
            Symbol::Square => &[&[(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)]],
            Symbol::Diamond => &[&[(0.0, -1.25), (1.25, 0.0), (0.0, 1.25), (-1.25, 0.0)]],
            Symbol::Up => &[&[(0.0, -1.1), (1.15, 0.9), (-1.15, 0.9)]],
            Symbol::Down => &[&[(0.0, 1.1), (1.15, -0.9), (-1.15, -0.9)]],
            Symbol::UpAndDown => &[
                &[(0.0, -1.45), (1.0, -0.2), (-1.0, -0.2)],
                &[(0.0, 1.45), (1.0, 0.2), (-1.0, 0.2)],
            ],
            Symbol::Cross => &[
                &[(-1.1, -0.7), (-0.7, -1.1), (1.1, 0.7), (0.7, 1.1)],
                &[(0.7, -1.1), (1.1, -0.7), (-0.7, 1.1), (-1.1, 0.7)],
            ],
        };
        for part in corners {
            path.add_closed(part.iter().map(|(across, down)| (x + r * across, y + r * down)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn level_steps_merge_and_a_lone_point_is_a_dot() {
        let mut path = Path::through([(0.0, 1.0), (1.0, 1.0), (2.5, 1.0), (2.5, 4.0), (3.0, 2.0)]);
        path.add([(7.0, 7.0)]);
        assert_eq!(path.data(), "M0 1h2.5v3l0.5 -2M7 7h0");
    }
}
