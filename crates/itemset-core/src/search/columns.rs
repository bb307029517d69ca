//! Rows as one bit string per item.

use super::Cpu;
use super::extract::Extraction;
use super::masks::Masks;
use super::slot::{Frequent, Slot};
use crate::lookup::low_bits;

/// One bit string for each slot of a node. A row takes as many bits as it weighs, so a count is a
/// plain popcount.
#[derive(Debug, Clone, Default)]
pub(super) struct Columns {
    words: Vec<u64>,
    /// The words in a column: 1, or a multiple of [`Cpu::LANES`].
    width: usize,
    /// Working memory for a processor that needs these.
    extractions: Vec<Extraction<{ Cpu::LANES }>>,
}

/// Swaps the rows and columns of a square of bits.
#[inline(always)]
pub(super) fn transpose(square: &mut [u64; 64]) {
    let mut low = u64::from(u32::MAX);
    for half in [32, 16, 8, 4, 2, 1] {
        for pair in square.chunks_exact_mut(2 * half) {
            let (upper, lower) = pair.split_at_mut(half);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let swapped = (*upper >> half ^ *lower) & low;
                *upper ^= swapped << half;
                *lower ^= swapped;
            }
        }
        low ^= low << (half / 2);
    }
}

impl Columns {
    /// Becomes empty columns for rows of this weight.
    #[inline]
    pub(super) fn clear(&mut self, columns: usize, weight: u32) {
        self.width = if weight <= 64 {
            1
        } else {
            weight.div_ceil(64).next_multiple_of(Cpu::LANES as u32) as usize
        };
        self.words.clear();
        self.words.resize(columns * self.width, 0);
    }

    /// Becomes columns of one word each.
    #[inline]
    pub(super) fn set_words(&mut self, words: impl Iterator<Item = u64>) {
        self.width = 1;
        self.words.clear();
        self.words.extend(words);
    }

    /// Marks the row that starts at bit `first`.
    #[inline(always)]
    pub(super) fn mark(&mut self, column: usize, first: u32, weight: u32) {
        let (mut at, end) = (first as usize, first as usize + weight as usize);
        loop {
            self.words[column * self.width + at / 64] |= low_bits(end - at) << (at % 64);
            at = (at | 63) + 1;
            if at >= end {
                return;
            }
        }
    }

    #[inline(always)]
    fn column(&self, column: usize) -> &[u64] {
        &self.words[column * self.width..][..self.width]
    }

    /// As [`Node::select`](super::node::Node::select).
    #[inline(always)]
    pub(super) fn select(
        &self,
        cpu: Cpu,
        branch: usize,
        reach: usize,
        min: u32,
        found: &mut Frequent,
    ) -> bool {
        cpu.run(
            #[inline(always)]
            |cpu| {
                if self.width > 1 {
                    let (rows, columns) =
                        (self.column(branch), self.words.chunks_exact(self.width).take(reach));
                    let covers = |guard: &[u64]| {
                        guard[0] & rows[0] == rows[0]
                            && guard.iter().zip(rows).all(|(guard, rows)| guard & rows == *rows)
                    };
                    if columns.clone().skip(branch + 1).any(covers) {
                        return false;
                    }
                    found.fill(
                        reach,
                        columns
                            .map(
                                #[inline(always)]
                                |column| cpu.shared_bits(rows, column) as u32,
                            )
                            .enumerate(),
                        min,
                    );
                    return true;
                }
                let (rows, words) = (self.words[branch], &self.words[..reach]);
                let guards = words.get(branch + 1..).unwrap_or_default();
                if guards.chunks(16).any(|guards| {
                    guards.iter().fold(false, |any, word| any | (word & rows == rows))
                }) {
                    return false;
                }
                found.fill(
                    reach,
                    words.iter().map(|word| (word & rows).count_ones()).enumerate(),
                    min,
                );
                true
            },
        )
    }

    /// Becomes the columns that the keys of `slots` have in `parent`, cut to the rows of its column
    /// `branch`, which weigh `weight`.
    #[inline(always)]
    pub(super) fn load_selected(
        &mut self,
        cpu: Cpu,
        parent: &Columns,
        branch: usize,
        slots: &[Slot],
        weight: u32,
    ) {
        if parent.width == 1 {
            let rows = parent.words[branch];
            return self.set_words(slots.iter().map(|slot| parent.words[slot.key as usize] & rows));
        }
        self.clear(slots.len(), weight);
        cpu.run(
            #[inline(always)]
            |cpu| {
                let vectors = |column| parent.column(column).as_chunks::<{ Cpu::LANES }>().0;
                let rows = vectors(branch);
                self.extractions.clear();
                if !cpu.has_pext() {
                    for &rows in rows {
                        self.extractions.push(Extraction::new(rows));
                    }
                }
                for (to, slot) in self.words.chunks_exact_mut(self.width).zip(slots) {
                    let (mut filled, mut word) = (0, 0);
                    for (at, (&from, rows)) in
                        vectors(slot.key as usize).iter().zip(rows).enumerate()
                    {
                        let mut extracted = from;
                        if cpu.has_pext() {
                            for (bits, &rows) in extracted.iter_mut().zip(rows) {
                                *bits = cpu.extract(*bits, rows);
                            }
                        } else {
                            extracted = self.extractions[at].apply(from);
                        }
                        for (bits, rows) in extracted.into_iter().zip(rows) {
                            let (offset, taken) = (filled % 64, rows.count_ones() as usize);
                            let joined = word | bits << offset;
                            if let Some(to) = to.get_mut(filled / 64) {
                                *to = joined;
                            }
                            word = std::hint::select_unpredictable(
                                offset + taken >= 64,
                                bits >> 1 >> (63 - offset),
                                joined,
                            );
                            filled += taken;
                        }
                    }
                    if let Some(to) = to.get_mut(filled / 64) {
                        *to = word;
                    }
                }
            },
        );
    }

    /// Writes the first `rows` rows as masks, with each column's index as its key.
    pub(super) fn to_masks(&self, cpu: Cpu, rows: usize, masks: &mut Masks) {
        let (planes, weights) = masks.reset(self.words.len() / self.width, rows);
        weights.fill(1);
        cpu.run(
            #[inline(always)]
            |_| {
                for (plane, columns) in planes.iter_mut().zip(self.words.chunks(64 * self.width)) {
                    for (word, to) in plane[..rows].chunks_mut(64).enumerate() {
                        let mut square = [0; 64];
                        square
                            .iter_mut()
                            .zip(columns.chunks(self.width))
                            .for_each(|(to, column)| *to = column[word]);
                        transpose(&mut square);
                        to.copy_from_slice(&square[..to.len()]);
                    }
                }
            },
        );
    }

    /// The weight of the rows that are in each of the first `len` columns.
    #[inline]
    pub(super) fn joint_weight(&self, len: usize) -> u32 {
        let joint = |word| {
            (0..len).fold(!0u64, |rows, column| rows & self.words[column * self.width + word])
        };
        (0..self.width).map(|word| joint(word).count_ones()).sum()
    }
}
