//! Choosing some of a table's rows.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::Table;

impl Table {
    /// The table with only the rows, counted from 0, for which `keep` is true.
    #[must_use]
    pub fn filter(&self, mut keep: impl FnMut(usize) -> bool) -> Table {
        let rows: Vec<usize> = (0..self.row_count()).filter(|&row| keep(row)).collect();
        if rows.len() == self.row_count() { self.clone() } else { self.pick(&rows) }
    }

    /// The table without the rows that have a missing cell. A column with no value at all does
    /// not count, since it would leave none.
    #[must_use]
    pub fn complete_rows(&self) -> Table {
        let filled: Vec<_> =
            self.columns.iter().filter(|column| column.present().next().is_some()).collect();
        self.filter(|row| filled.iter().all(|column| !column.values[row].is_nan()))
    }

    /// A random sample of `rows` rows, or all if there are no more, in their original order. One
    /// seed always gives the same sample.
    #[must_use]
    pub fn sample(&self, rows: usize, seed: u64) -> Table {
        let (mut random, mut wanted) = (Xoshiro256PlusPlus::seed_from_u64(seed), rows as u64);
        self.filter(|row| {
            let taken = random.random_range(0..(self.row_count() - row) as u64) < wanted;
            wanted -= u64::from(taken);
            taken
        })
    }

    pub(crate) fn pick(&self, rows: &[usize]) -> Table {
        let columns = crate::parallel::map(&self.columns, |column| column.pick(rows));
        Table { columns, origin: self.origin.pick(rows) }
    }
}
