//! Lines of text, written by extending the line before.
//!
//! Short pieces are copied as blocks of a fixed size, which takes no call and no branch on the
//! length. So every buffer has spare room at its end.

use core::fmt::NumBuffer;

use super::Encoder;
use super::encode::BATCH;
use crate::Item;
use crate::fimi::{Labels, Lines};

const LINE: usize = 64;
const TAIL: usize = 32;
const LABEL: usize = Labels::PADDING;
const ENDINGS: usize = 4096;

/// `(count)` and a line break.
#[derive(Debug, Clone, Copy, Default)]
struct Ending {
    text: [u8; 16],
    len: u32,
    count: u32,
}

impl Ending {
    #[cold]
    fn new(count: u32) -> Self {
        let (mut text, mut digits) = ([b'('; 16], NumBuffer::new());
        let digits = count.format_into(&mut digits).as_bytes();
        text[1..][..digits.len()].copy_from_slice(digits);
        text[1 + digits.len()..][..2].copy_from_slice(b")\n");
        Ending { text, len: digits.len() as u32 + 3, count }
    }
}

#[inline(always)]
fn make_room(buffer: &mut Vec<u8>, needed: usize) {
    #[cold]
    fn grow(buffer: &mut Vec<u8>, needed: usize) {
        buffer.resize(needed + needed / 4, 0);
    }
    if buffer.len() < needed {
        grow(buffer, needed);
    }
}

/// Copies `len` bytes, and may copy up to `BLOCK`: both slices must have room for that.
#[inline(always)]
fn copy<const BLOCK: usize>(to: &mut [u8], from: &[u8], len: usize) {
    to[..BLOCK].copy_from_slice(&from[..BLOCK]);
    if len > BLOCK {
        to[..len].copy_from_slice(&from[..len]);
    }
}

/// The labels of each subset of a few items, by bit mask.
#[derive(Debug)]
struct Tails {
    items: [Option<Item>; BATCH],
    text: Vec<u8>,
    starts: [usize; (1 << BATCH) + 1],
}

impl Tails {
    /// Rewrites only the subsets with an item that has changed since the last time.
    #[inline(always)]
    fn update(&mut self, labels: &Labels, items: &[Item]) {
        let same =
            self.items.iter().zip(items).take_while(|(old, new)| **old == Some(**new)).count();
        for (bit, &item) in items.iter().enumerate().skip(same) {
            let ((label, label_len), half) = (labels.padded(item), 1 << bit);
            let written = self.starts[half];
            make_room(&mut self.text, 2 * (written + TAIL) + half * label_len);
            for subset in 0..half {
                let (from, to) = (self.starts[subset], self.starts[half + subset]);
                let len = self.starts[subset + 1] - from;
                copy::<LABEL>(&mut self.text[to..], label, label_len);
                self.text.copy_within(from..from + TAIL, to + label_len);
                if len > TAIL {
                    self.text.copy_within(from..from + len, to + label_len);
                }
                self.starts[half + subset + 1] = to + label_len + len;
            }
            self.items[bit..].fill(None);
            self.items[bit] = Some(item);
        }
    }
}

#[derive(Debug)]
pub(in crate::search) struct TextEncoder<'a> {
    labels: &'a Labels,
    /// The labels of the first `written` items, and where each starts.
    line: Vec<u8>,
    starts: Vec<usize>,
    written: usize,
    tails: Tails,
    endings: Vec<Ending>,
}

impl<'a> TextEncoder<'a> {
    pub(in crate::search) fn new(labels: &'a Labels, weight: u32) -> Self {
        let endings = vec![Ending::default(); ENDINGS.min(weight as usize).next_power_of_two()];
        let tails =
            Tails { items: [None; BATCH], text: vec![0; TAIL], starts: [0; (1 << BATCH) + 1] };
        TextEncoder { labels, line: vec![0; LINE], starts: vec![0], written: 0, tails, endings }
    }

    /// Makes `line` the labels of `items`, and returns its length.
    #[inline(always)]
    fn write_line(&mut self, items: &[Item], shared: usize) -> usize {
        if self.starts.len() <= items.len() {
            self.starts.resize(items.len() + 1, 0);
        }
        for (at, item) in items.iter().enumerate().skip(shared.min(self.written)) {
            let ((label, len), start) = (self.labels.padded(*item), self.starts[at]);
            make_room(&mut self.line, start + len + LABEL);
            copy::<LABEL>(&mut self.line[start..], label, len);
            self.starts[at + 1] = start + len;
        }
        self.written = items.len();
        self.starts[items.len()]
    }

    #[inline(always)]
    fn ending(&mut self, count: u32) -> Ending {
        let slot = count as usize & (self.endings.len() - 1);
        if self.endings[slot].count != count {
            self.endings[slot] = Ending::new(count);
        }
        self.endings[slot]
    }
}

/// Writes one line at the start of `to`, and returns its length.
#[inline(always)]
fn join<const BLOCK: usize>(
    to: &mut [u8],
    head: (&[u8], usize),
    tail: (&[u8], usize),
    ending: &Ending,
) -> usize {
    copy::<LINE>(to, head.0, head.1);
    copy::<BLOCK>(&mut to[head.1..], tail.0, tail.1);
    to[head.1 + tail.1..][..16].copy_from_slice(&ending.text);
    head.1 + tail.1 + ending.len as usize
}

impl Encoder for TextEncoder<'_> {
    type Block = Lines;

    /// The last item goes straight to the block. Reading a line back just after a label was
    /// written into it stalls the processor, and most itemsets are never extended.
    #[inline(always)]
    fn push(&mut self, block: &mut Lines, items: &[Item], shared: usize, count: u32) {
        let Some((last, before)) = items.split_last() else { return };
        let (len, label, ending) =
            (self.write_line(before, shared), self.labels.padded(*last), self.ending(count));
        make_room(&mut block.text, block.used + len + label.1 + LINE);
        block.used +=
            join::<LABEL>(&mut block.text[block.used..], (&self.line, len), label, &ending);
        block.lines += 1;
    }

    #[inline(always)]
    fn push_family(
        &mut self,
        block: &mut Lines,
        items: &[Item],
        shared: usize,
        optional: &[Item],
        count: u32,
    ) {
        let (len, ending, lines) =
            (self.write_line(items, shared), self.ending(count), 1 << optional.len());
        self.tails.update(self.labels, optional);
        let starts = &self.tails.starts[..=lines];
        make_room(&mut block.text, block.used + lines * (len + 16) + starts[lines] + LINE);
        let (text, line, tails, mut used) = (
            block.text.as_mut_slice(),
            self.line.as_slice(),
            self.tails.text.as_slice(),
            block.used,
        );
        for ends in starts.windows(2) {
            used += join::<TAIL>(
                &mut text[used..],
                (line, len),
                (&tails[ends[0]..], ends[1] - ends[0]),
                &ending,
            );
        }
        block.used = used;
        block.lines += lines as u64;
    }
}
