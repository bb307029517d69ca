//! Telling maximal itemsets from others without counting the guards.
//!
//! Exact counts of the guards would stop rows from merging. So below one node, the *anchor*, a set
//! is first compared with the sets already found there, which cover every item that the search
//! added since. Only what passes is counted against the anchor's own guards.

use super::Cpu;
use super::columns::transpose;
use super::masks::Masks;
use super::node::Node;
use super::slot::Slot;
use crate::Item;
use crate::lookup::ones;

/// The most sets remembered below one anchor, which bounds memory.
const MAX_KNOWN: usize = 1 << 22;

/// Words of rows that are weighed at a time.
const CHUNK: usize = 32;

#[derive(Debug, Default)]
pub(super) struct Focus {
    /// By item, its place among the anchor's candidates, which is its bit in a set.
    bit_of: Vec<u8>,
    /// The length of the itemset at the anchor.
    base_len: usize,
    /// The key of each of the anchor's slots.
    keys: Vec<u32>,
    candidates: usize,
    /// The first slot that can extend a set although no known set shows it.
    first_unseen: usize,
    /// For each node from the anchor down, the known frequent sets that hold its itemset, and how
    /// many of them came from its parent.
    known: Vec<(Vec<u64>, usize)>,
    depth: usize,
    remembered: usize,
    anchor: Masks,
    columns: WeightedColumns,
}

/// The anchor's rows as one bit string per item. A row is repeated for each bit of its weight, so
/// that all rows of one word weigh the same power of two.
#[derive(Debug, Default)]
struct WeightedColumns {
    bits: Vec<u64>,
    exponents: Vec<u64>,
    rows: Vec<u64>,
}

impl WeightedColumns {
    fn load(&mut self, masks: &Masks) {
        let weights = masks.first_plane().1;
        let exponents = || ones(weights.iter().fold(0, |any, weight| any | weight).into());
        self.bits.clear();
        for plane in masks.planes() {
            self.rows.clear();
            self.exponents.clear();
            for exponent in exponents() {
                let mut len = self.rows.len();
                self.rows.resize(len + plane.len(), 0);
                for (&row, weight) in plane.iter().zip(weights) {
                    self.rows[len] = row;
                    len += (weight >> exponent & 1) as usize;
                }
                self.rows.truncate(len);
                self.rows.resize(len.next_multiple_of(64), 0);
                self.exponents.resize(self.rows.len() / 64, exponent as u64);
            }
            let (start, words) = (self.bits.len(), self.exponents.len());
            self.bits.resize(start + 64 * words, 0);
            for (word, square) in self.rows.as_chunks_mut().0.iter_mut().enumerate() {
                transpose(square);
                let column_words = self.bits[start + word..].iter_mut().step_by(words);
                column_words.zip(square).for_each(|(to, from)| *to = *from);
            }
        }
    }

    /// Whether one of `others` is in the rows of the keys of `set`, but for a weight of `slack`.
    ///
    /// A maximal set has little slack, so most of the others fail in the first chunk, and the set's
    /// later rows are never needed.
    #[inline(always)]
    fn extends(
        &mut self,
        set: impl Iterator<Item = u32> + Clone,
        others: impl Iterator<Item = u32>,
        slack: u32,
    ) -> bool {
        let (words, mut known) = (self.exponents.len(), 0);
        let column = |key: u32| &self.bits[key as usize * words..][..words];
        'others: for key in others {
            let mut lost = 0;
            for start in (0..words).step_by(CHUNK) {
                let part = start..words.min(start + CHUNK);
                let rows = &mut self.rows[part.clone()];
                if known < part.end {
                    known = part.end;
                    rows.fill(!0);
                    for key in set.clone() {
                        rows.iter_mut()
                            .zip(&column(key)[start..])
                            .for_each(|(rows, word)| *rows &= word);
                    }
                }
                let weighed = rows.iter().zip(&column(key)[start..]).zip(&self.exponents[part]);
                lost += weighed
                    .map(|((rows, word), exponent)| {
                        u64::from((rows & !word).count_ones()) << exponent
                    })
                    .sum::<u64>();
                if lost > slack.into() {
                    continue 'others;
                }
            }
            return true;
        }
        false
    }
}

