//! What a set of rows says about any rule.

use std::sync::OnceLock;

use itemset_core::{Catalogue, Item, RowIndex, SupportLookup, Transactions};

use crate::gaps::{Gaps, gather};
use crate::{Contingency, Rule};

/// Checks rules against transactions, which need not be those that they came from.
///
/// Items are matched by label; one that the transactions lack is in no row. A row in which one of a
/// rule's attributes is unknown neither supports nor violates it.
///
/// ```
/// # use itemset_core::{Miner, Query, Transactions};
/// # use rule_metrics::{Evidence, RuleQuery, RuleSearch};
/// let old = Transactions::from_labels([vec!["arc", "trip"], vec!["arc", "trip"], vec!["trip"]]);
/// let found = fptree::FpGrowth::new().collect(&old, &Query::min_count(2)?)?;
/// let rules = RuleSearch::new(&old, &found, &RuleQuery::min_confidence(1.0)?)?.collect()?;
/// let rule = rules.get(0).unwrap();
/// assert_eq!(rule.to_string(), "arc → trip");
///
/// let new = Transactions::from_labels([vec!["trip", "arc"], vec!["ice"], vec!["arc"]]);
/// let evidence = Evidence::new(&new);
/// assert_eq!((evidence.supporting(rule), evidence.violating(rule)), (vec![0], vec![2]));
/// assert_eq!(rules.rescore(&evidence).get(0).unwrap().confidence(), 0.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Evidence<'a> {
    data: &'a Transactions,
    index: OnceLock<RowIndex<'a>>,
    gaps: Option<Gaps>,
}

impl<'a> Evidence<'a> {
    /// The evidence of `data`, which is indexed at first use.
    pub fn new(data: &'a Transactions) -> Self {
        Self { data, index: OnceLock::new(), gaps: Gaps::of(data) }
    }

    pub(crate) fn gaps(&self) -> Option<&Gaps> {
        self.gaps.as_ref()
    }

    fn index(&self) -> &RowIndex<'a> {
        self.index.get_or_init(|| RowIndex::new(self.data))
    }

    /// The items under our numbers, unless one is in no row.
    fn translate(&self, from: &Catalogue, items: &[Item]) -> Option<Vec<Item>> {
        let ours = self.data.catalogue();
        if std::ptr::eq(from, &**ours) {
            return Some(items.to_vec());
        }
        items.iter().map(|&item| ours.find(from.label(item))).collect()
    }

    fn markers(&self, rule: Rule<'_>) -> Vec<Item> {
        let marker = |&item: &Item| self.gaps.as_ref()?.marker(rule.catalogue(), item);
        let mut markers = Vec::new();
        gather(&mut markers, rule.items().iter().filter_map(marker));
        markers
    }

    /// The rule's counts in these rows.
    pub fn table(&self, rule: Rule<'_>) -> Contingency {
        let markers = self.markers(rule);
        let count = |items: &[Item]| {
            let Some(items) = self.translate(rule.catalogue(), items) else { return 0.0 };
            let lost = self.gaps.as_ref().map_or(0, |gaps| gaps.lost(&items, &markers));
            (self.count(&items).unwrap_or(0) - lost) as f64
        };
        let [both, x, y, rows] =
            [rule.items(), rule.antecedent(), rule.consequent(), &[]].map(count);
        Contingency::from_margins(both, x, y, rows, self.data.total_weight() as f64 - rows)
    }

    pub(crate) fn is_of(&self, data: &Transactions) -> bool {
        std::ptr::eq(self.data, data)
    }

    /// The weight of the rows that hold `items` of another catalogue.
    pub(crate) fn count_of(&self, from: &Catalogue, items: &[Item]) -> u64 {
        self.translate(from, items).and_then(|items| self.count(&items)).unwrap_or(0)
    }

    fn rows_with(&self, rule: Rule<'_>, items: &[Item]) -> Vec<usize> {
        let Some(items) = self.translate(rule.catalogue(), items) else { return Vec::new() };
        let mut rows = self.index().rows_with(&items);
        if let Some(gaps) = &self.gaps {
            let markers = self.markers(rule);
            rows.retain(|&row| gaps.knows(row, &markers));
        }
        rows
    }

    /// The indices of the rows that hold both sides, ascending.
    pub fn supporting(&self, rule: Rule<'_>) -> Vec<usize> {
        self.rows_with(rule, rule.items())
    }

    /// The indices of the rows that hold the antecedent but not the whole consequent, ascending.
    pub fn violating(&self, rule: Rule<'_>) -> Vec<usize> {
        let mut rows = self.rows_with(rule, rule.antecedent());
        if let Some(consequent) = self.translate(rule.catalogue(), rule.consequent()) {
            let lacks = |row, item| self.data.row(row).items.binary_search(item).is_err();
            rows.retain(|&row| consequent.iter().any(|item| lacks(row, item)));
        }
        rows
    }
}

impl SupportLookup for Evidence<'_> {
    fn count(&self, items: &[Item]) -> Option<u64> {
        match items {
            [] => Some(self.data.total_weight()),
            [item] => Some(self.data.item_count(*item)),
            _ => self.index().count(items),
        }
    }
}
