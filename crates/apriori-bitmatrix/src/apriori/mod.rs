//! Level-wise Apriori on bit strings.

mod join;
mod levels;
mod reduce;

use std::ops::{ControlFlow, Range};

use itemset_core::search::{Problem, Reporter};
use itemset_core::{Kind, MineError, Miner, Output, Query, Shard, Transactions};

use self::join::Join;
use self::levels::{Entry, Levels};
use self::reduce::{Reduced, mirror};

/// The most itemsets in the prefix tree, which takes 16 bytes for each.
const MAX_ENTRIES: usize = 64_000_000;
/// A task ends after about this many words of AND and popcount.
const TASK_WORDS: usize = 1 << 21;
/// Results are checked and reported after this many tasks.
const BATCH_TASKS: usize = 64;

/// The level-wise Apriori miner, on one bit string per item.
///
/// It scans the data once, and counts a candidate by ANDing the strings of two frequent sets that
/// share a prefix. After each level it drops the items that are in no frequent set, and the rows
/// that are too short for the next. Results come shortest first.
///
/// It keeps every frequent itemset that it may extend, up to 64 million, though not their bit
/// strings. Closed and maximal itemsets are filtered from those, so for them, and for long
/// itemsets, [`DepthFirst`](crate::DepthFirst) is much faster.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Apriori;

impl Apriori {
    /// The miner. It has no settings of its own.
    pub fn new() -> Self {
        Apriori
    }
}

impl Miner for Apriori {
    fn search(
        &self,
        data: &Transactions,
        query: &Query,
        output: &mut Output<'_>,
    ) -> Result<(), MineError> {
        let problem = Problem::new(data, query)?;
        problem.report(output, |reporter| {
            let search = Search {
                problem: &problem,
                reporter,
                levels: Levels::new(problem.weight()),
                filters: matches!(query.kind(), Kind::Closed | Kind::Maximal),
                shard: query.shard().filter(|_| query.top().is_none()),
                classes: None,
            };
            search.run().break_value().flatten().map_or(Ok(()), Err)
        })
    }
}

/// `Break` ends the search, with an error or without.
type Flow<T = ()> = ControlFlow<Option<MineError>, T>;

fn or_fail<T>(result: Result<T, MineError>) -> Flow<T> {
    result.map_or_else(|error| Flow::Break(Some(error)), Flow::Continue)
}

struct Search<'a, 'r> {
    problem: &'a Problem<'a>,
    reporter: &'a mut Reporter<'r>,
    levels: Levels,
    /// Whether a level can be reported only once the next is known.
    filters: bool,
    shard: Option<Shard>,
    /// By first column, whether the itemsets longer than a pair are this shard's.
    classes: Option<Vec<bool>>,
}

impl Search<'_, '_> {
    fn run(mut self) -> Flow {
        let problem = self.problem;
        let longest = problem.max_ranks() + usize::from(self.filters);
        let single = |(column, &count)| Entry { parent: 0, column, count };
        let mut found: Vec<Entry> = (0..).zip(problem.counts().iter().rev()).map(single).collect();
        if !self.filters {
            if problem.rules_out(&[], problem.weight()) {
                return Flow::Continue(());
            }
            self.report(0, self.levels.last().entries.clone())?;
            self.prune(&mut found);
            self.report(1, found.iter().copied())?;
        }
        let mut data = None;
        loop {
            if self.filters {
                self.report(self.levels.depth(), self.unabsorbed(&found))?;
            }
            if found.is_empty() || self.levels.depth() + 1 >= longest {
                return Flow::Continue(());
            }
            self.levels.push(found);
            if self.levels.depth() == 2 {
                self.classes = self.shard.map(|shard| shard.share_of(&self.class_weights()));
            }
            let reduced = data.map_or_else(
                || Reduced::new(problem),
                |data: Reduced<'_>| data.reduce(problem, &self.levels),
            );
            let reduced = or_fail(reduced)?;
            found = self.next_level(&reduced, self.filters || self.levels.depth() + 1 < longest)?;
            data = Some(reduced);
        }
    }

    /// A class of t frequent pairs with one first item yields t(t − 1)/2 candidates.
    fn class_weights(&self) -> Vec<u64> {
        let mut sizes = vec![0u64; self.problem.counts().len()];
        let singles = &self.levels.0[1].entries;
        self.levels
            .last()
            .entries
            .iter()
            .for_each(|pair| sizes[singles[pair.parent as usize].column as usize] += 1);
        sizes.into_iter().map(|size| size * size.saturating_sub(1) / 2).collect()
    }

    /// Cuts the last level into runs of about equal work.
    fn tasks(&self, words: usize) -> Vec<Range<usize>> {
        let (level, mut tasks, mut start, mut work) = (self.levels.last(), Vec::new(), 0, 0);
        for (at, entry) in level.entries.iter().enumerate() {
            work += (level.class(entry.parent as usize).end - at) * (words + 64);
            if work >= TASK_WORDS || at + 1 == level.entries.len() {
                tasks.push(start..at + 1);
                (start, work) = (at + 1, 0);
            }
        }
        tasks
    }

