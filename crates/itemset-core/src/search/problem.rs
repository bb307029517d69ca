//! A query and its data, checked and recoded for mining.

use super::freeness::is_generator;
use super::{Cpu, DROPPED};
use crate::{Item, Kind, MineError, Query, RowIndex, Transactions, least_count};

const MAX_SIZE: usize = 1 << 30;

/// The lengths that results may have, both inclusive.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Lengths {
    pub(crate) min: usize,
    pub(crate) max: usize,
}

/// What is left of the data once a query has been applied to its items.
///
/// Rows without the required items are gone. So are the items that are required, excluded,
/// infrequent or in every remaining row. The others are ranked from 0, most frequent first.
#[derive(Debug)]
pub struct Problem<'a> {
    pub(crate) data: &'a Transactions,
    pub(crate) query: &'a Query,
    /// The rows that hold the required items, if there are any such items.
    kept_rows: Option<Vec<usize>>,
    cpu: Cpu,
    pub(crate) weight: u32,
    pub(crate) min: u32,
    pub(crate) lengths: Lengths,
    pub(crate) required: Vec<Item>,
    /// Items in every kept row.
    pub(crate) universal: Vec<Item>,
    pub(crate) items: Vec<Item>,
    counts: Vec<u32>,
    pub(crate) rank_of: Vec<u32>,
    /// By item, the count that all-confidence asks of a set that holds it. Empty if it asks none.
    pub(crate) bars: Vec<u32>,
    /// Present when the query asks for generators.
    pub(crate) index: Option<RowIndex<'a>>,
}

impl<'a> Problem<'a> {
    /// Applies `query` to `data`.
    ///
    /// # Errors
    /// If the query names an unknown item, or both requires and excludes one, or the rows hold
    /// more than 2^30 items in all.
    pub fn new(data: &'a Transactions, query: &'a Query) -> Result<Self, MineError> {
        if data.total_items() > MAX_SIZE {
            return Err(MineError::TooLarge {
                what: "the number of items in all rows",
                limit: MAX_SIZE as u64,
                remedy: "merge equal rows into weighted ones, or mine a sample",
            });
        }
        let catalogue = data.catalogue();
        let (required, excluded) =
            (catalogue.find_all(query.required())?, catalogue.find_all(query.excluded())?);
        if let Some(&item) = required.iter().find(|item| excluded.binary_search(item).is_ok()) {
            return Err(MineError::RequiredAndExcluded { label: catalogue.label(item).into() });
        }

        let mut counts: Vec<u64> = catalogue.items().map(|item| data.item_count(item)).collect();
        let mut weight = data.total_weight();
        let kept_rows = (!required.is_empty()).then(|| {
            let holds_all = |&row: &usize| {
                required.iter().all(|item| data.row(row).items.binary_search(item).is_ok())
            };
            let kept: Vec<usize> = (0..data.len()).filter(holds_all).collect();
            counts.fill(0);
            weight = 0;
            for row in kept.iter().map(|&row| data.row(row)) {
                weight += row.weight;
                row.items.iter().for_each(|item| counts[item.index()] += row.weight);
            }
            kept
        });
        required.iter().chain(&excluded).for_each(|item| counts[item.index()] = 0);

        let mut min = query.count_needed(data.total_weight());
        if weight < min {
            // Nothing is frequent, not even the required items alone.
            (weight, min) = (0, 1);
            counts.fill(0);
        }
        let frequent = catalogue.items().filter(|item| counts[item.index()] >= min);
        let (mut universal, mut items): (Vec<_>, Vec<_>) =
            frequent.partition(|item| counts[item.index()] == weight);
        if query.kind() == Kind::Generators {
            universal.clear();
        }
        items.sort_unstable_by_key(|item| !counts[item.index()] << 32 | u64::from(item.0));
        let mut rank_of = vec![DROPPED; catalogue.len()];
        (0..).zip(&items).for_each(|(rank, item)| rank_of[item.index()] = rank);

        let cpu = if query.is_portable() { Cpu::portable() } else { Cpu::detect() };
        let confidence = query.min_all_confidence();
        let bar = |item| least_count(confidence, data.item_count(item)) as u32;
        Ok(Problem {
            data,
            query,
            kept_rows,
            cpu,
            weight: weight as u32,
            min: min as u32,
            lengths: Lengths { min: query.min_len(), max: query.max_len().unwrap_or(usize::MAX) },
            required,
            universal,
            counts: items.iter().map(|item| counts[item.index()] as u32).collect(),
            items,
            rank_of,
            bars: if confidence > 0.0 { catalogue.items().map(bar).collect() } else { Vec::new() },
            index: (query.kind() == Kind::Generators).then(|| RowIndex::new(data).with_cpu(cpu)),
        })
    }

