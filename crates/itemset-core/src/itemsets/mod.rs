//! Collected results.

mod finder;
#[cfg(feature = "serde")]
mod saved;
mod steps;

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use self::finder::Finder;
pub(crate) use self::steps::{Step, Steps};
use crate::{Catalogue, Item, MineError, RowIndex, Sink, SupportLookup, Transactions};

/// One itemset and its count.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Itemset {
    items: SmallVec<Item, 16>,
    count: u64,
}

impl Itemset {
    /// Its items, in ascending order.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// The weight of the rows that hold them all.
    pub fn count(&self) -> u64 {
        self.count
    }
}

/// The itemsets that [`Miner::collect`](crate::Miner::collect) found, in the miner's order.
///
/// Each is stored as its difference from the one before, which for all frequent itemsets is
/// 12 bytes whatever their length. The first look-up builds an index. With the `serde` feature
/// they save and load, with a format version.
#[derive(Debug, Clone)]
pub struct Itemsets {
    catalogue: Arc<Catalogue>,
    total_weight: u64,
    closed: bool,
    blocks: Vec<Steps>,
    len: usize,
    finder: OnceLock<Finder>,
}

impl Itemsets {
    pub(crate) fn new(catalogue: Arc<Catalogue>, total_weight: u64, closed: bool) -> Self {
        Itemsets {
            catalogue,
            total_weight,
            closed,
            blocks: Vec::new(),
            len: 0,
            finder: OnceLock::new(),
        }
    }

    /// Itemsets that were found elsewhere, or that you want to test, with their counts in `data`.
    /// Repeats, empty sets and sets that are in no row are left out.
    ///
    /// ```
    /// use itemset_core::{Itemsets, Transactions};
    ///
    /// let baskets = Transactions::from_labels([["pump on", "hot"], ["idle", "cold"]]);
    /// let sets = Itemsets::from_labels(&baskets, [["hot", "pump on"], ["pump on", "hot"], ["hot", "idle"]])?;
    /// assert_eq!((sets.len(), sets.count_of(["hot", "pump on"])), (1, Some(1)));
    /// # Ok::<(), itemset_core::MineError>(())
    /// ```
    ///
    /// # Errors
    /// If a label is not in the data.
    pub fn from_labels(
        data: &Transactions,
        sets: impl IntoIterator<Item: IntoIterator<Item: AsRef<str>>>,
    ) -> Result<Self, MineError> {
        let mut found = Itemsets::new(data.catalogue().clone(), data.total_weight(), false);
        let (index, mut seen) = (RowIndex::new(data), hashbrown::HashSet::new());
        for labels in sets {
            let items = data.catalogue().find_all(labels)?;
            let count = index.count(&items).unwrap_or(0);
            if count > 0 && seen.insert(items.clone()) {
                found.push(&items, count as u32);
            }
        }
        Ok(found)
    }

    pub(crate) fn append(&mut self, mut block: Steps) {
        block.steps.shrink_to_fit();
        self.len += block.len();
        self.blocks.push(block);
    }

    pub(crate) fn push(&mut self, items: &[Item], count: u32) {
        let mut block = self.blocks.pop().unwrap_or_default();
        self.len -= block.len();
        block.push(items, 0, count);
        self.len += block.len();
        self.blocks.push(block);
    }

    /// The number of itemsets.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The names of the items.
    pub fn catalogue(&self) -> &Arc<Catalogue> {
        &self.catalogue
    }

    /// The total weight of the data that was mined.
    pub fn total_weight(&self) -> u64 {
        self.total_weight
    }

    /// Whether these are all the closed itemsets above some count. Any subset of one then has the
    /// count of its most frequent superset here.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// The count of the itemset with these labels, in any order, if it is among the results.
    pub fn count_of(&self, labels: impl IntoIterator<Item: AsRef<str>>) -> Option<u64> {
        self.count(&self.catalogue.find_all(labels).ok()?)
    }

    /// The labels of an itemset's items.
    pub fn labels<'a>(&'a self, itemset: &Itemset) -> Vec<&'a str> {
        itemset.items.iter().map(|&item| self.catalogue.label(item)).collect()
    }

    /// Every itemset, with its items sorted.
    pub fn iter(&self) -> ItemsetIter<'_> {
        ItemsetIter {
            blocks: self.blocks.iter(),
            steps: [].iter(),
            items: Vec::new(),
            left: self.len,
        }
    }

    /// Lends every itemset to `sink`, with its items unsorted. It is faster than [`iter`](Self::iter).
    pub fn replay(&self, sink: &mut (impl Sink + ?Sized)) -> ControlFlow<()> {
        self.blocks
            .iter()
            .try_for_each(|block| block.replay(|items, count| sink.accept(items, count)))
    }
}

impl SupportLookup for Itemsets {
    fn count(&self, items: &[Item]) -> Option<u64> {
        if items.is_empty() {
            return Some(self.total_weight);
        }
        self.finder.get_or_init(|| Finder::new(&self.blocks)).count(items)
    }
}

impl PartialEq for Itemsets {
    fn eq(&self, other: &Self) -> bool {
        self.total_weight == other.total_weight
            && self.catalogue == other.catalogue
            && self.iter().eq(other)
    }
}

impl Eq for Itemsets {}

/// The iterator of [`Itemsets::iter`].
#[derive(Debug, Clone)]
pub struct ItemsetIter<'a> {
    blocks: std::slice::Iter<'a, Steps>,
    steps: std::slice::Iter<'a, Step>,
    items: Vec<Item>,
    left: usize,
}

impl ItemsetIter<'_> {
    /// Lends the next itemset, with its items unsorted, and its count.
    #[inline]
    pub fn next_unsorted(&mut self) -> Option<(&[Item], u64)> {
        loop {
            if let Some(step) = self.steps.find(|step| step.apply(&mut self.items)) {
                self.left -= 1;
                return Some((&self.items, step.count.into()));
            }
            self.steps = self.blocks.next()?.steps.iter();
        }
    }
}

impl Iterator for ItemsetIter<'_> {
    type Item = Itemset;

    fn next(&mut self) -> Option<Itemset> {
        let (items, count) = self.next_unsorted()?;
        let mut items = SmallVec::<Item, 16>::from(items);
        items.sort_unstable();
        Some(Itemset { items, count })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl ExactSizeIterator for ItemsetIter<'_> {}

impl<'a> IntoIterator for &'a Itemsets {
    type Item = Itemset;
    type IntoIter = ItemsetIter<'a>;

    fn into_iter(self) -> ItemsetIter<'a> {
        self.iter()
    }
}
