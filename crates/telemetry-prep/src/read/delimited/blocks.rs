//! A text in blocks of whole lines.

use crate::read::records::{after_line_end, count_lines};
use crate::read::text::{LONGEST_LINE, TextStream};
use crate::read::{ReadError, Reader, Source};

/// A thread takes this much text at a time, which stays in its cache.
const CHUNK: usize = 1 << 16;

/// Text that has been decoded and not yet read.
#[derive(Debug, Default)]
pub(super) struct Block {
    pub(super) text: String,
    pub(super) is_last: bool,
}

impl Block {
    /// The first block has a few lines for the layout to be judged from, however long they are.
    pub(super) fn first<'a>(
        source: &'a Source,
        reader: &Reader,
    ) -> Result<(Block, TextStream<'a>), ReadError> {
        let (mut block, mut stream) = (Block::default(), TextStream::new(source, reader.encoding)?);
        let mut lines = 0;
        while !block.is_last && lines < 16 && (lines == 0 || block.text.len() < LONGEST_LINE) {
            let known = block.text.len();
            block.extend(&mut stream)?;
            lines += count_lines(&block.text.as_bytes()[known..]);
        }
        Ok((block, stream))
    }

    pub(super) fn extend(&mut self, stream: &mut TextStream<'_>) -> Result<(), ReadError> {
        self.is_last = !stream.read_into(&mut self.text)?;
        if self.is_last {
            self.text.push('\n');
        }
        Ok(())
    }

    /// The whole lines, and the start of a line that the next block ends.
    pub(super) fn split(&self) -> (&str, &str) {
        // A last carriage return may be half of a line end.
        let text = self.text.trim_suffix('\r');
        self.text.split_at(memchr::memrchr2(b'\n', b'\r', text.as_bytes()).map_or(0, |end| end + 1))
    }
}

/// Pieces of whole lines. A piece of a table with many columns is larger, so that it has some rows.
pub(super) fn chunks(mut text: &str, columns: usize) -> impl Iterator<Item = &str> {
    let size = (100 * columns).clamp(CHUNK, 4 * CHUNK);
    std::iter::from_fn(move || {
        let bytes = text.as_bytes();
        let end = bytes.get(size..).and_then(|rest| memchr::memchr2(b'\n', b'\r', rest));
        let piece;
        (piece, text) =
            text.split_at(end.map_or(bytes.len(), |end| after_line_end(bytes, size + end)));
        (!piece.is_empty()).then_some(piece)
    })
}
