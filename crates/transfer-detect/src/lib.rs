//! Judges a new engine's curves from a few labelled ones and an older type's many.
//!
//! ```
//! use transfer_detect::{Curve, CurveDetector, Domain, Judge, Label, Run, Task, TransferError};
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     // A pump spins up to `rated` in about `lag` seconds. A slow start is the fault.
//!     let start_up = |rated: f64, lag: f64| -> Result<Run, TransferError> {
//!         let speed = (0..100).map(|i| rated * (1.0 - (-0.05 * f64::from(i) / lag).exp()));
//!         Ok(Curve::sampled(0.05, &speed.collect::<Vec<_>>())?.into())
//!     };
//!     let engine = |name: &str, rated: f64, pairs: u32| -> Result<Domain, TransferError> {
//!         let mut domain = Domain::new(name);
//!         for spread in (0..pairs).map(|i| 0.1 * f64::from(i) / f64::from(pairs)) {
//!             domain.push(start_up(rated, 0.5 + spread)?, Label::Normal);
//!             domain.push(start_up(rated, 0.8 + spread)?, Label::Abnormal);
//!         }
//!         Ok(domain)
//!     };
//!
//!     let task =
//!         Task::new(engine("new", 18_000.0, 3)?).with_source(engine("mature", 42_000.0, 40)?);
//!     let model = CurveDetector::default().fit(&task)?;
//!
//!     assert_eq!(model.judge(&start_up(18_000.0, 0.53)?)?.label(), Label::Normal);
//!     let verdict = model.judge(&start_up(18_000.0, 0.9)?)?;
//!     assert_eq!(verdict.label(), Label::Abnormal);
//!     println!("because of the {}", verdict.reasons()[0].feature());
//!     Ok(())
//! }
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Hold curves and labels | [`Curve`], [`Run`], [`Domain`], [`Task`] |
//! | Train and judge | [`CurveDetector`], [`Method`], [`CurveModel`], [`Verdict`] |
//! | Compare methods over seeded splits | [`evaluation`] |
//! | Find ignition and the phases | [`Phases`], [`Window`] |
//! | Swap the features, the classifier or the transfer | [`Pipeline`], [`features`], [`classify`], [`transfer`] |
//! | Rank features and compare engine types | [`relevance`] |
//! | Use red lines or an envelope directly | [`limits`] |
//!
//! Every score in this crate is above zero for abnormal.
//!
//! # Features
//!
//! - `threads` (default): fitting and judging use the current rayon pool. Results do not depend on
//!   the number of threads.
//! - `serde`: a [`CurveModel`], and each fitted part, saves and loads.
//! - `sim`: the `sim` module, a seeded simulator of engine start-ups.

#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

mod band;
mod cholesky;
pub mod classify;
mod coverage;
mod curve;
mod detector;
mod domain;
mod ensemble;
mod ensure;
mod error;
pub mod evaluation;
pub mod features;
mod framing;
mod kernels;
mod label;
pub mod limits;
mod margin;
mod method;
mod model;
mod phases;
mod pipeline;
mod rated;
pub mod relevance;
mod run;
mod saved;
#[cfg(feature = "sim")]
pub mod sim;
mod task;
pub mod transfer;
mod verdict;

use telemetry_prep::{parallel, statistics};

pub use curve::Curve;
pub use detector::CurveDetector;
pub use domain::Domain;
pub use ensemble::Influence;
pub use error::TransferError;
pub use framing::Window;
pub use label::Label;
pub use method::Method;
pub use model::CurveModel;
pub use phases::Phases;
pub use pipeline::{Pipeline, PipelineModel};
pub use rated::RatedScale;
pub use run::Run;
pub use task::Task;
pub use verdict::{Judge, Reason, Verdict};
pub use {ndarray, telemetry_prep};
