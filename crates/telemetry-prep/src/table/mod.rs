//! Typed columns of equal length.

mod column;
pub(crate) mod names;
mod origin;
mod rows;

pub(crate) use column::Content;
pub use column::{Column, ColumnKind};
pub(crate) use origin::Origin;

use crate::PrepError;
use crate::error::listed;
use crate::recording::check_columns;

/// Named columns of numbers, text and times, with missing cells.
///
/// ```
/// use telemetry_prep::{Column, Table};
///
/// let table = Table::new(vec![
///     Column::from_numbers("Oil temp", vec![61.5, f64::NAN]),
///     Column::from_texts("mode", [Some("idle"), Some("run")]),
/// ])?;
/// assert_eq!(table.numbers("oil_temp")?[0], 61.5);
/// assert_eq!(table.column("MODE")?.text(1).unwrap(), "run");
/// # Ok::<(), telemetry_prep::PrepError>(())
/// ```
#[derive(Debug, Clone)]
pub struct Table {
    pub(crate) columns: Vec<Column>,
    pub(crate) origin: Origin,
}

/// Tables are equal if their columns are, wherever they were read from.
impl PartialEq for Table {
    fn eq(&self, other: &Table) -> bool {
        self.columns == other.columns
    }
}

impl Table {
    /// A table of these columns.
    ///
    /// # Errors
    /// If they differ in length, or two have the same name.
    pub fn new(columns: Vec<Column>) -> Result<Self, PrepError> {
        let table = Table::of(columns);
        let lengths = table.columns.iter().map(|column| (column.name(), column.values.len()));
        check_columns(lengths, table.row_count())?;
        Ok(table)
    }

    pub(crate) fn of(columns: Vec<Column>) -> Self {
        Table { columns, origin: Origin::named("the table") }
    }

    /// The number of rows.
    pub fn row_count(&self) -> usize {
        self.columns.first().map_or(0, |column| column.values.len())
    }

    /// The columns, in the input's order.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// Takes the columns out.
    pub fn into_columns(self) -> Vec<Column> {
        self.columns
    }

    /// The name of the file that the table was read from.
    pub fn origin(&self) -> &str {
        &self.origin.name
    }

    /// Where a row is, for a message: `rig.csv, line 12`.
    pub fn place(&self, row: usize) -> String {
        self.origin.place(row)
    }

    /// The column with this name. Failing an exact match, letter case, spaces and underscores
    /// do not count.
    pub fn find_column(&self, name: &str) -> Option<&Column> {
        self.position(name).ok().map(|index| &self.columns[index])
    }

    /// Like [`find_column`](Self::find_column), for a column that must be there.
    ///
    /// # Errors
    /// If there is none; the message lists the columns.
    pub fn column(&self, name: &str) -> Result<&Column, PrepError> {
        Ok(&self.columns[self.position(name)?])
    }

    pub(crate) fn position(&self, name: &str) -> Result<usize, PrepError> {
        let names = || self.columns.iter().map(Column::name);
        let exact = names().position(|own| own == name);
        exact.or_else(|| names().position(|own| names::same(own, name))).ok_or_else(|| {
            let (origin, available) = (self.origin().into(), listed(names(), 30));
            PrepError::NoSuchColumn { origin, name: name.into(), available }
        })
    }

