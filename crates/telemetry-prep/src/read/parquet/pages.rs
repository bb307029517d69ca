//! Checks on the sizes that a page declares. The parquet crate allocates them unseen, so one
//! damaged byte could otherwise abort the process.

use bytes::Bytes;
use parquet::basic::Encoding;
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result};
use parquet::file::reader::{ChunkReader, Length};

use crate::memory::Limit;

fn oversized() -> ParquetError {
    ParquetError::General("a page declares more than it or the memory can hold".into())
}

/// Takes a number of seven bits a byte off `rest`.
fn varint(rest: &mut &[u8]) -> Option<u64> {
    let bytes = rest.split_off(..=rest.iter().take(10).position(|&byte| byte < 0x80)?)?;
    Some(bytes.iter().rev().fold(0, |number, byte| number << 7 | u64::from(byte & 0x7f)))
}

/// A file whose pages are refused if they would not fit once they are decompressed.
pub(super) struct CheckedFile(pub(super) Bytes);

impl Length for CheckedFile {
    fn len(&self) -> u64 {
        self.0.len() as u64
    }
}

impl ChunkReader for CheckedFile {
    type T = <Bytes as ChunkReader>::T;

    /// It is called at each page's header, and for the last eight bytes of the file.
    fn get_read(&self, start: u64) -> Result<Self::T> {
        let size = match self.0.get(start as usize..).unwrap_or_default() {
            footer @ [.., b'P', b'A', b'R', b'1'] if footer.len() == 8 => Some(0),
            // Thrift's first two fields: the page's type, and twice its size.
            [0x15, _, 0x15, size @ ..] => varint(&mut { size }),
            _ => None,
        };
        size.filter(|&size| Limit::BYTES.has_room_for(size as f64 / 2.0)).ok_or_else(oversized)?;
        self.0.get_read(start)
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes> {
        self.0.get_bytes(start, length)
    }
}

/// The pages of a column chunk, refused if they declare more values than it has rows.
pub(super) struct CheckedPages {
    pub(super) pages: Box<dyn PageReader>,
    pub(super) rows_left: u64,
    pub(super) has_nulls: bool,
}

impl CheckedPages {
    fn check(&mut self, page: &Page) -> Option<()> {
        let (bytes, count) = (page.buffer().as_ref(), u64::from(page.num_values()));
        let levels = match *page {
            Page::DictionaryPage { .. } => return (count <= bytes.len() as u64).then_some(()),
            Page::DataPageV2 { def_levels_byte_len, rep_levels_byte_len, .. } => {
                def_levels_byte_len as usize + rep_levels_byte_len as usize
            }
            Page::DataPage { .. } if self.has_nulls => {
                bytes.first_chunk().map_or(0, |&length| 4 + u32::from_le_bytes(length) as usize)
            }
            Page::DataPage { .. } => 0,
        };
        self.rows_left = self.rows_left.checked_sub(count)?;
        let lists_of_lengths = match page.encoding() {
            Encoding::DELTA_LENGTH_BYTE_ARRAY => 1,
            Encoding::DELTA_BYTE_ARRAY => 2,
            _ => return Some(()),
        };
        let mut rest = bytes.get(levels..)?;
        (0..lists_of_lengths).try_for_each(|_| skip_deltas(&mut rest, count))
    }
}

/// Takes a list in the DELTA_BINARY_PACKED encoding off `rest`, if it has at most `most` numbers.
fn skip_deltas(rest: &mut &[u8], most: u64) -> Option<()> {
    let (block, parts, count, _first) =
        (varint(rest)?, varint(rest)?, varint(rest)?, varint(rest)?);
    let in_part = block.checked_div(parts).filter(|&in_part| in_part > 0 && count <= most)?;
    let mut left = count.saturating_sub(1);
    while left > 0 {
        let (_least, widths) = (varint(rest)?, rest.split_off(..parts as usize)?);
        for &width in widths.iter().take(left.div_ceil(in_part) as usize) {
            let size = in_part.checked_mul(width.into())? / 8;
            *rest = rest.get(size as usize..).unwrap_or_default();
        }
        left = left.saturating_sub(block);
    }
    Some(())
}

impl PageReader for CheckedPages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        let page = self.pages.get_next_page()?;
        page.iter().try_for_each(|page| self.check(page)).ok_or_else(oversized)?;
        Ok(page)
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.pages.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.pages.skip_next_page()
    }
}

impl Iterator for CheckedPages {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Result<Page>> {
        self.get_next_page().transpose()
    }
}
