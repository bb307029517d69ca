//! Measuring a search by walking a few random paths through it.
//!
//! A branch is entered with a chance that follows its share of the forecast, and what is found
//! there counts for the branches that were passed over. The totals are right on average. Most
//! samples fall short, and fewer than one in k overshoots by a factor of k.

use std::cell::Cell;

use super::collect::{Collector, Counter, Flow, Halt};
use super::table::Table;
use crate::Item;

/// A branch on the way from the root to where the walk is.
#[derive(Debug, Clone, Copy)]
struct Level {
    /// How many branches this one stands for.
    weight: f64,
    /// How many paths go through it.
    paths: f64,
    /// The chances that its parts have yet to add up to before the next is entered.
    gap: f64,
}

/// What a sample says of the whole search.
#[derive(Debug)]
pub(super) struct Size {
    pub(super) branches: Cell<f64>,
    pub(super) itemsets: Cell<f64>,
    /// That of the branch that is reporting.
    weight: Cell<f64>,
    /// The walk halts past this many itemsets.
    enough: f64,
}

impl Size {
    pub(super) fn up_to(enough: f64) -> Self {
        Size { branches: 0.0.into(), itemsets: 0.0.into(), weight: 1.0.into(), enough }
    }
}

/// Chooses the branches.
#[derive(Debug)]
pub(super) struct Sampler<'a> {
    size: &'a Size,
    levels: Vec<Level>,
    random: u64,
}

impl<'a> Sampler<'a> {
    pub(super) fn new(size: &'a Size, paths: f64, seed: u64) -> Self {
        let mut sampler = Sampler { size, levels: Vec::new(), random: seed };
        sampler.descend(1.0, paths);
        sampler
    }

    fn descend(&mut self, weight: f64, paths: f64) {
        self.random = (self.random ^ self.random >> 29).wrapping_add(1).wrapping_mul(GOLDEN);
        self.levels.push(Level { weight, paths, gap: self.random as f64 / u64::MAX as f64 });
    }

    /// Whether to enter a part that has this `share` of the branch at `depth`.
    pub(super) fn enters(&mut self, depth: usize, share: f64, divisible: bool) -> bool {
        self.levels.truncate(depth + 1);
        let Level { weight, paths, gap } = &mut self.levels[depth];
        self.size.branches.update(|branches| branches + *weight);
        if !divisible {
            self.size.weight.set(*weight);
            return true;
        }
        let (paths, chance) = (*paths * share, (*paths * share).min(1.0));
        *gap -= chance;
        let entered = *gap < 0.0;
        if entered {
            *gap += 1.0;
            let weight = *weight / chance;
            self.descend(weight, paths.max(1.0));
        }
        entered
    }
}

const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;

/// Adds the itemsets of the sampled branches to a [`Size`].
#[derive(Debug)]
pub(super) struct Weigher<'a>(pub(super) &'a Size, pub(super) Counter);

impl Weigher<'_> {
    /// A number that is too large to count is taken as the largest that is not.
    fn add(&mut self, counted: Flow) -> Flow {
        let found = counted.map_or(u128::MAX, |()| self.1.total) as f64;
        self.0.itemsets.update(|itemsets| itemsets + self.0.weight.get() * found);
        self.1.total = 0;
        if self.0.itemsets.get() > self.0.enough { Err(Halt::TooManyToCount) } else { Ok(()) }
    }
}

impl Collector for Weigher<'_> {
    fn family(&mut self, base: &[Item], optional: &[Item], count: u32) -> Flow {
        let counted = self.1.family(base, optional, count);
        self.add(counted)
    }

    fn table(&mut self, base: &[Item], optional: &[Item], table: &Table) -> Flow {
        let counted = self.1.table(base, optional, table);
        self.add(counted)
    }
}
