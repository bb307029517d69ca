//! Rules as numbered blocks that can be read again, in any order and on any thread.
//!
//! This is what lets ranking make several passes over millions of rules and hold none of them.

use std::ops::Range;

use itemset_core::{Item, Transactions};

use crate::{Contingency, RuleError, RuleSet, Tally};

/// A block has one slot for each bit of a word. A slot gives any number of rules.
pub(crate) const SLOTS: usize = 64;
pub(crate) const EVERY_SLOT: u64 = !0;

/// Blocks in one task. Tasks do not depend on the number of threads, so neither do sums over them.
const TASK: usize = 16;

/// A rule whose antecedent has not been written out, because most readers need only its table.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Split<'a> {
    pub(crate) items: &'a [Item],
    pub(crate) consequent: &'a [Item],
    pub(crate) table: Contingency,
}

/// Why reading ended early. It is one word, so that passing it up costs nothing.
#[derive(Debug)]
pub(crate) struct Stop(Option<Box<RuleError>>);

impl Stop {
    /// The reader had seen enough.
    pub(crate) const ASKED: Stop = Stop(None);

    pub(crate) fn into_error(self) -> Option<RuleError> {
        self.0.map(|error| *error)
    }
}

impl From<RuleError> for Stop {
    #[cold]
    fn from(error: RuleError) -> Self {
        Stop(Some(Box::new(error)))
    }
}

/// The result of work that never asks to stop.
pub(crate) fn finished<T>(result: Result<T, Stop>) -> Result<T, RuleError> {
    result.map_err(|stop| stop.into_error().expect("only a sink asks to stop"))
}

pub(crate) trait Blocks: Sync {
    /// A reader's working memory.
    type Scratch: Default;

    fn blocks(&self) -> usize;

    /// An empty set for these rules, and how many it may hold.
    fn container(&self) -> (RuleSet, usize);

    /// Visits the rules in the `slots` of one block, each with its slot.
    fn read(
        &self,
        scratch: &mut Self::Scratch,
        block: usize,
        slots: u64,
        visit: impl FnMut(usize, Split<'_>) -> Result<(), Stop>,
    ) -> Result<Tally, Stop>;

    /// Whether reading tests each rule, which costs far more than making it.
    fn prunes(&self) -> bool {
        false
    }

    /// The count of some distinct items in `data`, if it is at hand.
    fn known_count(&self, _data: &Transactions, _items: &[Item]) -> Option<u64> {
        None
    }

    /// If there is a faster way to get only the tables, writes them at the start of `tables` and
    /// returns their number and the slots that gave any.
    fn tables_at_once(
        &self,
        _scratch: &mut Self::Scratch,
        _block: usize,
        _slots: u64,
        _tables: &mut Vec<Contingency>,
    ) -> Option<(usize, u64)> {
        None
    }
}

/// Runs `work` over consecutive parts of `0..len`, and returns its results in their order.
pub(crate) fn in_tasks<S: Default, T: Send>(
    len: usize,
    work: impl Fn(&mut S, Range<usize>) -> Result<T, Stop> + Sync,
) -> Result<Vec<T>, Stop> {
    let tasks = 0..len.div_ceil(TASK);
    let run = |scratch: &mut S, task: usize| work(scratch, task * TASK..len.min((task + 1) * TASK));
    // A short job would spend longer starting threads than using them.
    #[cfg(feature = "threads")]
    if tasks.len() > 4 {
        use rayon::prelude::*;
        return tasks.into_par_iter().map_init(S::default, run).collect();
    }
    let mut scratch = S::default();
    tasks.map(|task| run(&mut scratch, task)).collect()
}
