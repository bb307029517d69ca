//! Engineers' files to recordings and baskets: reading, cleaning, aligning and discretising.
//!
//! An export goes in as the rig wrote it, and baskets for a miner come out:
//!
#![cfg_attr(feature = "text", doc = "```")]
#![cfg_attr(not(feature = "text"), doc = "```ignore")]
//! use telemetry_prep::baskets::Itemiser;
//! use telemetry_prep::clean::Fill;
//! use telemetry_prep::discretise::EqualWidth;
//! use telemetry_prep::read::{Reader, Source};
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     let export =
//!         "Bench 4\n\nTime;oil;mode\n08:00:00;60,0;idle\n08:00:01;;run\n08:00:04;68,0;run\n";
//!     // A path will do in place of the `Source`.
//!     let mut recording = Reader::default().recording(Source::bytes("bench.csv", export))?;
//!     Fill::interpolate().apply_to_recording(&mut recording);
//!     assert_eq!(recording.channel("oil").unwrap().values(), [60.0, 62.0, 68.0]);
//!
//!     let table = recording.into_inner().into_table();
//!     let coding = Itemiser::default().with_discretiser(EqualWidth::new(2)?).fit(&table)?;
//!     let baskets = coding.apply(&table)?;
//!     let items = baskets.row(2).items.iter().map(|&item| baskets.catalogue().label(item));
//!     assert!(items.eq(["oil=[64, inf)", "mode=run"]));
//!     Ok(())
//! }
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Hold data | [`Table`], [`Recording`], [`Clock`], [`CommandLog`] |
//! | Read a file | `read::Reader` |
//! | Merge and resample | [`align`] |
//! | Fill missing values and remove spikes | [`clean`] |
//! | Drop columns that add nothing | [`select`] |
//! | Choose bins | [`discretise`] |
//! | Make baskets | [`baskets`] for tables and recordings, [`events`] for logs |
//!
//! # Features
//!
//! - `text` (default): the `read` module, with delimited text, LabVIEW `.lvm`, ARFF and baskets.
//! - `xlsx`, `parquet`, `tdms`: one more format each. `all-formats` turns on all three.
//! - `threads` (default): reading and work on columns use the current rayon pool.
//! - `serde`: a [`baskets::Coding`] saves and loads, and baskets can be read from JSON.

#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]
#![cfg_attr(
    not(feature = "text"),
    allow(dead_code, unused_imports, reason = "shared with the readers")
)]

pub mod align;
pub mod baskets;
pub mod clean;
mod commands;
pub mod cube;
pub mod discretise;
mod error;
pub mod events;
mod memory;
mod named;
#[cfg(feature = "text")]
pub mod read;
mod recording;
pub mod select;
mod states;
mod table;
mod time;

// Shared with the crates built on this one, and not part of the API.
#[doc(hidden)]
pub mod parallel;
#[doc(hidden)]
pub mod statistics;

pub use commands::CommandLog;
pub use error::PrepError;
pub use itemset_core;
pub use recording::{Channel, Recording};
pub use table::{Column, ColumnKind, Table};
pub use time::{Clock, DateOrder, TimeNotation, TimeUnit, parse_duration};

// It reads baskets in JSON, and Cargo cannot make a dependency wait for two features.
#[cfg(all(feature = "serde", not(feature = "text")))]
use serde_json as _;
