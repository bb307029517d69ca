//! Reading whole lines of data into columns. Chunks are independent, so threads share a text.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::batch::Batch;
use super::fields::Fields;
use super::layout::{Layout, Plan};
use crate::read::number;
use crate::read::records::{self, Flaw, count_lines};
use crate::states::Dictionary;
use crate::table::Origin;
use crate::time::{Shape, Stamp};

/// The most rows that are read together. Their text stays in the nearest caches.
const BATCH: usize = 512;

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

/// The memory of a chunk, which the next one uses again.
#[derive(Debug, Default)]
pub(super) struct Memory {
    /// Column after column, each with room for the chunk's `capacity` in rows.
    values: Vec<f64>,
    fields: Fields,
}

#[derive(Debug, Default)]
pub(super) struct Chunk {
    pub(super) memory: Memory,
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
    /// `text` is whole lines.
    pub(super) fn read(text: &str, layout: &Layout, memory: Memory) -> Chunk {
        let (Memory { mut values, mut fields }, width) = (memory, layout.plans.len());
        fields.find(text.as_bytes(), layout.delimiter);
        let capacity = fields.lines.len().min(text.len() / layout.required.max(1)) + 1;
        values.resize(values.len().max(width * capacity), 0.0);
        let memory = Memory { values, fields: Fields::default() };
        let seen = (0..width).map(|_| None).collect();
        let mut chunk = Chunk { memory, capacity, seen, ..Chunk::default() };
        let (mut batch, mut cells, mut most) =
            (Batch::new(text, layout, &fields), Vec::new(), BATCH);
        while chunk.bytes < text.len() && chunk.stop.is_none() {
            // The rows after an odd one are read again, so batches shrink where those are many.
            let read = batch.read(&mut chunk, most);
            if read < most && chunk.bytes < text.len() {
                chunk.stop = chunk.read_record(text, layout, &mut cells).err();
            }
            most = (2 * read).clamp(1, BATCH);
        }
        chunk.memory.fields = fields;
        chunk
    }

    pub(super) fn column(&self, index: usize) -> &[f64] {
        &self.memory.values[index * self.capacity..][..self.rows]
    }

    /// The room for a column's next values, and what it has shown.
    pub(super) fn slots(&mut self, index: usize) -> (&mut [f64], &mut Option<Box<Seen>>) {
        let column = &mut self.memory.values[index * self.capacity..][..self.capacity];
        (&mut column[self.rows..], &mut self.seen[index])
    }

    /// Counts rows whose values are in place, on the next lines.
    pub(super) fn end_rows(&mut self, count: usize) {
        self.origin.push(self.rows, self.lines);
        self.rows += count;
    }

    pub(super) fn count_missing(&mut self, word: &str) {
        if !word.eq_ignore_ascii_case("nan") {
            *self.missing.entry(word.into()).or_default() += 1;
        }
    }

    /// Reads the next record, whatever it is like.
    fn read_record<'a>(
        &mut self,
        text: &'a str,
        layout: &Layout,
        cells: &mut Vec<Cow<'a, str>>,
    ) -> Result<(), Stop> {
        let (start, width) = (self.bytes, layout.plans.len());
        let next = records::record(text, start, layout.delimiter, cells).map_err(Stop::Flawed)?;
        let used = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        // With one column, `""` is how a missing value differs from a blank line.
        let is_blank = used == 0 && !(width == 1 && text[start..].starts_with('"'));
        if used > 0 && is_marker(&cells[..used], cells.len(), layout) {
            self.markers.push((self.lines, cells[0].chars().take(40).collect()));
        } else if used > width || (!is_blank && cells.len() < layout.required) {
            return Err(Stop::Ragged { found: if used > width { used } else { cells.len() } });
        } else if !is_blank {
            for (index, &plan) in layout.plans.iter().enumerate() {
                let value =
                    self.value(cells.get(index).map_or("", |cell| cell), index, plan, layout);
                self.slots(index).0[0] = value.unwrap_or(f64::NAN);
            }
            self.end_rows(1);
        }
        (self.bytes, self.lines) = (next, self.lines + count_lines(&text.as_bytes()[start..next]));
        Ok(())
    }

    fn value(&mut self, cell: &str, index: usize, plan: Plan, layout: &Layout) -> Option<f64> {
        let seen = &mut self.seen[index];
        let value = layout.value(cell, plan, seen);
        match value {
            Some(_) => {}
            None if plan == Plan::Text => {
                return Some(seen.get_or_insert_default().dictionary.code(cell) as f64);
            }
            None if number::is_missing_number(cell) => self.count_missing(cell),
            None => seen.get_or_insert_default().misfit = true,
        }
        value
    }
}

impl Layout {
    pub(super) fn is_missing(&self, cell: &str) -> bool {
        cell.is_empty() || self.missing.iter().any(|word| word == cell)
    }

    /// A cell's value; `None` if it is text, or does not fit the plan.
    pub(super) fn value(
        &self,
        cell: &str,
        plan: Plan,
        seen: &mut Option<Box<Seen>>,
    ) -> Option<f64> {
        match plan {
            _ if self.is_missing(cell) => Some(f64::NAN),
            Plan::Skip => Some(f64::NAN),
            Plan::Text => None,
            Plan::Number => number::parse(cell, self.decimal),
            Plan::Time { order, dated } => {
                let seen = seen.get_or_insert_default();
                let stamp = Stamp::parse(cell).filter(|stamp| stamp.shape.is_dated() == dated)?;
                seen.add_shape(stamp.shape);
                stamp.seconds(order)
            }
        }
    }
}

/// Whether a row that starts with this cell may be a marker.
pub(super) fn may_start_marker(first: &str, layout: &Layout) -> bool {
    first == layout.names[0]
        || (first.is_empty() && layout.units[0].is_empty())
        || (!starts_with_number(first.as_bytes())
            && first
                .bytes()
                .next()
                .is_some_and(|byte| byte.is_ascii_punctuation() || layout.starts_with_value))
}

/// It has no branch on the sign, which may be anyone's guess.
#[inline]
pub(super) fn starts_with_number(text: &[u8]) -> bool {
    text.get(usize::from(text.first() == Some(&b'-'))).is_some_and(u8::is_ascii_digit)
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
