//! From itemsets to rules.

mod batch;
mod counts;
mod fallback;
mod parts;
mod prune;
mod roles;
mod shortcut;
mod split;
mod subsets;
mod visitor;

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use itemset_core::{Item, ItemsetIter, Itemsets, SupportLookup, Transactions};

use self::batch::Batch;
use self::counts::{Counts, Key};
use self::fallback::{ClosedCounts, Fallback};
use self::prune::Cut;
use self::roles::Roles;
use self::split::Workspace;
use self::visitor::{CountOnly, Unpruned, Visitor};
use crate::blocks::{Blocks, EVERY_SLOT, SLOTS, Split, Stop, finished, in_tasks};
use crate::dimensions::Dimensions;
use crate::gaps::Gaps;
use crate::{
    Contingency, Evidence, Measure, Metric, Ranker, Ranking, Rule, RuleError, RuleQuery, RuleSet,
    Significance, Tally, rank,
};

/// A prime, so that a sample does not fall in step with the subsets of a family.
const SAMPLE_EVERY: usize = 61;

/// The rules of some itemsets, ready to be counted, streamed, collected or ranked.
///
/// A rule is one way to split an itemset into two non-empty sides. So closed or maximal itemsets
/// give the rules whose two sides together are closed or maximal, with their true counts.
///
/// Rules are made afresh for each call and are not stored; the search itself takes 5 to 60 bytes
/// for each itemset. Results do not depend on the number of threads.
pub struct RuleSearch<'a> {
    itemsets: &'a Itemsets,
    query: RuleQuery,
    /// Where each block's itemsets begin.
    starts: Vec<ItemsetIter<'a>>,
    counts: Counts,
    fallback: Fallback<'a>,
    /// By item: its key, its count or 0, and its [marker](crate::gaps::Gaps) if the data has any.
    keys: Vec<Key>,
    item_counts: Vec<u32>,
    markers: Vec<Option<Item>>,
    roles: Option<Roles>,
    dimensions: Dimensions,
    rows: u32,
    prunes: bool,
    cut: Option<Cut>,
}

impl<'a> RuleSearch<'a> {
    /// Searches itemsets of any kind that were mined from `data`.
    ///
    /// Counts that the itemsets lack are taken from `data`. If it has unknown cells, each rule is
    /// measured over the rows in which all its attributes are known.
    ///
    /// # Errors
    /// If the itemsets come from other data, or the query names an unknown item or contradicts
    /// itself, or if the search passes the query's ceiling or the memory at hand. A query that
    /// tests significance or has a ceiling reads rules here, and so can fail as
    /// [`count`](Self::count) does.
    pub fn new(
        data: &'a Transactions,
        itemsets: &'a Itemsets,
        query: &RuleQuery,
    ) -> Result<Self, RuleError> {
        let (ours, theirs) = (data.catalogue(), itemsets.catalogue());
        let same_items = Arc::ptr_eq(ours, theirs) || ours == theirs;
        if !same_items || data.total_weight() != itemsets.total_weight() {
            return Err(RuleError::ForeignItemsets);
        }
        Self::prepare(itemsets, Fallback::Rows(Box::new(Evidence::new(data))), query)
    }