    /// Ranks the items anew, by ascending `key`. Ties keep their order.
    pub fn reorder<K: Ord>(&mut self, key: impl Fn(Item) -> K) {
        let mut ranked: Vec<_> =
            self.items.iter().copied().zip(self.counts.iter().copied()).collect();
        ranked.sort_by_key(|&(item, _)| key(item));
        (self.items, self.counts) = ranked.into_iter().unzip();
        (0..).zip(&self.items).for_each(|(rank, item)| self.rank_of[item.index()] = rank);
    }

    /// The query.
    pub fn query(&self) -> &'a Query {
        self.query
    }

    /// The weight of the remaining rows.
    pub fn weight(&self) -> u32 {
        self.weight
    }

    /// The count that makes an itemset frequent.
    pub fn min_count(&self) -> u32 {
        self.min
    }

    /// The count of each rank.
    pub fn counts(&self) -> &[u32] {
        &self.counts
    }

    /// The most ranks that a result can hold beside the required items.
    pub fn max_ranks(&self) -> usize {
        self.lengths.max.saturating_sub(self.required.len()).min(self.items.len())
    }

    /// The instructions to use.
    #[inline]
    pub fn cpu(&self) -> Cpu {
        self.cpu
    }

    /// Whether the query's monitor has been cancelled.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.query.monitor().is_some_and(|monitor| monitor.is_cancelled())
    }

    /// Each remaining row's items and weight. Recode the items with [`rank`](Self::rank).
    pub fn source_rows(&self) -> impl ExactSizeIterator<Item = (&'a [Item], u32)> + Clone {
        let kept = self.kept_rows.as_deref();
        (0..kept.map_or(self.data.len(), <[_]>::len)).map(move |at| {
            let row = self.data.row(kept.map_or(at, |kept| kept[at]));
            (row.items, row.weight as u32)
        })
    }

    /// An item's rank, or [`DROPPED`].
    #[inline]
    pub fn rank(&self, item: Item) -> u32 {
        self.rank_of[item.index()]
    }

    /// Whether a set of ranks with this count, and so any superset, fails the minimum
    /// all-confidence or is no generator when the query asks for those.
    pub fn rules_out(&self, ranks: &[u32], count: u32) -> bool {
        let ranked = ranks.iter().map(|&rank| self.items[rank as usize]);
        let items = self.required.iter().copied().chain(ranked);
        if !self.bars.is_empty() && items.clone().any(|item| self.bar(item) > count) {
            return true;
        }
        self.is_no_generator(items)
    }

    /// Whether the query asks for generators, and these items are none.
    #[inline]
    pub(super) fn is_no_generator(&self, items: impl Iterator<Item = Item>) -> bool {
        self.index.as_ref().is_some_and(|index| !is_generator(index, items))
    }

    #[inline]
    pub(crate) fn bar(&self, item: Item) -> u32 {
        self.bars.get(item.index()).copied().unwrap_or(0)
    }

    /// Whether a result depends on the items that it does not hold.
    pub(crate) fn has_guards(&self) -> bool {
        matches!(self.query.kind(), Kind::Closed | Kind::Maximal)
    }
}
