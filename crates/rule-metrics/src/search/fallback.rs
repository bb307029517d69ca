//! Where the counts come from that the itemsets lack.

use itemset_core::{Item, Itemsets, RowIndex, SupportLookup, TransactionsBuilder};

use crate::Evidence;
use crate::gaps::Gaps;

pub(super) enum Fallback<'a> {
    Nothing,
    Rows(Box<Evidence<'a>>),
    Closed(Box<ClosedCounts>),
    Given(&'a (dyn SupportLookup + Sync)),
}

impl Fallback<'_> {
    pub(super) fn gaps(&self) -> Option<&Gaps> {
        if let Fallback::Rows(evidence) = self { evidence.gaps() } else { None }
    }

    pub(super) fn count(&self, items: &[Item]) -> Option<u64> {
        match self {
            Fallback::Nothing => None,
            Fallback::Rows(evidence) => evidence.count(items),
            Fallback::Closed(closed) => closed.count(items),
            Fallback::Given(lookup) => lookup.count(items),
        }
    }
}

/// Counts from closed itemsets alone: an itemset is as frequent as its most frequent closed
/// superset.
#[derive(Debug)]
pub(super) struct ClosedCounts {
    /// One row for each closed itemset, from the most frequent down.
    supersets: RowIndex<'static>,
    counts: Vec<u64>,
}

impl ClosedCounts {
    pub(super) fn new(closed: &Itemsets) -> Self {
        let mut itemsets: Vec<_> = closed.iter().collect();
        itemsets.sort_unstable_by_key(|itemset| std::cmp::Reverse(itemset.count()));
        let mut rows = TransactionsBuilder::from_catalogue((**closed.catalogue()).clone());
        for itemset in &itemsets {
            rows.push(itemset.items(), 1).expect("itemsets hold their own catalogue's items");
        }
        let counts = itemsets.iter().map(|itemset| itemset.count()).collect();
        Self { supersets: RowIndex::from_owned(rows.build()), counts }
    }
}

impl SupportLookup for ClosedCounts {
    fn count(&self, items: &[Item]) -> Option<u64> {
        self.supersets.first_row_with(items).map(|row| self.counts[row])
    }
}
