//! Bins, and tables as items.

use proptest::prelude::*;
use telemetry_prep::baskets::Itemiser;
use telemetry_prep::discretise::{Bins, Clusters, Discretiser, EqualFrequency, EqualWidth};

use crate::{NAN, assert_refused, labels, seeded, wide};

fn sizes(discretiser: impl Discretiser, values: &[f64]) -> Vec<usize> {
    let bins = discretiser.fit(values);
    (0..=bins.edges().len())
        .map(|bin| values.iter().filter(|&&value| bins.index(value) == Some(bin)).count())
        .collect()
}

#[test]
fn ties_share_a_bin_and_none_is_empty() {
    let three = EqualFrequency::new(3).unwrap();
    assert_eq!(sizes(three, &[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 2.0, 3.0]), [6, 1, 2]);
    assert_eq!(sizes(three, &[1.0, 2.0, 3.0, 9.0, 9.0, 9.0, 9.0, 9.0, 9.0]), [2, 1, 6]);
    assert_eq!(sizes(three, &[7.0, 7.0, 7.0]), [3]);
    assert_eq!(sizes(three, &[NAN]), [0]);
    let spread: Vec<f64> =
        (0..30_000).map(|index| f64::from(index * 7919 % 30_000).powi(3)).collect();
    assert_eq!(sizes(three, &spread), [10_000; 3]);
}

#[test]
fn equal_widths_have_the_edges_a_person_would_write() {
    let tenths: Vec<f64> = (0..=10).map(|tenth| f64::from(tenth) / 10.0).collect();
    assert_eq!(EqualWidth::new(10).unwrap().fit(&tenths).edges(), &tenths[1..10]);
    assert_eq!(
        EqualWidth::new(3).unwrap().fit(&[0.0, 100.0]).labels(),
        ["(-inf, 33.3)", "[33.3, 66.7)", "[66.7, inf)"]
    );
    assert_eq!(sizes(EqualWidth::new(4).unwrap(), &[7.0, 7.0]), [2]);
    assert_refused(EqualWidth::new(0), &["bins", "0"]);
    assert_refused(Bins::new(vec![2.0, 1.0]), &["rising"]);
}

fn squared_error(group: &[f64]) -> f64 {
    let mean = group.iter().sum::<f64>() / group.len() as f64;
    group.iter().map(|value| (value - mean).powi(2)).sum()
}

/// The least error of any way to cut sorted values into at most `bins` groups.
fn least_error(sorted: &[f64], bins: usize) -> f64 {
    let cuts = (1..sorted.len()).filter(|_| bins > 1);
    cuts.map(|cut| squared_error(&sorted[..cut]) + least_error(&sorted[cut..], bins - 1))
        .fold(squared_error(sorted), f64::min)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn clusters_are_optimal_at_any_offset(mut whole in prop::collection::vec(0..40_i32, 1..13), count in 1..5_usize, offset in prop::sample::select(vec![0.0, 1e9])) {
        whole.sort_unstable();
        let values: Vec<f64> = whole.iter().map(|&value| f64::from(value)).collect();
        let bins = Clusters::new(count)?.fit(&values.iter().rev().map(|value| value + offset).collect::<Vec<_>>());
        let groups = values.chunk_by(|a, b| bins.index(a + offset) == bins.index(b + offset));
        prop_assert!((groups.map(squared_error).sum::<f64>() - least_error(&values, count)).abs() < 1e-6);
    }

    #[test]
    fn equal_frequency_fills_as_many_bins_as_it_can(whole in prop::collection::vec(-6..9_i32, 1..300), count in 1..20_usize) {
        let values: Vec<f64> = whole.iter().map(|&value| f64::from(value.max(-2)) * 0.1).collect();
        let distinct = whole.iter().map(|&value| value.max(-2)).collect::<std::collections::BTreeSet<_>>().len();
        let sizes = sizes(EqualFrequency::new(count)?, &values);
        prop_assert!(sizes.len() == count.min(distinct) && !sizes.contains(&0), "{sizes:?}");
    }

    #[test]
    fn any_values_give_valid_bins(values in prop::collection::vec(prop::num::f64::ANY, 0..30), count in 1..6_usize) {
        for bins in [EqualWidth::new(count)?.fit(&values), EqualFrequency::new(count)?.fit(&values), Clusters::new(count)?.fit(&values)] {
            prop_assert!(bins.labels().len() <= count && Bins::new(bins.edges().into()).is_ok());
        }
    }
}

const RIG: &str = "time,oil,valve,mode\n0,60,0,idle\n1,62,1,run\n2,70,1,\n3,71,0,run\n";

fn halves() -> Itemiser {
    Itemiser::default().with_discretiser(EqualFrequency::new(2).unwrap())
}

#[test]
fn a_coding_gives_new_data_the_same_items() {
    let coding = halves().fit(&wide(RIG)).unwrap();
    assert!(coding.columns().eq(["oil", "valve", "mode"]));
    let baskets = coding.apply(&wide("MODE,valve,oil\nboost,1,500\nidle,,-3\n")).unwrap();
    assert_eq!(labels(&baskets), ["mode=boost|oil=[70, inf)|valve=1", "mode=idle|oil=(-inf, 70)"]);
    assert!(baskets.unknown().eq([(1, baskets.catalogue().find_attribute("valve").unwrap())]));
    assert_refused(coding.apply(&wide("oil,valve\n1,1\n")), &["no column \"mode\""]);
    assert_refused(
        halves().with_column("mode", Bins::default()).fit(&wide(RIG)),
        &["line 2", "idle"],
    );
}

#[test]
fn absent_levels_are_items_but_unknown_ones_are_not() {
    let table = wide(RIG).select(&["mode"]).unwrap();
    let baskets = halves().with_absent_items(true).fit(&table).unwrap().apply(&table).unwrap();
    assert_eq!(labels(&baskets)[..3], ["mode=idle|mode=not run", "mode=not idle|mode=run", ""]);
}

#[cfg(feature = "serde")]
#[test]
fn a_saved_coding_is_checked_on_loading() {
    let load = serde_json::from_str::<telemetry_prep::baskets::Coding>;
    let coding = halves().fit(&wide(RIG)).unwrap();
    let saved = serde_json::to_string(&coding).unwrap();
    let (newer, falling) =
        (saved.replace("version\":1", "version\":2"), saved.replace("[70.0]", "[70.0,1.0]"));
    assert_eq!(load(&saved).unwrap(), coding);
    assert_refused(load(&newer), &["format version 2"]);
    assert_refused(load(&falling), &["rising"]);
}
