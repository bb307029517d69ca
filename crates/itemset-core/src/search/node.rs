//! The conditional rows of one itemset, in whichever form suits them.

use std::sync::Arc;

use super::columns::Columns;
use super::form::{Form, Shape};
use super::masks::{self, Masks};
use super::slot::{Frequent, Slot, key_bits};
use super::{Cpu, DROPPED, Database, HandOver, Problem, Projection, Rows, Strategy, table};

/// The first database is built in at most this many parts, one for each thread.
const MAX_PARTS: usize = 4;

/// The items that may still join an itemset, and the rows that hold it.
///
/// The first `candidates` slots, most frequent first, are for the search to add. The rest are
/// *guards*: items that other branches add, kept only to tell whether a set is closed or maximal.
/// When the search adds a candidate, those before it stay candidates and those after it become
/// guards. Except in masks, a slot's key is its index.
#[derive(Clone, Default)]
pub(super) struct Node {
    pub(super) slots: Vec<Slot>,
    pub(super) candidates: usize,
    /// The count of the itemset.
    pub(super) weight: u32,
    form: Form,
    /// Each holds some of the rows.
    databases: Vec<Arc<dyn Database>>,
    pub(super) masks: Masks,
    /// Shared, because the root's are large and every worker has a copy of the root.
    shared_columns: Option<Arc<Columns>>,
    columns: Columns,
    /// How many slots told the masks apart when they were last merged.
    merged_on: Option<usize>,
}

/// Buffers that carry rows from a node to its child.
#[derive(Debug, Default)]
pub(super) struct Workspace {
    pub(super) found: Frequent,
    masks: masks::Workspace,
    projection: Projection,
}

impl Node {
    pub(super) fn root(problem: &Problem<'_>, strategy: &Strategy) -> Self {
        let slot = |(key, (&item, &count))| Slot { item, count, key };
        let slots: Vec<Slot> =
            (0..).zip(problem.items.iter().zip(problem.counts())).map(slot).collect();
        let (ranks, weight) = (slots.len(), problem.weight);
        let form = match strategy.hand_over {
            HandOver::WhenDense => {
                Shape { problem, slots: &slots, weight, room: problem.max_ranks() }
                    .after_lists(HandOver::WhenDense)
            }
            _ => Form::Own,
        };
        let mut root = Node { candidates: ranks, weight, slots, form, ..Node::default() };
        match form {
            Form::Masks => root.masks.load(problem),
            Form::Columns => {
                let (mut columns, mut first) = (Columns::default(), 0);
                columns.clear(ranks, weight);
                for (items, weight) in problem.source_rows() {
                    let ranks = items
                        .iter()
                        .map(|&item| problem.rank(item))
                        .filter(|&rank| rank != DROPPED);
                    ranks.for_each(|rank| columns.mark(rank as usize, first, weight));
                    first += weight;
                }
                root.shared_columns = Some(columns.into());
            }
            Form::Own => {
                let size = problem.data.total_items() as f64;
                let parts = problem.threads(size).min(MAX_PARTS);
                let part_len = problem.source_rows().len().div_ceil(parts);
                root.databases = problem.map_tasks(parts, size, |part| {
                    let rows = problem.source_rows().skip(part * part_len).take(part_len);
                    (strategy.build)(
                        Rows::recoded(problem.cpu(), rows, |item| problem.rank(item)),
                        ranks,
                    )
                    .into()
                });
            }
        }
        root
    }

    pub(super) fn has_masks(&self) -> bool {
        self.form == Form::Masks
    }

    #[inline(always)]
    fn columns(&self) -> &Columns {
        self.shared_columns.as_deref().unwrap_or(&self.columns)
    }

    /// How many of the first candidates one table can take.
    #[inline]
    pub(super) fn table_size(&self) -> usize {
        let head = &self.slots[..self.candidates.min(table::MAX_ITEMS)];
        if self.has_masks() { head.iter().take_while(|slot| slot.key < 64).count() } else { 0 }
    }

    /// Merges equal masks now and then, given that only the first `told` slots need exact counts.
    #[inline(always)]
    pub(super) fn merge(&mut self, told: usize, guards: bool, work: &mut Workspace) {
        if self.has_masks()
            && self.masks.len() > 16
            && self.merged_on.is_none_or(|before| before >= told + 3)
        {
            if !guards {
                self.masks.narrow_to(&self.slots[..told]);
            }
            self.masks.merge(&self.slots[..told], &mut work.masks);
            self.merged_on = Some(told);
        }
    }

