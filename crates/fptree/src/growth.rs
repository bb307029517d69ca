//! FP-Growth.

use itemset_core::search::{HandOver, Problem, Strategy};
use itemset_core::{MineError, Miner, Output, Query, Transactions};

use crate::ItemOrder;
use crate::flat::Flat;

/// A conditional tree with this many items or fewer is finished with bit masks.
const SMALL_TREE: usize = 24;

/// The FP-Growth miner: it builds an FP-tree of the data, and then a conditional tree for each
/// item in turn.
///
/// ```
/// use fptree::{FpGrowth, Kind, Miner, Query, Transactions};
///
/// let baskets = Transactions::from_labels(["a b c", "a b c", "a b", "a d", "a d"].map(str::split_whitespace));
/// let maximal = FpGrowth::new().collect(&baskets, &Query::min_count(2)?.with_kind(Kind::Maximal))?;
/// assert_eq!((maximal.len(), maximal.count_of(["a", "d"])), (2, Some(2)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct FpGrowth {
    order: ItemOrder,
    trees_only: bool,
}

impl FpGrowth {
    /// A miner that finishes a conditional database with bit operations, and builds no tree for it,
    /// once it is small, holds only short itemsets, or is dense with rows too varied to share paths.
    pub fn new() -> Self {
        Self::default()
    }

    /// Orders the first tree's items this way. Conditional trees are ordered by support.
    #[must_use]
    pub fn with_order(self, order: ItemOrder) -> Self {
        FpGrowth { order, ..self }
    }

    /// With `true`, builds a tree for every conditional database however small, as the algorithm
    /// was published. That is several times slower.
    #[must_use]
    pub fn with_trees_only(self, trees_only: bool) -> Self {
        FpGrowth { trees_only, ..self }
    }
}

impl Miner for FpGrowth {
    fn search(
        &self,
        data: &Transactions,
        query: &Query,
        output: &mut Output<'_>,
    ) -> Result<(), MineError> {
        let mut problem = Problem::new(data, query)?;
        if self.order != ItemOrder::Support {
            problem.reorder(self.order.key(data));
        }
        let hand_over =
            if self.trees_only { HandOver::Never } else { HandOver::AtItems(SMALL_TREE) };
        problem.search(
            &Strategy::new(|rows, ranks| Box::new(Flat::build(&rows, ranks)), hand_over),
            output,
        )
    }
}
