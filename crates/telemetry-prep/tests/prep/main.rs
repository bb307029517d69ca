//! The crate through its public API.

mod baskets;
mod cleaning;
#[cfg(all(feature = "xlsx", feature = "parquet"))]
mod containers;
mod delimited;
mod discretising;
mod events;
mod exports;
mod limits;
mod recordings;
mod selection;
#[cfg(feature = "tdms")]
mod tdms;

use itemset_core::Transactions;
use proptest::test_runner::{Config, RngSeed};
use telemetry_prep::Table;
use telemetry_prep::read::{Loaded, Reader, Source};

const NAN: f64 = f64::NAN;

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::with_cases(200) }
}

fn file(content: impl Into<Vec<u8>>) -> Source {
    Source::bytes("rig.csv", content)
}

#[track_caller]
fn wide(content: impl Into<Vec<u8>>) -> Loaded<Table> {
    let table = Reader::default().wide_table(file(content)).unwrap();
    table.columns().iter().for_each(|column| column.check().unwrap());
    table
}

/// Each column as `name: cell|cell|…`, with `?` for a missing cell.
fn shown(table: &Table) -> Vec<String> {
    let show = |column: &telemetry_prep::Column| {
        let cells: Vec<_> =
            (0..table.row_count()).map(|row| column.text(row).unwrap_or("?".into())).collect();
        format!("{}: {}", column.name(), cells.join("|"))
    };
    table.columns().iter().map(show).collect()
}

/// Each basket as `item|item|…`, in alphabetical order.
fn labels(baskets: &Transactions) -> Vec<String> {
    let show = |row: itemset_core::Row<'_>| {
        let mut labels: Vec<&str> =
            row.items.iter().map(|&item| baskets.catalogue().label(item)).collect();
        labels.sort_unstable();
        labels.join("|")
    };
    baskets.rows().map(show).collect()
}

#[track_caller]
fn assert_same(found: &[f64], expected: &[f64]) {
    assert_eq!(format!("{found:?}"), format!("{expected:?}"));
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, impl std::error::Error>, words: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
}
