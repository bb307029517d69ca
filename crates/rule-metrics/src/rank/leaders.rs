//! The best rules, found by reading only the blocks that can hold one.

use std::cmp::{Ordering, Reverse};

use super::Scorer;
use super::survey::{Summary, Survey};
use crate::RuleSet;
use crate::blocks::{Blocks, Stop, in_tasks};

/// What orders rules short of comparing their items. Greater is better.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
struct Standing {
    merit: f64,
    count: f64,
    len: Reverse<u32>,
}

#[derive(Debug, Clone, Copy)]
struct Contender {
    standing: Standing,
    score: f64,
    index: usize,
}

/// The best rules so far, and some that have yet to be weeded out.
struct Field {
    rules: RuleSet,
    contenders: Vec<Contender>,
    /// The standing of the last of the best, once there are enough.
    bar: Option<Standing>,
}

impl Field {
    /// Keeps the best `count`, in order.
    fn settle(&mut self, count: usize) {
        let rules = &self.rules;
        let sides = |contender: &Contender| {
            let rule = rules.at(contender.index);
            (rule.antecedent(), rule.consequent())
        };
        let order = |left: &Contender, right: &Contender| {
            let standing = right.standing.partial_cmp(&left.standing).unwrap_or(Ordering::Equal);
            standing.then_with(|| sides(left).cmp(&sides(right)))
        };
        if self.contenders.len() > count {
            self.contenders.select_nth_unstable_by(count, order);
            self.contenders.truncate(count);
        }
        self.contenders.sort_unstable_by(order);
        self.rules = rules.select(self.contenders.iter().map(|contender| contender.index));
        self.contenders.iter_mut().enumerate().for_each(|(index, kept)| kept.index = index);
        self.bar = self.contenders.get(count.wrapping_sub(1)).map(|last| last.standing);
    }
}

/// Some slots of a block, and a merit that none of their rules passes.
#[derive(Debug, Clone, Copy)]
pub(super) struct Prospect {
    bound: f64,
    block: usize,
    slots: u64,
}

/// Where the rules are, from the most promising place down. Where the survey held the tables, each
/// slot has its exact bound.
pub(super) fn prospects(survey: &Survey, scorer: &Scorer<'_>) -> Result<Vec<Prospect>, Stop> {
    let parts = in_tasks(survey.summaries.len(), |(): &mut (), range| {
        let mut prospects = Vec::new();
        for Summary { block, slots, best, held } in &survey.summaries[range] {
            let prospect = |bound, slots| Prospect { bound, block: *block, slots };
            if held.tables.is_empty() {
                prospects.push(prospect(
                    scorer.orientation.merit(scorer.score(best.iter().copied())),
                    *slots,
                ));
            }
            let mut merits =
                held.tables.iter().map(|table| scorer.orientation.merit(scorer.score_of(table)));
            for run in held.slots.chunk_by(u8::eq) {
                let bound = merits.by_ref().take(run.len()).fold(f64::NEG_INFINITY, f64::max);
                prospects.push(prospect(bound, 1 << run[0]));
            }
        }
        Ok(prospects)
    })?;
    let mut prospects = parts.concat();
    prospects.sort_by(|left, right| right.bound.total_cmp(&left.bound));
    Ok(prospects)
}

/// The best `count` rules and their scores, best first.
pub(super) fn find<B: Blocks>(
    source: &B,
    prospects: &[Prospect],
    scorer: &Scorer<'_>,
    count: usize,
) -> Result<(RuleSet, Vec<f64>), Stop> {
    let (rules, _) = source.container();
    if count == 0 {
        return Ok((rules, Vec::new()));
    }
    let mut field = Field { rules, contenders: Vec::new(), bar: None };
    let mut scratch = B::Scratch::default();
    for &Prospect { bound, block, slots } in prospects {
        if field.bar.is_some_and(|bar| bound < bar.merit) {
            break;
        }
        source.read(&mut scratch, block, slots, |_, split| {
            let score = scorer.score_of(&split.table);
            let (merit, len) = (scorer.orientation.merit(score), Reverse(split.items.len() as u32));
            let standing = Standing { merit, count: split.table.both(), len };
            if field.bar.is_none_or(|bar| standing >= bar) {
                field.contenders.push(Contender { standing, score, index: field.rules.len() });
                field.rules.push_split(split);
                if field.contenders.len() / 2 >= count {
                    field.settle(count);
                }
            }
            Ok(())
        })?;
    }
    field.settle(count);
    Ok((field.rules, field.contenders.iter().map(|contender| contender.score).collect()))
}
