//! Entropy weights and top-k ranking against the textbook steps on whole columns.

use proptest::prelude::*;
use rule_metrics::Orientation::{Benefit, Cost};
use rule_metrics::itemset_core::Transactions;
use rule_metrics::{EntropyWeights, Formula, Measure, Metric, Ranker, Ranking, RuleSearch, Side};

use crate::{assert_close, at_least, baskets, confident, mined, rules_of, seeded};

const INF: f64 = f64::INFINITY;

fn fitted(columns: &[&[f64]]) -> EntropyWeights {
    EntropyWeights::fit(columns.iter().map(|&column| (column, Benefit))).unwrap()
}

fn lines(ranking: &Ranking) -> Vec<String> {
    ranking.iter().map(|(rule, _)| rule.to_string()).collect()
}

#[test]
fn a_constant_column_has_no_weight() {
    let weights = fitted(&[&[5.0, 5.0, 5.0], &[0.0, 1.0, 1.0], &[1.0, 1.0, 4.0]]);
    for (&found, expected) in weights.weights().iter().zip([0.0, 0.269577, 0.730423]) {
        assert_close(found, expected, 5e-7);
    }
    assert!(!weights.is_degenerate());
    assert_eq!(fitted(&[&[0.3, 0.1 + 0.2], &[1.0, 2.0]]).weights(), [0.0, 1.0]);
}

#[test]
fn columns_that_tell_nothing_get_equal_weights_and_a_flag() {
    let columns: [[&[f64]; 2]; 4] =
        [[&[3.0], &[0.5]], [&[2.0; 3], &[INF; 3]], [&[f64::NAN; 2], &[0.0; 2]], [&[], &[]]];
    for weights in columns.iter().map(|columns| fitted(columns)) {
        assert_eq!((weights.weights(), weights.is_degenerate()), (&[0.5, 0.5][..], true));
    }
}

#[test]
fn infinite_and_undefined_values_scale_to_the_ends() {
    let scaled = |column: &[f64], orientation| {
        let weights = EntropyWeights::fit([(column, orientation)]).unwrap();
        column.iter().map(|&value| weights.score([value])).collect::<Vec<_>>()
    };
    let mixed = [1.0, 2.0, 3.0, INF, -INF, f64::NAN];
    assert_eq!(scaled(&mixed, Benefit), [0.0, 0.5, 1.0, 1.0, 0.0, 0.0]);
    assert_eq!(scaled(&mixed, Cost), [1.0, 0.5, 0.0, 0.0, 1.0, 0.0]);
    assert_eq!(scaled(&[2.0, 2.0, INF], Benefit), [0.0, 0.0, 1.0]);
    assert_eq!(scaled(&[2.0, 2.0, INF], Cost), [1.0, 1.0, 0.0]);
    assert_eq!(scaled(&[INF, f64::NAN], Benefit), [1.0, 0.0]);
}

#[test]
fn a_users_measure_filters_and_ranks() {
    let misses = || Formula::new("misses", |table| table.x_only()).with_orientation(Cost);
    let query = confident(0.0).with_threshold(misses(), 1.0).unwrap();
    let ranking = rules_of(&baskets("ab ab a ac c"), 1, &query).rank(&Ranker::by(misses()));
    let scored: Vec<_> = ranking.iter().map(|(rule, score)| format!("{rule} {score}")).collect();
    assert_eq!(scored, ["b → a 0", "c → a 1"]);
}

#[test]
fn restatements_give_way_to_the_better_rule() {
    let mut rows = Transactions::builder();
    for (row, weight) in [
        ("month=7 season=summer storm", 20),
        ("month=8 season=summer storm", 10),
        ("month=8 season=summer", 2),
        ("month=1 season=winter", 30),
        ("texas ercot attack", 25),
        ("texas attack", 1),
    ] {
        rows.push_labels(row.split(' '), weight).unwrap();
    }
    let data = rows.build();
    let itemsets = mined(&data, &at_least(5));
    let query = confident(0.8).with_hierarchy(["month", "season"]);
    let ranker = Ranker::by(Metric::Count).with_restatement_pruning(&data);
    let search = RuleSearch::new(&data, &itemsets, &query).unwrap();
    let ranking = search.rank(&ranker).unwrap();
    assert_eq!(lines(&ranking), ["season=summer → storm", "texas → attack"]);
    assert_eq!(ranking.tally().restating + 2, search.count().unwrap().kept);
    assert_eq!(lines(&search.rank(&ranker.with_top(1)).unwrap()), ["season=summer → storm"]);
}

