//! A bit matrix with vector kernels, level-wise Apriori and a depth-first itemset miner.
//!
//! ```
//! use apriori_bitmatrix::ndarray::array;
//! use apriori_bitmatrix::{Apriori, BitMatrix, DepthFirst, Miner, Query, Transactions};
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     let baskets =
//!         Transactions::from_labels([["pump on", "hot"], ["pump on", "hot"], ["idle", "hot"]]);
//!     let query = Query::min_support(0.5)?;
//!     let found = DepthFirst::new().collect(&baskets, &query)?;
//!     assert_eq!(found.count_of(["hot", "pump on"]), Some(2));
//!     assert_eq!(Apriori::new().count(&baskets, &query)?, 3);
//!
//!     // AᵀA has the items' counts on its diagonal, and the pairs' counts off it.
//!     let counts = BitMatrix::new(&baskets)?.gram()?;
//!     assert_eq!(counts, array![[2, 2, 0], [2, 3, 1], [0, 1, 1]]);
//!     Ok(())
//! }
//! ```
//!
//! [`DepthFirst`] is the fastest for most jobs. [`Apriori`] is the fastest for short itemsets in
//! dense data. [`Query`] holds every option, and [`Miner`] the ways to get results: collected,
//! counted, streamed or written. Vector instructions are chosen at run time.
//!
//! # Features
//!
//! - `threads` (default): searches use as many threads as the current rayon pool has.
//! - `serde`: [`Itemsets`] save and load.

#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

mod apriori;
mod depth_first;
mod kernels;
mod matrix;

pub use apriori::Apriori;
pub use depth_first::DepthFirst;
pub use itemset_core::{
    self, Item, Itemsets, Kind, MineError, Miner, Query, QueryError, Sink, Transactions,
};
pub use matrix::BitMatrix;
pub use ndarray;
