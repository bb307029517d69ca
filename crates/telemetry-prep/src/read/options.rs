//! The reader's options.

use encoding_rs::Encoding;

use super::text::TextStream;
use super::typing::Conventions;
use super::{DecimalMark, ReadError, Source};
use crate::named::named;
use crate::table::names;
use crate::{Clock, DateOrder, PrepError, TimeUnit};

/// How the rows of a file are arranged, where the reader should not decide.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// `wide`: a recording with a column for each channel.
    Wide,
    /// `long`: a recording with a row for each tag, time and value.
    Long,
    /// `lists`: baskets, each a line of items with no header.
    Lists,
    /// `pairs`: baskets, with a row for each basket and item.
    Pairs,
    /// `one-hot`: baskets, with a column of yes and no for each item.
    OneHot,
    /// `fimi`: baskets, each a line of numbers between spaces.
    Fimi,
}

named! {
    Layout, "the layout", "wide, long, lists, pairs, one-hot or fimi",
    Wide = "wide",
    Long = "long",
    Lists = "lists",
    Pairs = "pairs",
    OneHot = "one-hot",
    Fimi = "fimi",
}

/// Reads tables, recordings, logs and baskets. The default works everything out from the file;
/// each option overrides one finding. Column names are matched as [`Table::find_column`] does.
///
/// [`Table::find_column`]: crate::Table::find_column
#[derive(Debug, Clone, Default)]
pub struct Reader {
    pub(super) encoding: Option<&'static Encoding>,
    pub(super) delimiter: Option<u8>,
    pub(super) conventions: Conventions,
    pub(super) header_line: Option<usize>,
    #[cfg_attr(not(any(feature = "xlsx", feature = "tdms")), allow(dead_code))]
    pub(super) sheet: Option<String>,
    /// The columns that will be used, if the others need not be read.
    pub(super) only_columns: Option<Vec<String>>,
    pub(super) text_columns: Vec<String>,
    pub(super) missing_texts: Vec<String>,
    pub(super) layout: Option<Layout>,
    pub(super) time_column: Option<String>,
    pub(super) time_unit: Option<TimeUnit>,
    pub(super) tag_columns: Vec<String>,
    pub(super) value_columns: Vec<String>,
    pub(super) longest_interval: Option<f64>,
}

fn extended<S: Into<String>>(
    mut list: Vec<String>,
    more: impl IntoIterator<Item = S>,
) -> Vec<String> {
    list.extend(more.into_iter().map(Into::into));
    list
}

impl Reader {
    /// Sets the encoding of text, by a label such as `gbk`, `utf-16le` or `windows-1252`.
    ///
    /// # Errors
    /// If the Encoding Standard has no such label.
    pub fn with_encoding(self, label: &str) -> Result<Self, PrepError> {
        let expected = "a label such as utf-8, utf-16le, gbk or windows-1252";
        let encoding = Encoding::for_label_no_replacement(label.as_bytes());
        let encoding =
            encoding.ok_or_else(|| PrepError::setting("the encoding", label, expected))?;
        Ok(Reader { encoding: Some(encoding), ..self })
    }

    /// Sets what separates fields. A space stands for any run of spaces and tabs.
    ///
    /// # Errors
    /// If it is not a tab, a space, or ASCII punctuation that no number or quoted field needs.
    pub fn with_delimiter(self, delimiter: char) -> Result<Self, PrepError> {
        if (delimiter.is_ascii_punctuation() && !"\".-+".contains(delimiter))
            || " \t".contains(delimiter)
        {
            Ok(Reader { delimiter: Some(delimiter as u8), ..self })
        } else {
            Err(PrepError::setting(
                "the delimiter",
                delimiter,
                "a tab, a space or a mark such as , ; or |",
            ))
        }
    }

    /// Sets the decimal mark.
    #[must_use]
    pub fn with_decimal(mut self, mark: DecimalMark) -> Self {
        self.conventions.decimal.given = Some(mark);
        self
    }

    /// Sets the order of dates such as `10/11/2025`.
    #[must_use]
    pub fn with_date_order(mut self, order: DateOrder) -> Self {
        self.conventions.order.given = Some(order);
        self
    }

    /// Sets the line, counted from 1, that holds the columns' names; 0 if none does.
    #[must_use]
    pub fn with_header_line(self, line: usize) -> Self {
        Reader { header_line: Some(line), ..self }
    }

    /// Chooses a workbook's sheet, or a TDMS file's group, by name.
    #[must_use]
    pub fn with_sheet(self, name: impl Into<String>) -> Self {
        Reader { sheet: Some(name.into()), ..self }
    }

    /// Keeps these columns, if the file has them, as text exactly as written. `007` then differs
    /// from `7`, and `NA` is not missing.
    #[must_use]
    pub fn with_text_columns<S: Into<String>>(self, columns: impl IntoIterator<Item = S>) -> Self {
        Reader { text_columns: extended(self.text_columns, columns), ..self }
    }

    /// Adds cell contents that mean a missing value, such as `-9999` or `Bad`.
    #[must_use]
    pub fn with_missing_texts<S: Into<String>>(self, texts: impl IntoIterator<Item = S>) -> Self {
        Reader { missing_texts: extended(self.missing_texts, texts), ..self }
    }

    /// Sets how the rows are arranged.
    #[must_use]
    pub fn with_layout(self, layout: Layout) -> Self {
        Reader { layout: Some(layout), ..self }
    }

    /// Chooses the column of times.
    #[must_use]
    pub fn with_time_column(self, name: impl Into<String>) -> Self {
        Reader { time_column: Some(name.into()), ..self }
    }

    /// Sets the unit of times that are plain numbers.
    #[must_use]
    pub fn with_time_unit(self, unit: TimeUnit) -> Self {
        Reader { time_unit: Some(unit), ..self }
    }

    /// Chooses the columns that name the channel in each row of a long recording.
    #[must_use]
    pub fn with_tag_columns<S: Into<String>>(self, columns: impl IntoIterator<Item = S>) -> Self {
        Reader { tag_columns: extended(self.tag_columns, columns), ..self }
    }

    /// Chooses the columns of values in a long recording.
    #[must_use]
    pub fn with_value_columns<S: Into<String>>(self, columns: impl IntoIterator<Item = S>) -> Self {
        Reader { value_columns: extended(self.value_columns, columns), ..self }
    }

    /// Makes every interval above `seconds` a logging gap, and no other.
    ///
    /// # Errors
    /// If `seconds` is not above zero.
    pub fn with_longest_interval(self, seconds: f64) -> Result<Self, PrepError> {
        Clock::new(Vec::new())?.with_longest_interval(seconds)?;
        Ok(Reader { longest_interval: Some(seconds), ..self })
    }

    /// The whole text of a source.
    pub(super) fn text_of(
        &self,
        source: &Source,
        notes: &mut Vec<String>,
    ) -> Result<String, ReadError> {
        TextStream::new(source, self.encoding)?.read_all(notes)
    }

    pub(super) fn keeps_as_text(&self, column: &str) -> bool {
        self.text_columns.iter().chain(&self.tag_columns).any(|name| names::same(name, column))
    }
}
