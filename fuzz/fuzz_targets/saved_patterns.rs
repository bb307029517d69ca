//! Damaged itemsets, rules and table codings. One that loads is then used.

#![no_main]

use std::sync::LazyLock;

use arbitrary::Unstructured;
use itemset_core::{Itemsets, Kind, Miner, Query, SupportLookup, Transactions};
use rule_metrics::{Centrality, Evidence, Metric, Ranker, Recommender, RuleNetwork};
use rule_metrics::{RuleQuery, RuleSearch, RuleSet};
use serde_json::{Value, to_value};
use telemetry_prep::baskets::{Coding, Itemiser};
use telemetry_prep::{Column, Table};
use telemine_fuzz::damage::load;
use telemine_fuzz::laws::check_baskets;

struct Valid {
    table: Table,
    baskets: Transactions,
    coding: Value,
    itemsets: [Value; 2],
    rules: Value,
}

static VALID: LazyLock<Valid> = LazyLock::new(|| {
    let table = Table::new(vec![
        Column::from_numbers("oil", vec![1.0, 2.0, 3.0, 4.0, f64::NAN, 6.0, 7.0, 7.0]),
        Column::from_texts("mode", "aaabbbcc".split_inclusive(|_| true).map(Some)),
        Column::from_texts("trip", "yyynnyn?".split_inclusive(|_| true).map(Some)),
    ]);
    let table = table.unwrap();
    let coding = Itemiser::default().fit(&table).unwrap();
    let baskets = coding.apply(&table).unwrap();
    let itemsets = [Kind::All, Kind::Closed].map(|kind| {
        let query = Query::min_count(2).unwrap().with_kind(kind);
        fptree::FpGrowth::default().collect(&baskets, &query).unwrap()
    });
    let search = RuleSearch::new(&baskets, &itemsets[0], &RuleQuery::min_confidence(0.7).unwrap());
    let rules = to_value(search.unwrap().collect().unwrap()).unwrap();
    let itemsets = itemsets.map(|itemsets| to_value(itemsets).unwrap());
    Valid { table, baskets, coding: to_value(coding).unwrap(), itemsets, rules }
});

fn use_itemsets(itemsets: &Itemsets, prune: bool) {
    assert_eq!(itemsets.iter().count(), itemsets.len());
    for itemset in itemsets {
        assert!(itemsets.count_of(itemsets.labels(&itemset)).is_some());
        assert!(itemsets.count(itemset.items()) <= Some(itemsets.total_weight()));
    }
    let query = RuleQuery::min_confidence(0.1).unwrap().with_redundancy_pruning(prune);
    let searches = [
        RuleSearch::from_itemsets(itemsets, &query),
        RuleSearch::new(&VALID.baskets, itemsets, &query),
    ];
    for search in searches.iter().flatten() {
        let _ = (search.count(), search.rank(&Ranker::default().with_top(3)));
        search.collect().iter().for_each(use_rules);
    }
}

fn use_rules(rules: &RuleSet) {
    for rule in rules.iter() {
        assert!(!rule.to_string().is_empty());
        Metric::ALL.iter().for_each(|metric| _ = rule.measure(metric));
    }
    assert_eq!(rules.rank(&Ranker::default()).rules().len(), rules.len());
    assert_eq!(rules.rescore(&Evidence::new(&VALID.baskets)).len(), rules.len());
    Recommender::new(rules, &Metric::Lift).recommend(["mode=a", "trip=n"]);
    let network = RuleNetwork::new(rules);
    network.ranked_rules(Centrality::Betweenness);
    network.write_dot(std::io::sink()).unwrap();
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, edits)) = input.split_first() else { return };
    let edits = &mut Unstructured::new(edits);
    match usize::from(choice % 4) {
        kind @ (0 | 1) => {
            load(&VALID.itemsets[kind], edits).inspect(|found| use_itemsets(found, choice > 127));
        }
        2 => drop(load(&VALID.rules, edits).inspect(use_rules)),
        _ => {
            let coding: Option<Coding> = load(&VALID.coding, edits);
            coding.iter().flat_map(|coding| coding.apply(&VALID.table)).for_each(|baskets| {
                check_baskets(&baskets);
                assert_eq!(baskets.len(), VALID.table.row_count());
            });
        }
    }
});
