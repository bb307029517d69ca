//! The depth-first miner.

use std::hint::black_box;

use itemset_core::search::{Database, HandOver, Problem, Projection, Rows, Strategy};
use itemset_core::{MineError, Miner, Output, Query, Transactions};

/// Rows of up to this many words stay in the processor's cache.
const CACHED: usize = 1 << 16;

/// A depth-first miner that keeps each conditional database in the form that suits it.
///
/// - Sparse rows are lists, and each item has the list of its occurrences.
/// - Dense rows are bit masks. All items are counted at once with vectors, and equal rows merge.
/// - Where itemsets are short or rows are few, each item is a bit string, and counting is AND and
///   popcount.
/// - Once at most a dozen items are left, one table gives the counts of all their subsets.
///
/// Its memory does not grow with the number of results.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DepthFirst;

impl DepthFirst {
    /// The miner. It has no settings of its own.
    pub fn new() -> Self {
        DepthFirst
    }
}

impl Miner for DepthFirst {
    fn search(
        &self,
        data: &Transactions,
        query: &Query,
        output: &mut Output<'_>,
    ) -> Result<(), MineError> {
        let strategy = Strategy::new(
            |rows, ranks| Box::new(Occurrences::new(&rows, ranks)),
            HandOver::WhenDense,
        );
        Problem::new(data, query)?.search(&strategy, output)
    }
}

/// Rows, and where each rank occurs in them.
struct Occurrences {
    /// Each row as its weight, its length and its ranks, so that reading it is one cache miss.
    rows: Vec<u32>,
    /// Where a row starts, and a place in it. Those of rank `r` are `starts[r]..starts[r + 1]`.
    places: Vec<(u32, u32)>,
    starts: Vec<u32>,
}

impl Occurrences {
    fn new(source: &Rows, ranks: usize) -> Self {
        let mut starts = vec![0; ranks + 2];
        source.ranks().iter().for_each(|&rank| starts[rank as usize + 2] += 1);
        (2..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut places = vec![(0, 0); source.ranks().len()];
        let mut rows = Vec::with_capacity(places.len() + 2 * source.len());
        for (row, weight) in source.iter() {
            let start = rows.len() as u32;
            rows.extend([weight, row.len() as u32]);
            rows.extend((0..).zip(row).map(|(place, &rank)| {
                let next = &mut starts[rank as usize + 1];
                places[*next as usize] = (start, place);
                *next += 1;
                rank
            }));
        }
        Occurrences { rows, places, starts }
    }
}

impl Database for Occurrences {
    fn project(&self, rank: u32, whole: bool, into: &mut Projection) {
        let places = &self.places
            [self.starts[rank as usize] as usize..self.starts[rank as usize + 1] as usize];
        for batch in places.chunks(64) {
            if self.rows.len() > CACHED {
                // Touching a batch of rows first lets their cache misses overlap.
                black_box(batch.iter().fold(0, |any, &(start, place)| {
                    any | self.rows[start as usize] | self.rows[start as usize + 2 + place as usize]
                }));
            }
            for &(start, place) in batch {
                if let [weight, len, ranks @ ..] = &self.rows[start as usize..] {
                    into.push_first(ranks, if whole { *len } else { place } as usize, *weight);
                }
            }
        }
    }
}
