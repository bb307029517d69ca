//! Splitting one itemset into rules.
//!
//! Moving an item from the antecedent to the consequent never raises the confidence. So consequents
//! grow an item at a time, and only by items that passed at the size before.

use itemset_core::Item;

use super::RuleSearch;
use super::batch::Whole;
use super::counts::Key;
use super::parts::{Memory, Parts};
use super::prune::Antecedent;
use super::roles::Roles;
use super::shortcut::is_possible;
use super::visitor::Visitor;
use crate::blocks::{Split, Stop};
use crate::{Contingency, RuleError, Tally};

/// The most ways in which one itemset is split. A 40-item closed set would otherwise never end.
const MAX_SPLITS: usize = 1 << 22;

/// When the consequent can spare no more items than this, as with a short antecedent in a long
/// itemset, trying every choice is cheaper than pruning on the way there.
const FEW_SPARE: usize = 3;

#[inline(always)]
pub(super) fn check_splits(splits: usize, items: &[Item]) -> Result<(), Stop> {
    if splits > MAX_SPLITS {
        return Err(RuleError::TooManySplits { length: items.len(), limit: MAX_SPLITS }.into());
    }
    Ok(())
}

/// An item that can join the consequent, and the antecedent's count once it has.
#[derive(Debug, Clone, Copy, Default)]
struct Candidate {
    position: u32,
    x: u32,
}

#[derive(Debug, Default)]
pub(super) struct Workspace {
    memory: Memory,
    antecedent: Antecedent,
    growth: Growth,
}

#[derive(Debug, Default)]
struct Growth {
    /// Those of each size of consequent so far, one list after another.
    candidates: Vec<Candidate>,
    consequent: Vec<Item>,
    /// The consequent lengths that leave both sides within their limits.
    shortest: usize,
    longest: usize,
    /// The number of items that are in every consequent.
    forced: usize,
    splits: usize,
}

/// The splitting of one itemset.
pub(super) struct Splitter<'a, 's> {
    pub(super) whole: Whole<'a>,
    pub(super) parts: Parts<'a, 's>,
    pub(super) antecedent: &'a mut Antecedent,
    pub(super) tally: &'a mut Tally,
    pub(super) rows: u32,
}

