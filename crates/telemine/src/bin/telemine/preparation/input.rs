//! The options with which every command reads its files.

use std::path::Path;

use telemine::itemset_core::Transactions;
use telemine::telemetry_prep::read::{DecimalMark, Layout, Loaded, ReadError, Reader};
use telemine::telemetry_prep::{Clock, CommandLog, DateOrder, Recording, Table, TimeUnit};

use crate::paths::is_standard;
use crate::progress::Step;

/// Overrides for what the readers work out by themselves.
#[derive(Debug, Clone, Default, clap::Args)]
pub(crate) struct Input {
    /// What separates fields: a character, `tab` or `space`
    #[arg(long, value_name = "CHAR", value_parser = delimiter, help_heading = HEADING)]
    delimiter: Option<char>,
    /// Decimal mark: point or comma
    #[arg(long, value_name = "MARK", help_heading = HEADING)]
    decimal: Option<DecimalMark>,
    /// Order of dates such as 10/11/2025: dmy, mdy or ymd
    #[arg(long, value_name = "ORDER", help_heading = HEADING)]
    date_order: Option<DateOrder>,
    /// Encoding of text, such as gbk or utf-16le
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    encoding: Option<String>,
    /// Line that holds the column names, from 1; 0 if there is none
    #[arg(long, value_name = "N", help_heading = HEADING)]
    header_line: Option<usize>,
    /// Sheet of a workbook, or group of a TDMS file
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    sheet: Option<String>,
    /// Columns to keep as text, exactly as written
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',', help_heading = HEADING)]
    text: Vec<String>,
    /// A cell content that means "missing", such as -9999; may be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, help_heading = HEADING)]
    missing_text: Vec<String>,
    /// Rows of a recording (wide, long) or of baskets (lists, pairs, one-hot, fimi)
    #[arg(long, help_heading = HEADING)]
    layout: Option<Layout>,
    /// Column of times
    #[arg(long, value_name = "COLUMN", help_heading = HEADING)]
    time_column: Option<String>,
    /// Unit of times that are numbers: ns, us, ms, s, min, h, d or serial
    #[arg(long, value_name = "UNIT", help_heading = HEADING)]
    time_unit: Option<TimeUnit>,
    /// Columns that name the channel in a long recording
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',', help_heading = HEADING)]
    tag_column: Vec<String>,
    /// Columns of values in a long recording
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',', help_heading = HEADING)]
    value_column: Vec<String>,
    /// Longest interval between frames that is not a logging gap
    #[arg(long, value_name = "SECONDS", help_heading = HEADING)]
    longest_interval: Option<f64>,
}

const HEADING: &str = "Reading (ordinary files need none of these)";

fn delimiter(text: &str) -> Result<char, std::char::ParseCharError> {
    match text {
        "tab" | "\\t" => Ok('\t'),
        "space" => Ok(' '),
        _ => text.parse(),
    }
}

/// Reads a file under a spinner, and prints what the reader has to say.
pub(super) fn read<T>(
    path: &Path,
    reader: impl FnOnce(&Path) -> Result<Loaded<T>, ReadError>,
) -> anyhow::Result<T> {
    // Whoever feeds standard input, a person or a program, is using the terminal.
    let _step = (!is_standard(path)).then(|| Step::new(format!("Reading {}", path.display())));
    let loaded = reader(path)?;
    for line in loaded.notes() {
        note!("note: {line}");
    }
    Ok(loaded.into_inner())
}

impl Input {
    pub(super) fn reader(&self) -> anyhow::Result<Reader> {
        let mut reader = Reader::default()
            .with_text_columns(&self.text)
            .with_missing_texts(&self.missing_text)
            .with_tag_columns(&self.tag_column)
            .with_value_columns(&self.value_column);
        reader = self.delimiter.into_iter().try_fold(reader, Reader::with_delimiter)?;
        reader = self.encoding.as_deref().into_iter().try_fold(reader, Reader::with_encoding)?;
        reader =
            self.longest_interval.into_iter().try_fold(reader, Reader::with_longest_interval)?;
        reader = self.decimal.into_iter().fold(reader, Reader::with_decimal);
        reader = self.date_order.into_iter().fold(reader, Reader::with_date_order);
        reader = self.header_line.into_iter().fold(reader, Reader::with_header_line);
        reader = self.sheet.iter().fold(reader, Reader::with_sheet);
        reader = self.layout.into_iter().fold(reader, Reader::with_layout);
        reader = self.time_column.iter().fold(reader, Reader::with_time_column);
        Ok(self.time_unit.into_iter().fold(reader, Reader::with_time_unit))
    }

    /// A table as the file lays it out. The columns named in `text` stay text as written.
    pub(crate) fn table(&self, path: &Path, text: &[&str]) -> anyhow::Result<Table> {
        let reader = self.reader()?.with_text_columns(text.iter().copied());
        read(path, |path| reader.table(path))
    }

    /// Only these columns of a table.
    pub(crate) fn columns(&self, path: &Path, names: &[String]) -> anyhow::Result<Table> {
        let reader = self.reader()?;
        read(path, |path| reader.columns(path, names))
    }

    pub(crate) fn time_column(&self) -> Option<&str> {
        self.time_column.as_deref()
    }

    pub(crate) fn recording(&self, path: &Path) -> anyhow::Result<Recording> {
        let reader = self.reader()?;
        read(path, |path| reader.recording(path))
    }

    pub(crate) fn baskets(&self, path: &Path) -> anyhow::Result<Transactions> {
        let reader = self.reader()?;
        read(path, |path| reader.baskets(path))
    }

    /// A command log on a recording's clock.
    pub(crate) fn commands(&self, path: &Path, clock: &Clock) -> anyhow::Result<CommandLog> {
        let reader = self.reader()?;
        read(path, |path| reader.commands(path, clock))
    }
}
