//! Where a text's fields and lines end, found 64 bytes at a time with no regard to quotes.

use itemset_core::search::{Cpu, ones};

use crate::read::records::BLANKS;

/// The separators of a text. It keeps its memory from one text to the next.
#[derive(Debug, Default)]
pub(super) struct Fields {
    /// The position of each delimiter and line end. There may be stale ones after them.
    pub(super) ends: Vec<u32>,
    /// For each line, the index in `ends` of its end.
    pub(super) lines: Vec<u32>,
}

impl Fields {
    pub(super) fn find(&mut self, text: &[u8], delimiter: u8) {
        let (blocks, rest) = text.as_chunks::<64>();
        let mut last = [0xff; 64];
        last[..rest.len()].copy_from_slice(rest);
        self.lines.clear();
        Cpu::detect().run(
            #[inline(always)]
            |cpu| {
                // The block before decides what the first byte of this one means.
                let (mut count, mut earlier_returns, mut earlier_gaps) = (0, 0_u64, u64::MAX);
                for number in 0..=blocks.len() {
                    let block = blocks.get(number).unwrap_or(&last);
                    let returns = cpu.bytes_between(block, b'\r', b'\r');
                    let feeds = cpu.bytes_between(block, b'\n', b'\n');
                    let line_ends = returns | feeds & !(returns << 1 | earlier_returns >> 63);
                    let mut delimiters = cpu.bytes_between(block, delimiter, delimiter);
                    if delimiter == BLANKS {
                        delimiters |= cpu.bytes_between(block, b'\t', b'\t');
                        let gaps = delimiters | returns | feeds;
                        delimiters &= !(gaps << 1 | earlier_gaps >> 63);
                        earlier_gaps = gaps;
                    }
                    earlier_returns = returns;
                    let ends = delimiters | line_ends;
                    for bit in ones(line_ends) {
                        self.lines.push(count as u32 + (ends & ((1 << bit) - 1)).count_ones());
                    }
                    self.write(count, 64 * number as u32, ends);
                    count += ends.count_ones() as usize;
                }
            },
        );
    }

    /// Writes twelve positions at a time, since a loop of varying length is mispredicted.
    #[inline(always)]
    fn write(&mut self, at: usize, offset: u32, mut bits: u64) {
        if self.ends.len() < at + 72 {
            self.ends.resize(2 * at + 72, 0);
        }
        for twelve in self.ends[at..at + 72].as_chunks_mut::<12>().0 {
            for end in twelve {
                *end = offset + bits.trailing_zeros();
                bits &= bits.wrapping_sub(1);
            }
            if bits == 0 {
                break;
            }
        }
    }
}
