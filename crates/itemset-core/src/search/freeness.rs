//! Telling generators from other itemsets.
//!
//! An item's *witness* is the first row that holds all the other items of a set but not that one.
//! It proves that dropping the item raises the count. Adding an item only removes such rows, so each
//! search for a witness resumes where the last one ended.

use smallvec::SmallVec;

use super::Problem;
use crate::{Item, RowIndex};

/// The witness of the item at `at`, given that no row before `from` is one.
#[inline]
fn witness(index: &RowIndex<'_>, items: &mut [Item], at: usize, from: u32) -> Option<u32> {
    items.swap(0, at);
    let row = index.find_row(&items[1..], items[0], from as usize);
    items.swap(0, at);
    Some(row? as u32)
}

/// Whether every item has a witness.
pub(super) fn is_generator(index: &RowIndex<'_>, items: impl Iterator<Item = Item>) -> bool {
    let mut items: SmallVec<Item, 16> = items.collect();
    (0..items.len()).all(|at| witness(index, &mut items, at, 0).is_some())
}

/// The witnesses that one node found for its candidates.
#[derive(Debug, Default)]
struct Admitted {
    rows: Vec<u32>,
    /// By a candidate's rank, where its rows start.
    starts: Vec<usize>,
}

/// The witnesses along the search's path.
///
/// The last two items of a candidate set need none, because the search has the counts without them.
#[derive(Debug, Default)]
pub(super) struct Witnesses {
    /// By the length of the node's itemset.
    admitted: Vec<Admitted>,
    /// The current itemset, with a place for a candidate.
    items: Vec<Item>,
    /// Those of the current itemset, its last item aside.
    own: Vec<u32>,
    /// Many nodes have no candidate to test, so `own` is found only for the first.
    ready: bool,
}

impl Witnesses {
    /// The next candidates are those of another node.
    #[inline]
    pub(super) fn move_on(&mut self) {
        self.ready = false;
    }

    fn prepare(&mut self, problem: &Problem<'_>, index: &RowIndex<'_>, itemset: &[Item]) {
        let len = itemset.len();
        if self.admitted.len() <= len {
            self.admitted.resize_with(len + 1, Admitted::default);
        }
        self.admitted[len].rows.clear();
        self.admitted[len].starts.resize(problem.items.len(), 0);
        itemset.clone_into(&mut self.items);
        self.own.clear();
        // The root admits nothing, so its children inherit nothing.
        if len > problem.required.len() + 1 {
            let Admitted { rows, starts } = &self.admitted[len - 1];
            self.own.extend(&rows[starts[problem.rank(itemset[len - 1]) as usize]..][..len - 2]);
        }
        for at in self.own.len()..len - 1 {
            let row = witness(index, &mut self.items, at, 0);
            self.own.push(row.expect("the search visits only generators"));
        }
        self.items.push(Item::default());
        self.ready = true;
    }

    /// Whether `added` makes none of the items of a generator redundant, the last aside.
    pub(super) fn admit(&mut self, problem: &Problem<'_>, itemset: &[Item], added: Item) -> bool {
        let Some(index) = &problem.index else { return true };
        if !self.ready {
            self.prepare(problem, index, itemset);
        }
        self.items[itemset.len()] = added;
        let Admitted { rows, starts } = &mut self.admitted[itemset.len()];
        let start = rows.len();
        rows.extend_from_slice(&self.own);
        for (at, row) in rows[start..].iter_mut().enumerate().rev() {
            if !index.holds(*row as usize, added) {
                let Some(later) = witness(index, &mut self.items, at, *row) else {
                    rows.truncate(start);
                    return false;
                };
                *row = later;
            }
        }
        starts[problem.rank(added) as usize] = start;
        true
    }
}
