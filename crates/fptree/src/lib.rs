//! An FP-tree in flat arrays, and FP-Growth over it.
//!
//! [`FpGrowth`] finds frequent, closed, maximal and generator itemsets. Here A, B and C are
//! voltages that changed, and D and E are commands, in six moments of a power system's telemetry:
//!
//! ```
//! use fptree::{FpGrowth, Miner, Query, Transactions};
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     let moments = ["A B", "B C D", "A C D E", "A B C E", "B C D", "A B"];
//!     let baskets = Transactions::from_labels(moments.map(str::split_whitespace));
//!     let found = FpGrowth::new().collect(&baskets, &Query::min_count(3)?)?;
//!
//!     // E is too rare, and the only sets with D are {D} and {C, D}.
//!     assert_eq!(found.count_of(["E"]), None);
//!     assert_eq!(found.iter().filter(|set| found.labels(set).contains(&"D")).count(), 2);
//!
//!     // Command D always moves C, and three of C's four moves come with D.
//!     let count = |labels: &[&str]| found.count_of(labels).unwrap() as f64;
//!     assert_eq!(count(&["C", "D"]) / count(&["D"]), 1.0);
//!     assert_eq!(count(&["C", "D"]) / count(&["C"]), 0.75);
//!     Ok(())
//! }
//! ```
//!
//! [`Query`] holds every option, and [`Miner`] the ways to get results: collected, counted,
//! streamed or written. [`FpTree`] is the tree itself, to build, inspect, correct and prune.
//!
//! # Features
//!
//! - `threads` (default): searches use as many threads as the current rayon pool has.
//! - `serde`: [`Itemsets`] save and load.

#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

mod flat;
mod growth;
mod order;
mod tree;

pub use growth::FpGrowth;
pub use itemset_core::{
    self, Item, Itemsets, Kind, MineError, Miner, Query, QueryError, Sink, Transactions,
};
pub use order::ItemOrder;
pub use tree::{FpTree, Node};
