//! Checking a run against the responses learned from others.

mod checker;
mod expectations;
mod finding;
mod history;
mod learn;
mod model;
mod vitals;
mod watch;

pub use checker::Checker;
pub use finding::{Finding, FindingKind};
pub use model::ResponseModel;
pub(crate) use vitals::Habits;
