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

    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(super) fn label(&self, code: u32) -> &str {
        &self.labels.labels()[code as usize]
    }

    /// The codes of each basket's labels, as they were written.
    pub(super) fn rows(&self) -> impl Iterator<Item = &[u32]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.items[start..end])
    }

    /// How often each label was written.
    pub(super) fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.labels.labels().len()];
        self.items.iter().for_each(|&code| counts[code as usize] += 1);
        counts
    }

    /// Only the baskets from `row` on, each from its label at `cell` on.
    pub(super) fn cropped(&self, row: usize, cell: usize) -> Gatherer {
        let mut cropped = Gatherer::default();
        for codes in self.rows().skip(row) {
            cropped.push(codes.iter().skip(cell).map(|&code| self.label(code)));
        }
        cropped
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
        let (mut builder, mut items) = (TransactionsBuilder::from_catalogue(catalogue), Vec::new());
        for codes in self.rows() {
            let row = codes.iter().map(|&code| meanings[code as usize]);
            items.clear();
            items.extend(row.clone().flatten());
            builder.push(&items, 1)?;
            row.filter_map(Result::err).for_each(|attribute| builder.mark_unknown(attribute));
        }
        Ok(builder.build())
    }
}
