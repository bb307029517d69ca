//! A Cholesky factor that grows and shrinks by rows.

use crate::kernels::{GROUP, dot, substitute};

/// The lower triangle L, row by row, with L·Lᵀ a positive semi-definite matrix plus a diagonal.
#[derive(Default)]
pub(crate) struct Cholesky {
    rows: Vec<Vec<f64>>,
}

impl Cholesky {
    /// The rows of the matrix that it covers.
    pub(crate) fn size(&self) -> usize {
        self.rows.len()
    }

    /// Keeps the factor of the first rows.
    pub(crate) fn truncate(&mut self, size: usize) {
        self.rows.truncate(size);
    }

    /// Adds up to [`GROUP`] rows of the matrix, each up to its diagonal and with what is added there.
    pub(crate) fn extend(&mut self, rows: Vec<(Vec<f64>, f64)>) {
        let done = self.rows.len();
        let mut columns = vec![[0.0; GROUP]; done];
        for (lane, (row, _)) in rows.iter().enumerate() {
            columns.iter_mut().zip(row).for_each(|(column, &value)| column[lane] = value);
        }
        substitute(&self.rows, 0, &mut columns);
        for (lane, (mut row, added)) in rows.into_iter().enumerate() {
            row.iter_mut().zip(&columns).for_each(|(value, column)| *value = column[lane]);
            let own = self.rows.len();
            for (i, other) in self.rows.iter().enumerate().skip(done) {
                row[i] = (row[i] - dot(other, &row[..i])) / other[i];
            }
            // Only rounding can take the remainder below zero.
            row[own] = ((row[own] - dot(&row[..own], &row[..own])).max(0.0) + added).sqrt();
            self.rows.push(row);
        }
    }

    pub(crate) fn solve(&self, mut values: Vec<f64>) -> Vec<f64> {
        for (i, row) in self.rows.iter().enumerate() {
            values[i] = (values[i] - dot(row, &values[..i])) / row[i];
        }
        for (i, row) in self.rows.iter().enumerate().rev() {
            values[i] /= row[i];
            let solved = values[i];
            values[..i].iter_mut().zip(row).for_each(|(value, entry)| *value -= entry * solved);
        }
        values
    }

    /// The diagonal of the matrix's inverse at one to [`GROUP`] rising places.
    pub(crate) fn inverse_diagonal(&self, places: &[usize]) -> [f64; GROUP] {
        let mut columns = vec![[0.0; GROUP]; self.rows.len() - places[0]];
        places.iter().enumerate().for_each(|(lane, at)| columns[at - places[0]][lane] = 1.0);
        substitute(&self.rows, places[0], &mut columns);
        std::array::from_fn(|lane| columns.iter().map(|column| column[lane].powi(2)).sum())
    }
}
