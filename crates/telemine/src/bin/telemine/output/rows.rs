//! Rows of results as an aligned table, CSV or JSON.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::cell::{Cell, Shown};

/// A table's columns are sized from this many rows, so that longer results still stream.
const ALIGNED_ROWS: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// Aligned columns, for reading
    Table,
    /// Comma-separated values with a header
    Csv,
    /// An array with one object per row
    Json,
    /// Lines such as `1 5 9 (42)`, for itemsets
    Fimi,
}

/// A table column's width, and whether it is aligned to the right.
struct Column {
    width: usize,
    numeric: bool,
}

/// Takes rows one at a time, in bounded memory.
pub(crate) struct Rows<'a> {
    to: &'a mut dyn Write,
    format: Format,
    columns: &'a [&'a str],
    written: usize,
    held: Vec<Vec<Shown>>,
    layout: Vec<Column>,
}

impl<'a> Rows<'a> {
    /// Writes the header, the rows that `fill` pushes, and whatever closes them.
    pub(super) fn write<T>(
        to: &'a mut dyn Write,
        format: Format,
        columns: &'a [&'a str],
        fill: impl FnOnce(&mut Rows<'_>) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let mut rows =
            Rows { to, format, columns, written: 0, held: Vec::new(), layout: Vec::new() };
        rows.begin()?;
        let result = fill(&mut rows)?;
        rows.finish()?;
        Ok(result)
    }

    /// Adds a row with one cell per column.
    pub(crate) fn push(&mut self, cells: &[Cell<'_>]) -> io::Result<()> {
        self.written += 1;
        match self.format {
            Format::Csv => self.push_csv(cells),
            Format::Json => {
                self.to.write_all(if self.written == 1 { b"\n{" } else { b",\n{" })?;
                for (index, (column, cell)) in self.columns.iter().zip(cells).enumerate() {
                    self.to.write_all(if index == 0 { b"" } else { b"," })?;
                    Cell::from(*column).write_json(self.to)?;
                    self.to.write_all(b":")?;
                    cell.write_json(self.to)?;
                }
                self.to.write_all(b"}")
            }
            Format::Table | Format::Fimi => {
                self.held.push(cells.iter().map(Cell::shown).collect());
                if self.written >= ALIGNED_ROWS { self.flush_table() } else { Ok(()) }
            }
        }
    }

    fn push_csv(&mut self, cells: &[Cell<'_>]) -> io::Result<()> {
        for (index, cell) in cells.iter().enumerate() {
            self.to.write_all(if index == 0 { b"" } else { b"," })?;
            cell.write_csv(self.to)?;
        }
        self.to.write_all(b"\n")
    }

    fn begin(&mut self) -> io::Result<()> {
        let header: Vec<Cell<'_>> = self.columns.iter().map(|&name| name.into()).collect();
        match self.format {
            Format::Csv => self.push_csv(&header),
            Format::Json => self.to.write_all(b"["),
            Format::Table | Format::Fimi => {
                self.held.push(header.iter().map(Cell::shown).collect());
                Ok(())
            }
        }
    }

    fn finish(&mut self) -> io::Result<()> {
        match self.format {
            Format::Csv => Ok(()),
            Format::Json => self.to.write_all(b"\n]\n"),
            Format::Table | Format::Fimi => self.flush_table(),
        }
    }

    fn flush_table(&mut self) -> io::Result<()> {
        if self.layout.is_empty() {
            for index in 0..self.columns.len() {
                let cells = || self.held.iter().filter_map(|row| row.get(index));
                let width = cells().map(|cell| cell.text.width()).max().unwrap_or(0);
                self.layout.push(Column { width, numeric: cells().any(|cell| cell.numeric) });
            }
        }
        for row in self.held.drain(..) {
            let mut line = String::new();
            for (cell, column) in row.iter().zip(&self.layout) {
                let padding = " ".repeat(column.width.saturating_sub(cell.text.width()));
                let (left, right) =
                    if column.numeric { (&padding, &cell.text) } else { (&cell.text, &padding) };
                line.extend([left, right, "  "]);
            }
            writeln!(self.to, "{}", line.trim_end())?;
        }
        Ok(())
    }
}
