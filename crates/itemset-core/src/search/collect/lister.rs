//! Listing every itemset of a family or a table.

use super::encode::BATCH;
use super::{Block, Collector, Encoder, Flow, Halt};
use crate::search::Problem;
use crate::search::problem::Lengths;
use crate::search::table::Table;
use crate::search::walk::Signals;
use crate::{Item, Output};

/// The first block is small and each next one twice as large, so that the first results of a slow
/// search arrive early.
const FIRST_BLOCK: usize = 8;
/// A family past the ceiling is refused after this many batches, so that a reader who wants only
/// the first few itemsets gets them.
const PREVIEW: usize = 4096;

/// Where a worker sends its blocks.
pub(in crate::search) trait Outlet<B> {
    fn begin(&mut self, _ticket: u64) {}

    /// Takes the results, and leaves `block` empty. `last` ends the ticket.
    fn send(&mut self, block: &mut B, last: bool) -> Flow;
}

impl<B: Block> Outlet<B> for Output<'_> {
    fn send(&mut self, block: &mut B, _: bool) -> Flow {
        if block.deliver(self).is_break() { Err(Halt::Stopped) } else { Ok(()) }
    }
}

pub(in crate::search) struct Lister<'a, E: Encoder> {
    encoder: E,
    block: E::Block,
    outlet: &'a mut dyn Outlet<E::Block>,
    problem: &'a Problem<'a>,
    signals: &'a Signals,
    lengths: Lengths,
    /// The most itemsets that can be stored, if they are to be.
    capacity: Option<u64>,
    full_at: usize,
    largest_block: usize,
    items: Vec<Item>,
    /// How many of `items` are as they were in the last itemset of this block.
    shared: usize,
    chosen: Vec<usize>,
}

impl<'a, E: Encoder> Lister<'a, E> {
    pub(in crate::search) fn new(
        encoder: E,
        outlet: &'a mut dyn Outlet<E::Block>,
        problem: &'a Problem<'a>,
        signals: &'a Signals,
        capacity: Option<u64>,
        largest_block: usize,
    ) -> Self {
        Lister {
            encoder,
            block: E::Block::default(),
            outlet,
            problem,
            signals,
            lengths: problem.lengths,
            capacity,
            full_at: if capacity.is_some() { largest_block } else { FIRST_BLOCK },
            largest_block,
            items: Vec::new(),
            shared: 0,
            chosen: Vec::new(),
        }
    }

    #[inline(always)]
    fn cut(&mut self, len: usize) {
        self.items.truncate(len);
        self.shared = self.shared.min(len);
    }

    #[inline(always)]
    fn start_from(&mut self, base: &[Item]) {
        let same = self.items.iter().zip(base).take_while(|(old, new)| old == new).count();
        self.cut(same);
        base[same..].iter().for_each(|&item| self.items.push(item));
    }

    /// Emits the items with each subset of `batch` added. If there is a batch, all are wanted.
    #[inline(always)]
    fn emit(&mut self, batch: &[Item], count: u32) -> Flow {
        match batch {
            [] if self.items.len() < self.lengths.min => return Ok(()),
            [] => self.encoder.push(&mut self.block, &self.items, self.shared, count),
            _ => self.encoder.push_family(&mut self.block, &self.items, self.shared, batch, count),
        }
        self.shared = self.items.len();
        if self.block.bytes() >= self.full_at { self.send(false) } else { Ok(()) }
    }

    #[cold]
    fn send(&mut self, last: bool) -> Flow {
        self.shared = 0;
        self.full_at = self.largest_block.min(2 * self.full_at);
        self.outlet.send(&mut self.block, last)?;
        // One family can take years, so the walk's own checks are not enough.
        self.signals.check(self.problem)
    }

    /// As `emit`, for the items with each non-empty subset of `optional` added.
    fn emit_extended(&mut self, optional: &[Item], batch: &[Item], count: u32) -> Flow {
        let base = self.items.len();
        let size = match optional.len() > 16 {
            true => self.lengths.ways(base, optional.len() + batch.len()).unwrap_or(u128::MAX),
            false => 0,
        };
        // A family that cannot be stored is refused before it fills memory.
        if self.capacity.is_some_and(|capacity| size > capacity.into()) {
            return Err(Halt::TooManyToStore);
        }
        let explosive = self.problem.query.ceiling().is_some_and(|ceiling| size > ceiling.into());
        let (mut next, mut batches) = (0, 0);
        loop {
            let len = self.items.len();
            if next < optional.len()
                && len < self.lengths.max
                && len + optional.len() - next >= self.lengths.min
            {
                self.items.push(optional[next]);
                next += 1;
                self.emit(batch, count)?;
                batches += usize::from(explosive);
                if batches == PREVIEW {
                    return Err(Halt::TooManyToList(size));
                }
                if next < optional.len() {
                    self.chosen.push(next);
                    continue;
                }
            }
            let Some(after) = self.chosen.pop() else {
                self.cut(base);
                return Ok(());
            };
            self.cut(base + self.chosen.len());
            next = after;
        }
    }

    #[inline(always)]
    fn emit_family(&mut self, optional: &[Item], count: u32) -> Flow {
        let len = self.items.len();
        let all_wanted = len >= self.lengths.min && len + optional.len() <= self.lengths.max;
        let (batch, others) =
            optional.split_at(if all_wanted { optional.len().min(BATCH) } else { 0 });
        self.emit(batch, count)?;
        if others.is_empty() { Ok(()) } else { self.emit_extended(others, batch, count) }
    }
}

impl<E: Encoder> Collector for Lister<'_, E> {
    fn family(&mut self, base: &[Item], optional: &[Item], count: u32) -> Flow {
        if base.len() > self.lengths.max {
            return Ok(());
        }
        self.start_from(base);
        self.emit_family(optional, count)
    }

    /// In the order of their indices, a subset's parent (itself without its lowest bit) is always
    /// a prefix of the frequent subset before it.
    fn table(&mut self, base: &[Item], optional: &[Item], table: &Table) -> Flow {
        self.start_from(base);
        let (counts, mut subset) = (table.counts.as_slice(), 1);
        while let Some(&count) = counts.get(subset) {
            let (lowest, len) =
                (subset.trailing_zeros() as usize, base.len() + subset.count_ones() as usize);
            if count < table.min || len > self.lengths.max {
                // Its supersets come next, and all fail too.
                subset += 1 << lowest;
                continue;
            }
            self.cut(len - 1);
            self.items.push(table.items[lowest]);
            self.emit_family(optional, count)?;
            subset += 1;
        }
        Ok(())
    }

    fn begin(&mut self, ticket: u64) {
        self.outlet.begin(ticket);
    }

    fn end(&mut self) -> Flow {
        self.send(true)
    }
}
