//! Rules that say again what a better one has said.

use hashbrown::HashSet;
use itemset_core::{Item, Transactions};

use crate::dimensions::Dimensions;
use crate::{Contingency, Evidence, Measure, Metric, Ranker, Rule, RuleSet};

/// How alike two rules' rows must be.
const ALIKE: f64 = 0.9;
/// Comparing each rule with all before it would make a long list quadratic.
const COMPARED: usize = 1000;

/// What an item is about: its dimension, or with no attribute, itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    Dimension(usize),
    Item(Item),
}

/// Gives an itemset's count in the data, if it can without reading the rows.
type KnownCount<'a> = &'a dyn Fn(&[Item]) -> Option<u64>;

/// Goes down a ranking and keeps the rules that restate none before them.
pub(super) struct Distinct<'a> {
    evidence: Evidence<'a>,
    known_count: KnownCount<'a>,
    rows: f64,
    dimensions: &'a Dimensions,
    wanted: usize,
    drop_refinements: bool,
    examined: usize,
    kept: Vec<usize>,
    /// Those of the first rules kept.
    subjects: Vec<Vec<Subject>>,
    itemsets: HashSet<Vec<Item>>,
}

impl<'a> Distinct<'a> {
    pub(super) fn new(
        data: &'a Transactions,
        known_count: KnownCount<'a>,
        dimensions: &'a Dimensions,
        ranker: &Ranker<'_>,
    ) -> Self {
        Self {
            evidence: Evidence::new(data),
            known_count,
            rows: data.total_weight() as f64,
            dimensions,
            wanted: ranker.top,
            drop_refinements: ranker.drop_refinements,
            examined: 0,
            kept: Vec::new(),
            subjects: Vec::new(),
            itemsets: HashSet::new(),
        }
    }

    /// Goes on down `ranked`, which starts with the rules already seen, and says whether it now has
    /// enough.
    pub(super) fn extend(&mut self, ranked: &RuleSet) -> bool {
        while self.kept.len() < self.wanted
            && let Some(rule) = ranked.get(self.examined)
        {
            let mut items = rule.items().to_vec();
            items.sort_unstable();
            if self.itemsets.insert(items) {
                let subjects = self.subjects_of(rule);
                let mut better = self.kept.iter().zip(&self.subjects).rev();
                if !better.any(|(&at, of)| {
                    self.drop_refinements && refines(rule, ranked.at(at))
                        || self.restates((rule, &subjects), (ranked.at(at), of))
                }) {
                    self.kept.push(self.examined);
                    self.subjects.extend((self.subjects.len() < COMPARED).then_some(subjects));
                }
            }
            self.examined += 1;
        }
        self.kept.len() == self.wanted
    }

    pub(super) fn kept(&self) -> &[usize] {
        &self.kept
    }

    pub(super) fn passed_over(&self) -> usize {
        self.examined - self.kept.len()
    }

    fn subjects_of(&self, rule: Rule<'_>) -> Vec<Subject> {
        let subject = |&item: &Item| {
            self.dimensions
                .of(rule.catalogue(), item)
                .map_or(Subject::Item(item), Subject::Dimension)
        };
        let mut subjects: Vec<Subject> = rule.items().iter().map(subject).collect();
        subjects.sort_unstable();
        subjects
    }

    fn restates(&self, rule: (Rule<'_>, &[Subject]), better: (Rule<'_>, &[Subject])) -> bool {
        let (ours, theirs) = (rule.0.table().both(), better.0.table().both());
        let fewer = ours.min(theirs);
        let alike = |shared: f64| {
            let rows = Contingency::from_margins(shared, ours, theirs, self.rows, 0.0);
            let nested =
                shared >= ALIKE * fewer && rule.1 == better.1 && differ_by_level(rule.0, better.0);
            nested || shared == ours.max(theirs) || Metric::Phi.of(&rows) >= ALIKE
        };
        // Rows are counted only if the greatest possible overlap would be enough.
        alike(fewer)
            && rule.1.iter().any(|subject| better.1.contains(subject))
            && alike(self.overlap(rule.0, better.0) as f64)
    }

    /// The weight of the rows that hold all the items of both rules.
    fn overlap(&self, first: Rule<'_>, second: Rule<'_>) -> u64 {
        let extra = second.items().iter().filter(|item| !first.items().contains(item));
        let union: Vec<Item> = first.items().iter().chain(extra).copied().collect();
        (self.known_count)(&union)
            .unwrap_or_else(|| self.evidence.count_of(first.catalogue(), &union))
    }
}

/// Whether one rule has all the items of the other.
fn refines(first: Rule<'_>, second: Rule<'_>) -> bool {
    let shared = first.items().iter().filter(|item| second.items().contains(item)).count();
    shared == first.items().len().min(second.items().len())
}

/// Whether no item of `first` gives another value to an attribute of `second`.
fn differ_by_level(first: Rule<'_>, second: Rule<'_>) -> bool {
    let attribute = |&item: &Item| first.catalogue().attribute(item);
    let mut own = first.items().iter().filter(|item| !second.items().contains(item));
    own.all(|item| second.items().iter().all(|other| attribute(other) != attribute(item)))
}
