//! Choosing the form of a node's rows.
//!
//! The choice depends only on counts that every worker agrees on, never on how far rows happen to
//! have merged, because the order of the results depends on it.

use super::slot::Slot;
use super::{HandOver, Problem};

/// Up to this many items, rows merge so well that masks always win.
const FEW_ITEMS: usize = 14;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Form {
    /// The miner's own database.
    Own,
    /// One mask of items for each row. Best when rows merge, as they do where itemsets are long.
    #[default]
    Masks,
    /// One bit string of rows for each item. Best for few rows, or where itemsets are short.
    Columns,
}

/// What the choice goes by.
pub(super) struct Shape<'a> {
    pub(super) problem: &'a Problem<'a>,
    pub(super) slots: &'a [Slot],
    pub(super) weight: u32,
    /// How many more items the node's itemset may take.
    pub(super) room: usize,
}

impl Shape<'_> {
    fn density(&self) -> f64 {
        let entries: u64 = self.slots.iter().map(|slot| u64::from(slot.count)).sum();
        entries as f64 / (f64::from(self.weight) * self.slots.len().max(1) as f64)
    }

    /// Whether a typical itemset turns infrequent within a few more items.
    fn is_shallow(&self, density: f64) -> bool {
        let squared = density * density;
        // At a minimum count of 1, every subset of a row is frequent however sparse the rows are.
        let dies_out =
            squared * squared * squared * f64::from(self.weight) < f64::from(self.problem.min - 1);
        density < 0.6 && (self.room <= 4 || dies_out)
    }

    /// Whether there are more rows than likely combinations of the items.
    fn shares_prefixes(&self) -> bool {
        let shares = self.slots.iter().map(|slot| f64::from(slot.count) / f64::from(self.weight));
        // Each term is close to the item's entropy in bits.
        let bits: f64 = shares.map(|share| 4.0 * share * (1.0 - share)).sum();
        bits <= f64::from(self.weight.ilog2())
    }

    /// For rows that come from bit strings.
    #[inline]
    pub(super) fn after_columns(&self) -> Form {
        // With very few items, turning the bits around costs more than the whole search.
        if self.weight <= 64 || self.slots.len() <= 6 || self.is_shallow(self.density()) {
            Form::Columns
        } else {
            Form::Masks
        }
    }

    /// For rows that come from masks, which may have merged.
    #[inline]
    pub(super) fn after_masks(&self) -> Form {
        if self.weight <= 64 && self.slots.len() > FEW_ITEMS { Form::Columns } else { Form::Masks }
    }

    /// For rows that come as lists.
    pub(super) fn after_lists(&self, hand_over: HandOver) -> Form {
        let (items, problem) = (self.slots.len(), self.problem);
        let long = !problem.has_guards() && problem.query.max_len().is_none();
        match hand_over {
            HandOver::Never => return Form::Own,
            _ if self.weight <= 64 => return Form::Columns,
            _ if items <= FEW_ITEMS => return Form::Masks,
            _ => {}
        }
        // The cycles that one branch spends on each row, measured roughly.
        let (density, items) = (self.density(), items as f64);
        let (as_lists, as_columns) = (density * (20.0 + 2.0 * items * density), items / 150.0);
        let lightly_weighted = problem.data.total_weight() <= 4 * problem.data.len() as u64;
        if lightly_weighted && self.is_shallow(density) {
            if as_columns < as_lists { Form::Columns } else { Form::Own }
        } else if matches!(hand_over, HandOver::AtItems(most) if long && self.slots.len() > most && self.shares_prefixes())
        {
            Form::Own
        } else if items <= 64.0 || items * density >= 3.0 * (items / 64.0).ceil() {
            Form::Masks
        } else {
            Form::Own
        }
    }
}
