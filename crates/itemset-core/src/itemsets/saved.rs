//! The saved form of itemsets.

use std::sync::Arc;

use serde::de::Error;
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Catalogue, FormatVersion, Item, Itemsets, Transactions};

#[derive(Serialize, Deserialize)]
struct Saved<C, I> {
    format_version: FormatVersion<1>,
    total_weight: u64,
    closed: bool,
    catalogue: C,
    /// Pairs of item numbers and a count.
    itemsets: I,
}

/// Writes the itemsets one by one, with no copy of them all.
struct Streamed<'a>(&'a Itemsets);

impl Serialize for Streamed<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(Some(self.0.len()))?;
        for itemset in self.0 {
            list.serialize_element(&(itemset.items(), itemset.count()))?;
        }
        list.end()
    }
}

impl Serialize for Itemsets {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Saved {
            format_version: FormatVersion,
            total_weight: self.total_weight,
            closed: self.closed,
            catalogue: &*self.catalogue,
            itemsets: Streamed(self),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Itemsets {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = Saved::<Catalogue, Vec<(Vec<Item>, u64)>>::deserialize(deserializer)?;
        let (known, most) =
            (saved.catalogue.len(), saved.total_weight.min(Transactions::MAX_WEIGHT));
        let mut loaded = Itemsets::new(Arc::new(saved.catalogue), saved.total_weight, saved.closed);
        for (number, (items, count)) in (1..).zip(saved.itemsets) {
            let sound = items.is_sorted_by(|a, b| a < b)
                && items.last().is_some_and(|last| last.index() < known);
            if !sound || !(1..=most).contains(&count) {
                return Err(D::Error::custom(format!(
                    "itemset {number} is damaged; mine and save again"
                )));
            }
            loaded.push(&items, count as u32);
        }
        Ok(loaded)
    }
}
