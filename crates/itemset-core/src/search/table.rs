//! The counts of all subsets of a few items at once.

use super::Cpu;
use super::masks::Masks;
use super::slot::{Slot, key_bits};
use crate::Item;

/// The most items in one table. Its counters then still fit the first-level cache.
pub(super) const MAX_ITEMS: usize = 12;

const BLOCK: usize = 64;

/// A counter for each subset of some items. Bit `i` of an index stands for `items[i]`.
#[derive(Debug, Default)]
pub(super) struct Table {
    pub(super) items: Vec<Item>,
    /// Exact where it reaches `min`; elsewhere only known to be below it.
    pub(super) counts: Vec<u32>,
    pub(super) min: u32,
    /// How many subsets are frequent, the empty one aside.
    pub(super) frequent: u32,
}

/// Turns the weights of exact rows into the counts of subsets, and says how many reach `min`.
///
/// The upper half of a table is the rows that have its top item, so a half that weighs less than
/// `min` holds nothing frequent and is left as it is.
#[inline(always)]
fn sum_supersets(cpu: Cpu, blocks: &mut [[u32; BLOCK]], min: u32) -> u32 {
    let (mut frequent, mut start) = (0, 0);
    // Bit `i` is set while a half of `2^i` blocks waits its turn.
    let mut waiting = blocks.len();
    loop {
        let mut len = 1 << waiting.trailing_zeros();
        waiting ^= len;
        while len > 1 {
            len /= 2;
            let (without, with) = blocks[start..start + 2 * len].split_at_mut(len);
            let mut weight = 0;
            for (without, with) in without.as_flattened_mut().iter_mut().zip(with.as_flattened()) {
                *without += with;
                weight += with;
            }
            waiting |= if weight >= min { len } else { 0 };
        }
        frequent += cpu.sum_supersets(&mut blocks[start], min);
        if waiting == 0 {
            return frequent;
        }
        let next = 1 << waiting.trailing_zeros();
        start = start & !(next - 1) | next;
    }
}

impl Table {
    /// Counts every subset of at most [`MAX_ITEMS`] `slots` in narrow rows that weigh `min` or more.
    #[inline]
    pub(super) fn fill(&mut self, cpu: Cpu, masks: &Masks, slots: &[Slot], min: u32) {
        cpu.run(
            #[inline(always)]
            |cpu| {
                let keep = key_bits(slots);
                self.items.resize(slots.len(), Item::default());
                for slot in slots {
                    self.items[(keep & !(!0 << slot.key)).count_ones() as usize] = slot.item;
                }
                self.counts.clear();
                self.counts.resize(BLOCK.max(1 << slots.len()), 0);
                let ((rows, weights), counts) = (masks.first_plane(), self.counts.as_mut_slice());
                let add = |weight: &u32, subset: u64| counts[subset as usize] += weight;
                cpu.extract_each(weights.iter().zip(rows), keep, add);
                let frequent = sum_supersets(cpu, counts.as_chunks_mut().0, min);
                (self.min, self.frequent) = (min, frequent - u32::from(counts[0] >= min));
            },
        );
    }
}
