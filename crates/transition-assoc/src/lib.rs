//! Finds which command moves which telemetry channel, and checks new runs against it.
//!
//! ```
//! use transition_assoc::{Associator, Channel, Clock, CommandLog, FindingKind, Recording};
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     // Ten minutes at 2 Hz. A pump draws `amps` from 1.5 s after it is started.
//!     let run = |amps: f64| {
//!         let noise = |frame: usize| (frame * frame % 17) as f64 * 0.002;
//!         let current = |frame| noise(frame) + if frame % 300 >= 103 { amps } else { 0.0 };
//!         let channels = vec![
//!             Channel::new("current", (0..1200).map(current).collect()),
//!             Channel::new("cabin", (0..1200).map(|frame| 21.0 + noise(frame + 5)).collect()),
//!         ];
//!         Recording::new(Clock::regular(1200, 0.5)?, channels)
//!     };
//!     let starts = [50.0, 200.0, 350.0, 500.0].map(|time| (time, "start"));
//!     let stops = [150.0, 300.0, 450.0].map(|time| (time, "stop"));
//!     let log = CommandLog::new(starts.into_iter().chain(stops))?;
//!
//!     let found = Associator::default().associate(&run(4.0)?, &log)?;
//!     assert_eq!(found.pairs().collect::<Vec<_>>(), [("start", "current"), ("stop", "current")]);
//!     let start = &found.rules()[0];
//!     assert_eq!(start.onsets(), [51.5, 201.5, 351.5, 501.5]);
//!     assert_eq!((start.responses(), start.lag(), start.size().round()), (4, 1.5, 4.0));
//!
//!     // In a later run the pump draws too much.
//!     let findings = found.model().check(&run(7.0)?, &log)?;
//!     assert_eq!((findings[0].kind(), findings[0].time()), (FindingKind::WrongSize, 51.5));
//!     Ok(())
//! }
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Find steps, ramps and pulses | [`MultiScale`], or your own [`TransitionDetector`] |
//! | Find the rules, with their evidence | [`Associator`], [`CommandRule`] |
//! | Do so for thousands of channels | [`Associator::associate_streamed`] |
//! | Find which channel leads which | [`Association::leads`] |
//! | Use discrete columns as commands | [`take_commands`] |
//! | Check another run, whole or in chunks | [`Association::model`], [`ResponseModel`], [`Checker`] |
//! | Run paper 1's method as published | [`overlap`] |
//! | Score rules, or count coincidences at a known lag | [`Truth`], [`Coincidence`] |
//!
//! [`Recording`] and [`CommandLog`] come from `telemetry-prep`, which also reads them from files.
//!
//! # Features
//!
//! - `threads` (default): channels are processed on the current rayon pool. Results do not depend
//!   on the number of threads.
//! - `serde`: a [`ResponseModel`] saves and loads.
//! - `sim`: the `sim` module, a simulator with a known truth.

#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

/// Defines a documented getter for each of a struct's `Copy` fields.
macro_rules! getters {
    ($($(#[$doc:meta])+ $field:ident: $type:ty,)+) => {
        $($(#[$doc])+
        pub fn $field(&self) -> $type {
            self.$field
        })+
    };
}

mod associate;
mod check;
mod coincidence;
mod columns;
mod detect;
mod error;
pub mod overlap;
mod score;
#[cfg(feature = "sim")]
pub mod sim;
mod transition;

use telemetry_prep::{parallel, statistics};

pub use associate::{Association, Associator, Basis, CommandRule, Direction, Lead};
pub use check::{Checker, Finding, FindingKind, ResponseModel};
pub use coincidence::Coincidence;
pub use columns::take_commands;
pub use detect::MultiScale;
pub use error::AssocError;
pub use score::{Score, Truth};
pub use telemetry_prep::{self, Channel, Clock, CommandLog, PrepError, Recording};
pub use transition::{Shape, Transition, TransitionDetector};
