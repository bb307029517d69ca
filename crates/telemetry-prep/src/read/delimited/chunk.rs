//! Reading whole lines of data into columns. Chunks are independent, so threads share a text.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::layout::{Layout, Plan};
use crate::read::number;
use crate::read::records::{self, Flaw, after_line_end, count_lines, is_line_end};
use crate::read::scan::scan;
use crate::states::Dictionary;
use crate::table::Origin;
use crate::time::{Shape, Stamp};

/// What the cells of one column have shown, besides their values.
#[derive(Debug, Default)]
pub(super) struct Seen {
    pub(super) dictionary: Dictionary,
    pub(super) shape: Option<Shape>,
    /// Whether a cell did not fit the plan.
    pub(super) misfit: bool,
}

impl Seen {
    pub(super) fn add_shape(&mut self, shape: Shape) {
        self.shape = Some(self.shape.map_or(shape, |seen| seen.merge(shape)));
    }
}

/// Why a chunk was not read to its end.
#[derive(Debug, Clone, Copy)]
pub(super) enum Stop {
    Flawed(Flaw),
    Ragged { found: usize },
}

#[derive(Debug, Default)]
pub(super) struct Chunk {
    /// Column after column, each with room for `capacity` rows.
    pub(super) values: Vec<f64>,
    capacity: usize,
    pub(super) rows: usize,
    /// Most columns of numbers show nothing, and there may be thousands.
    pub(super) seen: Vec<Option<Box<Seen>>>,
    /// The bytes and the lines that were read.
    pub(super) bytes: usize,
    pub(super) lines: usize,
    pub(super) origin: Origin,
    /// The line and the first cell of each row that is not data.
    pub(super) markers: Vec<(usize, String)>,
    /// The words that stood for a missing value, with their counts.
    pub(super) missing: BTreeMap<String, usize>,
    pub(super) stop: Option<Stop>,
}

impl Chunk {
    /// `values` is memory to use again.
    pub(super) fn read(text: &str, layout: &Layout, mut values: Vec<f64>) -> Chunk {
        let width = layout.plans.len();
        let capacity = count_lines(text.as_bytes()).min(text.len() / layout.required.max(1)) + 1;
        values.resize(values.len().max(width * capacity), 0.0);
        let seen = (0..width).map(|_| None).collect();
        let mut chunk = Chunk { values, capacity, seen, ..Chunk::default() };
        let mut cells = Vec::new();
        let mut words = Vec::new();
        // A number may have been declared missing, which only the careful path checks.
        let careful = layout.missing.iter().any(|word| word.contains(|c: char| c.is_ascii_digit()));
        while chunk.bytes < text.len() {
            let start = chunk.bytes;
            if !careful && let Some(next) = chunk.read_plain_row(text, layout, &mut words) {
                chunk.end_row(&mut words, layout);
                (chunk.bytes, chunk.lines) = (next, chunk.lines + 1);
                continue;
            }
            let next = records::record(text, start, layout.delimiter, &mut cells);
            // With one column, `""` is how a missing value differs from a blank line.
            let is_cell = width == 1 && text[start..].starts_with('"');
            chunk.stop = next.map_or_else(
                |flaw| Some(Stop::Flawed(flaw)),
                |_| {
                    let used =
                        cells.iter().rposition(|cell| !cell.is_empty()).or(is_cell.then_some(0))?
                            + 1;
                    chunk.read_any_row(&cells, used, layout, &mut words)
                },
            );
            let (Ok(next), None) = (next, chunk.stop) else { break };
            (chunk.bytes, chunk.lines) =
                (next, chunk.lines + count_lines(&text.as_bytes()[start..next]));
        }
        chunk
    }

    pub(super) fn column(&self, index: usize) -> &[f64] {
        &self.values[index * self.capacity..][..self.rows]
    }

    /// Reads a row that is on one line and fits the plan, and returns where the next one starts.
    /// Cells that are words wait in `words`, so that giving up leaves no trace.
    fn read_plain_row<'a>(
        &mut self,
        text: &'a str,
        layout: &Layout,
        words: &mut Vec<(usize, Cow<'a, str>)>,
    ) -> Option<usize> {
        let (bytes, delimiter, mark) = (text.as_bytes(), layout.delimiter, layout.decimal.byte());
        // A quoted decimal comma in a file of commas is not read in place.
        let mark = if mark == delimiter { 0xff } else { mark };
        let is_filler = |byte: &&u8| matches!(**byte, b' ' | b'\t' | b'"') || **byte == delimiter;
        bytes[self.bytes..]
            .iter()
            .find(|byte| !is_filler(byte))
            .filter(|&&byte| byte.is_ascii_graphic() || byte > 0xc2)?;
        words.clear();
        let (mut at, last) = (self.bytes, layout.plans.len() - 1);
        for (index, &plan) in layout.plans.iter().enumerate() {
            let scanned = match plan {
                Plan::Number => match *bytes.get(at)? {
                    b' ' => scan(
                        bytes,
                        at + bytes[at..].iter().take_while(|&&byte| byte == b' ').count(),
                        mark,
                    ),
                    byte if byte == delimiter => Some((f64::NAN, at)),
                    _ => scan(bytes, at, mark),
                },
                _ => None,
            };
            let (value, end) = match scanned {
                Some((value, end))
                    if bytes
                        .get(end)
                        .is_some_and(|&byte| byte == delimiter || is_line_end(byte)) =>
                {
                    (value, end)
                }
                _ => self.read_plain_cell(text, at, index, layout, words)?,
            };
            self.values[index * self.capacity + self.rows] = value;
            at = end;
            if index < last {
                at += (*bytes.get(end)? == delimiter).then_some(1)?;
            }
        }
        while !is_line_end(*bytes.get(at)?) {
            at += (bytes[at] == delimiter || bytes[at] == b' ').then_some(1)?;
        }
        Some(after_line_end(bytes, at))
    }

