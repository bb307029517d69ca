//! One block of itemsets, with the counts that nearly every rule needs.

use itemset_core::{Item, ItemsetIter};

use super::RuleSearch;
use super::counts::{Key, get_each, key_of};
use crate::blocks::SLOTS;

/// An itemset that is ready to be split.
#[derive(Debug, Clone, Copy)]
pub(super) struct Whole<'a> {
    pub(super) slot: usize,
    pub(super) items: &'a [Item],
    pub(super) count: u32,
    pub(super) key: Key,
    /// For each item, the count of the others together, or 0 if it has yet to be found.
    pub(super) without: &'a [u32],
}

#[derive(Debug, Default)]
pub(super) struct Batch {
    /// Slot, length, count and key.
    heads: Vec<(usize, usize, u32, Key)>,
    items: Vec<Item>,
    keys: Vec<Key>,
    without: Vec<u32>,
}

impl Batch {
    /// Takes the itemsets in `slots`, counted from `start`.
    pub(super) fn load(&mut self, search: &RuleSearch<'_>, mut start: ItemsetIter<'_>, slots: u64) {
        self.heads.clear();
        self.items.clear();
        self.keys.clear();
        self.without.clear();
        for slot in 0..SLOTS - slots.leading_zeros() as usize {
            let Some((items, count)) = start.next_unsorted() else { break };
            if slots >> slot & 1 == 1 && search.admits(items) {
                let key = key_of(items, &search.keys);
                self.heads.push((slot, items.len(), count as u32, key));
                self.items.extend_from_slice(items);
                self.keys
                    .extend(items.iter().map(|item| key.wrapping_sub(search.keys[item.index()])));
            }
        }
        self.without.resize(self.items.len(), 0);
        // Constraints on the sides leave most of these counts unused.
        if search.roles.is_none() {
            get_each(&search.counts, &self.keys, &mut self.without);
        }
    }

    /// The number of items in all its itemsets.
    pub(super) fn size(&self) -> usize {
        self.items.len()
    }

    #[inline(always)]
    pub(super) fn itemsets(&self) -> impl Iterator<Item = Whole<'_>> {
        let mut start = 0;
        self.heads.iter().map(move |&(slot, len, count, key)| {
            let (items, without) = (&self.items[start..][..len], &self.without[start..][..len]);
            start += len;
            Whole { slot, items, count, key, without }
        })
    }
}
