//! Baskets of labels, gathered one at a time.

use itemset_core::{Catalogue, Item, Transactions, TransactionsBuilder};

use crate::PrepError;
use crate::baskets::UNKNOWN;
use crate::states::Dictionary;

/// Items are numbered in the order of their labels, so that results do
/// not depend on the order of the rows.
#[derive(Default)]
pub(super) struct Gatherer {
    labels: Dictionary,
    items: Vec<u32>,
    ends: Vec<usize>,
}

impl Gatherer {
    pub(super) fn push<S: AsRef<str>>(&mut self, labels: impl IntoIterator<Item = S>) {
        self.items.extend(labels.into_iter().map(|label| self.labels.code(label.as_ref()) as u32));
        self.ends.push(self.items.len());
    }

    pub(super) fn finish(self) -> Result<Transactions, PrepError> {
        let labels = self.labels.labels();
        let mut order: Vec<usize> = (0..labels.len()).collect();
        order.sort_by_cached_key(|&code| (labels[code].parse::<u64>().ok(), &labels[code]));
        let (mut catalogue, mut meanings) =
            (Catalogue::new(), vec![Ok(Item::default()); labels.len()]);
        for code in order {
            meanings[code] = match labels[code].rsplit_once('=') {
                Some((attribute, UNKNOWN)) => Err(catalogue.intern_attribute(attribute)),
                _ => Ok(catalogue.intern(&labels[code])),
            };
        }
        let (mut builder, mut items, mut start) =
            (TransactionsBuilder::from_catalogue(catalogue), Vec::new(), 0);
        for end in self.ends {
            let row = self.items[std::mem::replace(&mut start, end)..end]
                .iter()
                .map(|&code| meanings[code as usize]);
            items.clear();
            items.extend(row.clone().flatten());
            builder.push(&items, 1)?;
            row.filter_map(Result::err).for_each(|attribute| builder.mark_unknown(attribute));
        }
        Ok(builder.build())
    }
}
