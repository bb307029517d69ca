//! Moving some bits of a word together, where no fast instruction does it.

use std::array;

/// Moves the bits that each of `N` masks marks to the low end of a word.
///
/// A bit has to move down by the number of gaps below it. Round r moves, by 2ʳ places, the bits
/// whose distance has that binary digit. Which those are depends only on the mask, so many words
/// share the work.
#[derive(Debug, Clone, Copy)]
pub(super) struct Extraction<const N: usize> {
    keep: [u64; N],
    moving: [[u64; N]; 6],
}

impl<const N: usize> Extraction<N> {
    #[inline(always)]
    pub(super) fn new(keep: [u64; N]) -> Self {
        let (mut moving, mut kept, mut gaps) = ([[0; N]; 6], keep, [0; N]);
        for lane in 0..N {
            gaps[lane] = !keep[lane] << 1;
        }
        for (round, moving) in moving.iter_mut().enumerate() {
            for lane in 0..N {
                // The places above an odd number of the gaps that are left.
                let mut odd = gaps[lane];
                for step in 0..6 {
                    odd ^= odd << (1 << step);
                }
                moving[lane] = kept[lane] & odd;
                kept[lane] = moved(kept[lane], moving[lane], round);
                gaps[lane] &= !odd;
            }
        }
        Extraction { keep, moving }
    }

    #[inline(always)]
    pub(super) fn apply(&self, words: [u64; N]) -> [u64; N] {
        let mut words = array::from_fn(|lane| words[lane] & self.keep[lane]);
        for (round, moving) in self.moving.iter().enumerate() {
            for lane in 0..N {
                words[lane] = moved(words[lane], words[lane] & moving[lane], round);
            }
        }
        words
    }
}

#[inline(always)]
fn moved(word: u64, bits: u64, round: usize) -> u64 {
    word ^ bits | bits >> (1 << round)
}
