//! One picture, with its title and the words that say how to read it.

use maud::{Html, html};

use super::draw::colour::{SLATE, WHITE};
use super::draw::{Canvas, Font, WIDTH, text};

const MARGIN: f64 = 12.0;
const FONTS: &str = "Helvetica, Arial, 'Liberation Sans', 'PingFang SC', 'Microsoft YaHei', \
    'Noto Sans CJK SC', sans-serif";

/// A picture that stands alone as [SVG](Self::to_svg), or goes into a [`Report`](super::Report).
#[derive(Debug, Clone, PartialEq)]
pub struct Plot {
    title: String,
    /// Figures, and what was left out. They are part of the picture, so they travel with it.
    remarks: Vec<String>,
    caption: String,
    drawing: String,
    height: f64,
}

impl Plot {
    pub(super) fn new(title: impl Into<String>, canvas: Canvas, height: f64) -> Self {
        let (title, drawing) = (title.into(), canvas.into_markup().into_string());
        Plot { title, remarks: Vec::new(), caption: String::new(), drawing, height }
    }

    /// A plot that only says why there is nothing to see.
    pub(super) fn empty(title: impl Into<String>, reason: &str) -> Self {
        Plot::new(title, Canvas::default(), 0.0).with_remark(reason)
    }

    /// Adds a line under the title.
    #[must_use]
    pub fn with_remark(mut self, remark: impl Into<String>) -> Self {
        self.remarks.push(remark.into());
        self
    }

    /// Says so if only `shown` of `all` things are drawn. `which` follows, as in "rules, the best".
    pub(super) fn with_omission(self, shown: usize, all: usize, which: &str) -> Self {
        match omission(shown, all, which) {
            Some(remark) => self.with_remark(remark),
            None => self,
        }
    }

    /// Replaces the title.
    #[must_use]
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Plot { title: title.into(), ..self }
    }

    /// Replaces the caption.
    #[must_use]
    pub fn with_caption(self, caption: impl Into<String>) -> Self {
        Plot { caption: caption.into(), ..self }
    }

    /// The line at the top of the picture.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// How to read the picture. A report shows it below, and the SVG has it as its description.
    pub fn caption(&self) -> &str {
        &self.caption
    }

    /// A whole SVG document, 1,024 pixels wide, that refers to nothing outside itself.
    pub fn to_svg(&self) -> String {
        text::printable(self.markup(Some("http://www.w3.org/2000/svg")).into_string())
    }

    /// Inside HTML it needs no `namespace`.
    pub(super) fn markup(&self, namespace: Option<&str>) -> Html {
        let mut heading = Canvas::default();
        heading.text((0.0, 9.0), &self.title, Font::TITLE);
        let mut top = 24.0;
        for remark in &self.remarks {
            heading.text((0.0, top + 6.0), remark, Font::LABEL.in_colour(SLATE));
            top += 18.0;
        }
        let (width, height) = (WIDTH + 2.0 * MARGIN, (top + self.height + 2.0 * MARGIN).ceil());
        html! {
            svg xmlns=[namespace] width=(width) height=(height)
                viewBox=(format!("0 0 {width} {height}")) role="img"
                aria-label=(text::bounded(&self.title)) font-family=(FONTS)
                stroke-linecap="round" stroke-linejoin="round" {
                desc { (self.caption) }
                rect width="100%" height="100%" fill=(WHITE) {}
                g transform=(format!("translate({MARGIN} {MARGIN})")) {
                    (heading.into_markup())
                    g transform=(format!("translate(0 {top})")) { (Html::from_already_escaped(self.drawing.clone())) }
                }
            }
        }
    }
}

/// The sentence that owns up to showing only `shown` of `all` things.
pub(super) fn omission(shown: usize, all: usize, which: &str) -> Option<String> {
    (shown < all)
        .then(|| format!("Showing {} of {} {which}.", text::count(shown), text::count(all)))
}
