//! What holds for everything that a reader returns.

use itemset_core::Transactions;
use telemetry_prep::read::{Reader, Source};
use telemetry_prep::{Recording, Table};

/// Reads a file as a table, a wide table and a recording, and checks each.
pub fn read_every_way(reader: &Reader, source: &Source) -> Option<Recording> {
    check_table(&reader.table(source.clone()).ok()?.into_inner());
    check_table(&reader.wide_table(source.clone()).ok()?.into_inner());
    let recording = reader.recording(source.clone()).ok()?.into_inner();
    check_recording(&recording);
    Some(recording)
}

/// Columns have one length and distinct names, and every value is missing or can be shown.
pub fn check_table(table: &Table) {
    Table::new(table.columns().to_vec()).unwrap();
    for column in table.columns() {
        let labels = column.labels();
        assert!(labels.is_none_or(|labels| labels.is_sorted_by(|a, b| a < b)), "{column:?}");
        for value in column.present() {
            let is_label = labels.is_none_or(|labels| value < labels.len() as f64);
            assert!(value.is_finite() && is_label, "{value} in {column:?}");
        }
        assert!(column.present().take(4).all(|value| column.show(value).is_some()));
    }
}

/// Time never falls, and the runs hold every frame once.
pub fn check_recording(recording: &Recording) {
    let clock = recording.clock();
    assert!(clock.times().is_sorted() && clock.times().iter().all(|time| time.is_finite()));
    assert!(clock.runs().iter().flat_map(Clone::clone).eq(0..recording.frame_count()));
    check_table(&recording.clone().into_table());
}

/// Rows are sets, and each item's count is that of its rows.
pub fn check_baskets(baskets: &Transactions) {
    let mut counts = vec![0; baskets.catalogue().len()];
    for row in baskets.rows() {
        assert!(row.items.is_sorted_by(|a, b| a < b));
        row.items.iter().for_each(|item| counts[item.index()] += row.weight);
    }
    assert!(baskets.catalogue().items().map(|item| baskets.item_count(item)).eq(counts));
    assert!(baskets.unknown().all(|(row, _)| row < baskets.len()));
}
