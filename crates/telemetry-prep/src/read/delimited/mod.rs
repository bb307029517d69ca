//! Delimited text to a table.
//!
//! The first records give a [`Layout`]. The rest is read a block at a time, in chunks on all
//! threads, straight into columns. A column that turns out not to fit its plan is read again as
//! text, and [`typing`] then tries the rarer spellings on it.

mod blocks;
mod chunk;
pub(super) mod dialect;
mod header;
mod layout;
mod oscilloscope;

use std::collections::BTreeMap;

use blocks::Block;
use chunk::{Chunk, Seen, Stop};
use layout::{Layout, Plan};

use super::records::Flaw;
use super::text::{LONGEST_LINE, TextStream};
use super::{ReadError, Reader, Source, typing};
use crate::error::{counted, listed};
use crate::states::Texts;
use crate::table::Origin;
use crate::{Column, Table, parallel, states};

pub(super) fn read(
    source: &Source,
    reader: &Reader,
    notes: &mut Vec<String>,
) -> Result<Table, ReadError> {
    let (first, mut stream) = Block::first(source, reader)?;
    let mut layout = Layout::of(first.split().0, source.name(), reader, notes)?;
    let mut body = Body::read(first, &mut stream, &layout, source.name())?;
    if body.seen.iter().any(|seen| seen.misfit) {
        for (plan, _) in layout.plans.iter_mut().zip(body.seen).filter(|(_, seen)| seen.misfit) {
            *plan = Plan::Text;
        }
        drop(body.columns);
        let (first, mut stream) = Block::first(source, reader)?;
        body = Body::read(first, &mut stream, &layout, source.name())?;
    }
    notes.extend(stream.note());
    Ok(body.into_table(&layout, reader, notes))
}

/// Reads whole lines, as far as they make sense.
fn read_chunks(text: &str, layout: &Layout, spare: &mut Vec<Vec<f64>>) -> Vec<Chunk> {
    let pieces = blocks::chunks(text).map(|piece| (piece, spare.pop().unwrap_or_default()));
    let mut chunks = parallel::map(pieces, |(piece, memory)| Chunk::read(piece, layout, memory));
    // After a chunk that ends inside quotes, the next ones began in the wrong place.
    if let Some(stopped) = chunks.iter().position(|chunk| chunk.stop.is_some()) {
        chunks.truncate(stopped + 1);
        let read: usize = chunks.iter().map(|chunk| chunk.bytes).sum();
        chunks.push(Chunk::read(&text[read..], layout, Vec::new()));
    }
    chunks
}

/// The rows read so far.
struct Body {
    columns: Vec<Vec<f64>>,
    seen: Vec<Seen>,
    rows: usize,
    line: usize,
    origin: Origin,
    markers: Vec<(usize, String)>,
    missing: BTreeMap<String, usize>,
}

impl Body {
    fn read(
        first: Block,
        stream: &mut TextStream<'_>,
        layout: &Layout,
        file: &str,
    ) -> Result<Body, ReadError> {
        let mut body = Body {
            columns: vec![Vec::new(); layout.plans.len()],
            seen: layout.plans.iter().map(|_| Seen::default()).collect(),
            rows: 0,
            line: layout.start.1,
            origin: Origin::named(file),
            markers: Vec::new(),
            missing: BTreeMap::new(),
        };
        // Starting threads would take longer than a small file does.
        let is_small = first.is_last && blocks::chunks(&first.text).nth(3).is_none();
        let mut last = if is_small {
            vec![Chunk::read(&first.text[layout.start.0..], layout, Vec::new())]
        } else {
            parallel::enter(|| body.read_blocks(first, stream, layout))?
        };
        body.append(&mut last, layout);
        match last.last().and_then(|chunk| chunk.stop) {
            Some(Stop::Ragged { found }) => Err(ReadError::Ragged {
                file: file.into(),
                line: body.line,
                found,
                expected: layout.required,
            }),
            Some(Stop::Flawed(flaw)) => Err(ReadError::line(file, body.line, flaw)),
            None => Ok(body),
        }
    }

    /// Reads up to the end or a stop, and returns the last block's chunks, which are yet to be
    /// appended. While one block is parsed, the one before is appended and the next is decoded.
    fn read_blocks(
        &mut self,
        mut block: Block,
        stream: &mut TextStream<'_>,
        layout: &Layout,
    ) -> Result<Vec<Chunk>, ReadError> {
        let (mut start, mut next) = (layout.start.0, Block::default());
        let (mut parsed, mut spare) = (Vec::<Chunk>::new(), Vec::new());
        loop {
            let (lines, rest) = block.split();
            rest.clone_into(&mut next.text);
            let (decoded, chunks) = parallel::join(
                || {
                    self.append(&mut parsed, layout);
                    if block.is_last { Ok(()) } else { next.extend(stream) }
                },
                || read_chunks(&lines[start..], layout, &mut spare),
            );
            decoded?;
            spare.extend(
                std::mem::replace(&mut parsed, chunks).into_iter().map(|chunk| chunk.values),
            );
            let unread = &lines[std::mem::take(&mut start)
                + parsed.iter().map(|chunk| chunk.bytes).sum::<usize>()..];
            // The next block may close a quote.
            let stop = parsed.last().and_then(|chunk| chunk.stop);
            let is_final = !matches!(stop, None | Some(Stop::Flawed(Flaw::OpenQuote)));
            if block.is_last || is_final || unread.len() > LONGEST_LINE {
                return Ok(parsed);
            } else if !unread.is_empty() {
                next.text.insert_str(0, unread);
            }
            std::mem::swap(&mut block, &mut next);
        }
    }

    fn append(&mut self, chunks: &mut [Chunk], layout: &Layout) {
        for (index, (values, seen)) in self.columns.iter_mut().zip(&mut self.seen).enumerate() {
            for chunk in &*chunks {
                let from = values.len();
                values.extend_from_slice(chunk.column(index));
                let Some(own) = &chunk.seen[index] else { continue };
                seen.misfit |= own.misfit;
                own.shape.into_iter().for_each(|shape| seen.add_shape(shape));
                if layout.plans[index] == Plan::Text {
                    let labels = own.dictionary.labels().iter();
                    let recoded: Vec<usize> =
                        labels.map(|label| seen.dictionary.code(label)).collect();
                    states::recode(&mut values[from..], &recoded);
                }
            }
        }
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

    fn into_table(mut self, layout: &Layout, reader: &Reader, notes: &mut Vec<String>) -> Table {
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
        let mut columns = Vec::new();
        let names = layout::numbered(&layout.names);
        for (index, ((mut values, seen), name)) in
            self.columns.into_iter().zip(self.seen).zip(names).enumerate()
        {
            values.shrink_to_fit();
            let mut column = match (layout.plans[index], seen.shape) {
                (Plan::Time { order, .. }, Some(shape)) => {
                    Column::from_times(name, values, shape.notation(order))
                }
                (Plan::Text, _) => {
                    Texts { dictionary: seen.dictionary, codes: values }.into_column(name)
                }
                _ => Column::from_numbers(name, values),
            };
            let unit = layout.units[index].trim_matches(['[', ']', '(', ')']);
            column.unit = (!matches!(unit, "" | "-")).then(|| unit.to_owned());
            if !layout.names[index].is_empty() || column.present().next().is_some() {
                columns.push(column);
            }
        }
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
