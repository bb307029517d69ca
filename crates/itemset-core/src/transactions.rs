//! Baskets of items.

use std::sync::Arc;

use crate::{Attribute, Catalogue, Item, TransactionsError};

/// Rows of items, each with a weight: the number of times that it occurred.
///
/// A row holds an item once, and its items are in ascending order. Empty rows are kept, because
/// they count towards support. The weights may add up to [`MAX_WEIGHT`](Self::MAX_WEIGHT).
///
/// ```
/// use itemset_core::Transactions;
///
/// let baskets = Transactions::from_labels([vec!["hot", "hot", "loud"], vec!["hot"], vec![]]);
/// let hot = baskets.catalogue().find("hot").unwrap();
/// assert_eq!((baskets.item_count(hot), baskets.total_weight()), (2, 3));
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Transactions {
    catalogue: Arc<Catalogue>,
    rows: Flat,
    item_counts: Vec<u32>,
}

/// The rows, end to end.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Flat {
    pub(crate) items: Vec<Item>,
    pub(crate) ends: Vec<usize>,
    pub(crate) weights: Vec<u32>,
    pub(crate) total_weight: u32,
    /// Sorted by row.
    unknown: Vec<(u32, Attribute)>,
}

impl Flat {
    /// Ends the row of the items that were pushed since the last one.
    pub(crate) fn end_row(&mut self, weight: u64) -> Result<(), TransactionsError> {
        let start = self.ends.last().copied().unwrap_or(0);
        let total = u32::try_from(weight).ok().and_then(|w| self.total_weight.checked_add(w));
        let (Some(total), 1..) = (total, weight) else {
            self.items.truncate(start);
            let row = self.ends.len() + 1;
            return Err(match weight {
                0 => TransactionsError::ZeroWeight { row },
                _ => TransactionsError::TooHeavy { row },
            });
        };
        let row = &self.items[start..];
        // No early exit, so that the usual case, a sorted row, is checked with vectors.
        if row.iter().zip(row.iter().skip(1)).fold(false, |unsorted, (a, b)| unsorted | (a >= b)) {
            self.items[start..].sort_unstable();
            let mut kept = start;
            for at in start + 1..self.items.len() {
                kept += usize::from(self.items[at] != self.items[kept]);
                self.items[kept] = self.items[at];
            }
            self.items.truncate(kept + 1);
        }
        self.total_weight = total;
        self.ends.push(self.items.len());
        self.weights.push(weight as u32);
        Ok(())
    }

    #[inline]
    fn row(&self, index: usize) -> Row<'_> {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        Row { items: &self.items[start..self.ends[index]], weight: self.weights[index].into() }
    }
}

/// One transaction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row<'a> {
    /// Its items, ascending and without repeats.
    pub items: &'a [Item],
    /// How many times it occurred.
    pub weight: u64,
}

impl Transactions {
    /// The most that the weights of all rows may add up to.
    pub const MAX_WEIGHT: u64 = u32::MAX as u64;

    /// Starts a set of rows that may have weights or unknown attributes.
    pub fn builder() -> TransactionsBuilder {
        TransactionsBuilder::default()
    }

    /// One row of weight 1 for each list of labels.
    ///
    /// # Panics
    /// If there are more than [`MAX_WEIGHT`](Self::MAX_WEIGHT) rows.
    pub fn from_labels<R>(rows: impl IntoIterator<Item = R>) -> Self
    where
        R: IntoIterator<Item: AsRef<str>>,
    {
        let mut builder = Self::builder();
        for row in rows {
            builder.push_labels(row, 1).expect("fewer than 2^32 rows");
        }
        builder.build()
    }

    pub(crate) fn from_parts(catalogue: Catalogue, rows: Flat, item_counts: Vec<u32>) -> Self {
        Transactions { catalogue: Arc::new(catalogue), rows, item_counts }
    }

    /// The names of the items. Results share it.
    pub fn catalogue(&self) -> &Arc<Catalogue> {
        &self.catalogue
    }

    /// The number of rows, whatever their weights.
    pub fn len(&self) -> usize {
        self.rows.ends.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.rows.ends.is_empty()
    }

