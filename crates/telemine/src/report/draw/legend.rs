//! Legends, and bars that explain a ramp of colour.

use super::{Area, Canvas, Font, Mark, Pen, WIDTH, text};

const ROW: f64 = 20.0;
const SAMPLE: f64 = 16.0;

/// What a legend shows beside a name.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Key<'a> {
    Mark(Mark<'a>),
    Line(Pen<'a>),
    /// A short upright line.
    Tick(Pen<'a>),
    Patch(&'a str),
    Outline(Pen<'a>),
}

impl Canvas {
    /// Draws a legend in rows from `top`, and returns where it ends.
    pub(crate) fn legend<'a>(
        &mut self,
        top: f64,
        keys: impl IntoIterator<Item = (Key<'a>, impl AsRef<str>)>,
    ) -> f64 {
        let (mut x, mut y, mut end) = (1.0, top + ROW / 2.0, top);
        for (key, name) in keys {
            let room = text::width(name.as_ref(), Font::SMALL.size).min(WIDTH / 2.0);
            if x + SAMPLE + 6.0 + room > WIDTH {
                (x, y) = (1.0, y + ROW);
            }
            let patch = Area::new(x + 1.0, y - 5.5, SAMPLE - 2.0, 11.0);
            match key {
                Key::Mark(mark) => self.marks([patch.centre()], mark),
                Key::Line(pen) => self.line((x, y), (x + SAMPLE, y), pen),
                Key::Tick(pen) => self.uprights(patch, [patch.centre().0], pen),
                Key::Patch(colour) => self.rectangle(patch, colour),
                Key::Outline(pen) => self.outline(patch, pen),
            }
            self.text((x + SAMPLE + 5.0, y), name.as_ref(), Font::SMALL.within(room));
            (x, end) = (x + SAMPLE + room + 18.0, y + ROW / 2.0);
        }
        end
    }

    /// Draws a ramp of colour between two values in a row from `top`, and returns where it ends.
    pub(crate) fn colour_bar(
        &mut self,
        top: f64,
        name: &str,
        (low, high): (f64, f64),
        ramp: fn(f64) -> String,
    ) -> f64 {
        const STEPS: u32 = 12;
        let (y, font) = (top + ROW / 2.0, Font::SMALL);
        let digits = |digits: usize| [low, high].map(|end| text::rounded(end, digits));
        let apart = (3..17).map(digits).find(|[low, high]| low != high);
        let [low, high] = apart.unwrap_or_else(|| digits(3));
        let name_room = text::width(name, font.size).min(WIDTH / 2.0);
        self.text((1.0, y), name, font.within(name_room));
        let mut x = name_room + 8.0;
        if low != high {
            x += text::width(&low, font.size);
            self.text((x - 3.0, y), &low, font.ending());
        }
        for step in if low == high { STEPS } else { 0 }..=STEPS {
            let colour = ramp(f64::from(step) / f64::from(STEPS));
            self.rectangle(Area::new(x.round() + 2.0, y - 5.0, 10.5, 10.0), &colour);
            x += 10.0;
        }
        self.text((x + 8.0, y), &high, font);
        top + ROW
    }
}
