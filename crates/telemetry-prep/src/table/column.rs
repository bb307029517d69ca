//! One column of a table.

use std::borrow::Cow;
use std::ops::Range;

use crate::time::plain;
use crate::{PrepError, TimeNotation, states};

/// What a [`Column`] holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ColumnKind {
    /// Numbers.
    Number,
    /// Text, such as categories or names.
    Text,
    /// Dates, times of day, or numbers known to be times.
    Time,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Content {
    Number,
    /// The labels that the values index.
    Text(Vec<String>),
    Time(TimeNotation),
}

/// A named column of numbers, text or times, any of which may be missing.
#[derive(Debug, Clone, PartialEq)]
pub struct Column {
    pub(crate) name: String,
    pub(crate) unit: Option<String>,
    pub(crate) values: Vec<f64>,
    pub(crate) content: Content,
    /// Why a column that looks like numbers or times had to stay text.
    pub(crate) flaw: Option<Box<PrepError>>,
}

impl Column {
    pub(crate) fn of(name: impl Into<String>, values: Vec<f64>, content: Content) -> Self {
        Column { name: name.into(), unit: None, values, content, flaw: None }
    }

    /// A column of numbers, with NaN for a missing one.
    pub fn from_numbers(name: impl Into<String>, values: Vec<f64>) -> Self {
        Column::of(name, values, Content::Number)
    }

    /// A column of text.
    pub fn from_texts<S: AsRef<str>>(
        name: impl Into<String>,
        texts: impl IntoIterator<Item = Option<S>>,
    ) -> Self {
        let mut cells = states::Texts::default();
        texts.into_iter().for_each(|text| cells.push(text.as_ref().map(S::as_ref)));
        cells.into_column(name)
    }

    /// A column of times, in seconds.
    pub fn from_times(name: impl Into<String>, seconds: Vec<f64>, notation: TimeNotation) -> Self {
        Column::of(name, seconds, Content::Time(notation))
    }

    /// The column's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The unit, if the input gave one.
    pub fn unit(&self) -> Option<&str> {
        self.unit.as_deref()
    }

    /// What the column holds.
    pub fn kind(&self) -> ColumnKind {
        match self.content {
            Content::Number => ColumnKind::Number,
            Content::Text(_) => ColumnKind::Text,
            Content::Time(_) => ColumnKind::Time,
        }
    }

    /// A value for each row: the number, the time in seconds, or the index into
    /// [`labels`](Self::labels). A missing cell is NaN.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The distinct texts in alphabetical order; `None` for numbers and times.
    pub fn labels(&self) -> Option<&[String]> {
        if let Content::Text(labels) = &self.content { Some(labels) } else { None }
    }

    /// How the times were written; `None` for numbers and text.
    pub fn notation(&self) -> Option<&TimeNotation> {
        if let Content::Time(notation) = &self.content { Some(notation) } else { None }
    }

    /// The values that are not missing.
    pub fn present(&self) -> impl Iterator<Item = f64> + Clone {
        self.values.iter().copied().filter(|value| !value.is_nan())
    }

    /// A cell of any kind as text; `None` if it is missing or past the end.
    pub fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        self.show(*self.values.get(row)?)
    }

    /// Writes one of [`values`](Self::values) as text.
    pub fn show(&self, value: f64) -> Option<Cow<'_, str>> {
        match &self.content {
            _ if value.is_nan() => None,
            Content::Number => Some(plain(value).into()),
            Content::Text(labels) => states::label(labels, value).map(Cow::from),
            Content::Time(notation) => Some(notation.format(value).into()),
        }
    }

    /// A column of any kind as categories: each row's index into the distinct values, and those
    /// values as text, in rising order.
    pub fn categories(&self) -> (Vec<Option<u32>>, Vec<String>) {
        let levels = self.distinct();
        (self.codes(&levels, 0..self.values.len()).collect(), self.show_each(&levels))
    }

    pub(crate) fn show_each(&self, values: &[f64]) -> Vec<String> {
        values.iter().filter_map(|&value| self.show(value)).map(String::from).collect()
    }

    /// The distinct values, in rising order.
    pub(crate) fn distinct(&self) -> Vec<f64> {
        if self.labels().is_some() {
            let used = (0..).zip(self.label_counts()).filter(|&(_, count)| count > 0);
            return used.map(|(code, _)| f64::from(code)).collect();
        }
        let mut seen = hashbrown::HashSet::new();
        let distinct = self.present().map(|value| value + 0.0);
        let mut levels: Vec<f64> = distinct.filter(|value| seen.insert(value.to_bits())).collect();
        levels.sort_unstable_by(f64::total_cmp);
        levels
    }

    /// Each of these rows' index into `levels`, which are the [`distinct`](Self::distinct) values.
    pub(crate) fn codes(
        &self,
        levels: &[f64],
        rows: Range<usize>,
    ) -> impl Iterator<Item = Option<u32>> {
        // Labels are in order, so they are the levels unless one has fallen out of use.
        let is_coded = self.labels().is_some_and(|labels| labels.len() == levels.len());
        self.values[rows].iter().map(move |&value| {
            let search = || levels.partition_point(|&level| level < value);
            let code = if is_coded { states::index(value) } else { search() };
            (!value.is_nan()).then_some(code as u32)
        })
    }

    /// Checks that the column was understood.
    ///
    /// # Errors
    /// If it is mostly numbers or times but has a cell that is not, or its dates or numbers can be
    /// read in two ways. Such a column is kept as text.
    pub fn check(&self) -> Result<(), PrepError> {
        self.flaw.as_deref().cloned().map_or(Ok(()), Err)
    }

    /// How many rows have each label.
    pub(crate) fn label_counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.labels().map_or(0, <[String]>::len)];
        self.present().for_each(|code| counts[states::index(code)] += 1);
        counts
    }

    /// The rows that have each label, in a column of text with no missing cell. They come in the
    /// order in which the labels first appear.
    pub(crate) fn rows_by_label(&self) -> Vec<(&str, Vec<usize>)> {
        let labels = self.labels().unwrap_or_default().iter();
        let mut groups: Vec<(&str, Vec<usize>)> =
            labels.map(|label| (&**label, Vec::new())).collect();
        self.values.iter().enumerate().for_each(|(row, &code)| groups[code as usize].1.push(row));
        groups.retain(|(_, rows)| !rows.is_empty());
        groups.sort_unstable_by_key(|(_, rows)| rows[0]);
        groups
    }

    /// A column like this one with other values.
    pub(crate) fn with_values(&self, values: Vec<f64>) -> Self {
        let (name, unit) = (self.name.clone(), self.unit.clone());
        Column { name, unit, values, content: self.content.clone(), flaw: self.flaw.clone() }
    }

    /// The given rows. Text keeps only the labels that they use.
    pub(crate) fn pick(&self, rows: &[usize]) -> Self {
        let values = rows.iter().map(|&row| self.values[row]);
        let Content::Text(labels) = &self.content else {
            return self.with_values(values.collect());
        };
        let texts = values.map(|code| states::label(labels, code));
        Column {
            unit: self.unit.clone(),
            flaw: self.flaw.clone(),
            ..Column::from_texts(&self.name, texts)
        }
    }
}
