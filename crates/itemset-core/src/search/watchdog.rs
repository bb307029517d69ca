//! Refusing a search that would never end.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::collect::{Counter, Halt};
use super::node::Node;
use super::sample::{Sampler, Size, Weigher};
use super::schedule::{Schedule, Shards};
use super::walk::{Signals, Walk};
use super::{Problem, Strategy};
use crate::{Kind, MineError};

/// A search that ends sooner is never sampled.
const FIRST_WAIT: Duration = Duration::from_millis(400);
/// A top-k search shrinks as it finds better itemsets, so it is given longer.
const FIRST_TOP_WAIT: Duration = Duration::from_secs(3);
const FIRST_PATHS: f64 = 8.0;
/// This many samples in a row must pass the ceiling. For a search of a tenth its size, the chance
/// of that is below 1e-5.
const SAMPLES: u64 = 5;
/// A branch takes about as long as writing a line, but fills no disk.
const BRANCHES_PER_ITEMSET: f64 = 100.0;
/// Rows with fewer items in all have too few branches to matter.
const HARMLESS_SIZE: usize = 512;

/// Samples a running search, more closely the longer it takes.
pub(super) struct Watchdog<'a> {
    problem: &'a Problem<'a>,
    strategy: &'a Strategy,
    signals: &'a Signals,
    root: Node,
    ceiling: u64,
    /// Whether the itemsets are listed, and so cost more than finding them does.
    lists: bool,
}

impl<'a> Watchdog<'a> {
    /// One for this search, if it needs any.
    pub(super) fn of(
        problem: &'a Problem<'a>,
        strategy: &'a Strategy,
        signals: &'a Signals,
        root: &Node,
        lists: bool,
    ) -> Option<Self> {
        let ceiling = problem.query.ceiling()?;
        let needed = problem.data.total_items() >= HARMLESS_SIZE;
        let lists = lists && problem.query.top().is_none();
        needed.then(|| Watchdog { problem, strategy, signals, root: root.clone(), ceiling, lists })
    }

    /// Runs `search`, and stops it with an error if it turns out to be far too large.
    pub(super) fn guard(
        self,
        search: impl FnOnce() -> Result<(), MineError>,
    ) -> Result<(), MineError> {
        let (signals, (running, ended)) = (self.signals, mpsc::channel());
        std::thread::scope(|scope| {
            let watcher = scope.spawn(move || self.watch(&ended));
            let result = search();
            signals.stop.store(true, Relaxed);
            drop(running);
            watcher.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            result
        })
    }

    fn watch(self, ended: &mpsc::Receiver<()>) -> Result<(), MineError> {
        let query = self.problem.query;
        let first_wait = if query.top().is_some() { FIRST_TOP_WAIT } else { FIRST_WAIT };
        for round in 0..u32::BITS {
            if ended.recv_timeout(first_wait * (1 << round)) != Err(RecvTimeoutError::Timeout) {
                break;
            }
            // The paths grow no faster than the time, so sampling stays a small part of it.
            let (paths, first) =
                (FIRST_PATHS * f64::from(1u32 << round), u64::from(round) * SAMPLES);
            let sampled = (first..first + SAMPLES).try_fold(f64::MAX, |least, seed| {
                let size = Size::up_to(f64::INFINITY);
                self.measure(&size, Shards::Sampling(Sampler::new(&size, paths, seed)))
                    .map(|size| size.min(least))
            });
            // Samples miss a few vast families in sparse data, which counting takes in one step.
            let counts = round == 1 && self.lists && query.kind() == Kind::All;
            let count =
                || self.measure(&Size::up_to(self.ceiling as f64 * self.parts()), Shards::Whole);
            if let Some(size) = sampled.or_else(|| counts.then(count)?) {
                self.signals.stop.store(true, Relaxed);
                return Err(MineError::Explosive { size, ceiling: self.ceiling });
            }
        }
        Ok(())
    }

    fn parts(&self) -> f64 {
        self.problem.query.shard().map_or(1.0, |shard| shard.parts() as f64)
    }

    /// The size of this shard's search, in itemsets, if a walk shows it to be past the ceiling.
    fn measure(&self, size: &Size, shards: Shards<'_>) -> Option<f64> {
        let Self { problem, strategy, signals, .. } = *self;
        let mut weigher = Weigher(size, Counter::new(problem.lengths));
        let walk =
            Walk::new(problem, strategy, signals, Schedule { shards, tickets: None }, &mut weigher);
        if walk.run(&mut self.root.clone()) == Err(Halt::Stopped) {
            return None;
        }
        let (itemsets, branches) = (size.itemsets.get(), size.branches.get());
        // A sample for maximal sets walks branches that the search itself would skip.
        let walked = if problem.query.kind() == Kind::Maximal { itemsets } else { branches };
        let whole = (walked / BRANCHES_PER_ITEMSET).max(if self.lists { itemsets } else { 0.0 });
        Some(whole / self.parts()).filter(|&size| size > self.ceiling as f64)
    }
}
