//! The two passes over all rules: one for each measure's extent, and one for its entropy.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use smallvec::SmallVec;

use crate::blocks::{Blocks, EVERY_SLOT, Stop, in_tasks};
use crate::entropy::{ColumnEntropy, Extent};
use crate::{Contingency, EntropyWeights, Measure, RuleError, Tally};

/// Tables that are measured together: enough for vector loops, and few enough for the first cache.
const BATCH: usize = 512;

type PerMeasure<T> = SmallVec<[T; 4]>;

/// A block that gives rules.
pub(super) struct Summary {
    pub(super) block: usize,
    /// The slots that give any, so that later passes skip what was pruned.
    pub(super) slots: u64,
    /// Each measure's best value.
    pub(super) best: PerMeasure<f64>,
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

impl<S> Reader<S> {
    /// Returns the tally and the slots that gave rules.
    fn read(
        &mut self,
        source: &impl Blocks<Scratch = S>,
        (block, slots): (usize, u64),
        measures: &[Arc<dyn Measure>],
        mut take: impl FnMut(usize, &[f64]),
    ) -> Result<(Tally, u64), Stop> {
        let Self { scratch, tables, values } = self;
        values.resize(BATCH, 0.0);
        let flush: &mut dyn FnMut(&[Contingency]) = &mut |tables| {
            let values = &mut values[..tables.len()];
            for (column, measure) in measures.iter().enumerate() {
                measure.of_each(tables, values);
                take(column, values);
            }
        };
        if let Some((kept, giving)) = source.tables_at_once(scratch, block, slots, tables) {
            tables[..kept].chunks(BATCH).for_each(flush);
            return Ok((Tally { kept: kept as u64, ..Tally::default() }, giving));
        }
        tables.resize(BATCH, Contingency::new(0, 0, 0, 0));
        let (tables, mut held, mut giving) = (&mut tables[..BATCH], 0, 0);
        let tally = source.read(
            scratch,
            block,
            slots,
            // Behind a call, each table would pass through memory, at twice the cost of making it.
            #[inline(always)]
            |slot, split| {
                giving |= 1 << slot;
                tables[held] = split.table;
                held += 1;
                if held == BATCH {
                    flush(tables);
                    held = 0;
                }
                Ok(())
            },
        )?;
        if held > 0 {
            flush(&tables[..held]);
        }
        Ok((tally, giving))
    }
}

impl Survey {
    fn empty(measures: usize) -> Self {
        let extents = SmallVec::from_elem(Extent::EMPTY, measures);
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
        let kept = AtomicU64::new(0);
        let parts = in_tasks(source.blocks(), |reader: &mut Reader<_>, blocks| {
            let mut part = Self::empty(measures.len());
            for block in blocks {
                let mut extents = Self::empty(measures.len()).extents;
                let widen = |column: usize, values: &[f64]| {
                    let batch = Extent::of(values, measures[column].orientation());
                    extents[column] = extents[column].merge(batch);
                };
                let (tally, slots) = reader.read(source, (block, EVERY_SLOT), measures, widen)?;
                part.add(tally, &extents);
                if let Some(limit) = limit
                    && kept.fetch_add(tally.kept, Relaxed) + tally.kept > limit as u64
                {
                    return Err(RuleError::TooManyRules { limit }.into());
                }
                if slots != 0 {
                    let best =
                        extents.iter().zip(measures).map(|(of, by)| of.best(by.orientation()));
                    part.summaries.push(Summary { block, slots, best: best.collect() });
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
                let add = |column: usize, values: &[f64]| part[column].add(values);
                reader.read(source, (summary.block, summary.slots), measures, add)?;
            }
            Ok(part)
        })?;
        for part in parts {
            whole.iter_mut().zip(&part).for_each(|(whole, part)| whole.merge(part));
        }
        Ok(EntropyWeights::from_sums(&whole, self.tally.kept))
    }
}
