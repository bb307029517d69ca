//! Reading, settings and saving.

use std::assert_matches;

use itemset_core::{Query, QueryError, Shard, Transactions, TransactionsError, fimi};
use proptest::collection::vec;
use proptest::prelude::*;

fn numbers(data: &Transactions) -> Vec<Vec<u32>> {
    let number = |&item| data.catalogue().label(item).parse().unwrap();
    data.rows().map(|row| row.items.iter().map(number).collect()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn fimi_text_reads_as_a_plain_split_does(
        rows in vec(vec((any::<u32>(), 0..32u32).prop_map(|(number, shift)| number >> shift), 0..30), 1..20),
        copies in prop_oneof![Just(1usize), Just(90)],
        gap in prop_oneof![Just(" "), Just("\t"), Just("  ")],
        end in prop_oneof![Just("\n"), Just("\r\n"), Just("\r"), Just(" \n")],
    ) {
        let mut rows = vec![rows; copies].concat();
        let line = |row: &Vec<u32>| row.iter().map(u32::to_string).collect::<Vec<_>>().join(gap) + end;
        let text: String = rows.iter().map(line).collect();
        for row in &mut rows {
            row.sort();
            row.dedup();
        }
        prop_assert_eq!(&numbers(&fimi::read(text.as_bytes()).unwrap()), &rows);
        if rows.last().is_some_and(|row| !row.is_empty()) {
            prop_assert_eq!(&numbers(&fimi::read(text.trim_end().as_bytes()).unwrap()), &rows);
        }
    }
}

#[test]
fn anything_but_a_whole_number_is_named_with_its_line() {
    for word in ["x", "1.5", "-3", "2,4", "4294967296", "温度", &"9".repeat(20)] {
        let error = fimi::read(format!("1 2\n\n3 {word} 4\n").as_bytes()).unwrap_err().to_string();
        assert!(error.contains("line 3") && error.contains(word), "{error}");
    }
    assert!(fimi::read("7".repeat(200_000).as_bytes()).is_err());
}

#[test]
fn bad_settings_are_refused() {
    for support in [0.0, -0.1, f64::NAN, 5.0] {
        assert_matches!(Query::min_support(support), Err(QueryError::SupportOutOfRange { .. }));
    }
    let query = || Query::min_count(1).unwrap();
    assert!(
        Query::min_count(0).is_err()
            && Query::top_k(0).is_err()
            && query().with_max_len(0).is_err()
    );
    assert!(query().with_max_len(2).unwrap().with_min_len(3).is_err());
    assert!(query().with_min_all_confidence(f64::NAN).is_err());
    assert!(["0/2", "3/2", "2", "a/b"].iter().all(|text| text.parse::<Shard>().is_err()));
}

#[test]
fn a_refused_row_leaves_the_others_whole() {
    let mut builder = Transactions::builder();
    builder.push_labels(["1"], Transactions::MAX_WEIGHT - 1).unwrap();
    assert_eq!(builder.push_labels(["2"], 2), Err(TransactionsError::TooHeavy { row: 2 }));
    assert_eq!(builder.push_labels(["2"], 0), Err(TransactionsError::ZeroWeight { row: 2 }));
    builder.push_labels(["3"], 1).unwrap();
    assert_eq!(numbers(&builder.build()), [[1], [3]]);
}

#[cfg(feature = "serde")]
#[test]
fn saved_itemsets_load_whole_or_not_at_all() {
    use itemset_core::Itemsets;

    let saved = r#"{"format_version":1,"total_weight":4,"closed":false,"catalogue":[{"attribute":null,"level":"T,1"},{"attribute":"bus","level":"28 V"},{"attribute":null,"level":"温度"}],"itemsets":[[[0],3],[[0,1,2],2]]}"#;
    let loaded: Itemsets = serde_json::from_str(saved).unwrap();
    assert_eq!(loaded.count_of(["温度", "T,1", "bus=28 V"]), Some(2));
    assert_eq!(loaded.count_of(["T,1", "bus=28 V"]), None);
    assert_eq!(serde_json::to_string(&loaded).unwrap(), saved);

    for (whole, damaged, cause) in [
        (":1,", ":2,", "version 2"),
        ("1,2]", "1,3]", "itemset 2"),
        ("],3]", "],5]", "itemset 1"),
        ("温度", "T,1", "twice"),
    ] {
        let error = serde_json::from_str::<Itemsets>(&saved.replace(whole, damaged)).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
