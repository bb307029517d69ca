//! Transactions, queries, sinks and the search that frequent-itemset miners share.
//!
//! This crate is the vocabulary. The miners are in `fptree` and `apriori-bitmatrix`, which
//! re-export it, and `telemine` picks one for you. Depend on it directly to write a miner of your
//! own, or code that works with any.
//!
//! ```
//! use itemset_core::{MineError, Miner, Output, Query, Sink, Transactions};
//!
//! /// The smallest possible miner: it finds the frequent single items.
//! struct Singles;
//!
//! impl Miner for Singles {
//!     fn search(&self, data: &Transactions, query: &Query, output: &mut Output<'_>) -> Result<(), MineError> {
//!         let needed = query.count_needed(data.total_weight());
//!         for item in data.catalogue().items().filter(|&item| data.item_count(item) >= needed) {
//!             if output.accept(&[item], data.item_count(item)).is_break() {
//!                 break;
//!             }
//!         }
//!         Ok(())
//!     }
//! }
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     let baskets =
//!         Transactions::from_labels([["pump on", "hot"], ["pump on", "hot"], ["idle", "cold"]]);
//!     let found = Singles.collect(&baskets, &Query::min_support(0.5)?)?;
//!     assert_eq!((found.len(), found.count_of(["hot"])), (2, Some(2)));
//!     Ok(())
//! }
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Hold baskets | [`Transactions`], [`Catalogue`], [`fimi`] |
//! | Say what to find | [`Query`], [`Kind`] |
//! | Collect, count, stream or write results | [`Miner`], [`Itemsets`], [`Sink`] |
//! | Split, watch or stop a search | [`Shard`], [`Monitor`] |
//! | Count any itemset | [`SupportLookup`], [`RowIndex`] |
//! | Build a fast miner | [`search`] |
//!
//! # Features
//!
//! - `threads` (default): searches use as many threads as the current rayon pool has.
//! - `serde`: [`Itemsets`] and [`Catalogue`] save and load.

#![cfg_attr(docsrs, feature(doc_cfg))]

mod catalogue;
mod error;
pub mod fimi;
mod itemsets;
mod lookup;
mod miner;
mod monitor;
mod output;
mod query;
pub mod search;
mod shard;
mod threshold;
mod transactions;
mod version;

pub use catalogue::{Attribute, Catalogue, Item};
pub use error::{MineError, QueryError, TransactionsError};
pub use itemsets::{Itemset, ItemsetIter, Itemsets};
pub use lookup::{RowIndex, SupportLookup};
pub use miner::{Miner, Outcome, Sink};
pub use monitor::Monitor;
pub use output::Output;
pub use query::{Kind, Query};
pub use shard::Shard;
pub use threshold::least_count;
pub use transactions::{Row, Transactions, TransactionsBuilder};
// Shared with the crates built on this one, and not part of the API.
#[doc(hidden)]
pub use version::FormatVersion;
