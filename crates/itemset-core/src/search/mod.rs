//! The search that miners share. Only those who write a miner need this module.
//!
//! A [`Problem`] applies a query to the data. A pattern-growth miner then supplies a [`Database`]
//! that gives each item's conditional rows, and [`Problem::search`] does the rest: every kind of
//! itemset, the constraints, perfect extensions, threads, shards and the output. A miner with a
//! search of its own uses [`Problem::report`] instead.
//!
//! ```
//! use itemset_core::search::{Database, HandOver, Problem, Projection, Rows, Strategy};
//! use itemset_core::{Kind, MineError, Miner, Output, Query, Transactions};
//!
//! /// Finds conditional rows by looking at every row.
//! struct Scan(Rows);
//!
//! impl Database for Scan {
//!     fn project(&self, rank: u32, whole: bool, into: &mut Projection) {
//!         for (row, weight) in self.0.iter() {
//!             if let Ok(at) = row.binary_search(&rank) {
//!                 into.push(if whole { row } else { &row[..at] }, weight);
//!             }
//!         }
//!     }
//! }
//!
//! struct ScanMiner;
//!
//! impl Miner for ScanMiner {
//!     fn search(&self, data: &Transactions, query: &Query, output: &mut Output<'_>) -> Result<(), MineError> {
//!         let strategy = Strategy::new(|rows, _| Box::new(Scan(rows)), HandOver::Never);
//!         Problem::new(data, query)?.search(&strategy, output)
//!     }
//! }
//!
//! let baskets = Transactions::from_labels(["a b c", "a b c", "a b", "a d", "a d"].map(str::split_whitespace));
//! assert_eq!(ScanMiner.count(&baskets, &Query::min_count(2)?.with_kind(Kind::Closed))?, 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod collect;
mod columns;
mod cpu;
mod driver;
mod estimate;
mod extract;
mod focus;
mod form;
mod freeness;
mod masks;
mod node;
mod plan;
mod problem;
mod projection;
mod relay;
mod report;
mod rows;
mod sample;
mod schedule;
mod slot;
mod table;
mod walk;
mod watchdog;

pub use self::cpu::Cpu;
pub use self::problem::Problem;
pub use self::projection::{Database, Projection};
pub use self::report::Reporter;
pub use self::rows::Rows;
pub use crate::lookup::ones;

/// The rank of an item that takes no part in the search.
pub const DROPPED: u32 = u32::MAX;

/// When the search leaves a miner's own [`Database`] for its bit-parallel forms: rows as masks
/// that merge when equal, a bit string of rows per item, and a table of all subsets of a few items.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum HandOver {
    /// Every conditional database is the miner's own.
    Never,
    /// As `WhenDense`, except that the first database is always the miner's own, and so is one
    /// with more than this many items whose rows are much alike, in a search for all itemsets that
    /// may be long.
    AtItems(usize),
    /// Whenever bits are faster than lists, from the start if the data is dense.
    WhenDense,
}

/// What sets one pattern-growth miner apart from another.
#[derive(Debug, Clone, Copy)]
pub struct Strategy {
    build: fn(Rows, usize) -> Box<dyn Database>,
    hand_over: HandOver,
}

impl Strategy {
    /// `build` makes a database of rows whose ranks are below its second argument.
    pub fn new(build: fn(Rows, usize) -> Box<dyn Database>, hand_over: HandOver) -> Self {
        Strategy { build, hand_over }
    }
}
