//! The depth-first search, for every kind of itemset and every form of rows.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use super::collect::{Collector, Flow, Halt};
use super::focus::Focus;
use super::freeness::Witnesses;
use super::node::{Node, Workspace};
use super::schedule::{Claim, Schedule, Shards};
use super::slot::{Slot, Tally};
use super::table::Table;
use super::{Cpu, Problem, Strategy, estimate};
use crate::{Item, Kind};

/// The most branches below one another, which bounds the stack. Reaching it takes a frequent
/// itemset with 2^500 closed subsets or so.
pub(super) const MAX_DEPTH: usize = 500;

/// What the workers of one search tell each other.
#[derive(Debug, Default)]
pub(super) struct Signals {
    pub(super) stop: AtomicBool,
    /// No itemset with a lower count is wanted any more. A top-k search raises it.
    pub(super) floor: AtomicU32,
}

impl Signals {
    /// Halts if another worker or the monitor has asked for it.
    #[inline]
    pub(super) fn check(&self, problem: &Problem<'_>) -> Flow {
        if self.stop.load(Relaxed) || problem.is_cancelled() { Err(Halt::Stopped) } else { Ok(()) }
    }
}

/// What a node inherits from the branches above it.
#[derive(Clone, Copy)]
struct Context {
    claim: Claim,
    /// The count that the itemset and its extensions need.
    bar: u32,
    depth: usize,
    /// Whether [`Focus`] decides what is maximal.
    focused: bool,
}

/// One worker's search.
pub(super) struct Walk<'a> {
    problem: &'a Problem<'a>,
    strategy: &'a Strategy,
    signals: &'a Signals,
    collector: &'a mut dyn Collector,
    schedule: Schedule<'a>,
    cpu: Cpu,
    kind: Kind,
    guards: bool,
    /// Whether every frequent itemset within the lengths is wanted.
    plain: bool,
    itemset: Vec<Item>,
    sorted: Vec<Item>,
    /// Items in every row of the itemset, which may be added in any combination.
    perfect: Vec<Item>,
    witnesses: Witnesses,
    #[expect(clippy::vec_box, reason = "nodes move in and out all the time")]
    spare_nodes: Vec<Box<Node>>,
    work: Workspace,
    table: Table,
    focus: Focus,
}

impl<'a> Walk<'a> {
    pub(super) fn new(
        problem: &'a Problem<'a>,
        strategy: &'a Strategy,
        signals: &'a Signals,
        schedule: Schedule<'a>,
        collector: &'a mut dyn Collector,
    ) -> Self {
        Walk {
            problem,
            strategy,
            signals,
            collector,
            schedule,
            cpu: problem.cpu(),
            kind: problem.query.kind(),
            guards: problem.has_guards(),
            plain: problem.bars.is_empty() && problem.query.top().is_none(),
            itemset: problem.required.clone(),
            perfect: Vec::new(),
            sorted: Vec::new(),
            witnesses: Witnesses::default(),
            spare_nodes: Vec::new(),
            work: Workspace::default(),
            table: Table::default(),
            focus: Focus::default(),
        }
    }

    pub(super) fn run(mut self, root: &mut Node) -> Flow {
        let problem = self.problem;
        if self.guards { &mut self.itemset } else { &mut self.perfect }.extend(&problem.universal);
        let bar = self.itemset.iter().map(|&item| problem.bar(item)).fold(problem.min, u32::max);
        if root.weight < bar {
            return Ok(());
        }
        if problem.is_no_generator(self.itemset.iter().copied()) {
            return Ok(());
        }
        let context = Context { claim: self.schedule.root(), bar, depth: 0, focused: false };
        self.report_own(root, context)?;
        if root.candidates > 0 && self.room() > 0 {
            self.branch_out(root, context)?;
        }
        self.schedule.finish(self.collector)
    }

    /// How many more items the itemset may take.
    #[inline]
    fn room(&self) -> usize {
        self.problem.lengths.max.saturating_sub(self.itemset.len())
    }

    /// The standing in a part of the current branch, or `None` if it is another worker's.
    #[inline(always)]
    fn enter(&mut self, context: Context, share: f64, divisible: bool) -> Flow<Option<Context>> {
        if context.claim.owned {
            return Ok(Some(context));
        }
        let claim = self.schedule.enter(context.claim, share, divisible, self.collector)?;
        Ok(claim.map(|claim| Context { claim, ..context }))
    }

    #[inline(always)]
    fn report(&mut self, count: u32) -> Flow {
        if self.kind == Kind::Maximal {
            // The order in which its items were added depends on where the focus began.
            self.sorted.clone_from(&self.itemset);
            self.sorted.sort_unstable_by_key(|&item| (!self.problem.rank(item), item));
            return self.collector.family(&self.sorted, &[], count);
        }
        if self.problem.bars.is_empty() {
            return self.collector.family(&self.itemset, &self.perfect, count);
        }
        let allowed = self.perfect.iter().copied().filter(|&item| self.problem.bar(item) <= count);
        self.collector.family(&self.itemset, &allowed.collect::<Vec<_>>(), count)
    }

