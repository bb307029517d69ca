//! The counts of the parts of the itemset that is being split.

use hashbrown::HashMap;
use itemset_core::Item;

use super::RuleSearch;
use super::counts::{Key, positions, random_key, with_positions};
use super::subsets::{self, Subsets};
use crate::RuleError;
use crate::blocks::Stop;
use crate::gaps::gather;
use crate::rules::labels;

/// How many recounts a reader remembers before it starts afresh.
const REMEMBERED: usize = 1 << 18;

/// What a reader keeps from one itemset to the next.
#[derive(Debug, Default)]
pub(super) struct Memory {
    /// Counts that had to be found the slow way.
    recounted: HashMap<Key, u32>,
    part: Vec<Item>,
    subsets: Subsets,
    /// The `markers_key` of the counts in `subsets`.
    subsets_key: Key,
    /// Those of the itemset's attributes that are unknown in some row.
    markers: Vec<Item>,
    /// Added to keys in `recounted`, since a count depends on which rows are left out.
    markers_key: Key,
}

pub(super) struct Parts<'a, 's> {
    pub(super) search: &'a RuleSearch<'s>,
    pub(super) items: &'a [Item],
    memory: &'a mut Memory,
    /// Whether all of the itemset's attributes are known in every row.
    pub(super) complete: bool,
    /// Whether keys note their positions, and so find their counts in the table of subsets.
    tabulated: bool,
}

impl<'a, 's> Parts<'a, 's> {
    #[inline(always)]
    pub(super) fn new(
        search: &'a RuleSearch<'s>,
        items: &'a [Item],
        memory: &'a mut Memory,
    ) -> Self {
        if !search.markers.is_empty() {
            gather(
                &mut memory.markers,
                items.iter().filter_map(|item| search.markers[item.index()]),
            );
            let keys = memory.markers.iter().copied().map(random_key);
            memory.markers_key = keys.fold(0, Key::wrapping_add);
        }
        Self { search, items, complete: memory.markers.is_empty(), tabulated: false, memory }
    }

    /// Remembers the counts of the parts from now on, if the itemset is short. Returns what that
    /// adds to its key.
    #[inline]
    pub(super) fn tabulate(&mut self) -> Key {
        self.tabulated = self.items.len() <= subsets::MAX_ITEMS;
        if !self.tabulated {
            return 0;
        }
        let Memory { subsets, subsets_key, markers_key, .. } = self.memory;
        subsets.start(self.items, std::mem::replace(subsets_key, *markers_key) == *markers_key);
        with_positions((1 << self.items.len()) - 1)
    }

    /// The key of the item at `position`.
    #[inline(always)]
    pub(super) fn key(&self, position: usize) -> Key {
        let noted = usize::from(self.tabulated).wrapping_shl(position as u32);
        self.search.keys[self.items[position].index()] | with_positions(noted)
    }

    /// The count of the part with this key, over the rows that know the itemset's attributes.
    /// `holds` says which items the part has, and is asked only if the key is not enough.
    #[inline(always)]
    pub(super) fn count(&mut self, key: Key, holds: impl Fn(Item) -> bool) -> Result<u32, Stop> {
        let subset = positions(key);
        if subset == 0 {
            return self.confirm(self.search.counts.get(key), || key, holds);
        } else if let Some(count) = self.memory.subsets.get(subset) {
            return Ok(count);
        }
        let count = self.confirm(self.search.counts.get(key), || key, holds)?;
        self.memory.subsets.set(subset, count);
        Ok(count)
    }

    /// As [`count`](Self::count), given what the itemsets say of it, or 0.
    #[inline(always)]
    pub(super) fn confirm(
        &mut self,
        stored: u32,
        key: impl FnOnce() -> Key,
        holds: impl Fn(Item) -> bool,
    ) -> Result<u32, Stop> {
        if self.complete && stored > 0 { Ok(stored) } else { self.recount(key(), &holds) }
    }

    #[cold]
    #[inline(never)]
    fn recount(&mut self, key: Key, holds: &dyn Fn(Item) -> bool) -> Result<u32, Stop> {
        let Memory { recounted, part, markers, markers_key, .. } = &mut *self.memory;
        let stored = Some(self.search.counts.get(key)).filter(|&count| count > 0);
        let own_key = (key - with_positions(positions(key))).wrapping_add(*markers_key);
        let known = stored.filter(|_| self.complete);
        if let Some(count) = known.or_else(|| recounted.get(&own_key).copied()) {
            return Ok(count);
        }
        part.clear();
        part.extend(self.items.iter().filter(|&&item| holds(item)));
        let Some(count) = stored.map(u64::from).or_else(|| self.search.fallback.count(part)) else {
            part.sort_unstable();
            let items = labels(self.search.itemsets.catalogue(), part).join(", ");
            return Err(RuleError::MissingCount { items }.into());
        };
        let lost = self.search.fallback.gaps().map_or(0, |gaps| gaps.lost(part, markers));
        let count = u32::try_from(count.saturating_sub(lost)).unwrap_or(u32::MAX);
        if recounted.len() >= REMEMBERED {
            recounted.clear();
        }
        recounted.insert(own_key, count);
        Ok(count)
    }
}
