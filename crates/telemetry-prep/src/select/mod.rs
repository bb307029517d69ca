//! Attributes that add nothing, and flood the rules with what is known already.
//!
//! ```
//! use telemetry_prep::select::Selector;
//! use telemetry_prep::{Column, Table};
//!
//! let speed: Vec<f64> = (0..40).map(|row| 900.0 + f64::from(row * 37 % 23) * 50.0).collect();
//! let torque: Vec<f64> = (0..40).map(|row| 20.0 + f64::from(row * 11 % 17) * 5.0).collect();
//! let power = speed.iter().zip(&torque).map(|(speed, torque)| speed * torque / 9550.0).collect();
//! let columns = [("power", power), ("speed", speed), ("torque", torque)];
//! let columns = columns.map(|(name, values)| Column::from_numbers(name, values));
//! let table = Table::new(columns.into())?;
//!
//! let (kept, dropped) = Selector::default().select(table);
//! assert_eq!(kept.columns().len(), 2);
//! assert!(dropped[0].to_string().starts_with("power is computed as 0.0001047 × speed × torque"));
//! # Ok::<(), telemetry_prep::PrepError>(())
//! ```

mod formula;
mod regression;

use std::fmt;

use crate::{Column, ColumnKind, PrepError, Table};

/// Why a column adds nothing.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Cause {
    /// It has no values.
    Empty,
    /// It has one value throughout.
    Constant,
    /// It counts the rows, or has another text in each.
    Identifier,
    /// It follows one other column, in any unit or under other labels.
    Duplicate {
        /// That column.
        of: String,
        /// The share of its variance that the other explains.
        explained: f64,
    },
    /// It is a product of two other columns, or a weighted sum of up to four.
    Computed {
        /// Those columns, which are kept.
        from: Vec<String>,
        /// The formula, for reading.
        formula: String,
        /// The share of its variance that the formula explains.
        explained: f64,
    },
}

/// A column that adds nothing. It displays as a sentence.
#[derive(Debug, Clone, PartialEq)]
pub struct Redundancy {
    column: String,
    cause: Cause,
}

impl Redundancy {
    /// The column's name.
    pub fn column(&self) -> &str {
        &self.column
    }

    /// Why it adds nothing.
    pub fn cause(&self) -> &Cause {
        &self.cause
    }
}

impl fmt::Display for Redundancy {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(to, "{} ", self.column)?;
        match &self.cause {
            Cause::Empty => write!(to, "has no values"),
            Cause::Constant => write!(to, "is constant"),
            Cause::Identifier => write!(to, "only identifies the row"),
            Cause::Duplicate { of, explained } => {
                write!(to, "duplicates {of} (R² {explained:.4})")
            }
            Cause::Computed { formula, explained, .. } => {
                write!(to, "is computed as {formula} (R² {explained:.4})")
            }
        }
    }
}

/// With fewer rows than this, columns agree by chance, and only constants are reported.
const FEWEST_ROWS: usize = 12;

/// Finds constant columns, near-duplicates and columns computed from others, as paper 2 does
/// before mining. Of two duplicates the first is kept. Times are never reported.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Selector {
    duplicate: f64,
    computed: f64,
}

impl Default for Selector {
    fn default() -> Self {
        Selector { duplicate: 0.99, computed: 0.999 }
    }
}

fn share(given: f64) -> Result<f64, PrepError> {
    (given > 0.0 && given <= 1.0)
        .then_some(given - 1e-12)
        .ok_or_else(|| PrepError::setting("the share of variance", given, "above 0 and at most 1"))
}

impl Selector {
    /// Sets the share of a column's variance, R², that one other must explain (default 0.99).
    ///
    /// # Errors
    /// If it is outside (0, 1].
    pub fn with_duplicate_share(self, explained: f64) -> Result<Self, PrepError> {
        Ok(Selector { duplicate: share(explained)?, ..self })
    }

    /// Sets the share of a column's variance, R², that a formula must explain (default 0.999).
    ///
    /// # Errors
    /// If it is outside (0, 1].
    pub fn with_computed_share(self, explained: f64) -> Result<Self, PrepError> {
        Ok(Selector { computed: share(explained)?, ..self })
    }

    /// The columns that add nothing, in the table's order.
    pub fn review(&self, table: &Table) -> Vec<Redundancy> {
        let columns = table.columns();
        let mut causes: Vec<Option<Cause>> = crate::parallel::map(columns, by_itself);
        if table.row_count() >= FEWEST_ROWS {
            find_relabelled(columns, &mut causes);
            formula::find(columns, self, &mut causes);
        }
        let found = columns.iter().zip(causes);
        found
            .filter_map(|(column, cause)| {
                Some(Redundancy { column: column.name.clone(), cause: cause? })
            })
            .collect()
    }

    /// The table without the columns that add nothing, and why each went.
    pub fn select(&self, mut table: Table) -> (Table, Vec<Redundancy>) {
        let dropped = self.review(&table);
        let names: hashbrown::HashSet<&str> = dropped.iter().map(Redundancy::column).collect();
        table.columns.retain(|column| !names.contains(column.name()));
        drop(names);
        (table, dropped)
    }
}

fn by_itself(column: &Column) -> Option<Cause> {
    let (values, rows) = (&column.values, column.values.len());
    let counts_rows =
        || values[0].fract() == 0.0 && values.windows(2).all(|pair| pair[1] == pair[0] + 1.0);
    match column.present().next() {
        _ if column.kind() == ColumnKind::Time => None,
        None => Some(Cause::Empty),
        Some(first) if column.present().all(|value| value == first) => Some(Cause::Constant),
        _ => (rows >= FEWEST_ROWS
            && column.labels().map_or_else(counts_rows, |labels| labels.len() == rows))
        .then_some(Cause::Identifier),
    }
}

/// Finds columns that group the rows exactly as an earlier one does, where either is text.
fn find_relabelled(columns: &[Column], causes: &mut [Option<Cause>]) {
    let most = columns
        .iter()
        .filter_map(|column| Some(column.labels()?.len()))
        .filter(|&labels| 2 * labels <= columns[0].values.len())
        .max();
    let mut first_with = hashbrown::HashMap::new();
    for (column, cause) in columns
        .iter()
        .zip(causes)
        .filter(|(column, cause)| cause.is_none() && column.kind() != ColumnKind::Time)
    {
        let mut codes = hashbrown::HashMap::new();
        let code = |value: &f64| {
            let next = codes.len();
            let code = if value.is_nan() {
                u32::MAX
            } else {
                *codes.entry(value.to_bits()).or_insert(next) as u32
            };
            (codes.len() <= most?).then_some(code)
        };
        let Some(groups) = column.values.iter().map(code).collect::<Option<Vec<u32>>>() else {
            continue;
        };
        let first: &Column = first_with.entry(groups).or_insert(column);
        if first.name != column.name && (first.labels().is_some() || column.labels().is_some()) {
            *cause = Some(Cause::Duplicate { of: first.name.clone(), explained: 1.0 });
        }
    }
}
