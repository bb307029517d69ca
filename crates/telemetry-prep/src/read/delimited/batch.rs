//! Reading ordinary lines a column at a time.
//!
//! With the fields' ends known, no cell waits for the one before it, and the cells of a column take
//! the same branches. A line that is not ordinary ends the batch, and leaves no trace.

use std::ops::Range;

use itemset_core::search::Cpu;

use super::chunk::{Chunk, may_start_marker, starts_with_number};
use super::fields::Fields;
use super::layout::{Layout, Plan};
use crate::read::number::is_missing_number;
use crate::read::records::{BLANKS, after_line_end, trim};
use crate::read::scan::{Fixed, plain_number};

/// Lines with a field for each column.
pub(super) struct Batch<'a> {
    text: &'a str,
    layout: &'a Layout,
    fields: &'a Fields,
    has_quotes: bool,
    /// Each line's first byte, and the index of the end of its first field.
    rows: Vec<(u32, u32)>,
    /// The row and the text of the words that stand for a missing value.
    missing: Vec<(usize, &'a str)>,
}

impl<'a> Batch<'a> {
    pub(super) fn new(text: &'a str, layout: &'a Layout, fields: &'a Fields) -> Self {
        let has_quotes = memchr::memchr(b'"', text.as_bytes()).is_some();
        Batch { text, layout, fields, has_quotes, rows: Vec::new(), missing: Vec::new() }
    }

    /// Adds up to `most` of the next lines to `chunk`, and returns how many.
    pub(super) fn read(&mut self, chunk: &mut Chunk, most: usize) -> usize {
        self.find_rows(chunk, most);
        let plans = || self.layout.plans.iter().enumerate();
        for (index, plan) in plans() {
            let fitting = match plan {
                _ if self.rows.is_empty() => return 0,
                Plan::Number | Plan::Time { .. } => self.read_values(chunk, index),
                Plan::Text | Plan::Skip => self.count_plain_texts(index),
            };
            self.rows.truncate(fitting);
        }
        if self.rows.is_empty() {
            return 0;
        }
        for (index, _) in plans().filter(|(_, plan)| **plan == Plan::Text) {
            self.read_texts(chunk, index);
        }
        let count = self.rows.len();
        let missing = self.missing.iter().filter(|(row, _)| *row < count);
        missing.for_each(|(_, word)| chunk.count_missing(word));
        let end = self.fields.ends[self.fields.lines[chunk.lines + count - 1] as usize];
        chunk.end_rows(count);
        chunk.lines += count;
        chunk.bytes = after_line_end(self.text.as_bytes(), end as usize);
        count
    }

    /// Finds the next lines that are not blank, and have nothing but padding past the last column.
    fn find_rows(&mut self, chunk: &Chunk, most: usize) {
        let (Fields { ends, lines }, bytes) = (self.fields, self.text.as_bytes());
        let (width, delimiter) = (self.layout.plans.len() as u32, self.layout.delimiter);
        let is_filler = |byte: &u8| matches!(*byte, b' ' | b'\t' | b'"') || *byte == delimiter;
        let mut first = chunk.lines.checked_sub(1).map_or(0, |line| lines[line] + 1);
        let mut start = chunk.bytes;
        self.rows.clear();
        self.missing.clear();
        for &last in lines.iter().skip(chunk.lines).take(most) {
            let end = ends[last as usize] as usize;
            let opening = bytes[start..end].iter().find(|byte| !is_filler(byte));
            let is_ordinary = last + 1 >= first + width
                && opening.is_some_and(|&byte| byte.is_ascii_graphic() || byte > 0xc2)
                && bytes[ends[(first + width - 1) as usize] as usize..end]
                    .iter()
                    .all(|&byte| byte == delimiter || byte == b' ');
            if !is_ordinary {
                break;
            }
            self.rows.push((start as u32, first));
            (start, first) = (after_line_end(bytes, end), last + 1);
        }
    }

    /// The bytes of a column's cell in each row.
    #[inline(always)]
    fn cells(&self, index: usize) -> impl Iterator<Item = Range<usize>> {
        let ends = &self.fields.ends[index.saturating_sub(1)..];
        self.rows.iter().map(move |&(start, first)| {
            let pair = &ends[first as usize..first as usize + 2];
            let (start, end) = if index == 0 { (start, pair[0]) } else { (pair[0] + 1, pair[1]) };
            start as usize..end as usize
        })
    }

