//! Association rules from itemsets: measures, significance, pruning and entropy ranking.
//!
//! Take itemsets, say which rules you want, and rank them. The itemsets usually come from a miner,
//! such as `fptree::FpGrowth` or `telemine::Auto`. Here they are written out:
//!
//! ```
//! use rule_metrics::{Itemsets, Ranker, RuleQuery, RuleSearch, Side, Transactions};
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     let faults = Transactions::from_labels([
//!         vec!["ice", "arc", "trip"],
//!         vec!["ice", "arc", "trip"],
//!         vec!["arc", "trip"],
//!         vec!["ice"],
//!         vec!["wind"],
//!     ]);
//!     let sets = ["ice trip", "arc trip", "ice arc trip"].map(str::split_whitespace);
//!     let itemsets = Itemsets::from_labels(&faults, sets)?;
//!
//!     // What leads to a trip?
//!     let query = RuleQuery::min_confidence(0.6)?
//!         .with_consequent(Side::among(["trip"]))
//!         .with_redundancy_pruning(true);
//!     let ranking =
//!         RuleSearch::new(&faults, &itemsets, &query)?.rank(&Ranker::default().with_top(10))?;
//!
//!     let (best, _score) = ranking.iter().next().unwrap();
//!     assert_eq!(best.to_string(), "arc → trip");
//!     assert_eq!((best.count(), best.confidence()), (3, 1.0));
//!     // "ice, arc → trip" says no more than that.
//!     assert_eq!((ranking.tally().kept, ranking.tally().redundant), (2, 1));
//!     Ok(())
//! }
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Constrain and prune | [`RuleQuery`], [`Side`], [`Dimensionality`], [`Significance`] |
//! | Count, stream or collect | [`RuleSearch`], [`Tally`], [`RuleSet`], [`Rule`] |
//! | Measure | [`Metric`], [`Measure`], [`Formula`], [`Contingency`], [`ItemsetMeasures`] |
//! | Rank | [`Ranker`], [`Ranking`], [`EntropyWeights`], [`RuleNetwork`] |
//! | Apply rules to data | [`Evidence`], [`RuleSet::rescore`], [`Recommender`] |
//!
//! # Features
//!
//! - `threads` (default): counting and ranking use the current rayon pool.
//! - `serde`: a [`RuleSet`] saves and loads.

#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

mod blocks;
mod contingency;
mod dimensions;
mod entropy;
mod error;
mod evidence;
mod gaps;
mod kernels;
mod measure;
mod network;
mod query;
mod rank;
mod rules;
mod search;
mod significance;
mod tally;

pub use contingency::Contingency;
pub use entropy::EntropyWeights;
pub use error::RuleError;
pub use evidence::Evidence;
pub use itemset_core::{self, Item, Itemsets, Transactions};
pub use measure::{Definition, Formula, ItemsetMeasures, Measure, Metric, Orientation};
pub use network::{Centrality, RuleNetwork};
pub use query::{Dimensionality, RuleQuery, Side};
pub use rank::{Ranker, Ranking};
pub use rules::{Recommendation, Recommender, Rule, RuleSet};
pub use search::RuleSearch;
pub use significance::{Correction, Significance};
pub use tally::Tally;
