//! Splitting text into records and fields, as RFC 4180 does but forgiving of padding.

use std::borrow::Cow;

/// As a delimiter, a space stands for any run of spaces and tabs.
pub(crate) const BLANKS: u8 = b' ';

/// The most fields in a record.
const MOST_FIELDS: usize = 1_000_000;

/// Why a record cannot be split.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Flaw {
    #[error("a quote opens here and is never closed; close or remove it")]
    OpenQuote,
    #[error("it has more than the limit of {MOST_FIELDS} fields; put one row on each line")]
    TooWide,
}

/// Adds a field to a record that has room for it.
pub(crate) fn push_field<T>(fields: &mut Vec<T>, field: T) -> Result<(), Flaw> {
    (fields.len() < MOST_FIELDS).then(|| fields.push(field)).ok_or(Flaw::TooWide)
}

pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{feff}' | '\u{1a}'))
}

pub(crate) fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

/// The position after the line end at `at`.
pub(crate) fn after_line_end(bytes: &[u8], at: usize) -> usize {
    (at + if bytes[at..].starts_with(b"\r\n") { 2 } else { 1 }).min(bytes.len())
}

pub(crate) fn count_lines(bytes: &[u8]) -> usize {
    let feeds = memchr::memchr_iter(b'\n', bytes).count();
    let lone = |&at: &usize| bytes.get(at + 1) != Some(&b'\n');
    feeds + memchr::memchr_iter(b'\r', bytes).filter(lone).count()
}

/// The lines of a text, with any kind of line end, numbered from 1.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')))
}

pub(crate) fn ends_field(byte: u8, delimiter: u8) -> bool {
    byte == delimiter || is_line_end(byte) || (delimiter == BLANKS && byte == b'\t')
}

/// The field at `start`, and the position of the delimiter or line end after it. `None` if a
/// quote is still open at the end of the text.
pub(crate) fn field(text: &str, start: usize, delimiter: u8) -> Option<(Cow<'_, str>, usize)> {
    let bytes = text.as_bytes();
    let is_padding = |byte: &&u8| **byte == b' ' || (**byte == b'\t' && delimiter != b'\t');
    let skip = |at: usize| at + bytes[at..].iter().take_while(is_padding).count();
    let start = skip(start);
    if bytes.get(start) == Some(&b'"') {
        let (mut close, mut doubled) = (start, false);
        loop {
            close += 1 + memchr::memchr(b'"', &bytes[close + 1..])?;
            if bytes.get(close + 1) != Some(&b'"') {
                break;
            }
            (close, doubled) = (close + 1, true);
        }
        let end = if delimiter == BLANKS { close + 1 } else { skip(close + 1) };
        // Otherwise the quote was part of the text, as in `"A" side`.
        if bytes.get(end).is_none_or(|&byte| ends_field(byte, delimiter)) {
            let inside = trim(&text[start + 1..close]);
            return Some((
                if doubled { inside.replace("\"\"", "\"").into() } else { inside.into() },
                end,
            ));
        }
    }
    let end =
        start + bytes[start..].iter().take_while(|&&byte| !ends_field(byte, delimiter)).count();
    Some((trim(&text[start..end]).into(), end))
}

/// Puts the fields of the record at `start` in `fields`, and returns where the next one starts.
pub(crate) fn record<'a>(
    text: &'a str,
    mut start: usize,
    delimiter: u8,
    fields: &mut Vec<Cow<'a, str>>,
) -> Result<usize, Flaw> {
    fields.clear();
    loop {
        let (value, end) = field(text, start, delimiter).ok_or(Flaw::OpenQuote)?;
        let last = text.as_bytes().get(end).is_none_or(|&byte| is_line_end(byte));
        if !(delimiter == BLANKS && last && text[start..end].trim().is_empty()) {
            push_field(fields, value)?;
        }
        if last {
            return Ok(after_line_end(text.as_bytes(), end));
        }
        start = end + 1;
    }
}

/// One record of a text.
#[derive(Debug)]
pub(crate) struct Record<'a> {
    pub(crate) cells: Vec<Cow<'a, str>>,
    /// Where it starts: the byte, and the line from 1.
    pub(crate) start: usize,
    pub(crate) line: usize,
}

impl Record<'_> {
    pub(crate) fn cell(&self, index: usize) -> &str {
        self.cells.get(index).map_or("", |cell| cell)
    }

    pub(crate) fn filled_cell(&self, index: usize) -> Option<&str> {
        Some(self.cell(index)).filter(|cell| !cell.is_empty())
    }

    pub(crate) fn filled(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells.iter().map(|cell| &**cell).filter(|cell| !cell.is_empty())
    }

    /// The number of cells, without the empty ones at the end.
    pub(crate) fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }
}

/// The records of a text. One with a flaw gives its line as an error, and ends them.
pub(crate) fn records(
    text: &str,
    delimiter: u8,
) -> impl Iterator<Item = Result<Record<'_>, (usize, Flaw)>> {
    let (mut at, mut next_line) = (0, 1);
    std::iter::from_fn(move || {
        let (start, line, mut cells) = (at, next_line, Vec::new());
        (start < text.len()).then(|| {
            at = text.len();
            at = record(text, start, delimiter, &mut cells).map_err(|flaw| (line, flaw))?;
            next_line += count_lines(&text.as_bytes()[start..at]);
            Ok(Record { cells, start, line })
        })
    })
}

/// Why a text has no record to read.
pub(crate) fn first_flaw(text: &str, delimiter: u8) -> Option<(usize, Flaw)> {
    records(text, delimiter).find_map(Result::err)
}
