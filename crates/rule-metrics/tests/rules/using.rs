//! Rules at work: on new rows, on a partial basket, as a network, and saved.

use std::sync::Arc;

use rule_metrics::itemset_core::{Catalogue, Transactions};
use rule_metrics::{Centrality, Contingency, Evidence, Metric, Recommender, RuleNetwork, RuleSet};

use crate::{assert_close, baskets, confident, rules_of};

/// Rules from `(antecedent, consequent, confidence in tenths)`, with spaces between items.
fn written(rules: &[(&str, &str, u64)]) -> RuleSet {
    let mut catalogue = Catalogue::new();
    let mut side = |labels: &str| labels.split(' ').map(|label| catalogue.intern(label)).collect();
    let sides: Vec<(Vec<_>, Vec<_>)> =
        rules.iter().map(|rule| (side(rule.0), side(rule.1))).collect();
    let mut set = RuleSet::new(Arc::new(catalogue));
    for ((antecedent, consequent), (.., tenths)) in sides.iter().zip(rules) {
        set.push(antecedent, consequent, Contingency::new(*tenths, 10 - tenths, 5, 5)).unwrap();
    }
    set
}

#[test]
fn rows_support_violate_or_say_nothing() {
    let rules = written(&[("a=1", "b=1", 9), ("a=1", "unseen", 9), ("unseen", "b=1", 9)]);
    let mut rows = Transactions::builder();
    for row in ["b=0 a=1", "b=1 a=1", "a=0 b=1", "a=1"] {
        rows.push_labels(row.split(' '), 3).unwrap();
    }
    let b = rows.catalogue_mut().intern_attribute("b");
    rows.mark_unknown(b);
    let data = rows.build();
    let evidence = Evidence::new(&data);
    let rows: Vec<_> =
        rules.iter().map(|rule| (evidence.supporting(rule), evidence.violating(rule))).collect();
    assert_eq!(rows, [(vec![1], vec![0]), (vec![], vec![0, 1, 3]), (vec![], vec![])]);
    let rescored = rules.rescore(&evidence);
    assert_eq!(rescored.get(0).unwrap().table(), Contingency::new(3, 3, 3, 0).with_unknown(3));
    assert_eq!(rescored.get(1).unwrap().confidence(), 0.0);
    assert!(rescored.get(2).unwrap().confidence().is_nan());
}

#[test]
fn each_missing_item_is_recommended_once_by_its_best_rule() {
    let rules =
        written(&[("a", "c", 6), ("a b", "c d", 8), ("a", "b", 10), ("e", "f", 10), ("b", "g", 9)]);
    let expected = Recommender::new(&rules, &Metric::Confidence).recommend(["b", "a", "novel"]);
    assert!(expected.iter().map(|item| (item.label, item.value)).eq([
        ("g", 0.9),
        ("c", 0.8),
        ("d", 0.8)
    ]));
}

/// The expected values are from NetworkX.
#[test]
fn centralities_agree_with_networkx() {
    let rules =
        written(&[("a", "b c", 8), ("b c", "d", 6), ("a", "b", 10), ("d", "e", 9), ("d", "a", 5)]);
    let network = RuleNetwork::new(&rules);
    for (centrality, expected) in [
        (Centrality::Degree, [0.75, 0.5, 0.5, 1.0, 0.25]),
        (Centrality::Closeness, [0.45, 0.375, 0.375, 0.5625, 0.5]),
        (Centrality::Betweenness, [0.333333333, 0.083333333, 0.083333333, 0.583333333, 0.0]),
        (Centrality::PageRank, [0.165407041, 0.149072397, 0.133450621, 0.311108081, 0.240961861]),
    ] {
        let mut items = network.ranked_items(centrality);
        items.sort_by_key(|item| item.0);
        items
            .iter()
            .zip(expected)
            .for_each(|(item, expected)| assert_close(item.1, expected, 1e-8));
    }
    assert_eq!(network.ranked_rules(Centrality::Degree)[0].0.to_string(), "d → a");
}

#[test]
fn labels_stay_text_in_dot() {
    let mut dot = Vec::new();
    RuleNetwork::new(&written(&[("5\"\\N", "&lt;", 8)])).write_dot(&mut dot).unwrap();
    let dot = String::from_utf8(dot).unwrap();
    for line in
        [r#"n0 [label="5\"\\N"];"#, r#"n1 [label="&amp;lt;"];"#, r#"n0 -> n1 [label="0.80"];"#]
    {
        assert!(dot.contains(line), "{dot}");
    }
}

#[test]
fn a_malformed_rule_is_refused() {
    let mut rules = rules_of(&baskets("ab"), 1, &confident(1.0));
    let items: Vec<_> = rules.catalogue().items().collect();
    let table = Contingency::new(1, 0, 0, 0);
    assert!(
        rules.push(&items, &[], table).is_err() && rules.push(&items, &items[1..], table).is_err()
    );
    assert_eq!(rules.len(), 2);
}

#[cfg(feature = "serde")]
#[test]
fn saved_rules_come_back_identical_and_damage_is_an_error() {
    let data = Transactions::from_labels([vec!["T,1", "bus 28 V", "温度"], vec!["T,1"], vec![]]);
    let rules = rules_of(&data, 1, &confident(0.5));
    let json = serde_json::to_string(&rules).unwrap();
    let loaded: RuleSet = serde_json::from_str(&json).unwrap();
    assert_eq!(loaded, rules);
    assert!(loaded.iter().any(|rule| rule.measure(&Metric::Conviction) == f64::INFINITY));

    let error = |json: &str| serde_json::from_str::<RuleSet>(json).unwrap_err().to_string();
    assert!(
        error(&json.replace("\"format_version\":1", "\"format_version\":2")).contains("version 2")
    );
    assert!(error(&json.replace("\"consequent\":[0]", "\"consequent\":[7]")).contains("malformed"));
    assert!(error(&json.replace("\"cells\":[", "\"cells\":[99999999999")).contains("no data"));
    assert!(error(&json[..json.len() / 2]).contains("EOF"));
}
