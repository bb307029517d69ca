//! Reading transactions, 64 bytes at a time.

use core::fmt::NumBuffer;
use std::io::{self, Read};

use crate::lookup::{low_bits, ones};
use crate::search::Cpu;
use crate::transactions::Flat;
use crate::{Catalogue, Item, Transactions, TransactionsError};

/// Bytes read at a time: little enough to stay in cache.
const CHUNK: usize = 1 << 16;
/// Bytes kept from the chunk before, for a number that spans the two.
const MARGIN: usize = 64;
/// The most numbers on one line.
const MAX_ROW: usize = 1 << 24;

/// Why FIMI text could not be read. Lines count from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum ReadError {
    #[error(
        "line {line}: {found:?} is not a whole number from 0 to 4294967295; FIMI lines hold item \
         numbers between spaces, so save named items as CSV"
    )]
    NotAnItem { line: usize, found: String },
    #[error("line {line} has more than {MAX_ROW} items; put one transaction on each line")]
    RowTooLong { line: usize },
    #[error(transparent)]
    Transactions(#[from] TransactionsError),
    #[error("cannot read the transactions")]
    Io(#[from] io::Error),
}

/// Reads transactions. Items are numbered in the order of their values. `from` needs no buffer.
///
/// Lines may end in LF, CRLF or CR.
///
/// # Errors
/// If reading fails, the text holds anything but whole numbers, or a line has more than
/// 16,777,216 of them.
pub fn read(from: impl Read) -> Result<Transactions, ReadError> {
    read_chunks(&mut { from })
}

fn read_chunks(from: &mut dyn Read) -> Result<Transactions, ReadError> {
    let mut rows = Flat::default();
    let mut text = vec![b'\n'; MARGIN];
    loop {
        let filled = from.take(CHUNK as u64).read_to_end(&mut text)?;
        if filled < CHUNK {
            if !matches!(text.last(), Some(b'\n' | b'\r')) {
                text.push(b'\n');
            }
            text.resize(text.len().next_multiple_of(64), b' ');
        }
        Cpu::detect().run(
            #[inline(always)]
            |cpu| {
                for start in (MARGIN..text.len()).step_by(64) {
                    parse_block(cpu, &text, start, &mut rows)?;
                }
                Ok::<(), ReadError>(())
            },
        )?;
        if rows.items.len() - rows.ends.last().unwrap_or(&0) > MAX_ROW {
            return Err(ReadError::RowTooLong { line: rows.ends.len() + 1 });
        }
        if filled < CHUNK {
            return Ok(number_items(rows));
        }
        text.drain(..CHUNK);
    }
}

/// Takes the numbers and lines that end in the 64 bytes from `start`.
#[inline(always)]
fn parse_block(cpu: Cpu, text: &[u8], start: usize, rows: &mut Flat) -> Result<(), ReadError> {
    let Some(window) = text[start - MARGIN..].first_chunk::<128>() else { return Ok(()) };
    let Some(block) = window.last_chunk::<64>() else { return Ok(()) };
    let digits = cpu.bytes_between(block, b'0', b'9');
    let mut number_ends = !digits & (digits << 1 | u64::from(window[63].is_ascii_digit()));
    let unusual = !digits & !cpu.bytes_between(block, b' ', b' ');
    let mut numbers = [Item(0); 32];
    for at in ones(unusual).chain([64]) {
        let due = number_ends & low_bits(at + 1);
        number_ends ^= due;
        for (slot, end) in numbers.iter_mut().zip(ones(due)) {
            match number_before(window, end) {
                Some(number) => slot.0 = number,
                None => return Err(not_an_item(text, start + end - 1, rows)),
            }
        }
        // Copying all and then cutting is faster than a copy of varying length.
        let len = rows.items.len() + due.count_ones() as usize;
        rows.items.extend_from_slice(&numbers);
        rows.items.truncate(len);
        match block.get(at) {
            None | Some(b'\t') => {}
            Some(b'\n') if window[63 + at] == b'\r' => {}
            Some(b'\n' | b'\r') => rows.end_row(1)?,
            Some(_) => return Err(not_an_item(text, start + at, rows)),
        }
    }
    Ok(())
}

/// The number whose last digit is just before byte `end` of the window's second half.
#[inline(always)]
fn number_before(window: &[u8; 128], end: usize) -> Option<u32> {
    let before = &window[..64 + end % 64];
    let word = u64::from_le_bytes(*before.last_chunk()?);
    // Anything but digits and white space has been refused by now, and only digits have bit 4.
    let blanks = !word & 0x1010_1010_1010_1010;
    if blanks == 0 {
        return long_number(before);
    }
    let digits = word & (!0 << 4 << blanks.ilog2()) & 0x0F0F_0F0F_0F0F_0F0F;
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    Some((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32)
}

#[cold]
fn long_number(before: &[u8]) -> Option<u32> {
    let start = before.iter().rposition(|byte| !byte.is_ascii_digit())? + 1;
    std::str::from_utf8(&before[start..]).ok()?.parse().ok()
}

#[cold]
fn not_an_item(text: &[u8], at: usize, rows: &Flat) -> ReadError {
    let in_word = |byte: &&u8| !byte.is_ascii_whitespace();
    let start = at - text[..at].iter().rev().take(20).take_while(in_word).count();
    let end = at + 1 + text[at + 1..].iter().take(20).take_while(in_word).count();
    let found = String::from_utf8_lossy(&text[start..end]).into_owned();
    ReadError::NotAnItem { line: rows.ends.len() + 1, found }
}

/// Replaces the numbers in `rows` by their ranks, which keeps each row sorted.
fn number_items(mut rows: Flat) -> Transactions {
    let last_items = rows.ends.iter().filter_map(|end| rows.items.get(end.checked_sub(1)?));
    let largest = last_items.max().map_or(0, |item| item.index());
    let (numbers, counts): (Vec<u32>, Vec<u32>);
    if largest < 4 * rows.items.len() + 256 {
        let mut table = vec![0u32; largest + 1];
        rows.items.iter().for_each(|item| table[item.index()] += 1);
        (numbers, counts) =
            (0..).zip(table.iter().copied()).filter(|&(_, count)| count > 0).unzip();
        (0..).zip(&numbers).for_each(|(rank, &number)| table[number as usize] = rank);
        rows.items.iter_mut().for_each(|item| item.0 = table[item.index()]);
    } else {
        let mut table = hashbrown::HashMap::<u32, u32>::new();
        rows.items.iter().for_each(|item| *table.entry(item.0).or_default() += 1);
        let mut sorted: Vec<(u32, u32)> = table.drain().collect();
        sorted.sort_unstable();
        (numbers, counts) = sorted.into_iter().unzip();
        table.extend(numbers.iter().copied().zip(0..));
        rows.items.iter_mut().for_each(|item| item.0 = table[&item.0]);
    }
    let mut catalogue = Catalogue::new();
    for number in numbers {
        catalogue.intern(number.format_into(&mut NumBuffer::new()));
    }
    Transactions::from_parts(catalogue, rows, counts)
}
