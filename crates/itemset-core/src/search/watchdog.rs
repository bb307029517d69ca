//! Refusing a search that would never end.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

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
/// A sample that takes less than this part of the wait is followed by one with more paths.
const QUICK: u32 = 128;
const MOST_PATHS: f64 = 1e7;
const MOST_SAMPLES: u64 = 64;
/// A search within the ceiling loses a round of samples with a chance below one in this many.
const CERTAIN_ODDS: f64 = 1e5;
/// A round ends when its odds, and the last sample's share of the ceiling, are this low together.
const HOPELESS: f64 = 0.003;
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
            let wait = first_wait * (1 << round);
            if ended.recv_timeout(wait) != Err(RecvTimeoutError::Timeout) {
                break;
            }
            // Samples miss a few vast families in sparse data, which counting takes in one step.
            let counts = round == 1 && self.lists && query.kind() == Kind::All;
            if let Some(size) = self.sample(round, wait).or_else(|| counts.then(|| self.count())?) {
                self.signals.stop.store(true, Relaxed);
                return Err(MineError::Explosive { size, ceiling: self.ceiling });
            }
        }
        Ok(())
    }

    /// The size of the search, if samples show it to be past the ceiling.
    ///
    /// Most samples of a vast search fall short and a few are far over, so no vote among them will
    /// do. Half of a stake is instead bet on each one's ratio to the ceiling. Within the ceiling
    /// the stake cannot grow on average, so it seldom grows much at all (Ville's inequality).
    fn sample(&self, round: u32, wait: Duration) -> Option<f64> {
        let (mut paths, mut odds, mut total) = (FIRST_PATHS, 1.0, 0.0);
        for taken in 1..=MOST_SAMPLES {
            let (size, start) = (Size::up_to(f64::INFINITY), Instant::now());
            let sampler = Sampler::new(&size, paths, u64::from(round) * MOST_SAMPLES + taken);
            let size = self.measure(&size, Shards::Sampling(sampler))?;
            let ratio = size / self.ceiling.max(1) as f64;
            (odds, total) = (odds * (1.0 + ratio) / 2.0, total + size);
            if odds >= CERTAIN_ODDS {
                return Some(total / taken as f64);
            }
            if start.elapsed() < wait / QUICK && paths < MOST_PATHS {
                paths *= 4.0;
            } else if odds * ratio < HOPELESS {
                break;
            }
        }
        None
    }

    /// The size of the search so far, if counting it passes the ceiling.
    fn count(&self) -> Option<f64> {
        let size = Size::up_to(self.ceiling as f64 * self.parts());
        self.measure(&size, Shards::Whole).filter(|&size| size > self.ceiling as f64)
    }

    fn parts(&self) -> f64 {
        self.problem.query.shard().map_or(1.0, |shard| shard.parts() as f64)
    }

    /// The size of this shard's search, in itemsets, or `None` if the search has ended.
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
        Some(whole / self.parts())
    }
}
