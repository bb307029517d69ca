//! Finds the rules hidden in engineering data: which command moves which telemetry channel, which
//! faults and sensor states come together, and whether a new engine's start-up curve is normal.
//!
//! This crate gathers the whole family, and adds what crosses from one member to another. From a
//! file of baskets to ranked rules:
//!
#![cfg_attr(all(feature = "rules", feature = "prep"), doc = "```")]
#![cfg_attr(not(all(feature = "rules", feature = "prep")), doc = "```ignore")]
//! use telemine::Auto;
//! use telemine::itemset_core::{Miner, Query};
//! use telemine::rule_metrics::{Ranker, RuleQuery, RuleSearch};
//! use telemine::telemetry_prep::read::{Reader, Source};
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     // A path will do in place of the `Source`.
//!     let file =
//!         Source::bytes("faults.csv", "arc,trip\nice,arc,trip\nice\nwind,trip\narc,trip\n");
//!     let faults = Reader::default().baskets(file)?.into_inner();
//!
//!     let itemsets = Auto::new().collect(&faults, &Query::min_support(0.4)?)?;
//!     let query = RuleQuery::min_confidence(0.8)?;
//!     let ranking = RuleSearch::new(&faults, &itemsets, &query)?.rank(&Ranker::default())?;
//!     let (best, _score) = ranking.iter().next().unwrap();
//!     assert_eq!((best.to_string().as_str(), best.confidence()), ("arc → trip", 1.0));
//!     Ok(())
//! }
//! ```
//!
//! Each member opens with a whole task of its own, and can be a dependency alone.
//!
//! | To | Use | Feature |
//! |---|---|---|
//! | Find which command moves which channel, and check a new run | `transition_assoc` | `assoc` |
//! | Find frequent itemsets | `Auto`, `itemset_core`, `fptree`, `apriori_bitmatrix` | `mining` |
//! | Find, prune and rank association rules | `rule_metrics` | `rules` |
//! | Read exports, clean them and make baskets | `telemetry_prep` | `prep` |
//! | Judge curves from a few labelled ones | `transfer_detect` | `transfer` |
//! | Run FP-Growth on a recording, as paper 1's baseline | `FrameMining` | `assoc`, `mining` |
//! | Draw any of these results, as SVG or as one HTML page | `report` | `report` |
//!
//! Those features, but for `report`, are on by default, and so is `threads`. The others are:
//!
//! - `serde`: models and results save and load.
//! - `sim`: seeded simulators of a power system and of engine start-ups.
//! - `all-formats`: Excel, Parquet and TDMS files.
//! - `cli`: the `telemine` binary, with all of the above.

#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

#[cfg(feature = "mining")]
mod auto;
#[cfg(feature = "mining")]
pub use auto::{Auto, MinerKind};
#[cfg(feature = "mining")]
pub use {apriori_bitmatrix, fptree, itemset_core};

#[cfg(feature = "rules")]
pub use rule_metrics;

#[cfg(feature = "prep")]
pub use telemetry_prep;

#[cfg(feature = "assoc")]
pub use transition_assoc;

#[cfg(all(feature = "assoc", feature = "mining"))]
mod frame_mining;
#[cfg(all(feature = "assoc", feature = "mining"))]
pub use frame_mining::{FrameMining, FrameMiningError, FrameRule};
// Cargo cannot make a dependency wait for two features.
#[cfg(all(feature = "assoc", not(feature = "mining")))]
use thiserror as _;

#[cfg(feature = "transfer")]
pub use transfer_detect;

#[cfg(feature = "report")]
pub mod report;
