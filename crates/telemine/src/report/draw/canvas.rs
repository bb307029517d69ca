//! The surface that a plot is drawn on. Distances are pixels, from the top left.

use std::collections::HashSet;

use maud::{Html, html};

use super::colour::{INK, SLATE, WHITE};
use super::shape::{Mark, Path};
use super::text;

/// The width of every plot.
pub(crate) const WIDTH: f64 = 1000.0;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Area {
    pub(crate) left: f64,
    pub(crate) top: f64,
    pub(crate) right: f64,
    pub(crate) bottom: f64,
}

impl Area {
    pub(crate) fn new(left: f64, top: f64, width: f64, height: f64) -> Self {
        Area { left, top, right: left + width, bottom: top + height }
    }

    pub(crate) fn width(&self) -> f64 {
        self.right - self.left
    }

    pub(crate) fn height(&self) -> f64 {
        self.bottom - self.top
    }

    pub(crate) fn centre(&self) -> (f64, f64) {
        (self.left.midpoint(self.right), self.top.midpoint(self.bottom))
    }

    pub(crate) fn corners(&self) -> [(f64, f64); 4] {
        let Area { left, top, right, bottom } = *self;
        [(left, top), (right, top), (right, bottom), (left, bottom)]
    }

    pub(crate) fn overlaps(&self, other: &Area) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }
}

/// How a line of text is set. It is centred on its `y`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Font {
    pub(crate) size: f64,
    colour: &'static str,
    anchor: Option<&'static str>,
    bold: bool,
    upright: bool,
    room: f64,
}

impl Font {
    /// For names.
    pub(crate) const LABEL: Font =
        Font { size: 12.0, colour: INK, anchor: None, bold: false, upright: false, room: WIDTH };
    /// For ticks and legends.
    pub(crate) const SMALL: Font = Font { size: 11.0, colour: SLATE, ..Font::LABEL };
    pub(crate) const TITLE: Font = Font { size: 15.0, ..Font::LABEL.bold() };

    pub(crate) const fn bold(self) -> Self {
        Font { bold: true, ..self }
    }

    pub(crate) fn centred(self) -> Self {
        Font { anchor: Some("middle"), ..self }
    }

    /// Ends at its `x`.
    pub(crate) fn ending(self) -> Self {
        Font { anchor: Some("end"), ..self }
    }

    /// Reads upwards.
    pub(crate) fn upright(self) -> Self {
        Font { upright: true, ..self }
    }

    pub(crate) fn in_colour(self, colour: &'static str) -> Self {
        Font { colour, ..self }
    }

    /// Shortened to fit, with the whole text as a tooltip.
    pub(crate) fn within(self, room: f64) -> Self {
        Font { room, ..self }
    }
}

/// How a line is drawn.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pen<'a> {
    colour: &'a str,
    width: f64,
    opacity: Option<f64>,
    dashed: bool,
}

impl<'a> Pen<'a> {
    pub(crate) const fn new(colour: &'a str, width: f64) -> Self {
        Pen { colour, width, opacity: None, dashed: false }
    }

    pub(crate) const fn faded(self, opacity: f64) -> Self {
        Pen { opacity: Some(opacity), ..self }
    }

    pub(crate) const fn dashed(self) -> Self {
        Pen { dashed: true, ..self }
    }
}

fn tenth(pixels: f64) -> f64 {
    (pixels * 10.0).round() / 10.0
}

#[derive(Debug, Default)]
pub(crate) struct Canvas(String);

impl Canvas {
    fn push(&mut self, markup: Html) {
        self.0 += &markup.into_string();
    }

    fn layer(draw: impl FnOnce(&mut Canvas)) -> Html {
        let mut layer = Canvas::default();
        draw(&mut layer);
        layer.into_markup()
    }

    pub(crate) fn into_markup(self) -> Html {
        Html::from_already_escaped(self.0)
    }

    pub(crate) fn text(&mut self, (x, y): (f64, f64), whole: &str, font: Font) {
        let whole = text::bounded(whole);
        let shown = text::fitted(&whole, font.size * if font.bold { 1.06 } else { 1.0 }, font.room);
        let turn = font.upright.then(|| format!("rotate(-90 {} {})", tenth(x), tenth(y)));
        self.push(html! {
            text x=(tenth(x)) y=(tenth(y + 0.35 * font.size)) font-size=(font.size)
                fill=(font.colour) text-anchor=[font.anchor]
                font-weight=[font.bold.then_some("bold")] transform=[turn] {
                (shown)
                @if shown != whole { title { (whole) } }
            }
        });
    }

    pub(crate) fn line(&mut self, from: (f64, f64), to: (f64, f64), pen: Pen<'_>) {
        self.stroke(&Path::through([from, to]), pen);
    }

    pub(crate) fn stroke(&mut self, path: &Path, pen: Pen<'_>) {
        self.push(html! {
            @if !path.data().is_empty() {
                path d=(path.data()) fill="none" stroke=(pen.colour) stroke-width=(tenth(pen.width))
                    stroke-opacity=[pen.opacity] stroke-dasharray=[pen.dashed.then_some("4 4")] {}
            }
        });
    }

    pub(crate) fn fill(&mut self, path: &Path, colour: &str) {
        self.push(html! { @if !path.data().is_empty() { path d=(path.data()) fill=(colour) {} } });
    }

    pub(crate) fn rectangle(&mut self, area: Area, colour: &str) {
        self.fill(&Path::through(area.corners()), colour);
    }

    pub(crate) fn outline(&mut self, area: Area, pen: Pen<'_>) {
        let mut path = Path::default();
        path.add_closed(area.corners());
        self.stroke(&path, pen);
    }

    /// Draws a mark at each point. One that another would hide is left out, which bounds the size.
    pub(crate) fn marks(&mut self, points: impl IntoIterator<Item = (f64, f64)>, mark: Mark<'_>) {
        let (mut path, mut taken) = (Path::default(), HashSet::new());
        for (x, y) in points {
            if taken.insert([x, y].map(|pixels| (pixels / mark.radius) as i32)) {
                mark.outline((x, y), &mut path);
            }
        }
        let (fill, edge, width) = match (mark.hollow, mark.colour) {
            (true, colour) => (WHITE, Some(colour), 1.4),
            (false, colour) => (colour, (colour != WHITE).then_some(WHITE), 1.2),
        };
        self.push(html! {
            @if !path.data().is_empty() {
                path d=(path.data()) fill=(fill) stroke=[edge] stroke-width=(width)
                    paint-order=[(!mark.hollow).then_some("stroke")] {}
            }
        });
    }

    /// Draws something that shows `tip` when the pointer rests on it.
    pub(crate) fn with_tip(&mut self, tip: &str, draw: impl FnOnce(&mut Canvas)) {
        self.push(html! { g { title { (text::bounded(tip)) } (Canvas::layer(draw)) } });
    }

    /// Draws only what falls inside `area`. It needs no `id`, which plots on one page would share.
    pub(crate) fn clipped(&mut self, area: Area, draw: impl FnOnce(&mut Canvas)) {
        let [x, y, width, height] = [area.left, area.top, area.width(), area.height()].map(tenth);
        self.push(html! {
            svg x=(x) y=(y) width=(width) height=(height)
                viewBox=(format!("{x} {y} {width} {height}")) { (Canvas::layer(draw)) }
        });
    }
}
