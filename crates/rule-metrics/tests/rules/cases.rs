//! Small inputs of the kinds that rule miners get wrong.

use std::assert_matches;
use std::ops::ControlFlow;

use rule_metrics::itemset_core::{Kind, RowIndex, Transactions, fimi};
use rule_metrics::{Metric, Ranker, RuleError, RuleQuery, RuleSearch, RuleSet, Side, Significance};

use crate::{at_least, baskets, confident, mined, rules_of};

fn confidences(rules: &RuleSet) -> Vec<String> {
    let mut lines: Vec<_> =
        rules.iter().map(|rule| format!("{rule} {}", rule.confidence())).collect();
    lines.sort();
    lines
}

fn one_item() -> Side {
    Side::any().with_len(..=1).unwrap()
}

#[test]
fn a_rule_on_the_limit_passes() {
    let rules = rules_of(&baskets("ab ab ab a c"), 1, &confident(0.75));
    assert_eq!(confidences(&rules), ["a → b 0.75", "b → a 1"]);
}

#[test]
fn empty_rows_count() {
    let rules = rules_of(&baskets("ab ab _ _"), 2, &confident(0.5));
    assert!(rules.iter().map(|rule| (rule.support(), rule.lift())).eq([(0.5, 2.0); 2]));
    assert!(rules_of(&baskets("ab ab _ _"), 3, &confident(0.5)).is_empty());
}

#[test]
fn a_fixed_consequent() {
    let query = confident(0.75).with_consequent(Side::among(["f"]));
    let rules = rules_of(&baskets("abf abf af a b bf c"), 2, &query);
    assert_eq!(confidences(&rules), ["a → f 0.75", "a, b → f 1", "b → f 0.75"]);
}

#[test]
fn long_consequents() {
    let data = baskets("abc abc ab a");
    assert_eq!(rules_of(&data, 2, &confident(0.5)).len(), 12);
    assert_eq!(rules_of(&data, 2, &confident(0.5).with_consequent(one_item())).len(), 9);
}

#[test]
fn a_rule_that_adds_nothing_is_pruned() {
    let query = confident(0.7).with_consequent(Side::among(["f"]));
    let data = baskets("abf abf af af b c");
    assert_eq!(confidences(&rules_of(&data, 2, &query)), ["a → f 1", "a, b → f 1"]);
    assert_eq!(confidences(&rules_of(&data, 2, &query.with_redundancy_pruning(true))), ["a → f 1"]);
}

#[test]
fn maximal_sets_are_recounted_or_refused() {
    let data = baskets("abc abc ab ad ad");
    let (maximal, query) = (mined(&data, &at_least(2).with_kind(Kind::Maximal)), confident(1.0));
    let expected = ["a, c → b 1", "b, c → a 1", "c → a, b 1", "d → a 1"];
    let index = RowIndex::new(&data);
    for search in [
        RuleSearch::new(&data, &maximal, &query),
        RuleSearch::from_lookup(&index, &maximal, &query),
    ] {
        assert_eq!(confidences(&search.unwrap().collect().unwrap()), expected);
    }
    let alone = RuleSearch::from_itemsets(&maximal, &query).unwrap();
    assert_matches!(alone.count(), Err(RuleError::MissingCount { .. }));
}

#[test]
fn unknown_is_not_absent() {
    let mut rows = Transactions::builder();
    rows.push_labels(["a=1", "b=1"], 2).unwrap();
    rows.push_labels(["a=1"], 1).unwrap();
    let b = rows.catalogue_mut().intern_attribute("b");
    rows.mark_unknown(b);
    rows.push_labels(["a=1", "b=0"], 1).unwrap();
    rows.push_labels(["a=0", "b=0"], 1).unwrap();
    let rules = rules_of(&rows.build(), 2, &confident(0.6).with_consequent(Side::among(["b"])));
    let rule = rules.get(0).unwrap();
    assert_eq!((rule.to_string().as_str(), rule.confidence()), ("a=1 → b=1", 2.0 / 3.0));
    assert_eq!((rule.support(), rule.measure(&Metric::Representativity)), (0.5, 0.8));
}

#[test]
fn an_item_with_no_attribute_is_unknown_under_its_own_name() {
    let mut rows = Transactions::builder();
    for row in [&["a", "b"][..], &["a", "b"], &[], &["a"], &["a"]] {
        rows.push_labels(row, 1).unwrap();
    }
    let b = rows.catalogue_mut().intern_attribute("b");
    rows.mark_unknown(b);
    let rules = rules_of(&rows.build(), 2, &confident(0.6).with_consequent(Side::among(["b"])));
    assert_eq!(rules.get(0).unwrap().confidence(), 2.0 / 3.0);
}