/// `undecided` has a bit for each one-item consequent that screening has not already tallied.
#[inline(always)]
pub(super) fn split<V: Visitor>(
    search: &RuleSearch<'_>,
    Workspace { memory, antecedent, growth }: &mut Workspace,
    (mut whole, undecided): (Whole<'_>, u64),
    tally: &mut Tally,
    visitor: &mut V,
) -> Result<(), Stop> {
    let (left, right) = (&search.query.antecedent.len, &search.query.consequent.len);
    let shortest = whole.items.len().saturating_sub(*left.end()).max(*right.start());
    let longest = whole.items.len().saturating_sub(*left.start()).min(*right.end());
    if shortest > longest {
        return Ok(());
    }
    let (mut parts, mut rows) = (Parts::new(search, whole.items, memory), search.rows);
    if !parts.complete {
        (whole.count, rows) = (parts.count(whole.key, |_| true)?, parts.count(0, |_| false)?);
    }
    let mut splitter = Splitter { whole, parts, antecedent, tally, rows };
    if longest == 1 && search.roles.is_none() {
        return splitter.report_single_items(undecided, visitor);
    }
    (growth.shortest, growth.longest, growth.splits) = (shortest, longest, 0);
    splitter.whole.key |= splitter.parts.tabulate();
    splitter.report_all(growth, search.roles.as_ref(), visitor)
}

impl Splitter<'_, '_> {
    #[inline(always)]
    fn is_confident(&self, x: u32) -> bool {
        self.parts.search.is_confident(self.whole.count, x)
    }

    /// One-item consequents need no lists.
    #[inline(always)]
    fn report_single_items<V: Visitor>(
        &mut self,
        undecided: u64,
        visitor: &mut V,
    ) -> Result<(), Stop> {
        let (Whole { items, key, without, .. }, keys) = (self.whole, &self.parts.search.keys[..]);
        for (position, (item, &stored)) in (0..).zip(items.iter().zip(without)) {
            let x_key = || key.wrapping_sub(keys[item.index()]);
            let x = self.parts.confirm(stored, x_key, |other| other != *item)?;
            if !V::READS {
                self.tally.kept += u64::from(self.is_confident(x));
            } else if undecided.wrapping_shr(position) & 1 == 1 && self.is_confident(x) {
                self.report(std::slice::from_ref(item), keys[item.index()], x, visitor)?;
            }
        }
        Ok(())
    }

    fn report_all<V: Visitor>(
        &mut self,
        growth: &mut Growth,
        roles: Option<&Roles>,
        visitor: &mut V,
    ) -> Result<(), Stop> {
        let Growth { candidates, consequent, .. } = growth;
        candidates.clear();
        consequent.clear();
        let mut y_key: Key = 0;
        for (position, &item) in (0..).zip(self.whole.items) {
            match roles.map_or((true, true), |roles| roles.sides(item)) {
                (true, true) => candidates.push(Candidate { position, x: 0 }),
                (false, true) => {
                    consequent.push(item);
                    y_key = y_key.wrapping_add(self.parts.key(position as usize));
                }
                _ => {}
            }
        }
        growth.forced = consequent.len();
        if growth.forced > growth.longest {
            return Ok(());
        } else if growth.forced > 0 {
            let x_key = self.whole.key.wrapping_sub(y_key);
            let x = self.parts.count(x_key, |item| !consequent.contains(&item))?;
            if !self.is_confident(x) {
                return Ok(());
            } else if growth.forced >= growth.shortest {
                self.report(consequent, y_key, x, visitor)?;
            }
        }
        self.grow(growth, 0, y_key, visitor)
    }

    /// Extends the consequent by each of the candidates from `first` on.
    fn grow<V: Visitor>(
        &mut self,
        growth: &mut Growth,
        first: usize,
        y_key: Key,
        visitor: &mut V,
    ) -> Result<(), Stop> {
        let Growth { shortest, longest, forced, .. } = *growth;
        let (start, size) = (growth.candidates.len(), growth.consequent.len() + 1);
        let reachable = size - 1 + (start - first);
        if size > longest || reachable < shortest {
            return Ok(());
        }
        let blind = size < shortest && reachable <= shortest + FEW_SPARE;
        growth.splits += if blind { 1 } else { start - first };
        // Every part of a confident consequent is one too, so the hopeless are known early.
        let certain = 1 << (size - 1).saturating_sub(shortest.max(forced)).min(30);
        check_splits(growth.splits.max(certain), self.whole.items)?;

        let Growth { candidates, consequent, .. } = growth;
        candidates.resize(2 * start - first, Candidate::default());
        let (x_key, mut end) = (self.whole.key.wrapping_sub(y_key), start);
        for index in first..start {
            let (position, items) = (candidates[index].position, self.whole.items);
            let holds = |other| other != items[position as usize] && !consequent.contains(&other);
            let key = x_key.wrapping_sub(self.parts.key(position as usize));
            let x = if blind { self.whole.count } else { self.parts.count(key, holds)? };
            candidates[end] = Candidate { position, x };
            end += usize::from(self.is_confident(x));
        }
        candidates.truncate(end);

        consequent.push(Item::default());
        for index in start..end {
            let Candidate { position, x } = growth.candidates[index];
            let y_key = y_key.wrapping_add(self.parts.key(position as usize));
            growth.consequent[size - 1] = self.whole.items[position as usize];
            if size >= shortest {
                self.report(&growth.consequent, y_key, x, visitor)?;
            }
            if size < longest && index + 1 < end {
                self.grow(growth, index + 1, y_key, visitor)?;
            }
        }
        growth.consequent.pop();
        growth.candidates.truncate(start);
        Ok(())
    }

    #[inline(always)]
    fn report<V: Visitor>(
        &mut self,
        consequent: &[Item],
        y_key: Key,
        x: u32,
        visitor: &mut V,
    ) -> Result<(), Stop> {
        if V::READS {
            let search = self.parts.search;
            let holds = |item| consequent.contains(&item);
            let y = match consequent {
                [item] => self.parts.confirm(search.item_counts[item.index()], || y_key, holds)?,
                _ => self.parts.count(y_key, holds)?,
            };
            self.check(x, y)?;
            if V::PRUNES && search.prunes && !self.survives((consequent, y_key), x, y)? {
                return Ok(());
            }
            let split = Split { items: self.whole.items, consequent, table: self.table(x, y) };
            visitor.visit(self.whole.slot, split)?;
        }
        self.tally.kept += 1;
        Ok(())
    }

    /// The counts may come from a loaded file or a user's look-up, so they are checked.
    #[inline(always)]
    fn check(&self, x: u32, y: u32) -> Result<(), Stop> {
        if !is_possible(self.whole.count, x, y, self.rows) {
            let [both, x, y, rows] = [self.whole.count, x, y, self.rows].map(u64::from);
            return Err(RuleError::ImpossibleCounts { both, x, y, rows }.into());
        }
        Ok(())
    }

    /// Made afresh for each use, so that it stays in registers.
    #[inline(always)]
    pub(super) fn table(&self, x: u32, y: u32) -> Contingency {
        let (both, unknown) = (self.whole.count, self.parts.search.rows - self.rows);
        Contingency::from_margins(both.into(), x.into(), y.into(), self.rows.into(), unknown.into())
    }
}
