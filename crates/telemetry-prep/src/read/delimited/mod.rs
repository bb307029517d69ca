//! Delimited text to a table.
//!
//! The first records give a [`Layout`]. The rest is read a block at a time, in chunks on all
//! threads, straight into columns. A column that turns out not to fit its plan is read again as
//! text, and [`typing`](super::typing) then tries the rarer spellings on it.

mod batch;
mod blocks;
mod body;
mod chunk;
pub(super) mod dialect;
mod fields;
mod header;
mod layout;
mod oscilloscope;

use blocks::Block;
use body::Body;
use chunk::{Chunk, Memory, Stop};
use layout::{Layout, Plan};

use super::records::Flaw;
use super::text::{LONGEST_LINE, TextStream};
use super::{ReadError, Reader, Source};
use crate::{Table, parallel};

pub(super) fn read(
    source: &Source,
    reader: &Reader,
    notes: &mut Vec<String>,
) -> Result<Table, ReadError> {
    let (first, mut stream) = Block::first(source, reader)?;
    let mut layout = Layout::of(first.split().0, source.name(), reader, notes)?;
    let mut body = read_body(first, &mut stream, &layout, source)?;
    if body.seen.iter().any(|seen| seen.misfit) {
        let misfits = layout.plans.iter_mut().zip(&body.seen).filter(|(_, seen)| seen.misfit);
        misfits.for_each(|(plan, _)| *plan = Plan::Text);
        drop(body);
        let (first, mut stream) = Block::first(source, reader)?;
        body = read_body(first, &mut stream, &layout, source)?;
    }
    notes.extend(stream.note());
    Ok(body.into_table(&layout, reader, notes))
}

fn read_body(
    first: Block,
    stream: &mut TextStream<'_>,
    layout: &Layout,
    source: &Source,
) -> Result<Body, ReadError> {
    let (file, mut body) = (source.name(), Body::new(layout, source.name()));
    // Starting threads would take longer than a small file does.
    let is_small = first.is_last && blocks::chunks(&first.text, 0).nth(3).is_none();
    let mut last = if is_small {
        vec![Chunk::read(&first.text[layout.start.0..], layout, Memory::default())]
    } else {
        parallel::enter(|| read_blocks(&mut body, first, stream, layout, source.size()))?
    };
    body.append(&mut last, layout);
    let (line, expected) = (body.line, layout.required);
    match last.last().and_then(|chunk| chunk.stop) {
        Some(Stop::Ragged { found }) => {
            Err(ReadError::Ragged { file: file.into(), line, found, expected })
        }
        Some(Stop::Flawed(flaw)) => Err(ReadError::line(file, line, flaw)),
        None => Ok(body),
    }
}

/// Reads up to the end or a stop, and returns the last block's chunks, which are yet to be
/// appended. While one block is parsed, the one before is appended and the next is decoded.
fn read_blocks(
    body: &mut Body,
    mut block: Block,
    stream: &mut TextStream<'_>,
    layout: &Layout,
    size: usize,
) -> Result<Vec<Chunk>, ReadError> {
    let (mut start, mut next, mut size) = (layout.start.0, Block::default(), Some(size));
    let (mut parsed, mut spare) = (Vec::<Chunk>::new(), Vec::new());
    loop {
        let (lines, rest) = block.split();
        let lines = &lines[std::mem::take(&mut start)..];
        rest.clone_into(&mut next.text);
        let (decoded, chunks) = parallel::join(
            || {
                let decoded = if block.is_last { Ok(()) } else { next.extend(stream) };
                body.append(&mut parsed, layout);
                decoded
            },
            || read_chunks(lines, layout, &mut spare),
        );
        decoded?;
        spare.extend(std::mem::replace(&mut parsed, chunks).into_iter().map(|chunk| chunk.memory));
        size.take().into_iter().for_each(|size| body.reserve(size, &parsed, layout));
        let unread = &lines[parsed.iter().map(|chunk| chunk.bytes).sum::<usize>()..];
        let stop = parsed.last().and_then(|chunk| chunk.stop);
        let is_final = !matches!(stop, None | Some(Stop::Flawed(Flaw::OpenQuote)));
        if block.is_last || is_final || unread.len() > LONGEST_LINE {
            return Ok(parsed);
        }
        // The next block may close a quote. Doubling it keeps the search for that linear.
        if !unread.is_empty() {
            next.text.insert_str(0, unread);
        }
        while !next.is_last && next.text.len() < (2 * unread.len()).min(LONGEST_LINE) {
            next.extend(stream)?;
        }
        std::mem::swap(&mut block, &mut next);
    }
}

/// Reads whole lines, as far as they make sense.
fn read_chunks(text: &str, layout: &Layout, spare: &mut Vec<Memory>) -> Vec<Chunk> {
    let pieces = blocks::chunks(text, layout.plans.len());
    let pieces = pieces.map(|piece| (piece, spare.pop().unwrap_or_default()));
    let mut chunks = parallel::map(pieces, |(piece, memory)| Chunk::read(piece, layout, memory));
    // After a chunk that ends inside quotes, the next ones began in the wrong place.
    if let Some(stopped) = chunks.iter().position(|chunk| chunk.stop.is_some()) {
        chunks.truncate(stopped + 1);
        let read: usize = chunks.iter().map(|chunk| chunk.bytes).sum();
        chunks.push(Chunk::read(&text[read..], layout, Memory::default()));
    }
    chunks
}