impl Focus {
    /// Anchors at `node`, which has exact masks and at most 64 candidates. `exhaustive` promises that
    /// each branch will be searched in full before those of the more frequent candidates.
    pub(super) fn anchor(&mut self, node: &Node, base_len: usize, exhaustive: bool, items: usize) {
        self.bit_of.resize(items, 0);
        (0..)
            .zip(&node.slots[..node.candidates])
            .for_each(|(bit, slot)| self.bit_of[slot.item.index()] = bit);
        self.keys = node.slots.iter().map(|slot| slot.key).collect();
        self.candidates = node.candidates;
        self.first_unseen = if exhaustive { node.candidates } else { 0 };
        (self.base_len, self.depth, self.remembered) = (base_len, 0, 0);
        self.known.resize(65, Default::default());
        self.known[0].0.clear();
        self.anchor.copy_from(&node.masks);
        self.columns.exponents.clear();
    }

    #[inline]
    fn bits(&self, itemset: &[Item], added: &[Slot]) -> u64 {
        let items = itemset[self.base_len..].iter().chain(added.iter().map(|slot| &slot.item));
        items.fold(0, |bits, item| bits | 1 << self.bit_of[item.index()])
    }

    #[inline(always)]
    fn knows(&self, set: u64) -> bool {
        // The latest sets are the likeliest, and a chunk is tested with no branch.
        let mut chunks = self.known[self.depth].0.rchunks(32);
        chunks.any(|chunk| chunk.iter().fold(false, |any, known| any | (known & set == set)))
    }

    /// Whether a known set holds `itemset` and all of `added`, so that none of their subsets is new.
    #[inline]
    pub(super) fn covers(&self, cpu: Cpu, itemset: &[Item], added: &[Slot]) -> bool {
        let set = self.bits(itemset, added);
        cpu.run(
            #[inline(always)]
            |_| self.knows(set),
        )
    }

    /// Whether `itemset`, which no remaining candidate extends, is maximal. Its count is `slack` above
    /// the minimum.
    #[inline]
    pub(super) fn is_maximal(&mut self, cpu: Cpu, itemset: &[Item], slack: u32) -> bool {
        let set = self.bits(itemset, &[]);
        cpu.run(
            #[inline(always)]
            |_| {
                if self.knows(set) {
                    return false;
                }
                if self.remembered < MAX_KNOWN {
                    self.remembered += 1;
                    self.known[self.depth].0.push(set);
                } else {
                    self.first_unseen = 0;
                }
                if self.first_unseen == self.keys.len() {
                    return true;
                }
                if self.columns.exponents.is_empty() {
                    self.columns.load(&self.anchor);
                }
                let absent = |&slot: &usize| slot >= self.candidates || set >> slot & 1 == 0;
                let others = (self.first_unseen..self.keys.len()).filter(absent);
                let key = |slot: usize| self.keys[slot];
                !self.columns.extends(ones(set).map(key), others.map(key), slack)
            },
        )
    }

    /// Moves to the child that adds `item`.
    #[inline]
    pub(super) fn descend(&mut self, item: Item) {
        let bit = self.bit_of[item.index()];
        let (above, below) = self.known.split_at_mut(self.depth + 1);
        let (parent, (child, inherited)) = (&above[self.depth].0, &mut below[0]);
        child.resize(parent.len(), 0);
        let mut len = 0;
        for &known in parent {
            child[len] = known;
            len += (known >> bit & 1) as usize;
        }
        child.truncate(len);
        *inherited = len;
        self.depth += 1;
    }

    /// Moves back to the parent, which learns what the child found.
    #[inline]
    pub(super) fn ascend(&mut self) {
        let (above, below) = self.known.split_at_mut(self.depth);
        let (child, inherited) = &below[0];
        self.depth -= 1;
        above[self.depth].0.extend_from_slice(&child[*inherited..]);
    }
}