    /// A cell without its padding and quotes; `None` if it may hold a quote or a separator.
    #[inline]
    fn content(&self, cell: Range<usize>) -> Option<&'a str> {
        let text = &self.text[cell];
        if let [b'#'..=b'~', .., b'#'..=b'~'] | [b'#'..=b'~'] = text.as_bytes() {
            return Some(text);
        }
        let text = text.trim_matches([' ', '\t']);
        match text.strip_prefix('"') {
            Some(rest) => rest.strip_suffix('"').filter(|inside| !inside.contains('"')).map(trim),
            None if text.is_empty() && self.layout.delimiter == BLANKS => None,
            None => Some(trim(text)),
        }
    }

    /// Reads a column of numbers or times, and returns how many rows fit.
    fn read_values(&mut self, chunk: &mut Chunk, index: usize) -> usize {
        let (layout, plan) = (self.layout, self.layout.plans[index]);
        let ((values, seen), mut missing) = (chunk.slots(index), std::mem::take(&mut self.missing));
        let values = &mut values[..self.rows.len()];
        // A number may have been declared missing, which only the careful way checks.
        let left = if plan == Plan::Number && !layout.has_missing_numbers {
            self.read_plain(values, index)
        } else {
            values.fill(f64::NAN);
            values.len()
        };
        let mut fitting = self.rows.len();
        let cells = values.iter_mut().zip(self.cells(index)).enumerate();
        for (row, (slot, cell)) in cells.filter(|(_, (slot, _))| slot.is_nan()).take(left) {
            let text = self.content(cell);
            match (text, text.and_then(|text| layout.value(text, plan, seen))) {
                (_, Some(value)) => *slot = value,
                (Some(word), None) if is_missing_number(word) => missing.push((row, word)),
                _ => {
                    fitting = row;
                    break;
                }
            }
        }
        self.missing = missing;
        fitting
    }

    /// Reads the plain numbers of a column, and returns how many other cells it left as NaN.
    fn read_plain(&self, values: &mut [f64], index: usize) -> usize {
        let (bytes, mark) = (self.text.as_bytes(), self.layout.decimal.byte());
        // Some writers drop a final 0, so the longest cell is the likeliest to be usual.
        let longest = self.cells(index).take(3).max_by_key(Range::len).unwrap_or_default();
        let left = match Fixed::like(&bytes[longest], mark) {
            Some(fixed) => self.fill(
                values,
                index,
                #[inline(always)]
                move |_, cell| fixed.read(bytes, cell),
            ),
            None => {
                return self.fill(
                    values,
                    index,
                    #[inline(always)]
                    |_, cell| plain_number(bytes, cell, mark),
                );
            }
        };
        if left == 0 {
            return 0;
        }
        self.fill(
            values,
            index,
            #[inline(always)]
            |value, cell| {
                if value.is_nan() { plain_number(bytes, cell, mark) } else { Some(value) }
            },
        )
    }

    /// Gives each cell what `read` makes of it and its value so far, or NaN. Returns how many those are.
    fn fill(
        &self,
        values: &mut [f64],
        index: usize,
        read: impl Fn(f64, Range<usize>) -> Option<f64>,
    ) -> usize {
        Cpu::detect().run(
            #[inline(always)]
            move |_| {
                let mut left = 0;
                for (slot, cell) in values.iter_mut().zip(self.cells(index)) {
                    *slot = read(*slot, cell).unwrap_or_else(|| {
                        left += 1;
                        f64::NAN
                    });
                }
                left
            },
        )
    }

    fn read_texts(&self, chunk: &mut Chunk, index: usize) {
        let (values, seen) = chunk.slots(index);
        let dictionary = &mut seen.get_or_insert_default().dictionary;
        // Most categories are a few bytes, which a word can hold and compare at once.
        let mut recent = [(u64::MAX, 0.0); 128];
        for (value, cell) in values.iter_mut().zip(self.cells(index)) {
            let word = self.text.as_bytes()[cell.start..].first_chunk().filter(|_| cell.len() < 8);
            let key = word.map(|&word| {
                (u64::from_le_bytes(word) << 8 | cell.len() as u64)
                    & u64::MAX >> (56 - 8 * cell.len())
            });
            let slot =
                &mut recent[(key.unwrap_or(0).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 57) as usize];
            if key != Some(slot.0) {
                let text = self.content(cell).filter(|text| !self.layout.is_missing(text));
                *slot = (
                    key.unwrap_or(u64::MAX),
                    text.map_or(f64::NAN, |text| dictionary.code(text) as f64),
                );
            }
            *value = slot.1;
        }
    }

    /// How many rows have a cell in this column that is whole, and does not start a marker row.
    fn count_plain_texts(&self, index: usize) -> usize {
        if index > 0 && !self.has_quotes {
            return self.rows.len();
        }
        let is_plain = |text| index > 0 || !may_start_marker(text, self.layout);
        // No marker starts with a number, unless the header does.
        let (bytes, name) = (self.text.as_bytes(), self.layout.names[0].as_bytes());
        let numbers_are_plain = !self.has_quotes && !starts_with_number(name);
        let is_whole = |cell: &Range<usize>| {
            numbers_are_plain && starts_with_number(&bytes[cell.clone()])
                || self.content(cell.clone()).is_some_and(is_plain)
        };
        self.cells(index).take_while(is_whole).count()
    }
}
