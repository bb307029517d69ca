//! Writing transactions and itemsets.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};

use crate::{Catalogue, Item, Transactions};

/// Writes one line of labels per transaction, repeated as often as its weight. A label with white
/// space or a quote in it is quoted, as in CSV; [`read`](super::read()) takes back only numbers.
///
/// # Errors
/// If writing fails.
pub fn write(data: &Transactions, to: impl Write) -> io::Result<()> {
    let (labels, mut to) = (Labels::new(data.catalogue()), BufWriter::new(to));
    for row in data.rows() {
        let mut line = labels.joined(row.items);
        line.pop();
        line.push(b'\n');
        (0..row.weight).try_for_each(|_| to.write_all(&line))?;
    }
    to.flush()
}

/// A label as one word of a line: quoted, as in CSV, if it is empty or holds white space or a quote.
/// A line break in it becomes a space.
///
/// ```
/// use itemset_core::fimi::quote;
///
/// assert_eq!([quote("hot"), quote("pump on"), quote("5\"")], ["hot", "\"pump on\"", "\"5\"\"\""]);
/// ```
#[inline]
pub fn quote(label: &str) -> Cow<'_, str> {
    // No early exit, so that bytes are tested with vectors.
    let any = |test: fn(u8) -> bool| label.bytes().fold(false, |any, byte| any | test(byte));
    if any(|byte| matches!(byte, b'"' | b'\n' | b'\r')) {
        ["\"", &label.replace('"', "\"\"").replace(['\n', '\r'], " "), "\""].concat().into()
    } else if label.is_empty()
        || any(|byte| !byte.is_ascii_graphic()) && label.contains(char::is_whitespace)
    {
        ["\"", label, "\""].concat().into()
    } else {
        label.into()
    }
}

/// Every label as it is written, with a space after it.
#[derive(Debug)]
pub(crate) struct Labels {
    /// Padded at the end, so that a short label can be copied as a fixed block.
    text: Vec<u8>,
    starts: Vec<usize>,
}

impl Labels {
    pub(crate) const PADDING: usize = 16;

    pub(crate) fn new(catalogue: &Catalogue) -> Self {
        let (mut text, mut starts) = (String::new(), vec![0]);
        for label in catalogue.items().map(|item| catalogue.label(item)) {
            text.extend([&quote(label), " "]);
            starts.push(text.len());
        }
        text.extend([' '; Self::PADDING]);
        Labels { text: text.into_bytes(), starts }
    }

    /// The text from an item's label on, and the label's length.
    #[inline(always)]
    pub(crate) fn padded(&self, item: Item) -> (&[u8], usize) {
        let (end, start) = (self.starts[item.index() + 1], self.starts[item.index()]);
        (&self.text[start..], end - start)
    }

    fn joined(&self, items: &[Item]) -> Vec<u8> {
        let labels = items.iter().map(|&item| self.padded(item));
        labels.flat_map(|(text, len)| &text[..len]).copied().collect()
    }

    pub(crate) fn line(&self, items: &[Item], count: u64) -> Vec<u8> {
        [self.joined(items), format!("({count})\n").into_bytes()].concat()
    }
}

/// A block of whole lines.
#[derive(Debug, Default)]
pub(crate) struct Lines {
    /// Longer than `used`, so that short pieces can be copied as fixed blocks.
    pub(crate) text: Vec<u8>,
    pub(crate) used: usize,
    pub(crate) lines: u64,
}

impl Lines {
    pub(crate) fn len(&self) -> u64 {
        self.lines
    }

    /// The text of the first `count` lines, or of all if there are no more.
    pub(crate) fn first(&self, count: u64) -> &[u8] {
        let text = &self.text[..self.used];
        if count >= self.lines {
            return text;
        }
        let lines = text.split_inclusive(|&byte| byte == b'\n');
        &text[..lines.take(count as usize).map(<[u8]>::len).sum()]
    }
}
