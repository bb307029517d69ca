//! Dividing one search among shards and threads.
//!
//! Every worker walks the top of the search tree in the same order. A branch that is heavy is
//! entered by all of them, and a light one is a *piece* that exactly one takes: for shards by a
//! plan made beforehand, and for threads by whoever comes first. No work is ever sent between
//! workers, and the pieces in walking order are the results in their usual order.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::collect::{Collector, Flow};
use super::sample::Sampler;
use crate::Monitor;

/// A worker's standing in one branch.
#[derive(Debug, Clone, Copy)]
pub(super) struct Claim {
    /// The branch's estimated part of the whole search.
    pub(super) share: f64,
    in_shard: bool,
    /// Whether the branch is wholly this worker's.
    pub(super) owned: bool,
    /// The number of branches above it, in a sample.
    depth: u16,
}

#[derive(Debug)]
pub(super) enum Shards<'a> {
    Whole,
    /// Takes nothing, and notes each piece's weight.
    Planning {
        grain: f64,
        weights: &'a mut Vec<u64>,
    },
    Planned {
        grain: f64,
        mine: std::slice::Iter<'a, bool>,
    },
    /// Takes a few random paths.
    Sampling(Sampler<'a>),
}

/// Hands pieces to threads. Neighbouring light pieces share one ticket.
#[derive(Debug)]
pub(super) struct Tickets<'a> {
    next_free: &'a AtomicU64,
    /// A branch with a larger share is entered by all.
    grain: f64,
    /// A ticket is full at this share.
    batch: f64,
    monitor: Option<(&'a Monitor, f64)>,
    passed: u64,
    filled: f64,
    held: bool,
}

impl<'a> Tickets<'a> {
    /// `monitor` comes with the factor from a share of the whole to a share of this shard.
    pub(super) fn new(
        next_free: &'a AtomicU64,
        grain: f64,
        batch: f64,
        monitor: Option<(&'a Monitor, f64)>,
    ) -> Self {
        Tickets { next_free, grain, batch, monitor, passed: 0, filled: f64::INFINITY, held: false }
    }

    fn take(&mut self, share: f64, collector: &mut dyn Collector) -> Flow<bool> {
        if self.filled + share > self.batch {
            self.release(collector)?;
            let ticket = self.passed;
            (self.passed, self.filled) = (ticket + 1, 0.0);
            self.held =
                self.next_free.compare_exchange(ticket, ticket + 1, Relaxed, Relaxed).is_ok();
            if self.held {
                collector.begin(ticket);
            }
        }
        self.filled += share;
        Ok(self.held)
    }

    fn release(&mut self, collector: &mut dyn Collector) -> Flow {
        if std::mem::take(&mut self.held) {
            self.monitor.inspect(|(monitor, scale)| monitor.advance(self.filled * scale));
            collector.end()?;
        }
        Ok(())
    }
}

#[derive(Debug)]
pub(super) struct Schedule<'a> {
    pub(super) shards: Shards<'a>,
    /// `None` for a lone worker that nobody watches.
    pub(super) tickets: Option<Tickets<'a>>,
}

impl Schedule<'_> {
    pub(super) fn root(&self) -> Claim {
        let in_shard = matches!(self.shards, Shards::Whole);
        Claim { share: 1.0, in_shard, owned: in_shard && self.tickets.is_none(), depth: 0 }
    }

    /// The standing in a part of a branch that is not owned, or `None` if the part is another's.
    pub(super) fn enter(
        &mut self,
        branch: Claim,
        share: f64,
        divisible: bool,
        collector: &mut dyn Collector,
    ) -> Flow<Option<Claim>> {
        let shared = |in_shard| Ok(Some(Claim { share, in_shard, owned: false, ..branch }));
        match &mut self.shards {
            _ if branch.in_shard => {}
            Shards::Planning { grain, .. } | Shards::Planned { grain, .. }
                if divisible && share > *grain =>
            {
                return shared(false);
            }
            Shards::Planning { weights, .. } => {
                weights.push((share * (1u64 << 50) as f64) as u64 + 1);
                return Ok(None);
            }
            Shards::Planned { mine, .. } => {
                if mine.next() != Some(&true) {
                    return Ok(None);
                }
            }
            Shards::Sampling(sampler) => {
                // Deep down, a share of the whole would be too small for a number.
                let claim = Claim { share: 1.0, depth: branch.depth + 1, ..branch };
                return Ok(sampler.enters(branch.depth.into(), share, divisible).then_some(claim));
            }
            Shards::Whole => {}
        }
        if let Some(tickets) = &mut self.tickets {
            if divisible && share > tickets.grain {
                return shared(true);
            }
            if !tickets.take(share, collector)? {
                return Ok(None);
            }
        }
        Ok(Some(Claim { share, in_shard: true, owned: true, ..branch }))
    }

    pub(super) fn finish(&mut self, collector: &mut dyn Collector) -> Flow {
        self.tickets.as_mut().map_or_else(|| Ok(()), |tickets| tickets.release(collector))
    }
}
