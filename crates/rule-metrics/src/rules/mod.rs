//! Rules, and sets of them.

mod recommend;
#[cfg(feature = "serde")]
mod saved;

use std::fmt;
use std::sync::Arc;

use itemset_core::{Catalogue, Item};

pub use self::recommend::{Recommendation, Recommender};
use crate::blocks::{Blocks, SLOTS, Split, Stop, finished};
use crate::dimensions::Dimensions;
use crate::{Contingency, Evidence, Measure, Metric, Ranker, Ranking, RuleError, Tally, rank};

/// A rule X → Y with its counts, lent by a [`RuleSet`] or a search. It prints as `a, b → c`.
#[derive(Clone, Copy)]
pub struct Rule<'a> {
    catalogue: &'a Catalogue,
    items: &'a [Item],
    entry: &'a Entry,
}

impl<'a> Rule<'a> {
    /// The items of X, ascending.
    pub fn antecedent(&self) -> &'a [Item] {
        &self.items[..self.entry.antecedent_len as usize]
    }

    /// The items of Y, ascending.
    pub fn consequent(&self) -> &'a [Item] {
        &self.items[self.entry.antecedent_len as usize..]
    }

    /// The items of X, then those of Y.
    pub fn items(&self) -> &'a [Item] {
        self.items
    }

    /// The labels of X.
    pub fn antecedent_labels(&self) -> Vec<&'a str> {
        labels(self.catalogue, self.antecedent())
    }

    /// The labels of Y.
    pub fn consequent_labels(&self) -> Vec<&'a str> {
        labels(self.catalogue, self.consequent())
    }

    /// The names of its items.
    pub fn catalogue(&self) -> &'a Catalogue {
        self.catalogue
    }

    /// How the rows divide between its sides.
    pub fn table(&self) -> Contingency {
        self.entry.table
    }

    /// The weight of the rows that hold both sides.
    pub fn count(&self) -> u64 {
        self.entry.table.both() as u64
    }

    /// The share of rows that hold both sides.
    pub fn support(&self) -> f64 {
        self.measure(&Metric::Support)
    }

    /// The share of rows with X that also hold Y.
    pub fn confidence(&self) -> f64 {
        self.measure(&Metric::Confidence)
    }

    /// Its confidence over the share of all rows that hold Y.
    pub fn lift(&self) -> f64 {
        self.measure(&Metric::Lift)
    }

    /// The value of any measure.
    pub fn measure(&self, measure: &(impl Measure + ?Sized)) -> f64 {
        measure.of(&self.entry.table)
    }
}

pub(crate) fn labels<'a>(catalogue: &'a Catalogue, items: &[Item]) -> Vec<&'a str> {
    items.iter().map(|&item| catalogue.label(item)).collect()
}

impl fmt::Display for Rule<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sides = [self.antecedent_labels(), self.consequent_labels()];
        formatter.pad(&sides.map(|side| side.join(", ")).join(" → "))
    }
}

impl fmt::Debug for Rule<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{self} {:?}", self.entry.table)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Entry {
    start: usize,
    len: u32,
    antecedent_len: u32,
    table: Contingency,
}

/// Rules in memory, in a fixed order.
///
/// With the `serde` feature they save and load, with a format version. What is saved is counts, so
/// every measure comes back exactly, an infinite one included.
#[derive(Debug, Clone, PartialEq)]
pub struct RuleSet {
    catalogue: Arc<Catalogue>,
    items: Vec<Item>,
    entries: Vec<Entry>,
}

impl RuleSet {
    /// No rules yet, over these items.
    pub fn new(catalogue: Arc<Catalogue>) -> Self {
        Self { catalogue, items: Vec::new(), entries: Vec::new() }
    }

    /// Adds a rule of your own.
    ///
    /// # Errors
    /// If a side is empty, an item is repeated, or an item is not in the catalogue.
    pub fn push(
        &mut self,
        antecedent: &[Item],
        consequent: &[Item],
        table: Contingency,
    ) -> Result<(), RuleError> {
        let mut items = [antecedent, consequent].concat();
        items.sort_unstable();
        let known = items.last().is_some_and(|last| last.index() < self.catalogue.len());
        let distinct = items.is_sorted_by(|left, right| left < right);
        if antecedent.is_empty() || consequent.is_empty() || !known || !distinct {
            return Err(RuleError::MalformedRule { number: self.len() + 1 });
        }
        self.push_split(Split { items: &items, consequent, table });
        Ok(())
    }