#[test]
fn an_alarm_flood_gives_its_short_rules_and_refuses_the_rest() {
    let row: Vec<String> = (0..100).map(|alarm| alarm.to_string()).collect();
    let data = Transactions::from_labels([&row, &row]);
    let closed = mined(&data, &at_least(2).with_kind(Kind::Closed));
    let count = |query: RuleQuery| RuleSearch::new(&data, &closed, &query)?.count();
    assert_eq!(count(confident(0.9).with_consequent(one_item())).unwrap().kept, 100);
    assert_eq!(count(confident(0.9).with_antecedent(one_item())).unwrap().kept, 100);
    let two_items = Side::any().with_len(2..=2).unwrap();
    assert_eq!(count(confident(0.9).with_antecedent(two_items)).unwrap().kept, 4950);
    assert_matches!(count(confident(0.9)), Err(RuleError::TooManySplits { length: 100, .. }));
}

#[test]
fn a_limit_is_an_error_and_a_sink_can_stop() {
    let data = baskets("abc abc");
    let itemsets = mined(&data, &at_least(1));
    let search = RuleSearch::new(&data, &itemsets, &confident(0.5).with_limit(11)).unwrap();
    assert_eq!(search.collect(), Err(RuleError::TooManyRules { limit: 11 }));
    assert!(search.rank(&Ranker::default()).is_err());
    assert_eq!(search.rank(&Ranker::default().with_top(11)).unwrap().tally().outranked, 1);
    let mut seen = 0;
    let outcome = search.for_each(|_| {
        seen += 1;
        if seen == 3 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    assert_eq!((outcome, seen), (Ok(ControlFlow::Break(())), 3));
}

#[test]
fn bad_settings_are_typed_errors() {
    for given in [-0.1, 80.0, f64::NAN] {
        assert_matches!(RuleQuery::min_confidence(given), Err(RuleError::NotAFraction { .. }));
        assert!(Significance::new(given).is_err());
    }
    assert_eq!(Side::any().with_len(..1), Err(RuleError::NoSuchLength { min: 1, max: 0 }));
    let (data, other) = (baskets("ab"), baskets("ac"));
    let itemsets = mined(&data, &at_least(1));
    let error = |data, query| RuleSearch::new(data, &itemsets, &query).unwrap_err();
    let with_a = || Side::any().with_required(["a"]);
    assert_eq!(error(&other, confident(0.5)), RuleError::ForeignItemsets);
    assert_eq!(
        error(&data, confident(0.5).with_consequent(Side::among(["z"]))),
        RuleError::UnknownItem { label: "z".into() }
    );
    assert_eq!(
        error(&data, confident(0.5).with_antecedent(with_a()).with_consequent(with_a())),
        RuleError::ConflictingSides { label: "a".into() }
    );
}

#[test]
#[ignore = "needs TELEMINE_DATA"]
fn chess_has_the_known_number_of_rules() {
    let folder = std::path::PathBuf::from(std::env::var_os("TELEMINE_DATA").unwrap());
    let data = fimi::read(std::fs::File::open(folder.join("fimi/chess.dat")).unwrap()).unwrap();
    let itemsets = mined(&data, &at_least(2400));
    for (side, expected) in [(Side::any(), 2_152_419), (one_item(), 123_435)] {
        let search =
            RuleSearch::new(&data, &itemsets, &confident(0.8).with_consequent(side)).unwrap();
        assert_eq!(search.count().unwrap().kept, expected);
        assert_eq!(search.rank(&Ranker::default().with_top(5)).unwrap().tally().found(), expected);
    }
}

#[test]
fn a_search_past_its_ceiling_is_refused_before_it_starts() {
    // Each of 14 items goes left, right or nowhere, and neither side is empty.
    let rules = 3u64.pow(14) - 2 * 2u64.pow(14) + 1;
    let data = baskets("abcdefghijklmn abcdefghijklmn _");
    let itemsets = mined(&data, &at_least(2));
    let search = |ceiling| RuleSearch::new(&data, &itemsets, &confident(0.5).with_ceiling(ceiling));
    assert_eq!(search(rules / 2).unwrap_err(), RuleError::Explosive { ceiling: rules / 2 });
    assert_eq!(search(rules * 2).unwrap().count().unwrap().kept, rules);
}

#[test]
fn ranking_what_survives_pruning_is_the_same_as_collecting_it_first() {
    let row = |row: u64| {
        (0..12)
            .filter(move |item| ((row * row * 2_654_435_761) >> (2 * item + 9)) & 3 != 0)
            .map(|item| item.to_string())
    };
    let data = Transactions::from_labels((0..300).map(row));
    let itemsets = mined(&data, &at_least(50));
    let search =
        RuleSearch::new(&data, &itemsets, &confident(0.4).with_redundancy_pruning(true)).unwrap();
    let (all, ranker) = (search.collect().unwrap(), Ranker::default().with_top(40));
    assert!(all.len() > 1000);
    assert_eq!(search.rank(&ranker).unwrap().rules(), all.rank(&ranker).rules());
}
