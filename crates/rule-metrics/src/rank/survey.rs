//! The two passes over all rules: one for each measure's extent, and one for its entropy.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use smallvec::SmallVec;

use crate::blocks::{Blocks, EVERY_SLOT, Stop, in_tasks};
use crate::entropy::{ColumnEntropy, Extent};
use crate::{Contingency, EntropyWeights, Measure, RuleError, Tally};

/// Tables that are measured together: enough for vector loops, and few enough for the first cache.
const BATCH: usize = 512;

/// The tables of this many rules are kept from the first pass, which saves finding them again.
const MAX_HELD: usize = 1 << 21;

type PerMeasure<T> = SmallVec<T, 4>;

/// A block that gives rules.
pub(super) struct Summary {
    pub(super) block: usize,
    /// The slots that give any, so that later passes skip what was pruned.
    pub(super) slots: u64,
    /// Each measure's best value.
    pub(super) best: PerMeasure<f64>,
    /// Empty unless they were slow to find, and there was room.
    pub(super) held: Held,
}

/// The table and slot of each rule of a block.
#[derive(Default)]
pub(super) struct Held {
    pub(super) tables: Vec<Contingency>,
    pub(super) slots: Vec<u8>,
}

pub(super) struct Survey {
    pub(super) summaries: Vec<Summary>,
    pub(super) tally: Tally,
    extents: PerMeasure<Extent>,
}

/// Reads a block as batches of values, one measure at a time.
#[derive(Default)]
struct Reader<S> {
    scratch: S,
    tables: Vec<Contingency>,
    values: Vec<f64>,
}

/// Gives `take` each measure's values for a batch of tables.
fn measure_all(
    tables: &[Contingency],
    measures: &[Arc<dyn Measure>],
    values: &mut Vec<f64>,
    take: &mut dyn FnMut(usize, &[f64]),
) {
    values.resize(BATCH, 0.0);
    for tables in tables.chunks(BATCH) {
        let values = &mut values[..tables.len()];
        for (column, measure) in measures.iter().enumerate() {
            measure.of_each(tables, values);
            take(column, values);
        }
    }
}

impl<S> Reader<S> {
    /// Returns the tally and the slots that gave rules. `hold` sees the tables that were slow to
    /// find, with their slots.
    fn read(
        &mut self,
        source: &impl Blocks<Scratch = S>,
        (block, slots): (usize, u64),
        measures: &[Arc<dyn Measure>],
        take: &mut dyn FnMut(usize, &[f64]),
        hold: &mut dyn FnMut(&[Contingency], &[u8]),
    ) -> Result<(Tally, u64), Stop> {
        let Self { scratch, tables, values } = self;
        if let Some((kept, giving)) = source.tables_at_once(scratch, block, slots, tables) {
            measure_all(&tables[..kept], measures, values, take);
            return Ok((Tally { kept: kept as u64, ..Tally::default() }, giving));
        }
        let flush: &mut dyn FnMut(&[Contingency], &[u8]) = &mut |tables, slots| {
            measure_all(tables, measures, values, take);
            hold(tables, slots);
        };
        tables.resize(BATCH, Contingency::new(0, 0, 0, 0));
        let (tables, mut origins, mut len, mut giving) = (&mut tables[..BATCH], [0; BATCH], 0, 0);
        let tally = source.read(
            scratch,
            block,
            slots,
            // Behind a call, each table would pass through memory, at twice the cost of making it.
            #[inline(always)]
            |slot, split| {
                giving |= 1 << slot;
                (tables[len], origins[len]) = (split.table, slot as u8);
                len += 1;
                if len == BATCH {
                    flush(tables, &origins);
                    len = 0;
                }
                Ok(())
            },
        )?;
        flush(&tables[..len], &origins[..len]);
        Ok((tally, giving))
    }
}

impl Survey {
    fn empty(measures: usize) -> Self {
        let extents = std::iter::repeat_n(Extent::EMPTY, measures).collect();
        Self { summaries: Vec::new(), tally: Tally::default(), extents }
    }

    fn add(&mut self, tally: Tally, extents: &[Extent]) {
        self.tally = [self.tally, tally].into_iter().sum();
        self.extents.iter_mut().zip(extents).for_each(|(all, part)| *all = all.merge(*part));
    }

    /// It fails as soon as more than `limit` rules are kept.
    pub(super) fn of(
        source: &impl Blocks,
        measures: &[Arc<dyn Measure>],
        limit: Option<usize>,
    ) -> Result<Self, Stop> {
        let (kept, seen) =
            (AtomicU64::new(0), AtomicUsize::new(if source.prunes() { 0 } else { MAX_HELD }));
        let parts = in_tasks(source.blocks(), |reader: &mut Reader<_>, blocks| {
            let mut part = Self::empty(measures.len());
            for block in blocks {
                let mut extents = Self::empty(measures.len()).extents;
                let mut widen = |column: usize, values: &[f64]| {
                    let batch = Extent::of(values, measures[column].orientation());
                    extents[column] = extents[column].merge(batch);
                };
                let mut held = Held::default();
                let mut hold = |tables: &[Contingency], slots: &[u8]| {
                    if seen.load(Relaxed) < MAX_HELD {
                        seen.fetch_add(tables.len(), Relaxed);
                        held.tables.extend_from_slice(tables);
                        held.slots.extend_from_slice(slots);
                    }
                };
                let (tally, slots) =
                    reader.read(source, (block, EVERY_SLOT), measures, &mut widen, &mut hold)?;
                if held.tables.len() as u64 != tally.kept {
                    held = Held::default();
                }
                part.add(tally, &extents);
                if let Some(limit) = limit
                    && kept.fetch_add(tally.kept, Relaxed) + tally.kept > limit as u64
                {
                    return Err(RuleError::TooManyRules { limit }.into());
                }
                if slots != 0 {
                    let best =
                        extents.iter().zip(measures).map(|(of, by)| of.best(by.orientation()));
                    part.summaries.push(Summary { block, slots, best: best.collect(), held });
                }
            }
            Ok(part)
        })?;
        let mut whole = Self::empty(measures.len());
        for part in parts {
            whole.add(part.tally, &part.extents);
            whole.summaries.extend(part.summaries);
        }
        Ok(whole)
    }

    pub(super) fn weigh(
        &self,
        source: &impl Blocks,
        measures: &[Arc<dyn Measure>],
    ) -> Result<EntropyWeights, Stop> {
        let columns = self.extents.iter().zip(measures);
        let mut whole: Vec<ColumnEntropy> = columns
            .map(|(extent, measure)| ColumnEntropy::new(*extent, measure.orientation()))
            .collect();
        let parts = in_tasks(self.summaries.len(), |reader: &mut Reader<_>, range| {
            let mut part = whole.clone();
            for summary in &self.summaries[range] {
                let add = &mut |column: usize, values: &[f64]| part[column].add(values);
                match summary.held.tables.as_slice() {
                    [] => drop(reader.read(
                        source,
                        (summary.block, summary.slots),
                        measures,
                        add,
                        &mut |_, _| {},
                    )?),
                    tables => measure_all(tables, measures, &mut reader.values, add),
                }
            }
            Ok(part)
        })?;
        for part in parts {
            whole.iter_mut().zip(&part).for_each(|(whole, part)| whole.merge(part));
        }
        Ok(EntropyWeights::from_sums(&whole, self.tally.kept))
    }
}