#[test]
fn a_refinement_stays_unless_asked_to_go() {
    let data = baskets("abf abf af af af a a b c c c c");
    let query = confident(0.5).with_consequent(Side::among(["f"]));
    let (rules, ranker) = (rules_of(&data, 2, &query), || Ranker::by(Metric::Count));
    assert_eq!(lines(&rules.rank(&ranker().with_restatement_pruning(&data))), ["a → f", "b → f"]);
    let narrower = rules.filter(|rule| rule.to_string() != "b → f");
    assert_eq!(narrower.rank(&ranker().with_restatement_pruning(&data)).rules().len(), 2);
    assert_eq!(lines(&narrower.rank(&ranker().with_refinement_pruning(&data))), ["a → f"]);
}

/// The weights and the scores, step by step as published.
fn textbook(columns: &[Vec<f64>]) -> (Vec<f64>, Vec<f64>) {
    let rows = columns[0].len();
    let scale = |column: &Vec<f64>| {
        let (min, max) = column.iter().fold((INF, -INF), |(min, max), &v| (v.min(min), v.max(max)));
        column.iter().map(|value| (value - min) / (max - min)).collect::<Vec<f64>>()
    };
    let scaled: Vec<Vec<f64>> = columns.iter().map(scale).collect();
    let divergence = |y: &Vec<f64>| {
        let total: f64 = y.iter().sum();
        let terms = y.iter().map(|y| y / total).filter(|&p| p > 0.0).map(|p| p * p.ln());
        1.0 + terms.sum::<f64>() / (rows as f64).ln()
    };
    let total: f64 = scaled.iter().map(divergence).sum();
    let weights: Vec<f64> = scaled.iter().map(|y| divergence(y) / total).collect();
    let score =
        |row| scaled.iter().zip(&weights).map(|(y, weight): (&Vec<f64>, _)| weight * y[row]).sum();
    (weights.clone(), (0..rows).map(score).collect())
}

proptest! {
    #![proptest_config(seeded(20))]

    /// There are thousands of itemsets, so blocks are skipped and threads take part.
    #[test]
    fn the_top_is_that_of_scoring_and_sorting_every_rule(
        rows in prop::collection::vec(prop::collection::vec(0..13u8, 8..30), 30..60),
        top in 1..200usize,
        (prune, longest) in (any::<bool>(), prop::sample::select(&[1, 13])),
    ) {
        let data = Transactions::from_labels(rows.iter().map(|row| row.iter().map(u8::to_string)));
        let itemsets = mined(&data, &at_least(2));
        let query = confident(0.8).with_consequent(Side::any().with_len(..=longest).unwrap());
        let query = query.with_redundancy_pruning(prune);
        let search = RuleSearch::new(&data, &itemsets, &query).unwrap();
        let rules = search.collect().unwrap();

        let metrics = [Metric::Support, Metric::Confidence, Metric::Lift, Metric::Imbalance];
        let column = |metric: Metric| {
            let sign = if metric.orientation() == Cost { -1.0 } else { 1.0 };
            rules.iter().map(|rule| sign * rule.measure(&metric)).collect()
        };
        let (weights, mut scores) = textbook(&metrics.map(column));
        scores.sort_by(|left, right| right.total_cmp(left));
        let ranker = Ranker::by_entropy(metrics).unwrap().with_top(top);
        for ranking in [search.rank(&ranker).unwrap(), rules.rank(&ranker)] {
            prop_assert_eq!(ranking.rules().len(), top.min(rules.len()));
            ranking.weights().zip(&weights).for_each(|((_, found), &weight)| assert_close(found, weight, 1e-9));
            ranking.iter().zip(&scores).for_each(|((_, found), &score)| assert_close(found, score, 1e-9));
        }

        let mut sorted: Vec<_> = rules.iter().collect();
        sorted.sort_by_key(|rule| {
            let better = std::cmp::Reverse((rule.confidence().to_bits(), rule.count()));
            (better, rule.items().len(), rule.antecedent(), rule.consequent())
        });
        let expected: Vec<String> = sorted.iter().take(top).map(ToString::to_string).collect();
        prop_assert_eq!(lines(&search.rank(&Ranker::by(Metric::Confidence).with_top(top)).unwrap()), expected);
    }
}
