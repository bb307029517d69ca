//! Turning what the search finds into counts, lists and rankings.

mod counter;
mod encode;
mod lister;
mod text;
mod top;

pub(super) use self::counter::Counter;
pub(super) use self::encode::{Block, Encoder, StepEncoder};
pub(super) use self::lister::{Lister, Outlet};
pub(super) use self::text::TextEncoder;
pub(super) use self::top::{MAX_TOP, Top};
use super::table::Table;
use crate::Item;

/// Why a search ends early.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Halt {
    /// The output, the monitor or another worker asked for it, and knows why.
    Stopped,
    TooManyToStore,
    /// One family alone has this many itemsets, which is past the ceiling.
    TooManyToList(u128),
    TooManyToCount,
    TooManyToRank,
    TooDeep,
}

pub(super) type Flow<T = ()> = Result<T, Halt>;

/// Takes itemsets in bulk, and leaves out those whose length is not wanted.
pub(super) trait Collector {
    /// `base` with each subset of `optional` added. They all have this count.
    fn family(&mut self, base: &[Item], optional: &[Item], count: u32) -> Flow;

    /// The family of `base` with each frequent subset of the table added, the empty one aside.
    fn table(&mut self, base: &[Item], optional: &[Item], table: &Table) -> Flow {
        let mut items = base.to_vec();
        for (subset, &count) in table.counts.iter().enumerate().skip(1) {
            if count >= table.min {
                items.truncate(base.len());
                items.extend(crate::lookup::ones(subset as u64).map(|bit| table.items[bit]));
                self.family(&items, optional, count)?;
            }
        }
        Ok(())
    }

    /// What follows belongs to this ticket.
    fn begin(&mut self, _ticket: u64) {}

    /// The ticket, or a search without tickets, is complete.
    fn end(&mut self) -> Flow {
        Ok(())
    }
}
