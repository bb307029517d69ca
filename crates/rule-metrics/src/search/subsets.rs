//! The counts of one short itemset's parts, in a table that stays in the first cache.
//!
//! The rules of an itemset ask for the same parts over and over, and the next itemset usually
//! starts with the same items.

use itemset_core::Item;

/// The longest itemset that gets a table.
pub(super) const MAX_ITEMS: usize = 16;

/// Bit `i` of an index stands for the itemset's item `i`.
#[derive(Debug, Default)]
pub(super) struct Subsets {
    items: Vec<Item>,
    /// The number of the itemset that each count was found for, and the count.
    counts: Vec<(u64, u32)>,
    number: u64,
    /// By position, the number of the first itemset that was the same up to there.
    since: [u64; MAX_ITEMS],
}

impl Subsets {
    /// Moves on to `items`. With `comparable`, their counts are over the same rows as before.
    #[inline]
    pub(super) fn start(&mut self, items: &[Item], comparable: bool) {
        let same = self.items.iter().zip(items).take_while(|(old, new)| old == new).count();
        self.number += 1;
        self.since[if comparable { same } else { 0 }..].fill(self.number);
        items.clone_into(&mut self.items);
        if self.counts.len() < 1 << items.len() {
            self.counts.resize(1 << items.len(), (0, 0));
        }
    }

    /// The count of a subset that is not empty, if it has been [`set`](Self::set).
    #[inline(always)]
    pub(super) fn get(&self, subset: usize) -> Option<u32> {
        let (number, count) = self.counts[subset];
        (number >= self.since[subset.ilog2() as usize % MAX_ITEMS]).then_some(count)
    }

    #[inline(always)]
    pub(super) fn set(&mut self, subset: usize, count: u32) {
        self.counts[subset] = (self.number, count);
    }
}
