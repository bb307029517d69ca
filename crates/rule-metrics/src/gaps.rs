//! Counting only the rows in which a rule's attributes are known.

use std::sync::Arc;

use itemset_core::{
    Attribute, Catalogue, Item, RowIndex, SupportLookup, Transactions, TransactionsBuilder,
};
use smallvec::SmallVec;

/// The rows that have a missing cell. In them, each attribute that is known gets an item of its
/// own, a marker, so that "and these attributes are known" is one more itemset to count.
#[derive(Debug)]
pub(crate) struct Gaps {
    catalogue: Arc<Catalogue>,
    /// Where each of the rows is in the whole data, ascending.
    rows: Vec<usize>,
    index: RowIndex<'static>,
    /// By attribute, for those that are unknown somewhere.
    markers: Vec<Option<Item>>,
}

impl Gaps {
    pub(crate) fn of(data: &Transactions) -> Option<Self> {
        let cells: Vec<(usize, Attribute)> = data.unknown().collect();
        if cells.is_empty() {
            return None;
        }
        let mut builder = TransactionsBuilder::default();
        let mut new_item = || {
            let number = builder.catalogue_mut().len();
            builder.catalogue_mut().intern(&number.to_string())
        };
        for _ in data.catalogue().items() {
            new_item();
        }
        let mut markers = vec![None; data.catalogue().attribute_count()];
        for (_, attribute) in &cells {
            markers[attribute.index()].get_or_insert_with(&mut new_item);
        }

        let (mut rows, mut items) = (Vec::new(), Vec::new());
        let mut known = markers.clone();
        for missing in cells.chunk_by(|left, right| left.0 == right.0) {
            known.copy_from_slice(&markers);
            for (_, attribute) in missing {
                known[attribute.index()] = None;
            }
            let row = data.row(missing[0].0);
            items.clear();
            items.extend(row.items.iter().chain(known.iter().flatten()));
            builder.push(&items, row.weight).expect("these rows are part of valid transactions");
            rows.push(missing[0].0);
        }
        let index = RowIndex::from_owned(builder.build());
        Some(Self { catalogue: data.catalogue().clone(), rows, index, markers })
    }

    /// The marker of the column that an item of any catalogue comes from, if that has gaps.
    pub(crate) fn marker(&self, catalogue: &Catalogue, item: Item) -> Option<Item> {
        // An item with no attribute is a column of its own, as in a one-hot table.
        let attribute = catalogue.attribute(item).map(|of| catalogue.attribute_name(of));
        let column = self.catalogue.find_attribute(attribute.unwrap_or(catalogue.label(item)))?;
        self.markers[column.index()]
    }

    /// The weight of the rows that hold `items` but lack one of `markers`.
    pub(crate) fn lost(&self, items: &[Item], markers: &[Item]) -> u64 {
        if markers.is_empty() {
            return 0;
        }
        let marked: SmallVec<Item, 32> = items.iter().chain(markers).copied().collect();
        let count = |items| self.index.count(items).unwrap_or(0);
        count(items) - count(&marked)
    }

    /// Whether a row of the whole data has all of `markers`.
    pub(crate) fn knows(&self, row: usize, markers: &[Item]) -> bool {
        let Ok(position) = self.rows.binary_search(&row) else { return true };
        let held = self.index.data().row(position).items;
        markers.iter().all(|marker| held.binary_search(marker).is_ok())
    }
}

/// Replaces `markers` with the distinct ones of `found`.
pub(crate) fn gather(markers: &mut Vec<Item>, found: impl Iterator<Item = Item>) {
    markers.clear();
    markers.extend(found);
    markers.sort_unstable();
    markers.dedup();
}
