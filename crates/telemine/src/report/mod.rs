//! Plots as SVG, and reports as one HTML file. Needs the `report` feature.
//!
//! ```
//! use telemine::report::{AssociationPlots, Report};
//! use telemine::transition_assoc::{Associator, Channel, Clock, CommandLog, Recording};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let lamp = (0..400).map(|frame| f64::from(frame / 100 % 2)).collect();
//! let recording = Recording::new(Clock::regular(400, 1.0)?, vec![Channel::new("灯 <1>", lamp)])?;
//! let log = CommandLog::new([99.0, 199.0, 299.0].map(|time| (time, "toggle")))?;
//! let found = Associator::default().associate(&recording, &log)?;
//! let plots = AssociationPlots::new(&recording, &log, &found);
//!
//! // The page that `telemine associate --report` writes,
//! let page = plots.report().to_html();
//! assert!(page.contains("toggle → 灯 &lt;1&gt;"));
//! // one of its plots alone,
//! assert!(plots.matrix().to_svg().starts_with("<svg"));
//! // or a page of your own.
//! let own = Report::new("Lamp test").with_plots(plots.rule("toggle", "灯 <1>"));
//! assert_eq!(own.plots().count(), 1);
//! # Ok(())
//! # }
//! ```
//!
//! | To draw | Use |
//! |---|---|
//! | Which command moves which channel | [`AssociationPlots`] |
//! | The findings of a check | [`FindingPlots`] |
//! | Channels with their transitions | [`TransitionPlots`] |
//! | The columns of any table | [`ColumnPlots`] |
//! | Association rules | [`RulePlots`] |
//! | Judged curves, and the features that matter | [`CurvePlots`] |
//! | Missed and false alarms by method | [`Plot::alarm_rates`] |
//! | Numbers of your own | [`Plot::bars`], [`Plot::matrix`] |
//!
//! A page has no script and loads nothing. Its size is bounded whatever the input: a line keeps
//! only the extremes in each column of pixels, and where a list is cut short the page says so.

mod association;
mod bars;
mod columns;
mod curves;
mod draw;
mod findings;
mod lanes;
mod matrix;
mod page;
mod plot;
mod rules;
mod transitions;

pub use association::AssociationPlots;
pub use columns::ColumnPlots;
pub use curves::CurvePlots;
pub use findings::FindingPlots;
pub use page::Report;
pub use plot::Plot;
pub use rules::RulePlots;
pub use transitions::TransitionPlots;

/// Up to `most` of `all`, evenly spaced.
fn evenly<T>(all: &[T], most: usize) -> impl Iterator<Item = &T> {
    let shown = most.min(all.len());
    (0..shown).map(move |at| &all[at * all.len() / shown])
}