    /// The sum of the weights: the denominator of support.
    pub fn total_weight(&self) -> u64 {
        self.rows.total_weight.into()
    }

    /// The number of items in all rows together, whatever their weights.
    pub fn total_items(&self) -> usize {
        self.rows.items.len()
    }

    /// The weight of the rows that hold `item`.
    pub fn item_count(&self, item: Item) -> u64 {
        self.item_counts.get(item.index()).map_or(0, |&count| count.into())
    }

    /// The row at `index`, which must be below [`len`](Self::len).
    #[inline]
    pub fn row(&self, index: usize) -> Row<'_> {
        self.rows.row(index)
    }

    /// Every row, in order.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        (0..self.len()).map(|index| self.row(index))
    }

    /// Every missing cell, as a row index and the attribute that is not known there, by row.
    /// Miners treat such a row as holding no level of the attribute.
    pub fn unknown(&self) -> impl ExactSizeIterator<Item = (usize, Attribute)> + Clone {
        self.rows.unknown.iter().map(|&(row, attribute)| (row as usize, attribute))
    }
}

/// Builds [`Transactions`] row by row.
///
/// ```
/// let mut builder = itemset_core::Transactions::builder();
/// builder.push_labels(["valve=open", "flow=high"], 40)?;
/// builder.push_labels(["valve=shut"], 2)?;
/// let flow = builder.catalogue_mut().intern_attribute("flow");
/// builder.mark_unknown(flow);
/// let baskets = builder.build();
/// assert_eq!(baskets.total_weight(), 42);
/// assert!(baskets.unknown().eq([(1, flow)]));
/// # Ok::<(), itemset_core::TransactionsError>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct TransactionsBuilder {
    catalogue: Catalogue,
    rows: Flat,
}

impl TransactionsBuilder {
    /// Starts from a catalogue, so that items keep their numbers.
    pub fn from_catalogue(catalogue: Catalogue) -> Self {
        TransactionsBuilder { catalogue, rows: Flat::default() }
    }

    /// The catalogue, for adding items before they are pushed.
    pub fn catalogue_mut(&mut self) -> &mut Catalogue {
        &mut self.catalogue
    }

    /// Adds a row. The items may come in any order, and repeats count once.
    ///
    /// # Errors
    /// If an item is not in the catalogue, the weight is 0, or the total weight passes
    /// [`Transactions::MAX_WEIGHT`]. The row is then left out.
    pub fn push(&mut self, items: &[Item], weight: u64) -> Result<(), TransactionsError> {
        if let Some(item) = items.iter().max().filter(|item| item.index() >= self.catalogue.len()) {
            let row = self.rows.ends.len() + 1;
            return Err(TransactionsError::ForeignItem { row, item: item.0 });
        }
        self.rows.items.extend_from_slice(items);
        self.rows.end_row(weight)
    }

    /// Adds a row of labels, which join the catalogue if they are new.
    ///
    /// # Errors
    /// If the weight is 0, or the total weight passes [`Transactions::MAX_WEIGHT`].
    pub fn push_labels(
        &mut self,
        labels: impl IntoIterator<Item: AsRef<str>>,
        weight: u64,
    ) -> Result<(), TransactionsError> {
        let items = labels.into_iter().map(|label| self.catalogue.intern(label.as_ref()));
        self.rows.items.extend(items);
        self.rows.end_row(weight)
    }

    /// Records that `attribute` was missing from the row that was added last.
    pub fn mark_unknown(&mut self, attribute: Attribute) {
        let Some(row) = self.rows.ends.len().checked_sub(1) else { return };
        let cell = (row as u32, attribute);
        let mut in_row = self.rows.unknown.iter().rev().take_while(|marked| marked.0 == cell.0);
        if !in_row.any(|&marked| marked == cell) {
            self.rows.unknown.push(cell);
        }
    }

    /// Finishes the rows.
    pub fn build(self) -> Transactions {
        let mut item_counts = vec![0; self.catalogue.len()];
        for row in (0..self.rows.ends.len()).map(|index| self.rows.row(index)) {
            for item in row.items {
                item_counts[item.index()] += row.weight as u32;
            }
        }
        Transactions::from_parts(self.catalogue, self.rows, item_counts)
    }
}