    /// The position of each name, in time that does not grow with the square of the width.
    pub(crate) fn positions<'a>(
        &self,
        names: impl Iterator<Item = &'a str>,
    ) -> Result<Vec<usize>, PrepError> {
        let exact: hashbrown::HashMap<&str, usize> =
            self.columns.iter().map(Column::name).zip(0..).collect();
        names
            .map(|name| exact.get(name).map_or_else(|| self.position(name), |&index| Ok(index)))
            .collect()
    }

    /// The values of a column of numbers, or of times in seconds, with NaN for a missing one.
    ///
    /// # Errors
    /// If there is no such column, or it holds text. The message gives the line and the value.
    pub fn numbers(&self, name: &str) -> Result<&[f64], PrepError> {
        self.numbers_in(self.column(name)?)
    }

    pub(crate) fn numbers_in<'a>(&self, column: &'a Column) -> Result<&'a [f64], PrepError> {
        self.numeric(column, "is not a number")
    }

    /// The values of a column of times in seconds, or of plain numbers. None is missing.
    ///
    /// # Errors
    /// If there is no such column, or a cell is empty or holds text.
    pub fn times(&self, name: &str) -> Result<&[f64], PrepError> {
        let column = self.column(name)?;
        let times = self
            .numeric(column, "is not a time; write seconds, or a date like 2025-01-31 14:05:00")?;
        match times.iter().position(|time| !time.is_finite()) {
            Some(row) => {
                Err(self.bad_cell(column, row, "is not a time; fill it in or delete the row"))
            }
            None => Ok(times),
        }
    }

    fn numeric<'a>(
        &self,
        column: &'a Column,
        problem: &'static str,
    ) -> Result<&'a [f64], PrepError> {
        column.check()?;
        let is_word =
            |row: &usize| column.text(*row).is_some_and(|text| text.parse::<f64>().is_err());
        let is_text = |row: &usize| !column.values[*row].is_nan();
        let rows = || 0..if column.kind() == ColumnKind::Text { self.row_count() } else { 0 };
        match rows().find(is_word).or_else(|| rows().find(is_text)) {
            Some(row) => Err(self.bad_cell(column, row, problem)),
            None => Ok(&column.values),
        }
    }

    pub(crate) fn bad_cell(&self, column: &Column, row: usize, problem: &'static str) -> PrepError {
        bad_cell(&self.origin, column, row, problem)
    }

    /// The quoted names of some columns, for a message.
    pub(crate) fn names_of(&self, columns: impl IntoIterator<Item = usize>) -> String {
        listed(columns.into_iter().map(|index| format!("{:?}", self.columns[index].name)), 8)
    }

    /// One column of text made of these, with spaces between. The first must have no empty cell.
    pub(crate) fn joined_labels(
        &self,
        columns: &[usize],
        problem: &'static str,
    ) -> Result<Column, PrepError> {
        let first = &self.columns[columns[0]];
        if let Some(row) = first.values.iter().position(|value| value.is_nan()) {
            return Err(self.bad_cell(first, row, problem));
        }
        if columns.len() == 1 && first.kind() == ColumnKind::Text {
            return Ok(first.clone());
        }
        let parts = |row| {
            columns.iter().filter_map(|&index| self.columns[index].text(row)).collect::<Vec<_>>()
        };
        Ok(Column::from_texts(
            &first.name,
            (0..self.row_count()).map(|row| Some(parts(row).join(" "))),
        ))
    }

    /// The table with only these columns, in this order.
    ///
    /// # Errors
    /// If one is not there, or is named twice.
    pub fn select<S: AsRef<str>>(&self, names: &[S]) -> Result<Table, PrepError> {
        let positions = self.positions(names.iter().map(S::as_ref))?;
        let selected =
            Table::new(positions.iter().map(|&index| self.columns[index].clone()).collect())?;
        Ok(Table { origin: self.origin.clone(), ..selected })
    }

    /// The table without these columns.
    ///
    /// # Errors
    /// If one is not there.
    pub fn without<S: AsRef<str>>(mut self, names: &[S]) -> Result<Table, PrepError> {
        let dropped =
            hashbrown::HashSet::<_>::from_iter(self.positions(names.iter().map(S::as_ref))?);
        let mut indices = 0..;
        self.columns.retain(|_| indices.next().is_some_and(|index| !dropped.contains(&index)));
        Ok(self)
    }
}

pub(crate) fn bad_cell(
    origin: &Origin,
    column: &Column,
    row: usize,
    problem: &'static str,
) -> PrepError {
    let value = column.text(row).unwrap_or_default().chars().take(60).collect();
    PrepError::BadCell { place: origin.place(row), column: column.name.clone(), value, problem }
}
