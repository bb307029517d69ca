//! The options of a search for itemsets, which `itemsets` and `rules` share.

use std::io::{self, IsTerminal};

use telemine::itemset_core::{Monitor, Query, Transactions};
use telemine::{Auto, MinerKind};

use crate::progress::Step;

/// The most itemsets or rules that a search may run through: some 50 GB as text.
const CEILING: u64 = 1_000_000_000;

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum MinerName {
    /// Whichever suits the data
    Auto,
    /// FP-Growth
    Fptree,
    /// Level-wise Apriori on bit strings
    Apriori,
    /// Depth-first search on lists and bit masks
    DepthFirst,
}

#[derive(Debug, clap::Args)]
pub(crate) struct Search {
    /// Least fraction of the baskets that hold an itemset, such as 0.05
    #[arg(long, value_name = "F", conflicts_with = "min_count", allow_negative_numbers = true)]
    min_support: Option<f64>,
    /// Least number of baskets that hold an itemset
    #[arg(long, value_name = "N")]
    min_count: Option<u64>,
    /// Most items in an itemset
    #[arg(long, value_name = "N")]
    max_len: Option<usize>,
    /// Leave this item out of the data (repeat for several)
    #[arg(long, value_name = "ITEM")]
    exclude: Vec<String>,
    /// Least count of an itemset over that of its most frequent item
    #[arg(long, value_name = "F", allow_negative_numbers = true)]
    min_all_confidence: Option<f64>,
    /// Search algorithm; all give the same results
    #[arg(long, value_enum, default_value = "auto")]
    miner: MinerName,
    /// Use no vector instructions beyond the compiler's baseline
    #[arg(long)]
    portable: bool,
    /// Run a search that is refused for its size, whatever time and memory it takes
    #[arg(long)]
    no_ceiling: bool,
    #[arg(skip)]
    monitor: Monitor,
}

impl Search {
    /// The query that the options describe. It must have a threshold unless `threshold_optional`.
    pub(crate) fn query(&self, threshold_optional: bool) -> anyhow::Result<Query> {
        let mut query = match (self.min_support, self.min_count) {
            (Some(support), _) => Query::min_support(support)?,
            (None, Some(count)) => Query::min_count(count)?,
            (None, None) if threshold_optional => Query::min_count(1)?,
            (None, None) => {
                anyhow::bail!("no threshold; give --min-support (such as 0.05) or --min-count")
            }
        };
        if let Some(len) = self.max_len {
            query = query.with_max_len(len)?;
        }
        query = query.with_min_all_confidence(self.min_all_confidence.unwrap_or(0.0))?;
        // A watched search is cut into pieces even on one thread, which costs a little.
        if io::stderr().is_terminal() {
            query = query.with_monitor(self.monitor.clone());
        }
        Ok(query.with_excluded(&self.exclude).with_portable(self.portable))
    }

    /// The ceiling on the size of a search, unless it has been lifted.
    pub(crate) fn ceiling(&self) -> Option<u64> {
        (!self.no_ceiling).then_some(CEILING)
    }

    /// Shows the progress of the search for as long as the step is held.
    pub(crate) fn watch(&self) -> Step {
        let monitor = self.monitor.clone();
        Step::watched("Mining", move || monitor.progress())
    }

    /// The miner to use. An automatic choice is noted.
    pub(crate) fn miner(&self, data: &Transactions, query: &Query) -> anyhow::Result<MinerKind> {
        Ok(match self.miner {
            MinerName::Fptree => MinerKind::FpTree,
            MinerName::Apriori => MinerKind::Apriori,
            MinerName::DepthFirst => MinerKind::DepthFirst,
            MinerName::Auto => {
                let chosen = Auto::new().choose(data, query)?;
                note!("note: using the {chosen} miner");
                chosen
            }
        })
    }
}
