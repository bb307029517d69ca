//! Choosing a miner from the data.

use std::fmt;

use apriori_bitmatrix::{Apriori, DepthFirst};
use fptree::FpGrowth;
use itemset_core::search::Problem;
use itemset_core::{Kind, MineError, Miner, Output, Query, Transactions};

/// Up to this length, Apriori's plain AND and popcount beats merging rows.
const SHORT: usize = 3;
/// With fewer frequent items, rows merge well at any length. With more, Apriori holds many pairs.
const APRIORI_ITEMS: std::ops::RangeInclusive<usize> = 25..=1000;

/// One of the three miners, with its default settings. Needs the `mining` feature.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MinerKind {
    /// [`FpGrowth`].
    FpTree,
    /// [`Apriori`].
    Apriori,
    /// [`DepthFirst`].
    DepthFirst,
}

impl fmt::Display for MinerKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            MinerKind::FpTree => "fptree",
            MinerKind::Apriori => "apriori",
            MinerKind::DepthFirst => "depth-first",
        })
    }
}

impl Miner for MinerKind {
    fn search(
        &self,
        data: &Transactions,
        query: &Query,
        output: &mut Output<'_>,
    ) -> Result<(), MineError> {
        match self {
            MinerKind::FpTree => FpGrowth::new().search(data, query, output),
            MinerKind::Apriori => Apriori::new().search(data, query, output),
            MinerKind::DepthFirst => DepthFirst::new().search(data, query, output),
        }
    }
}

/// The miner to use by default. It picks [`Apriori`] for all itemsets of up to three items in dense
/// data, and otherwise [`DepthFirst`], which adapts to the data as it goes. Needs the `mining`
/// feature.
///
/// ```
/// use telemine::itemset_core::{Miner, Query, Transactions};
/// use telemine::{Auto, MinerKind};
///
/// let baskets = Transactions::from_labels([["pump on", "hot"], ["pump on", "hot"], ["idle", "cold"]]);
/// let query = Query::min_support(0.5)?;
/// assert_eq!(Auto::new().collect(&baskets, &query)?.count_of(["hot", "pump on"]), Some(2));
/// assert_eq!(Auto::new().choose(&baskets, &query)?, MinerKind::DepthFirst);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Auto;

impl Auto {
    /// The miner. It has no settings of its own.
    pub fn new() -> Self {
        Auto
    }

    /// The miner that it would use. The choice depends on neither the machine, the threads nor the
    /// shard, so all shards of a job agree on it.
    ///
    /// # Errors
    /// If the query names an unknown item, or both requires and excludes one.
    pub fn choose(&self, data: &Transactions, query: &Query) -> Result<MinerKind, MineError> {
        let short = query.max_len().is_some_and(|len| len <= query.required().len() + SHORT);
        if !short || query.kind() != Kind::All || query.top().is_some() {
            return Ok(MinerKind::DepthFirst);
        }
        let problem = Problem::new(data, query)?;
        let (items, weight) = (problem.counts().len(), u64::from(problem.weight()));
        let entries: u64 = problem.counts().iter().map(|&count| u64::from(count)).sum();
        let dense = 10 * entries >= 3 * weight * items as u64;
        let unweighted = data.total_weight() == data.len() as u64;
        Ok(if dense && unweighted && APRIORI_ITEMS.contains(&items) {
            MinerKind::Apriori
        } else {
            MinerKind::DepthFirst
        })
    }
}

impl Miner for Auto {
    fn search(
        &self,
        data: &Transactions,
        query: &Query,
        output: &mut Output<'_>,
    ) -> Result<(), MineError> {
        self.choose(data, query)?.search(data, query, output)
    }
}