    pub(crate) fn push_split(&mut self, Split { items, consequent, table }: Split<'_>) {
        let start = self.items.len();
        self.items.extend(items.iter().filter(|item| !consequent.contains(item)));
        let middle = self.items.len();
        self.items.extend_from_slice(consequent);
        self.items[start..middle].sort_unstable();
        self.items[middle..].sort_unstable();
        let (len, antecedent_len) = (items.len() as u32, (middle - start) as u32);
        self.entries.push(Entry { start, len, antecedent_len, table });
    }

    /// Makes room for one more rule of `len` items.
    #[inline]
    pub(crate) fn make_room(&mut self, len: usize) -> Result<(), RuleError> {
        let reserved = self.items.try_reserve(len).and(self.entries.try_reserve(1));
        reserved.map_err(|_| RuleError::OutOfMemory { count: self.len(), what: "rules" })
    }

    pub(crate) fn clear(&mut self) {
        self.items.clear();
        self.entries.clear();
    }

    /// The rules at these indices, in that order.
    pub(crate) fn select(&self, indices: impl ExactSizeIterator<Item = usize>) -> Self {
        let mut chosen = Self::new(self.catalogue.clone());
        chosen.entries.reserve_exact(indices.len());
        for rule in indices.map(|index| self.at(index)) {
            chosen.entries.push(Entry { start: chosen.items.len(), ..*rule.entry });
            chosen.items.extend_from_slice(rule.items);
        }
        chosen
    }

    #[inline]
    pub(crate) fn at(&self, index: usize) -> Rule<'_> {
        let entry = &self.entries[index];
        let items = &self.items[entry.start..][..entry.len as usize];
        Rule { catalogue: &self.catalogue, items, entry }
    }

    /// The rule at `index`.
    pub fn get(&self, index: usize) -> Option<Rule<'_>> {
        (index < self.len()).then(|| self.at(index))
    }

    /// Every rule, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Rule<'_>> + DoubleEndedIterator + Clone {
        (0..self.len()).map(|index| self.at(index))
    }

    /// The number of rules.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The names of the items.
    pub fn catalogue(&self) -> &Arc<Catalogue> {
        &self.catalogue
    }

    /// The rules for which `keep` is true.
    #[must_use]
    pub fn filter(&self, mut keep: impl FnMut(Rule<'_>) -> bool) -> Self {
        let kept: Vec<usize> = (0..self.len()).filter(|&index| keep(self.at(index))).collect();
        self.select(kept.into_iter())
    }

    /// The same rules with their counts in other data, where items are matched by label.
    #[must_use]
    pub fn rescore(&self, evidence: &Evidence<'_>) -> Self {
        let mut rescored = self.clone();
        for (entry, rule) in rescored.entries.iter_mut().zip(self.iter()) {
            entry.table = evidence.table(rule);
        }
        rescored
    }

    /// Ranks the rules.
    pub fn rank(&self, ranker: &Ranker<'_>) -> Ranking {
        let ranking = rank::rank(self, ranker, &Dimensions::flat(&self.catalogue));
        finished(ranking).expect("rules in memory are read without fail")
    }
}

impl Blocks for RuleSet {
    type Scratch = ();

    fn blocks(&self) -> usize {
        self.len().div_ceil(SLOTS)
    }

    fn container(&self) -> (RuleSet, usize) {
        (Self::new(self.catalogue.clone()), usize::MAX)
    }

    fn read(
        &self,
        (): &mut (),
        block: usize,
        slots: u64,
        mut visit: impl FnMut(usize, Split<'_>) -> Result<(), Stop>,
    ) -> Result<Tally, Stop> {
        let mut tally = Tally::default();
        for slot in (0..SLOTS).filter(|slot| slots >> slot & 1 == 1) {
            let Some(rule) = self.get(block * SLOTS + slot) else { break };
            let (items, consequent, table) = (rule.items, rule.consequent(), rule.table());
            visit(slot, Split { items, consequent, table })?;
            tally.kept += 1;
        }
        Ok(tally)
    }
}

#[cfg(test)]
mod tests {
    use std::assert_matches;

    use super::*;

    #[test]
    fn room_that_cannot_be_had_is_an_error() {
        let mut rules = RuleSet::new(Arc::default());
        assert_eq!(rules.make_room(3), Ok(()));
        assert_matches!(rules.make_room(usize::MAX / 16), Err(RuleError::OutOfMemory { .. }));
    }
}
