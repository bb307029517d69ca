//! Sizing up a search, and starting it.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::collect::{Collector, Counter};
use super::driver::Driver;
use super::estimate::{self, Branch};
use super::node::Node;
use super::schedule::{Schedule, Shards, Tickets};
use super::walk::{Signals, Walk};
use super::watchdog::Watchdog;
use super::{Problem, Strategy};
use crate::output::Destination;
use crate::{Kind, MineError, Output, Shard};

/// Fewer simple operations than this are done before a thread has started.
const WORTH_A_THREAD: f64 = 100_000.0;
const MAX_THREADS: usize = 1024;
const PIECES_PER_SHARD: f64 = 64.0;
const PIECES_PER_THREAD: f64 = 8.0;
/// Listed pieces must be small, or a worker that is ahead fills its buffer and waits.
const ITEMSETS_PER_LISTED_PIECE: f64 = 25_000.0;
/// Every worker repeats the walk down to the pieces, which limits how small they can usefully be.
const FINEST_GRAIN: f64 = 1.0 / 4096.0;

impl Problem<'_> {
    fn forecast(&self) -> impl Iterator<Item = Branch> {
        estimate::branches(self.counts().iter().copied(), self.weight, self.min, self.max_ranks())
    }

    pub(super) fn cost(&self, branch: Branch) -> f64 {
        branch.pairs
            + match self.query.kind() {
                Kind::All => branch.itemsets,
                // These are far fewer than the frequent sets, and each costs more.
                _ => branch.itemsets.min(1000.0 * branch.itemsets.sqrt()) * 16.0,
            }
    }

    /// How many threads to use for about this many simple operations.
    pub(super) fn threads(&self, steps: f64) -> usize {
        let default = cfg_select! {
            feature = "threads" => rayon::current_num_threads,
            _ => || 1,
        };
        match self.query.threads() {
            Some(threads) => threads.min(MAX_THREADS),
            None if steps < WORTH_A_THREAD => 1,
            None => default(),
        }
    }

    /// Mines depth first, with `strategy`'s databases, and sends the results to `output`.
    ///
    /// # Errors
    /// If there are too many itemsets to count or rank, or the search passes the query's ceiling
    /// or nests more than 500 deep.
    pub fn search(&self, strategy: &Strategy, output: &mut Output<'_>) -> Result<(), MineError> {
        let root = Node::root(self, strategy);
        let signals = Signals::default();
        let top = self.query.top();
        if let Some(k) = top.filter(|_| {
            self.query.kind() == Kind::All && self.lengths.min == 1 && self.required.is_empty()
        }) {
            // The k most frequent single items are k answers already.
            let mut counts = self.counts().to_vec();
            counts.sort_unstable_by_key(|&count| !count);
            signals.floor.store(counts.get(k - 1).copied().unwrap_or(0), Relaxed);
        }

        let shard = self.query.shard().filter(|shard| shard.parts() > 1 && top.is_none());
        let parts = shard.map_or(1.0, |shard| shard.parts() as f64);
        let shard_grain = 1.0 / (PIECES_PER_SHARD * parts);
        let mine = shard.map(|shard| self.plan_shard(shard, shard_grain, &root, strategy));

        let (itemsets, cost) = self.forecast().fold((0.0, 0.0), |sums, branch| {
            (sums.0 + branch.itemsets, sums.1 + self.cost(branch))
        });
        // With no threshold the forecast is vast, though the floor will cut most of it.
        let threads =
            self.threads(if top.is_some() { self.data.total_items() as f64 } else { cost });
        let mut grain = 1.0 / (PIECES_PER_THREAD * threads as f64);
        if threads > 1
            && self.query.kind() == Kind::All
            && !matches!(output.destination, Destination::Count(_) | Destination::Store(_))
        {
            grain = grain.min((ITEMSETS_PER_LISTED_PIECE * parts / itemsets).max(FINEST_GRAIN));
        }
        let batch = grain.min(1.0 / 256.0) / parts;
        let monitor = self.query.monitor().map(|monitor| (monitor, parts));

        let lists = !matches!(output.destination, Destination::Count(_));
        let watchdog = Watchdog::of(self, strategy, &signals, &root, lists);
        let next_ticket = AtomicU64::new(0);
        let roots = Mutex::new(vec![root; threads]);
        let work = |collector: &mut dyn Collector| {
            let Some(mut root) = roots.lock().ok().and_then(|mut roots| roots.pop()) else {
                return Ok(());
            };
            let schedule = Schedule {
                shards: mine.as_ref().map_or(Shards::Whole, |mine| Shards::Planned {
                    grain: shard_grain,
                    mine: mine.iter(),
                }),
                tickets: (threads > 1 || monitor.is_some())
                    .then(|| Tickets::new(&next_ticket, grain / parts, batch, monitor)),
            };
            Walk::new(self, strategy, &signals, schedule, collector).run(&mut root)
        };
        let driver = Driver { problem: self, signals: &signals, threads, work: &work };
        match watchdog {
            Some(watchdog) => watchdog.guard(|| driver.run(output)),
            None => driver.run(output),
        }
    }

    /// Walks the top of the search to weigh its pieces, and says which fall to `shard`.
    fn plan_shard(&self, shard: Shard, grain: f64, root: &Node, strategy: &Strategy) -> Vec<bool> {
        let mut weights = Vec::new();
        let schedule =
            Schedule { shards: Shards::Planning { grain, weights: &mut weights }, tickets: None };
        // Whatever halts this walk halts the real one too, which reports it.
        let _ = Walk::new(
            self,
            strategy,
            &Signals::default(),
            schedule,
            &mut Counter::new(self.lengths),
        )
        .run(&mut root.clone());
        shard.share_of(&weights)
    }
}