    /// Finds the next level, and returns it if it is to be kept.
    fn next_level(&mut self, data: &Reduced<'_>, keep: bool) -> Flow<Vec<Entry>> {
        let (problem, len) = (self.problem, self.levels.depth() + 1);
        let held: usize = self.levels.0.iter().map(|level| level.entries.len()).sum();
        // Rare items are counted from their few rows, so the first cut would be far too fine.
        let tasks = self.tasks(data.matrix.stride().min(256));
        let mut level = Vec::new();
        for batch in tasks.chunks(BATCH_TASKS) {
            if problem.is_cancelled() {
                return Flow::Break(None);
            }
            let min = if problem.query().kind() == Kind::Maximal {
                problem.min_count()
            } else {
                self.reporter.floor()
            };
            let classes = self.classes.as_deref().filter(|_| !self.filters);
            let join = Join { problem, data, levels: &self.levels, min, classes };
            let steps = ((batch.len() - 1) * TASK_WORDS) as f64;
            for mut found in
                problem.map_tasks(batch.len(), steps, |task| join.extend(batch[task].clone()))
            {
                if !self.filters {
                    self.prune(&mut found);
                    self.report(len, found.iter().copied())?;
                }
                level.extend(found.into_iter().filter(|_| keep));
            }
            if held + level.len() > MAX_ENTRIES {
                return Flow::Break(Some(MineError::TooLarge {
                    what: "the itemsets that Apriori keeps",
                    limit: MAX_ENTRIES as u64,
                    remedy: "raise the minimum support, set a maximum length, or use the depth-first miner",
                }));
            }
            // How many levels are to come is not known, so each takes half of what is left.
            let share = 0.5f64.powi(len as i32 - 1) * batch.len() as f64 / tasks.len() as f64;
            problem.query().monitor().inspect(|monitor| monitor.advance(share));
        }
        Flow::Continue(level)
    }

    /// Sets `ranks` to the itemset of length `len` that `entry` stands for. If it already holds a
    /// sibling's, only the last rank changes.
    #[inline]
    fn read_ranks(
        &self,
        len: usize,
        entry: Entry,
        sibling: &mut Option<u32>,
        ranks: &mut Vec<u32>,
    ) {
        let Some(before) = len.checked_sub(1) else { return };
        if sibling.replace(entry.parent) != Some(entry.parent) {
            self.levels.read(before, entry.parent as usize, ranks);
            ranks.iter_mut().for_each(|column| *column = mirror(self.problem, *column));
            ranks.push(0);
        }
        ranks[before] = mirror(self.problem, entry.column);
    }

    /// Drops children of the last level that the query rules out, along with their supersets.
    fn prune(&self, found: &mut Vec<Entry>) {
        let query = self.problem.query();
        if query.kind() == Kind::Generators || query.min_all_confidence() > 0.0 {
            let (mut sibling, mut ranks) = (None, Vec::new());
            found.retain(|&entry| {
                self.read_ranks(self.levels.depth() + 1, entry, &mut sibling, &mut ranks);
                !self.problem.rules_out(&ranks, entry.count)
            });
        }
    }

    /// The entries of the last level that none of `supersets` makes non-closed or non-maximal.
    fn unabsorbed(&self, supersets: &[Entry]) -> Vec<Entry> {
        let (entries, maximal) =
            (&self.levels.last().entries, self.problem.query().kind() == Kind::Maximal);
        let (mut kept, mut columns) = (vec![true; entries.len()], Vec::new());
        for superset in supersets {
            self.levels.read(self.levels.depth(), superset.parent as usize, &mut columns);
            columns.push(superset.column);
            for subset in
                (0..columns.len()).filter_map(|skipped| self.levels.find_without(&columns, skipped))
            {
                kept[subset] &= !maximal && entries[subset].count > superset.count;
            }
        }
        entries.iter().zip(kept).filter_map(|(&entry, kept)| kept.then_some(entry)).collect()
    }

    fn report(&mut self, len: usize, entries: impl IntoIterator<Item = Entry>) -> Flow {
        let (mut sibling, mut ranks) = (None, Vec::new());
        for entry in entries {
            self.read_ranks(len, entry, &mut sibling, &mut ranks);
            let first = ranks.first().map_or(0, |&rank| mirror(self.problem, rank) as usize);
            let mine = match (self.shard, &self.classes) {
                (None, _) => true,
                (Some(_), Some(classes)) if len > 2 => classes[first],
                (Some(shard), _) => first % shard.parts() + 1 == shard.number(),
            };
            if mine {
                self.reporter.accept(&ranks, entry.count).map_break(|()| None)?;
            }
        }
        Flow::Continue(())
    }
}