    /// Reports the node's own itemset, if it is of the kind wanted.
    #[inline(always)]
    fn report_own(&mut self, node: &Node, context: Context) -> Flow {
        let wanted = self.kind != Kind::Maximal
            || node.slots.is_empty()
                && (!context.focused
                    || self.focus.is_maximal(
                        self.cpu,
                        &self.itemset,
                        node.weight - self.problem.min,
                    ));
        if wanted && self.enter(context, 0.0, false)?.is_some() {
            self.report(node.weight)
        } else {
            Ok(())
        }
    }

    /// Each candidate's share of a branch that several workers are in.
    #[cold]
    fn shares(&self, node: &Node, share: f64) -> Vec<f64> {
        let counts = node.slots[..node.candidates].iter().map(|slot| slot.count);
        let forecasts = estimate::branches(counts, node.weight, self.problem.min, self.room());
        let costs: Vec<f64> = forecasts.map(|branch| self.problem.cost(branch)).collect();
        let scale = share / costs.iter().sum::<f64>();
        costs.into_iter().map(|cost| cost * scale).collect()
    }

    /// Searches every extension of the itemset by the node's candidates.
    fn branch_out(&mut self, node: &mut Node, mut context: Context) -> Flow {
        self.signals.check(self.problem)?;
        let (min, maximal) = (self.problem.min, self.kind == Kind::Maximal);
        // Top-k starts with the most frequent candidates, to raise the floor early.
        let rarest_first = self.problem.query.top().is_none();
        let divisible = rarest_first || matches!(self.schedule.shards, Shards::Sampling(_));
        let shares =
            if context.claim.owned { Vec::new() } else { self.shares(node, context.claim.share) };

        // The first `head` candidates are dealt with all at once, after the others.
        let (mut head, mut joint_count) = (0, 0);
        if maximal {
            if !context.focused && context.claim.owned && node.has_masks() && node.candidates <= 64
            {
                let exhaustive = self.plain && self.problem.query.max_len().is_none();
                self.focus.anchor(node, self.itemset.len(), exhaustive, self.problem.rank_of.len());
                context.focused = true;
            }
            node.merge(
                if context.focused { node.candidates } else { node.slots.len() },
                true,
                &mut self.work,
            );
            (head, joint_count) = node.jointly_frequent(self.cpu, min);
            head -= usize::from(!context.focused);
        } else if self.kind == Kind::All && self.plain && self.room() >= node.candidates.min(6) {
            head = node.table_size();
        }

        let mut child = self.spare_nodes.pop().unwrap_or_default();
        for step in head..node.candidates {
            let branch = if rarest_first { node.candidates - 1 - (step - head) } else { step };
            let share = shares.get(branch).copied().unwrap_or(0.0);
            let Some(context) = self.enter(context, share, divisible)? else { continue };
            if !maximal || context.focused {
                node.merge(
                    if rarest_first { branch + 1 } else { node.candidates },
                    self.guards,
                    &mut self.work,
                );
            }
            let lengths = (self.itemset.len(), self.perfect.len());
            self.descend(node, branch, &mut child, context)?;
            self.itemset.truncate(lengths.0);
            self.perfect.truncate(lengths.1);
        }
        self.spare_nodes.push(child);

        let head = &node.slots[..head];
        if head.is_empty() || maximal && !context.focused {
            // Without a focus, the one branch that holds all the jointly frequent was searched.
            Ok(())
        } else if maximal {
            self.report_joint(head, joint_count, context.bar)
        } else if self.enter(context, shares.iter().take(head.len()).sum(), false)?.is_some() {
            self.table.fill(self.cpu, &node.masks, head, min);
            self.collector.table(&self.itemset, &self.perfect, &self.table)
        } else {
            Ok(())
        }
    }

    /// Reports the itemset with all of `head` added, if that is maximal. None of its subsets is.
    fn report_joint(&mut self, head: &[Slot], count: u32, bar: u32) -> Flow {
        let len = self.itemset.len();
        self.itemset.extend(head.iter().map(|slot| slot.item));
        let bar = head.iter().map(|slot| self.problem.bar(slot.item)).fold(bar, u32::max);
        if count >= bar && self.focus.is_maximal(self.cpu, &self.itemset, count - self.problem.min)
        {
            self.report(count)?;
        }
        self.itemset.truncate(len);
        Ok(())
    }

