//! Refusing a search that would never end.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::collect::Counter;
use super::node::Node;
use super::sample::{Sampler, Size, Weigher};
use super::schedule::{Schedule, Shards};
use super::walk::{Signals, Walk};
use super::{Problem, Strategy};
use crate::{Kind, MineError};

/// A search that ends sooner is never sampled.
const FIRST_WAIT: Duration = Duration::from_millis(400);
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
    /// One for this search, if it needs any. A top-k search cannot be sampled, since what it
    /// visits depends on what it has found.
    pub(super) fn of(
        problem: &'a Problem<'a>,
        strategy: &'a Strategy,
        signals: &'a Signals,
        root: &Node,
        lists: bool,
    ) -> Option<Self> {
        let ceiling = problem.query.ceiling()?;
        let needed = problem.query.top().is_none() && problem.data.total_items() >= HARMLESS_SIZE;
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

    fn watch(mut self, ended: &mpsc::Receiver<()>) -> Result<(), MineError> {
        let (mut wait, mut paths, mut seed) = (FIRST_WAIT, FIRST_PATHS, 0);
        while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
            let least = (seed..seed + SAMPLES).try_fold(f64::MAX, |least, seed| {
                let size = self.sample(paths, seed)?;
                (size > self.ceiling as f64).then_some(size.min(least))
            });
            if let Some(size) = least {
                self.signals.stop.store(true, Relaxed);
                return Err(MineError::Explosive { size, ceiling: self.ceiling });
            }
            // The paths grow no faster than the time, so sampling stays a small part of it.
            (wait, paths, seed) = (wait * 2, paths * 2.0, seed + SAMPLES);
        }
        Ok(())
    }

    /// The size of this shard's search, in itemsets, unless the search has ended.
    fn sample(&mut self, paths: f64, seed: u64) -> Option<f64> {
        let Self { problem, strategy, signals, .. } = *self;
        let size = Size::default();
        let shards = Shards::Sampling(Sampler::new(&size, paths, seed));
        let mut weigher = Weigher(&size, Counter::new(problem.lengths));
        Walk::new(problem, strategy, signals, Schedule { shards, tickets: None }, &mut weigher)
            .run(&mut self.root.clone())
            .ok()?;
        let (itemsets, branches) = (size.itemsets.get(), size.branches.get());
        // A sample for maximal sets walks branches that the search itself would skip.
        let walked = if problem.query.kind() == Kind::Maximal { itemsets } else { branches };
        let whole = (walked / BRANCHES_PER_ITEMSET).max(if self.lists { itemsets } else { 0.0 });
        Some(whole / problem.query.shard().map_or(1.0, |shard| shard.parts() as f64))
    }
}
