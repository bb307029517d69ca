//! Files of any format to tables.

use super::format::Format;
use super::typing::{self, Conventions};
use super::{Loaded, ReadError, Reader, Source, delimited, influx, spelling};
use crate::error::listed;
use crate::table::{Content, names};
use crate::{Column, ColumnKind, Table, parallel};

/// A column with more distinct texts than this holds remarks or serial numbers, and not categories.
const MOST_CATEGORIES: usize = 10_000;

impl Reader {
    /// Reads a file of any format as it is laid out, a column for each of its columns.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged or has a ragged row. A column that is not understood
    /// stays text, and is an error only when it is used or [checked](Column::check).
    pub fn table(&self, source: impl Into<Source>) -> Result<Loaded<Table>, ReadError> {
        Loaded::from_source(source, |source, notes| {
            let mut table = self.read_table(source, notes)?;
            self.unify_categories(&mut table, notes);
            Ok(table)
        })
    }

    /// Reads only some columns of a [`table`](Self::table), in the order of `names`. With delimited
    /// text it is much faster than choosing them afterwards.
    ///
    /// # Errors
    /// As for [`table`](Self::table), and if a column is not there.
    pub fn columns<S: Into<String>>(
        &self,
        source: impl Into<Source>,
        names: impl IntoIterator<Item = S>,
    ) -> Result<Loaded<Table>, ReadError> {
        let names: Vec<String> = names.into_iter().map(Into::into).collect();
        let reader = Reader { only_columns: Some(names.clone()), ..self.clone() };
        Loaded::from_source(source, |source, notes| {
            let table = reader.read_table(source, notes)?;
            let positions = table.positions(names.iter().map(String::as_str))?;
            let mut all: Vec<Option<Column>> = table.columns.into_iter().map(Some).collect();
            let columns = positions.into_iter().filter_map(|index| all[index].take()).collect();
            let mut table = Table { columns, origin: table.origin };
            self.unify_categories(&mut table, notes);
            Ok(table)
        })
    }

    /// Gives each category one spelling.
    pub(super) fn unify_categories(&self, table: &mut Table, notes: &mut Vec<String>) {
        for column in &mut table.columns {
            let is_categorical =
                column.labels().is_some_and(|labels| labels.len() <= MOST_CATEGORIES);
            if is_categorical && column.flaw.is_none() && !self.keeps_as_text(&column.name) {
                spelling::unify(column, notes);
            }
        }
    }

    pub(super) fn read_table(
        &self,
        source: &Source,
        notes: &mut Vec<String>,
    ) -> Result<Table, ReadError> {
        let mut table = match Format::of(source, self)? {
            Format::Delimited => delimited::read(source, self, notes)?,
            Format::Influx => influx::read(source, self, notes)?,
            Format::Arff => super::arff::read(source, self, notes)?,
            Format::Lvm => super::lvm::read(source, self, notes)?,
            #[cfg(feature = "tdms")]
            Format::Tdms => super::tdms::read(source, self, notes)?,
            #[cfg(feature = "parquet")]
            Format::Parquet => super::parquet::read(source, self, notes)?,
            #[cfg(feature = "xlsx")]
            Format::Workbook => {
                let (text, reader) = super::workbook::as_text(source, self, notes)?;
                delimited::read(&text, &reader, notes)?
            }
            #[allow(unreachable_patterns, reason = "reachable when a format's feature is off")]
            format => {
                let feature = if format == Format::Workbook {
                    "xlsx".into()
                } else {
                    format!("{format:?}").to_lowercase()
                };
                return Err(ReadError::file(
                    source.name(),
                    format!("reading it needs telemetry-prep's `{feature}` feature"),
                ));
            }
        };
        let renamed = names::make_unique(&mut table.columns);
        if !renamed.is_empty() {
            notes.push(format!("repeated column names became {}", listed(renamed, 5)));
        }
        for column in &mut table.columns {
            if column.kind() != ColumnKind::Text && self.keeps_as_text(&column.name) {
                *column = Column::from_texts(
                    &column.name,
                    (0..column.values.len()).map(|row| column.text(row)),
                );
            }
        }
        Ok(table)
    }

    /// Makes these columns names: text as it was written, which may mean reading the table again,
    /// with one spelling for each name.
    pub(super) fn read_labels(
        &self,
        source: &Source,
        table: &mut Table,
        columns: &[usize],
        notes: &mut Vec<String>,
    ) -> Result<(), ReadError> {
        let open = |index: &&usize| !self.keeps_as_text(&table.columns[**index].name);
        let columns: Vec<usize> = columns.iter().filter(open).copied().collect();
        let is_exact = |column: &Column| {
            column.labels().is_some() && column.present().count() == column.values.len()
        };
        let mut again = None;
        if !columns.iter().all(|&index| is_exact(&table.columns[index])) {
            let reader = self
                .clone()
                .with_text_columns(columns.iter().map(|&index| &table.columns[index].name));
            again = Some(reader.read_table(source, &mut Vec::new())?)
                .filter(|again| again.row_count() == table.row_count());
        }
        for index in columns {
            let column = &mut table.columns[index];
            if let Some(exact) = again.as_ref().and_then(|again| again.find_column(&column.name)) {
                *column = exact.clone();
            }
            spelling::unify(column, notes);
        }
        Ok(())
    }

    /// Finishes a table from a format that stores numbers as numbers, but may store dates as text.
    #[cfg(any(feature = "parquet", feature = "tdms"))]
    pub(super) fn settle_typed(&self, table: &mut Table, notes: &mut Vec<String>) {
        let missing: Vec<f64> =
            self.missing_texts.iter().filter_map(|text| text.parse().ok()).collect();
        for column in table
            .columns
            .iter_mut()
            .filter(|column| column.kind() == ColumnKind::Number && !missing.is_empty())
        {
            column
                .values
                .iter_mut()
                .filter(|value| missing.contains(value))
                .for_each(|value| *value = f64::NAN);
        }
        let has_no_dates = |column: &&Column| {
            column.labels().is_some_and(|labels| {
                labels.iter().take(8).all(|label| crate::time::Stamp::parse(label).is_none())
            })
        };
        let texts = table.columns.iter().filter(has_no_dates).map(Column::name);
        self.clone().with_text_columns(texts).settle(table, self.conventions, notes);
    }

    /// Finds the numbers and times among a table's columns of text.
    pub(super) fn settle(
        &self,
        table: &mut Table,
        mut conventions: Conventions,
        notes: &mut Vec<String>,
    ) {
        for _ in 0..2 {
            // One column with a 13th of the month tells the order of the others.
            let order = table.columns.iter().find_map(|column| column.notation()?.date_order());
            conventions.order.likely = order.or(conventions.order.likely);
            let is_open = |column: &&mut Column| {
                matches!(column.content, Content::Text(_)) && !self.keeps_as_text(&column.name)
            };
            notes.extend(
                parallel::map(table.columns.iter_mut().filter(is_open), |column| {
                    let mut notes = Vec::new();
                    typing::settle(column, conventions, &table.origin, &mut notes);
                    notes
                })
                .concat(),
            );
            if order.is_some() || table.columns.iter().all(|column| column.flaw.is_none()) {
                break;
            }
        }
    }
}
