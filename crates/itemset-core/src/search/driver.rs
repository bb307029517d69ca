//! Running workers into an output.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Problem;
use super::collect::{
    Collector, Counter, Encoder, Flow, Halt, Lister, MAX_TOP, Outlet, StepEncoder, TextEncoder, Top,
};
use super::relay::Relay;
use super::walk::{MAX_DEPTH, Signals};
use crate::output::Destination;
use crate::{MineError, Outcome, Output, Sink};

const SINK_BLOCK: usize = 48 << 10;
const TEXT_BLOCK: usize = 256 << 10;
/// Just short of a power of two of steps, so that a full block has not doubled its buffer.
const STORE_BLOCK: usize = 12 * ((1 << 15) - 256);
/// How far each worker may run ahead of the output.
const STREAM_BUDGET: usize = 12 << 20;
const STORE_BUDGET: usize = 128 << 20;

/// One worker's part of a search.
pub(super) type Work<'a> = &'a (dyn Fn(&mut dyn Collector) -> Flow + Sync);

/// Runs `work` on `threads` threads while this one runs `meanwhile`.
fn beside<T: Send, U>(
    threads: usize,
    work: impl Fn() -> T + Sync,
    meanwhile: impl FnOnce() -> U,
) -> (Vec<T>, U) {
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(&work)).collect();
        let own = meanwhile();
        let join = |worker: std::thread::ScopedJoinHandle<'_, T>| {
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        (workers.into_iter().map(join).collect(), own)
    })
}

/// Runs `work` on `threads` threads, of which this is one.
pub(super) fn on_threads<T: Send>(threads: usize, work: impl Fn() -> T + Sync) -> Vec<T> {
    let (mut results, own) = beside(threads.saturating_sub(1), &work, &work);
    results.push(own);
    results
}

/// Asks the workers to stop when it is dropped.
struct StopOnDrop<'a>(&'a AtomicBool);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

/// The most telling of the workers' reasons to halt.
fn worst(flows: impl IntoIterator<Item = Flow>) -> Flow {
    flows.into_iter().filter_map(Result::err).max().map_or(Ok(()), Err)
}

pub(super) struct Driver<'a> {
    pub(super) problem: &'a Problem<'a>,
    pub(super) signals: &'a Signals,
    pub(super) threads: usize,
    pub(super) work: Work<'a>,
}

impl Driver<'_> {
    pub(super) fn run(&self, output: &mut Output<'_>) -> Result<(), MineError> {
        let flow = match (self.problem.query.top(), &mut output.destination) {
            (Some(k), _) => self.rank(k, output),
            (None, Destination::Count(total)) => self.count(total),
            (None, Destination::Sink(_)) => self.list(|| StepEncoder, SINK_BLOCK, None, output),
            (None, Destination::Store(_)) => {
                self.list(|| StepEncoder, STORE_BLOCK, Some(output.room), output)
            }
            (None, &mut Destination::Text(_, labels)) => self.list(
                || TextEncoder::new(labels, self.problem.weight),
                TEXT_BLOCK,
                None,
                output,
            ),
        };
        match flow {
            Ok(()) | Err(Halt::Stopped) => Ok(()),
            Err(Halt::TooManyToStore) => {
                output.outcome = Outcome::LimitReached;
                Ok(())
            }
            Err(Halt::TooManyToList(size)) => Err(MineError::Explosive {
                size: size as f64,
                ceiling: self.problem.query.ceiling().unwrap_or(u64::MAX),
            }),
            Err(Halt::TooManyToCount) => Err(MineError::CountOverflow),
            Err(Halt::TooManyToRank) => Err(MineError::TooLarge {
                what: "the number of top itemsets",
                limit: MAX_TOP as u64,
                remedy: "ask for fewer, or use a minimum support instead",
            }),
            Err(Halt::TooDeep) => Err(MineError::TooLarge {
                what: "the depth of the search",
                limit: MAX_DEPTH as u64,
                remedy: "raise the minimum support or set a maximum length",
            }),
        }
    }

    fn fill(&self, collector: &mut dyn Collector) -> Flow {
        let flow = (self.work)(collector).and_then(|()| collector.end());
        flow.inspect_err(|_| self.signals.stop.store(true, Relaxed))
    }

    /// Fills one collector per thread.
    fn gather<C: Collector + Send>(&self, new: impl Fn() -> C + Sync) -> Flow<Vec<C>> {
        let filled = on_threads(self.threads, || {
            let mut collector = new();
            (self.fill(&mut collector), collector)
        });
        let (flows, collectors): (Vec<_>, Vec<_>) = filled.into_iter().unzip();
        worst(flows).map(|()| collectors)
    }

    fn count(&self, total: &mut u128) -> Flow {
        for counter in self.gather(|| Counter::new(self.problem.lengths))? {
            *total = total.checked_add(counter.total).ok_or(Halt::TooManyToCount)?;
        }
        Ok(())
    }

    /// No part of the data tells which itemsets are the top ones, so every shard finds them all,
    /// and reports every N-th.
    fn rank(&self, k: usize, output: &mut Output<'_>) -> Flow {
        let tops = self.gather(|| Top::new(k, self.problem.lengths, &self.signals.floor))?;
        let mut ranked: Vec<_> = tops.into_iter().flat_map(|top| top.kept.into_vec()).collect();
        ranked.sort_unstable();
        let (number, parts) =
            self.problem.query.shard().map_or((1, 1), |shard| (shard.number(), shard.parts()));
        let mut mine = ranked.iter().take(k).skip(number - 1).step_by(parts);
        let _ = mine.try_for_each(|itemset| output.accept(&itemset.items, itemset.count.0.into()));
        Ok(())
    }

    fn list<E: Encoder>(
        &self,
        encoder: impl Fn() -> E + Sync,
        block: usize,
        capacity: Option<u64>,
        output: &mut Output<'_>,
    ) -> Flow {
        let list = |outlet: &mut dyn Outlet<E::Block>| {
            self.fill(&mut Lister::new(
                encoder(),
                outlet,
                self.problem,
                self.signals,
                capacity,
                block,
            ))
        };
        if self.threads == 1 {
            return list(output);
        }
        let budget =
            if capacity.is_some() { STORE_BUDGET } else { STREAM_BUDGET * self.threads.min(16) };
        let relay = Relay::new(self.threads, budget);
        let drain = || {
            let _stop = StopOnDrop(&self.signals.stop);
            relay.drain(output, || self.signals.check(self.problem))
        };
        let (flows, drained) = beside(self.threads, || list(&mut relay.sender()), drain);
        worst(flows.into_iter().chain([drained]))
    }
}