    /// Adds candidate `branch` to the itemset, and searches from there. The caller takes it off.
    #[inline(always)]
    fn descend(
        &mut self,
        node: &Node,
        branch: usize,
        child: &mut Node,
        mut context: Context,
    ) -> Flow {
        let Slot { item, count, .. } = node.slots[branch];
        if !self.plain {
            context.bar =
                context.bar.max(self.problem.bar(item)).max(self.signals.floor.load(Relaxed));
        }
        if count < context.bar
            || self.itemset.len() + self.perfect.len() + branch + 1 < self.problem.lengths.min
        {
            return Ok(());
        }
        // The root's candidates have not been tested against the required items.
        if context.depth == 0
            && !self.itemset.is_empty()
            && self.problem.is_no_generator(self.itemset.iter().copied().chain([item]))
        {
            return Ok(());
        }
        self.visit(node, branch, child, context)
    }

    #[inline(always)]
    fn visit(
        &mut self,
        node: &Node,
        branch: usize,
        child: &mut Node,
        mut context: Context,
    ) -> Flow {
        let Slot { item, count, .. } = node.slots[branch];
        self.itemset.push(item);
        child.slots.clear();
        (child.weight, child.candidates) = (count, 0);
        let reach = if self.guards {
            node.slots.len()
        } else if self.room() > 0 {
            branch
        } else {
            0
        };
        if reach > 0 {
            let least = if self.guards { self.problem.min } else { context.bar };
            // A guard in every row belongs to the closure of everything below.
            let open = node.select(self.cpu, self.strategy, branch, reach, least, &mut self.work);
            if !open || !self.classify(node, branch, child, &mut context.bar) {
                return Ok(());
            }
        }
        self.report_own(child, context)?;
        if child.candidates == 0 || self.room() == 0 {
            return Ok(());
        }
        if context.focused
            && self.focus.covers(self.cpu, &self.itemset, &child.slots[..child.candidates])
        {
            return Ok(());
        }
        if !self.guards && (self.room() == 1 || child.candidates == 1) {
            return self.report_leaves(child, context);
        }
        context.depth += 1;
        if context.depth > MAX_DEPTH {
            return Err(Halt::TooDeep);
        }
        child.load((node, branch), self.problem, self.strategy, self.room(), &mut self.work);
        if context.focused {
            self.focus.descend(item);
        }
        self.branch_out(child, context)?;
        if context.focused {
            self.focus.ascend();
        }
        Ok(())
    }

    /// Reports the itemset with each candidate added, when no two of them can be.
    #[inline(always)]
    fn report_leaves(&mut self, node: &Node, context: Context) -> Flow {
        if self.enter(context, context.claim.share, false)?.is_some() {
            for slot in &node.slots {
                self.itemset.push(slot.item);
                self.report(slot.count)?;
                self.itemset.pop();
            }
        }
        Ok(())
    }

    /// Sorts the slots that are frequent beside `branch` into perfect extensions and the child's
    /// candidates and guards. Returns false if the branch can hold no result.
    #[inline(always)]
    fn classify(&mut self, node: &Node, branch: usize, child: &mut Node, bar: &mut u32) -> bool {
        let found = self.work.found.tallies();
        let (problem, weight) = (self.problem, child.weight);
        let slot = |tally: &Tally| Slot { count: tally.count(), ..node.slots[tally.slot()] };
        let mut candidates = 0;
        self.witnesses.move_on();
        for at in 0..found.len() {
            let tally = found[at];
            let mut wanted = (tally.slot() < branch) & (tally.count() < weight);
            if !self.plain || self.kind == Kind::Generators {
                let item = slot(&tally).item;
                wanted = wanted
                    && tally.count() >= problem.bar(item).max(*bar)
                    && (self.kind != Kind::Generators
                        || tally.count() < node.slots[tally.slot()].count
                            && self.witnesses.admit(problem, &self.itemset, item));
            }
            found.swap(at, candidates);
            candidates += usize::from(wanted);
        }
        let (candidates, others) = found.split_at_mut(candidates);
        candidates.sort_unstable();
        child.candidates = candidates.len();
        child.slots.extend(candidates.iter().map(slot));
        let perfect = if self.guards { &mut self.itemset } else { &mut self.perfect };
        let before = perfect.len();
        for tally in others.iter().filter(|tally| tally.slot() != branch) {
            match (tally.count() == weight, self.kind) {
                (true, Kind::All) => perfect.push(slot(tally).item),
                (true, Kind::Closed | Kind::Maximal) => {
                    perfect.push(slot(tally).item);
                    *bar = problem.bar(slot(tally).item).max(*bar);
                }
                (false, Kind::Closed | Kind::Maximal) => child.slots.push(slot(tally)),
                _ => {}
            }
        }
        // They were found in an order that depends on how the rows are laid out.
        perfect[before..].sort_unstable();
        weight >= *bar
    }
}
