//! What the rules expect beside a partial basket.

use hashbrown::HashSet;
use itemset_core::Item;

use crate::{Measure, Rule, RuleSet};

/// An item that a basket lacks and a rule expects.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Recommendation<'a> {
    /// The item's label.
    pub label: &'a str,
    /// The best rule that expects it.
    pub rule: Rule<'a>,
    /// That rule's value of the measure.
    pub value: f64,
}

/// Completes partial baskets from rules, which it indexes once.
///
/// ```
/// # use itemset_core::{Miner, Query, Transactions};
/// # use rule_metrics::{Metric, Recommender, RuleQuery, RuleSearch};
/// let faults = Transactions::from_labels([vec!["arc", "trip"], vec!["arc", "trip"], vec!["ice"]]);
/// let found = fptree::FpGrowth::new().collect(&faults, &Query::min_count(2)?)?;
/// let rules = RuleSearch::new(&faults, &found, &RuleQuery::min_confidence(0.8)?)?.collect()?;
/// let expected = Recommender::new(&rules, &Metric::Confidence).recommend(["arc", "ice"]);
/// assert_eq!((expected.len(), expected[0].label, expected[0].value), (1, "trip", 1.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Recommender<'a> {
    rules: &'a RuleSet,
    /// Each rule with its value, best first.
    ranked: Vec<(Rule<'a>, f64)>,
    /// By item, the places in `ranked` of the rules in whose antecedent it is the least used.
    triggered: Vec<Vec<usize>>,
}

impl<'a> Recommender<'a> {
    /// Prefers rules by `measure`, and among equals the earlier one.
    pub fn new(rules: &'a RuleSet, measure: &(impl Measure + ?Sized)) -> Self {
        let mut ranked: Vec<_> = rules.iter().map(|rule| (rule, rule.measure(measure))).collect();
        let merit = |value| measure.orientation().merit(value);
        ranked.sort_by(|left, right| merit(right.1).total_cmp(&merit(left.1)));

        let mut uses = vec![0usize; rules.catalogue().len()];
        rules.iter().flat_map(|rule| rule.antecedent()).for_each(|item| uses[item.index()] += 1);
        let mut triggered = vec![Vec::new(); uses.len()];
        for (place, (rule, _)) in ranked.iter().enumerate() {
            if let Some(item) = rule.antecedent().iter().min_by_key(|item| uses[item.index()]) {
                triggered[item.index()].push(place);
            }
        }
        Self { rules, ranked, triggered }
    }

    /// The items that `basket` lacks and that rules with their antecedent in it expect, each with
    /// its best rule, best first. Labels that no rule knows are ignored.
    pub fn recommend(
        &self,
        basket: impl IntoIterator<Item: AsRef<str>>,
    ) -> Vec<Recommendation<'a>> {
        let catalogue = self.rules.catalogue();
        let mut held: HashSet<Item> =
            basket.into_iter().filter_map(|label| catalogue.find(label.as_ref())).collect();
        let applies = |&place: &usize| {
            self.ranked[place].0.antecedent().iter().all(|item| held.contains(item))
        };
        let candidates = held.iter().flat_map(|item| &self.triggered[item.index()]);
        let mut places: Vec<usize> = candidates.copied().filter(applies).collect();
        places.sort_unstable();

        let mut expected = Vec::new();
        for (rule, value) in places.into_iter().map(|place| self.ranked[place]) {
            for &item in rule.consequent().iter().filter(|&&item| held.insert(item)) {
                expected.push(Recommendation { label: catalogue.label(item), rule, value });
            }
        }
        expected
    }
}