    /// Searches all frequent itemsets, or all closed ones, without their data. With any other kind,
    /// reading the rules fails at the first count that is missing. An unknown cell cannot be told
    /// from an absent item here.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn from_itemsets(itemsets: &'a Itemsets, query: &RuleQuery) -> Result<Self, RuleError> {
        let closed = itemsets.is_closed().then(|| Box::new(ClosedCounts::new(itemsets)));
        Self::prepare(itemsets, closed.map_or(Fallback::Nothing, Fallback::Closed), query)
    }

    /// Searches itemsets of any kind, and asks `lookup` for the counts that they lack.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn from_lookup(
        lookup: &'a (dyn SupportLookup + Sync),
        itemsets: &'a Itemsets,
        query: &RuleQuery,
    ) -> Result<Self, RuleError> {
        Self::prepare(itemsets, Fallback::Given(lookup), query)
    }

    fn prepare(
        itemsets: &'a Itemsets,
        fallback: Fallback<'a>,
        query: &RuleQuery,
    ) -> Result<Self, RuleError> {
        let catalogue = itemsets.catalogue();
        let roles = Roles::of(catalogue, query)?;
        let dimensions = Dimensions::new(catalogue, &query.hierarchies)?;
        let (mut starts, mut uses) = (Vec::new(), vec![0; catalogue.len()]);
        let (mut unread, mut item_counts) = (itemsets.iter(), vec![0; catalogue.len()]);
        let mut splits = 0.0;
        for index in 0..itemsets.len() {
            let begins = index % SLOTS == 0;
            starts.extend(begins.then(|| unread.clone()));
            let itemset = unread.next_unsorted();
            splits += itemset.map_or(0.0, |(items, _)| query.most_splits(items.len()));
            match itemset {
                Some(([item], count)) => item_counts[item.index()] = count as u32,
                // A sample is enough to tell the commonest items.
                Some((items, _)) if begins => items.iter().for_each(|item| uses[item.index()] += 1),
                _ => {}
            }
        }
        let keys = counts::keys(&uses);
        let markers =
            |gaps: &Gaps| catalogue.items().map(|item| gaps.marker(catalogue, item)).collect();
        let mut search = Self {
            itemsets,
            query: query.clone(),
            starts,
            counts: Counts::new(itemsets, &keys)
                .ok_or(RuleError::OutOfMemory { count: itemsets.len(), what: "itemsets" })?,
            markers: fallback.gaps().map_or(Vec::new(), markers),
            fallback,
            keys,
            item_counts,
            roles,
            dimensions,
            rows: u32::try_from(itemsets.total_weight()).unwrap_or(u32::MAX),
            prunes: query.prunes(),
            cut: None,
        };
        if let Some(ceiling) = query.ceiling.filter(|&ceiling| splits > ceiling as f64) {
            finished(search.check_size(ceiling))?;
        }
        if let Some(significance) = query.significance {
            search.cut = Some(finished(search.find_cut(significance))?);
        }
        Ok(search)
    }

    /// Refuses the search if the rules of a sample of the itemsets point to more than `ceiling`.
    fn check_size(&self, ceiling: u64) -> Result<(), Stop> {
        let (mut scratch, mut found) = (Scratch::default(), 0);
        for index in (SAMPLE_EVERY / 2..self.itemsets.len()).step_by(SAMPLE_EVERY) {
            let (block, slot) = (index / SLOTS, 1 << (index % SLOTS));
            found += self.walk(&mut scratch, block, slot, &mut CountOnly)?.kept;
            if found > ceiling / SAMPLE_EVERY as u64 {
                return Err(RuleError::Explosive { ceiling }.into());
            }
        }
        Ok(())
    }

    fn find_cut(&self, significance: Significance) -> Result<Cut, Stop> {
        let tests = self.tally(|| CountOnly)?.kept;
        let parts = in_tasks(self.blocks(), |scratch, blocks| {
            let (mut passed, mut open) = (0, Vec::new());
            let mut test = Unpruned(|table: &Contingency| {
                let p_value = Metric::FisherP.of(table);
                match significance.verdict(p_value, tests) {
                    Some(passes) => passed += u64::from(passes),
                    None => open.push(p_value),
                }
            });
            for block in blocks {
                self.walk(scratch, block, EVERY_SLOT, &mut test)?;
            }
            Ok((passed, open))
        })?;
        let passed = parts.iter().map(|part| part.0).sum();
        let open = parts.into_iter().flat_map(|part| part.1).collect();
        Ok(Cut { significance, tests, cutoff: significance.cutoff(open, passed, tests) })
    }

    /// Whether the query allows any rule over these items.
    #[inline(always)]
    fn admits(&self, items: &[Item]) -> bool {
        let wanted = self.query.dimensionality;
        let fits = |kind| wanted.is_none_or(|wanted| kind == wanted);
        self.roles.as_ref().is_none_or(|roles| roles.admit(items))
            && (wanted.is_none() && self.query.hierarchies.is_empty()
                || self.dimensions.classify(self.itemsets.catalogue(), items).is_some_and(fits))
    }

    /// Splits the itemsets in some `slots` of a block.
    fn walk<V: Visitor>(
        &self,
        Scratch { batch, workspace }: &mut Scratch,
        block: usize,
        slots: u64,
        visitor: &mut V,
    ) -> Result<Tally, Stop> {
        batch.load(self, self.starts[block].clone(), slots);
        let mut tally = Tally::default();
        let screens =
            V::READS && V::PRUNES && self.query.prune_redundant && self.query.thresholds.is_empty();
        let undecided = match screens && self.has_shortcuts() {
            true => shortcut::screen(self, batch, &mut tally),
            false => [!0; SLOTS],
        };
        for whole in batch.itemsets().filter(|whole| undecided[whole.slot] != 0) {
            split::split(self, workspace, (whole, undecided[whole.slot]), &mut tally, visitor)?;
        }
        Ok(tally)
    }

    fn tally<V: Visitor>(&self, visitor: impl Fn() -> V + Sync) -> Result<Tally, Stop> {
        let parts = in_tasks(self.blocks(), |scratch, blocks| {
            blocks.map(|block| self.walk(scratch, block, EVERY_SLOT, &mut visitor())).sum()
        })?;
        Ok(parts.into_iter().sum())
    }

    /// Counts the rules that are kept, and those that each kind of pruning removes.
    ///
    /// # Errors
    /// If a count is missing or contradicts another, or one itemset splits in more than 2²² ways.
    pub fn count(&self) -> Result<Tally, RuleError> {
        finished(match self.prunes {
            true => self.tally(|| |_, _: Split<'_>| Ok(())),
            false => self.tally(|| CountOnly),
        })
    }

    /// Lends each rule to `sink`, in the order of the itemsets, until it returns `Break`. The result
    /// is `Break` if it did.
    ///
    /// # Errors
    /// As [`count`](Self::count).
    pub fn for_each(
        &self,
        mut sink: impl FnMut(Rule<'_>) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>, RuleError> {
        let (mut lent, _) = self.container();
        let outcome = self.read_in_order(|_, split| {
            lent.clear();
            lent.push_split(split);
            sink(lent.at(0)).continue_value().ok_or(Stop::ASKED)
        });
        match outcome {
            Ok(()) => Ok(ControlFlow::Continue(())),
            Err(stop) => stop.into_error().map_or(Ok(ControlFlow::Break(())), Err),
        }
    }

    /// Gathers the rules in memory, in the order of the itemsets.
    ///
    /// # Errors
    /// As [`count`](Self::count); also if there are more than the query's limit or memory allows.
    pub fn collect(&self) -> Result<RuleSet, RuleError> {
        let (mut rules, limit) = self.container();
        finished(self.read_in_order(|_, split| {
            if rules.len() >= limit {
                return Err(RuleError::TooManyRules { limit }.into());
            }
            rules.make_room(split.items.len())?;
            rules.push_split(split);
            Ok(())
        }))?;
        Ok(rules)
    }

    /// Ranks the rules. Only those that can be among the ranker's top are held in memory.
    ///
    /// # Errors
    /// As [`collect`](Self::collect).
    pub fn rank(&self, ranker: &Ranker<'_>) -> Result<Ranking, RuleError> {
        finished(rank::rank(self, ranker, &self.dimensions))
    }

    fn read_in_order(
        &self,
        mut visit: impl FnMut(usize, Split<'_>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let mut scratch = Scratch::default();
        for block in 0..self.blocks() {
            self.walk(&mut scratch, block, EVERY_SLOT, &mut visit)?;
        }
        Ok(())
    }
}

#[derive(Debug, Default)]
pub(crate) struct Scratch {
    batch: Batch,
    workspace: Workspace,
}

impl Blocks for RuleSearch<'_> {
    type Scratch = Scratch;

    fn blocks(&self) -> usize {
        self.starts.len()
    }

    fn container(&self) -> (RuleSet, usize) {
        (RuleSet::new(self.itemsets.catalogue().clone()), self.query.limit)
    }

    fn read(
        &self,
        scratch: &mut Scratch,
        block: usize,
        slots: u64,
        mut visit: impl FnMut(usize, Split<'_>) -> Result<(), Stop>,
    ) -> Result<Tally, Stop> {
        self.walk(scratch, block, slots, &mut visit)
    }

    fn prunes(&self) -> bool {
        self.prunes
    }

    fn known_count(&self, data: &Transactions, items: &[Item]) -> Option<u64> {
        let own = matches!(&self.fallback, Fallback::Rows(evidence) if evidence.is_of(data));
        let count = if own { self.counts.get(counts::key_of(items, &self.keys)) } else { 0 };
        (count > 0).then_some(count.into())
    }

    fn tables_at_once(
        &self,
        Scratch { batch, .. }: &mut Scratch,
        block: usize,
        slots: u64,
        tables: &mut Vec<Contingency>,
    ) -> Option<(usize, u64)> {
        if self.prunes || !self.has_shortcuts() {
            return None;
        }
        batch.load(self, self.starts[block].clone(), slots);
        shortcut::tables(self, batch, tables)
    }
}

impl fmt::Debug for RuleSearch<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut search = formatter.debug_struct("RuleSearch");
        search.field("itemsets", &self.itemsets.len()).field("query", &self.query).finish()
    }
}