    #[inline(never)]
    fn read_plain_cell<'a>(
        &mut self,
        text: &'a str,
        at: usize,
        index: usize,
        layout: &Layout,
        words: &mut Vec<(usize, Cow<'a, str>)>,
    ) -> Option<(f64, usize)> {
        let (cell, end) = records::field(text, at, layout.delimiter)?;
        let is_word = layout.plans[index] == Plan::Text;
        let may_be_marker = is_word && index == 0 && may_start_marker(&cell, layout);
        if may_be_marker || text.as_bytes()[at..end].iter().any(|&byte| is_line_end(byte)) {
            return None;
        }
        Some((self.value(cell, index, layout, words)?, end))
    }

    /// A cell's value, or `None` if it does not fit the plan.
    fn value<'a>(
        &mut self,
        cell: Cow<'a, str>,
        index: usize,
        layout: &Layout,
        words: &mut Vec<(usize, Cow<'a, str>)>,
    ) -> Option<f64> {
        if cell.is_empty() || layout.missing.iter().any(|word| *word == cell) {
            return Some(f64::NAN);
        }
        let value = match layout.plans[index] {
            Plan::Skip => Some(f64::NAN),
            Plan::Number => number::parse(&cell, layout.decimal),
            Plan::Time { order, dated } => Stamp::parse(&cell)
                .filter(|stamp| stamp.shape.is_dated() == dated)
                .and_then(|stamp| {
                    self.seen[index].get_or_insert_default().add_shape(stamp.shape);
                    stamp.seconds(order)
                }),
            Plan::Text => None,
        };
        if value.is_none()
            && (layout.plans[index] == Plan::Text || number::is_missing_number(&cell))
        {
            words.push((index, cell));
            return Some(f64::NAN);
        }
        value
    }

    /// Reads a row that is not blank. Only its first `used` cells hold anything.
    fn read_any_row<'a>(
        &mut self,
        cells: &[Cow<'a, str>],
        used: usize,
        layout: &Layout,
        words: &mut Vec<(usize, Cow<'a, str>)>,
    ) -> Option<Stop> {
        if !cells[used - 1].is_empty() && is_marker(&cells[..used], cells.len(), layout) {
            self.markers.push((self.lines, cells[0].chars().take(40).collect()));
            return None;
        }
        if cells.len() < layout.required || used > layout.plans.len() {
            return Some(Stop::Ragged {
                found: if used > layout.plans.len() { used } else { cells.len() },
            });
        }
        words.clear();
        for index in 0..layout.plans.len() {
            let value =
                self.value(cells.get(index).cloned().unwrap_or_default(), index, layout, words);
            if value.is_none() {
                self.seen[index].get_or_insert_default().misfit = true;
            }
            self.values[index * self.capacity + self.rows] = value.unwrap_or(f64::NAN);
        }
        self.end_row(words, layout);
        None
    }

    fn end_row(&mut self, words: &mut Vec<(usize, Cow<'_, str>)>, layout: &Layout) {
        for (index, word) in words.drain(..) {
            if layout.plans[index] == Plan::Text {
                self.values[index * self.capacity + self.rows] =
                    self.seen[index].get_or_insert_default().dictionary.code(&word) as f64;
            } else if !word.eq_ignore_ascii_case("nan") {
                *self.missing.entry(word.into_owned()).or_default() += 1;
            }
        }
        self.origin.push(self.rows, self.lines);
        self.rows += 1;
    }
}

fn may_start_marker(first: &str, layout: &Layout) -> bool {
    first == layout.names[0]
        || first.starts_with(|c: char| {
            c.is_ascii_punctuation() || (layout.starts_with_value && c.is_alphabetic())
        })
}

/// Whether a row is a remark, a repeated header or a total, and not data. `cells` leaves out the
/// empty ones at the end.
fn is_marker(cells: &[Cow<'_, str>], fields: usize, layout: &Layout) -> bool {
    let first = &*cells[0];
    let repeats = |row: &[String]| {
        cells.iter().zip(row).all(|(cell, own)| cell == own)
            && row[cells.len().min(row.len())..].iter().all(String::is_empty)
    };
    // WinCC marks a stop of its runtime, and the end of a log, with rows of its own.
    if repeats(&layout.names)
        || repeats(&layout.units)
        || first.starts_with("$RT_")
        || first.starts_with("```")
    {
        return true;
    }
    if first.is_empty()
        || super::dialect::is_value(first)
        || first.starts_with(|c: char| c.is_ascii_digit())
    {
        return false;
    }
    let alone = cells.len() == 1 && layout.plans.len() > 1;
    let is_comment = first.starts_with('#') && !number::is_missing_number(first);
    if layout.starts_with_value {
        alone || is_comment || is_total(first)
    } else {
        (alone && first.starts_with(['#', '-', '*', '=', '/', '<', '[']))
            || (is_comment && fields < layout.required)
    }
}

pub(super) fn is_total(cell: &str) -> bool {
    #[rustfmt::skip]
    const WORDS: [&str; 15] = [
        "total", "totals", "grand total", "sum", "average", "avg", "mean", "min", "max", "minimum",
        "maximum", "summe", "gesamt", "合计", "总计",
    ];
    WORDS.iter().any(|word| cell.trim_end_matches(':').eq_ignore_ascii_case(word))
}
