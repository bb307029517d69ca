//! The rows of a delimited text, gathered from its chunks into columns.

use std::collections::BTreeMap;

use super::chunk::{self, Chunk, Seen};
use super::layout::{self, Layout, Plan};
use super::oscilloscope;
use crate::error::{counted, listed};
use crate::memory::Limit;
use crate::read::{Reader, typing};
use crate::states::Texts;
use crate::table::Origin;
use crate::{Column, Table, parallel, states};

/// Fewer rows are finished before a thread has started.
const ROWS_FOR_THREADS: usize = 20_000;

/// The rows read so far.
pub(super) struct Body {
    columns: Vec<Vec<f64>>,
    pub(super) seen: Vec<Seen>,
    rows: usize,
    /// The line that comes next.
    pub(super) line: usize,
    origin: Origin,
    markers: Vec<(usize, String)>,
    missing: BTreeMap<String, usize>,
}

impl Body {
    pub(super) fn new(layout: &Layout, file: &str) -> Body {
        Body {
            columns: vec![Vec::new(); layout.plans.len()],
            seen: layout.plans.iter().map(|_| Seen::default()).collect(),
            rows: 0,
            line: layout.start.1,
            origin: Origin::named(file),
            markers: Vec::new(),
            missing: BTreeMap::new(),
        }
    }

    /// Makes room for the rows of a file of `size` bytes that goes on like these chunks, so that
    /// columns are not moved as they grow.
    pub(super) fn reserve(&mut self, size: usize, chunks: &[Chunk], layout: &Layout) {
        let (rows, bytes) =
            chunks.iter().fold((0, 1), |sum, chunk| (sum.0 + chunk.rows, sum.1 + chunk.bytes));
        let rows = 1.02 * rows as f64 * size as f64 / bytes as f64;
        if Limit::VALUES.has_room_for(rows * self.columns.len() as f64) {
            let read =
                self.columns.iter_mut().zip(&layout.plans).filter(|column| *column.1 != Plan::Skip);
            read.for_each(|(values, _)| values.reserve_exact(rows as usize));
        }
    }

    pub(super) fn append(&mut self, chunks: &mut [Chunk], layout: &Layout) {
        // Touching new memory costs as much as parsing, so threads share the columns.
        let share =
            if chunks.len() > 1 { self.columns.len().div_ceil(8) } else { usize::MAX }.max(1);
        let shares = self.columns.chunks_mut(share).zip(self.seen.chunks_mut(share)).enumerate();
        parallel::map(shares, |(number, (columns, seen))| {
            for (index, (values, seen)) in (number * share..).zip(columns.iter_mut().zip(seen)) {
                if layout.plans[index] != Plan::Skip {
                    chunks.iter().for_each(|chunk| extend(values, seen, chunk, index));
                }
            }
        });
        for chunk in chunks {
            self.origin.append(&chunk.origin, self.rows, self.line);
            self.markers
                .extend(chunk.markers.drain(..).map(|(line, text)| (self.line + line, text)));
            for (word, count) in std::mem::take(&mut chunk.missing) {
                *self.missing.entry(word).or_default() += count;
            }
            self.rows += chunk.rows;
            self.line += chunk.lines;
        }
    }

    /// Sets aside a last row of totals that a first column of text let through.
    fn take_total(&mut self) -> Option<()> {
        let (&code, earlier) = self.columns.first()?.split_last()?;
        let label = states::label(self.seen[0].dictionary.labels(), code)?;
        let sums = chunk::is_total(label) && !label.to_lowercase().starts_with(['m', 'a']);
        (sums && !earlier.contains(&code)).then_some(())?;
        self.markers.push((self.origin.line(self.rows - 1)?, label.into()));
        self.rows -= 1;
        Some(())
    }

    pub(super) fn into_table(
        mut self,
        layout: &Layout,
        reader: &Reader,
        notes: &mut Vec<String>,
    ) -> Table {
        let has_total = self.take_total().is_some();
        if let Some((_, first)) = self.markers.first() {
            let (rows, lines) = (
                counted(self.markers.len(), "marker row"),
                listed(self.markers.iter().map(|marker| marker.0), 5),
            );
            notes.push(format!("skipped {rows} such as {first:?} (line {lines})"));
        }
        notes.extend(typing::missing_note(
            self.missing.iter().map(|(word, count)| (&**word, *count)),
        ));
        let parts = self.columns.into_iter().zip(self.seen).zip(layout::numbered(&layout.names));
        let finish = |(index, ((mut values, seen), name)): (usize, ((Vec<f64>, Seen), String))| {
            // A file's first rows may have promised far more than it has.
            if values.capacity() > values.len() + values.len() / 8 {
                values.shrink_to_fit();
            }
            let mut column = match (layout.plans[index], seen.shape) {
                (Plan::Time { order, .. }, Some(shape)) => {
                    Column::from_times(name, values, shape.notation(order))
                }
                (Plan::Skip, _) => return None,
                (Plan::Text, _) => {
                    Texts { dictionary: seen.dictionary, codes: values }.into_column(name)
                }
                _ => Column::from_numbers(name, values),
            };
            let unit = layout.units[index].trim_matches(['[', ']', '(', ')']);
            column.unit = (!matches!(unit, "" | "-")).then(|| unit.to_owned());
            let is_used = !layout.names[index].is_empty() || column.present().next().is_some();
            is_used.then_some(column)
        };
        let columns = if self.rows < ROWS_FOR_THREADS {
            parts.enumerate().filter_map(finish).collect()
        } else {
            parallel::map(parts.enumerate(), finish).into_iter().flatten().collect()
        };
        let mut table = Table { columns, origin: self.origin };
        if has_total {
            table = table.filter(|row| row < self.rows);
        }
        reader.settle(&mut table, layout.conventions, notes);
        if let Some(axis) = layout.axis {
            oscilloscope::add_times(axis, &mut table.columns);
        }
        table
    }
}

/// Adds a chunk's part of a column.
fn extend(values: &mut Vec<f64>, seen: &mut Seen, chunk: &Chunk, index: usize) {
    let from = values.len();
    values.extend_from_slice(chunk.column(index));
    let Some(own) = &chunk.seen[index] else { return };
    seen.misfit |= own.misfit;
    own.shape.into_iter().for_each(|shape| seen.add_shape(shape));
    let labels = own.dictionary.labels().iter();
    let recoded: Vec<usize> = labels.map(|label| seen.dictionary.code(label)).collect();
    if !recoded.is_empty() {
        states::recode(&mut values[from..], &recoded);
    }
}