    /// Chooses the rows that hold slot `branch`, and finds which of the first `reach` slots are
    /// frequent in them. Returns false instead if a later slot is in all those rows.
    #[inline(always)]
    pub(super) fn select(
        &self,
        cpu: Cpu,
        strategy: &Strategy,
        branch: usize,
        reach: usize,
        min: u32,
        work: &mut Workspace,
    ) -> bool {
        let Workspace { found, masks, projection } = work;
        match self.form {
            Form::Masks => self.masks.select(cpu, &self.slots, branch, reach, min, masks, found),
            Form::Columns => self.columns().select(cpu, branch, reach, min, found),
            Form::Own => {
                let count = self.slots[branch].count;
                projection.clear(reach);
                self.databases
                    .iter()
                    .for_each(|part| part.project(branch as u32, reach > branch, projection));
                match count <= 64 && strategy.hand_over != HandOver::Never {
                    true => projection.count_in_words(cpu, min, found),
                    false => projection.count(reach, min, found),
                }
                !found.has_perfect_guard(branch, count)
            }
        }
    }

    /// Takes the rows that `parent` last selected, for the slots that this node has been given.
    /// Their keys are still the parent's.
    #[inline(always)]
    pub(super) fn load(
        &mut self,
        (parent, branch): (&Node, usize),
        problem: &Problem<'_>,
        strategy: &Strategy,
        room: usize,
        work: &mut Workspace,
    ) {
        let (cpu, shape) =
            (problem.cpu(), Shape { problem, slots: &self.slots, weight: self.weight, room });
        self.merged_on = None;
        match parent.form {
            Form::Columns => {
                self.form = shape.after_columns();
                self.columns.load_selected(cpu, parent.columns(), branch, &self.slots, self.weight);
                if self.has_masks() {
                    self.columns.to_masks(cpu, self.weight as usize, &mut self.masks);
                }
            }
            Form::Masks => {
                self.form = shape.after_masks();
                if self.has_masks() {
                    return self.masks.load_selected(cpu, &mut self.slots, &mut work.masks);
                }
                Masks::selected_columns(&self.slots, &mut work.masks, &mut self.columns);
            }
            Form::Own => {
                self.form = shape.after_lists(strategy.hand_over);
                self.load_projected(strategy, &mut work.projection);
            }
        }
        (0..).zip(&mut self.slots).for_each(|(key, slot)| slot.key = key);
    }

    fn load_projected(&mut self, strategy: &Strategy, projection: &mut Projection) {
        let keys = self.slots.len();
        if self.form == Form::Columns && self.weight <= 64 {
            return self.columns.set_words(self.slots.iter().map(|slot| projection.word(slot.key)));
        }
        projection.keep(&self.slots);
        match self.form {
            Form::Own => {
                self.databases = vec![(strategy.build)(projection.sorted_rows(keys), keys).into()]
            }
            Form::Masks => {
                let (planes, weights) = self.masks.reset(keys, projection.weights().len());
                weights.copy_from_slice(projection.weights());
                projection
                    .entries()
                    .for_each(|(key, row)| planes[key as usize / 64][row] |= 1 << (key % 64));
            }
            Form::Columns => {
                self.columns.clear(keys, self.weight);
                let span = |next: &mut u32, &weight| {
                    Some((std::mem::replace(next, *next + weight), weight))
                };
                let spans: Vec<(u32, u32)> = projection.weights().iter().scan(0, span).collect();
                projection.entries().for_each(|(key, row)| {
                    self.columns.mark(key as usize, spans[row].0, spans[row].1)
                });
            }
        }
    }

    /// How many of the first candidates are frequent all together, and their joint count. Where
    /// that is costly to tell, it says fewer, but at least one.
    pub(super) fn jointly_frequent(&self, cpu: Cpu, min: u32) -> (usize, u32) {
        let count = |len: usize| match self.form {
            Form::Masks if self.slots[..len].iter().all(|slot| slot.key < 64) => {
                self.masks.weight_with(cpu, key_bits(&self.slots[..len]))
            }
            Form::Columns => self.columns().joint_weight(len),
            _ => 0,
        };
        let (mut frequent, mut infrequent) = ((1, self.slots[0].count), self.candidates + 1);
        while infrequent - frequent.0 > 1 {
            let len = frequent.0.midpoint(infrequent).min(2 * frequent.0);
            match count(len) {
                count if count >= min => frequent = (len, count),
                _ => infrequent = len,
            }
        }
        frequent
    }
}
