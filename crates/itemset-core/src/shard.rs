//! Splitting one search into balanced parts.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;
use std::str::FromStr;

use crate::QueryError;

/// One of several parts of a search, written `2/8` and counted from 1.
///
/// The parts share no itemset, and together they are exactly the whole. Each is worked out from
/// the data and the query alone, so the parts can run on different machines with no contact. All
/// must use the same miner and the same version of this crate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Shard {
    number: usize,
    parts: usize,
}

impl Shard {
    /// The most parts that a search can be split into.
    pub const MAX_PARTS: usize = 65_536;

    /// Part `number` of `parts`.
    ///
    /// # Errors
    /// Unless 1 ≤ `number` ≤ `parts` ≤ [`MAX_PARTS`](Self::MAX_PARTS).
    pub fn new(number: usize, parts: usize) -> Result<Self, QueryError> {
        if (1..=parts).contains(&number) && parts <= Self::MAX_PARTS {
            Ok(Shard { number, parts })
        } else {
            Err(QueryError::NoSuchShard { given: format!("{number}/{parts}") })
        }
    }

    /// Which part this is, from 1.
    pub fn number(self) -> usize {
        self.number
    }

    /// How many parts there are.
    pub fn parts(self) -> usize {
        self.parts
    }

    /// Which of these pieces of work fall to this shard. Pieces go, heaviest first, to the shard
    /// with the least load so far.
    ///
    /// ```
    /// let first = itemset_core::Shard::new(1, 2)?;
    /// assert_eq!(first.share_of(&[3, 6, 1, 4]), [false, true, true, false]);
    /// # Ok::<(), itemset_core::QueryError>(())
    /// ```
    pub fn share_of(self, weights: &[u64]) -> Vec<bool> {
        let mut pieces: Vec<usize> = (0..weights.len()).collect();
        pieces.sort_by_key(|&piece| Reverse(weights[piece]));
        let mut loads: BinaryHeap<_> =
            (1..=self.parts).map(|part| Reverse((0u128, part))).collect();
        let mut mine = vec![false; weights.len()];
        for piece in pieces {
            if let Some(mut least) = loads.peek_mut() {
                least.0.0 += u128::from(weights[piece]);
                mine[piece] = least.0.1 == self.number;
            }
        }
        mine
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number(), self.parts())
    }
}

impl FromStr for Shard {
    type Err = QueryError;

    fn from_str(text: &str) -> Result<Self, QueryError> {
        let parse = || {
            let (number, parts) = text.split_once('/')?;
            Shard::new(number.trim().parse().ok()?, parts.trim().parse().ok()?).ok()
        };
        parse().ok_or_else(|| QueryError::NoSuchShard { given: text.into() })
    }
}
