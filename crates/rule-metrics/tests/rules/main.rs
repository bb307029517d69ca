//! Rules, checked against peers' output, a brute-force oracle and small known values.

mod cases;
mod measures;
mod oracle;
mod ranking;
mod using;

use fptree::FpGrowth;
use proptest::test_runner::{Config, RngSeed};
use rule_metrics::itemset_core::{Itemsets, Miner, Query, Transactions};
use rule_metrics::{RuleQuery, RuleSearch, RuleSet};

/// `"ab _ c"` is three rows of one-letter items, the second empty.
fn baskets(rows: &str) -> Transactions {
    let letters =
        |row: &str| row.chars().filter(|&c| c != '_').map(String::from).collect::<Vec<_>>();
    Transactions::from_labels(rows.split(' ').map(letters))
}

fn mined(data: &Transactions, query: &Query) -> Itemsets {
    FpGrowth::new().collect(data, query).unwrap()
}

fn at_least(count: u64) -> Query {
    Query::min_count(count).unwrap()
}

fn confident(confidence: f64) -> RuleQuery {
    RuleQuery::min_confidence(confidence).unwrap()
}

fn rules_of(data: &Transactions, min_count: u64, query: &RuleQuery) -> RuleSet {
    RuleSearch::new(data, &mined(data, &at_least(min_count)), query).unwrap().collect().unwrap()
}

fn seeded(cases: u32) -> Config {
    Config { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::with_cases(cases) }
}

#[track_caller]
fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!(
        found == expected || (found - expected).abs() <= tolerance,
        "{found} is not {expected}"
    );
}
