//! Rows of results as an aligned table, CSV or JSON.

use std::io::{self, Write};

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
    /// What goes before each column's value in JSON.
    keys: Vec<Vec<u8>>,
    written: usize,
    line: Vec<u8>,
    /// A table's rows until its layout is known, and after that only the current one.
    held: Vec<Vec<Shown>>,
    layout: Vec<Column>,
}

impl<'a> Rows<'a> {
    /// Writes the header, the rows that `fill` pushes, and whatever closes them.
    pub(super) fn write<T>(
        to: &'a mut dyn Write,
        format: Format,
        columns: &[&str],
        fill: impl FnOnce(&mut Rows<'_>) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let (keys, line, held, layout) = Default::default();
        let mut rows = Rows { to, format, keys, written: 0, line, held, layout };
        rows.begin(&columns.iter().map(|&name| name.into()).collect::<Vec<_>>())?;
        let result = fill(&mut rows)?;
        rows.finish()?;
        Ok(result)
    }

    /// Adds a row with one cell per column.
    pub(crate) fn push(&mut self, cells: &[Cell<'_>]) -> io::Result<()> {
        self.written += 1;
        self.line.clear();
        match self.format {
            Format::Csv => {
                for cell in cells {
                    cell.write_csv(&mut self.line)?;
                    self.line.push(b',');
                }
                self.line.pop();
                self.line.push(b'\n');
            }
            Format::Json => {
                self.line.extend_from_slice(if self.written == 1 { b"\n" } else { b",\n" });
                for (key, cell) in self.keys.iter().zip(cells) {
                    self.line.extend_from_slice(key);
                    cell.write_json(&mut self.line)?;
                }
                self.line.push(b'}');
            }
            Format::Table | Format::Fimi => return self.push_to_table(cells),
        }
        self.to.write_all(&self.line)
    }

    fn begin(&mut self, header: &[Cell<'_>]) -> io::Result<()> {
        if self.format != Format::Json {
            return self.push(header);
        }
        for name in header {
            let mut key = vec![if self.keys.is_empty() { b'{' } else { b',' }];
            name.write_json(&mut key)?;
            key.push(b':');
            self.keys.push(key);
        }
        self.to.write_all(b"[")
    }

    fn finish(&mut self) -> io::Result<()> {
        match self.format {
            Format::Json => self.to.write_all(b"\n]\n"),
            Format::Table | Format::Fimi if self.layout.is_empty() => self.lay_out(),
            _ => Ok(()),
        }
    }

    fn push_to_table(&mut self, cells: &[Cell<'_>]) -> io::Result<()> {
        if self.layout.is_empty() {
            self.held.push(Vec::new());
        }
        let last = self.held.len() - 1;
        self.held[last].resize_with(cells.len(), Shown::default);
        cells.iter().zip(&mut self.held[last]).try_for_each(|(cell, shown)| cell.show(shown))?;
        match self.layout.is_empty() {
            true if last < ALIGNED_ROWS => Ok(()),
            true => self.lay_out(),
            false => self.write_held(last),
        }
    }

    /// Sizes the columns from the rows that are held, and writes those.
    fn lay_out(&mut self) -> io::Result<()> {
        for index in 0..self.held[0].len() {
            let cells = || self.held.iter().filter_map(|row| row.get(index));
            let width = cells().map(|cell| cell.width).max().unwrap_or(0);
            self.layout.push(Column { width, numeric: cells().any(|cell| cell.numeric) });
        }
        (0..self.held.len()).try_for_each(|row| self.write_held(row))?;
        self.held.truncate(1);
        Ok(())
    }

    fn write_held(&mut self, row: usize) -> io::Result<()> {
        let line = &mut self.line;
        line.clear();
        for (cell, column) in self.held[row].iter().zip(&self.layout) {
            let padding = column.width.saturating_sub(cell.width);
            let (before, after) = if column.numeric { (padding, 2) } else { (0, padding + 2) };
            line.resize(line.len() + before, b' ');
            line.extend_from_slice(&cell.text);
            line.resize(line.len() + after, b' ');
        }
        line.truncate(line.trim_ascii_end().len());
        line.push(b'\n');
        self.to.write_all(line)
    }
}
