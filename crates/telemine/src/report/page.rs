//! Plots, tables and words as one HTML page.

use maud::{DOCTYPE, Html, html};

use super::Plot;
use super::draw::text;
use super::plot::omission;

/// No table has more rows.
pub(super) const MOST_ROWS: usize = 500;
/// A table with more rows scrolls by itself, to keep what follows within reach.
pub(super) const LONG_TABLE: usize = 50;
/// The browser is told to refuse scripts and the network, though the page asks for neither.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

#[derive(Debug, Clone, PartialEq)]
enum Block {
    Heading(String),
    Plot(Plot),
    Html(String),
}

/// A page that is built from the top down, and written as [one HTML file](Self::to_html).
///
/// Whatever text it is given stays text.
#[derive(Debug, Clone, PartialEq)]
pub struct Report {
    title: String,
    subtitle: String,
    facts: Vec<(String, String)>,
    blocks: Vec<Block>,
}

impl Report {
    /// An empty page.
    pub fn new(title: impl Into<String>) -> Self {
        let title = title.into();
        Report { title, subtitle: String::new(), facts: Vec::new(), blocks: Vec::new() }
    }

    /// Replaces the title.
    #[must_use]
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Report { title: title.into(), ..self }
    }

    /// Sets the line under the title, which is the place to say where the data came from.
    #[must_use]
    pub fn with_subtitle(self, subtitle: impl Into<String>) -> Self {
        Report { subtitle: subtitle.into(), ..self }
    }

    /// Adds a headline figure to the row at the top.
    #[must_use]
    pub fn with_fact(mut self, name: impl Into<String>, value: impl ToString) -> Self {
        self.facts.push((name.into(), value.to_string()));
        self
    }

    /// Begins a section, and lists it at the top.
    #[must_use]
    pub fn with_heading(mut self, heading: impl Into<String>) -> Self {
        self.blocks.push(Block::Heading(heading.into()));
        self
    }

    /// Adds a paragraph.
    #[must_use]
    pub fn with_text(self, paragraph: impl AsRef<str>) -> Self {
        self.with_markup(html! { p { (paragraph.as_ref()) } })
    }

    /// Adds a plot. Its caption is shown unless an earlier plot has the same one.
    #[must_use]
    pub fn with_plot(self, plot: Plot) -> Self {
        self.with_plots([plot])
    }

    /// Adds several plots.
    #[must_use]
    pub fn with_plots(mut self, plots: impl IntoIterator<Item = Plot>) -> Self {
        self.blocks.extend(plots.into_iter().map(Block::Plot));
        self
    }

    /// Adds a table. After 500 rows it says how many more there are.
    #[must_use]
    pub fn with_table(
        self,
        columns: &[&str],
        rows: impl IntoIterator<Item: IntoIterator<Item: ToString>, IntoIter: ExactSizeIterator>,
    ) -> Self {
        let rows = rows.into_iter();
        let all = rows.len();
        let rows = rows.take(MOST_ROWS).map(|row| row.into_iter().map(|cell| cell.to_string()));
        let rows: Vec<Vec<String>> = rows.map(Iterator::collect).collect();
        let cells = |at: usize| rows.iter().filter_map(move |row| row.get(at));
        let is_number = |cell: &String| cell.is_empty() || cell.parse::<f64>().is_ok();
        let used: Vec<(usize, bool)> = (0..columns.len())
            .filter(|&at| cells(at).any(|cell| !cell.is_empty()))
            .map(|at| (at, cells(at).all(is_number)))
            .collect();
        let table = html! {
            @if !rows.is_empty() {
                .scroll.long[rows.len() > LONG_TABLE] { table {
                    thead { tr { @for &(at, number) in &used {
                        th.number[number] { (columns[at]) }
                    } } }
                    tbody { @for row in &rows { tr { @for &(at, number) in &used {
                        td.number[number] { (text::bounded(row.get(at).map_or("", |cell| cell))) }
                    } } } }
                } }
            }
        };
        self.with_omission(rows.len(), all, "rows, the first").with_markup(table)
    }

    /// Adds the facts and the sections of another report.
    #[must_use]
    pub fn with_report(mut self, other: Report) -> Self {
        self.facts.extend(other.facts);
        self.blocks.extend(other.blocks);
        self
    }

    pub(super) fn with_markup(mut self, markup: Html) -> Self {
        self.blocks.push(Block::Html(markup.into_string()));
        self
    }

    /// Says so if only `shown` of `all` things follow. `which` is as in "rules, the best".
    pub(super) fn with_omission(self, shown: usize, all: usize, which: &str) -> Self {
        let sentence = omission(shown, all, which);
        self.with_markup(html! { @if let Some(sentence) = sentence { p.omission { (sentence) } } })
    }

    /// The plots, from the top down.
    pub fn plots(&self) -> impl Iterator<Item = &Plot> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Plot(plot) => Some(plot),
            Block::Heading(_) | Block::Html(_) => None,
        })
    }

    /// A whole HTML document. It has no script, and loads nothing.
    pub fn to_html(&self) -> String {
        let headings = self.blocks.iter().enumerate().filter_map(|(at, block)| match block {
            Block::Heading(heading) => Some((at, heading)),
            Block::Plot(_) | Block::Html(_) => None,
        });
        let mut captions = std::collections::HashSet::from([""]);
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    title { (self.title) }
                    style { (Html::from_already_escaped_const(include_str!("style.css"))) }
                }
                body {
                    header {
                        h1 { (self.title) }
                        @if !self.subtitle.is_empty() { p { (self.subtitle) } }
                        dl { @for (name, value) in &self.facts {
                            div { dt { (name) } dd { (text::bounded(value)) } }
                        } }
                        @if headings.clone().count() > 2 {
                            nav { @for (at, heading) in headings {
                                a href={ "#s" (at) } { (text::fitted(heading, 13.0, 300.0)) }
                            } }
                        }
                    }
                    main { @for (at, block) in self.blocks.iter().enumerate() {
                        "\n"
                        @match block {
                            Block::Heading(heading) => h2 id={ "s" (at) } {
                                (text::bounded(heading))
                            },
                            Block::Html(markup) => (Html::from_already_escaped(markup.clone())),
                            Block::Plot(plot) => figure {
                                (plot.markup(None))
                                @if captions.insert(plot.caption()) {
                                    figcaption { (plot.caption()) }
                                }
                            },
                        }
                    } }
                    footer { "Made with telemine " (env!("CARGO_PKG_VERSION")) }
                }
            }
        };
        text::printable(page.into_string())
    }
}
