//! Deciding whether a rule that was found is worth keeping.

use itemset_core::Item;
use itemset_core::search::ones;

use super::counts::Key;
use super::parts::Parts;
use super::split::{Splitter, check_splits};
use crate::blocks::Stop;
use crate::{Contingency, Measure, Metric, Significance};

/// Its items and its key.
type Consequent<'a> = (&'a [Item], Key);

#[inline(always)]
pub(super) fn product(left: u32, right: u32) -> u64 {
    u64::from(left) * u64::from(right)
}

/// Fisher's test, once the p-values of all rules have fixed where it cuts.
#[derive(Debug, Clone, Copy)]
pub(super) struct Cut {
    pub(super) significance: Significance,
    pub(super) tests: u64,
    pub(super) cutoff: f64,
}

impl Cut {
    fn passes(&self, table: &Contingency) -> bool {
        let p_value = Metric::FisherP.of(table);
        self.significance.verdict(p_value, self.tests).unwrap_or(p_value <= self.cutoff)
    }
}

/// The items of a rule's antecedent, with their keys.
pub(super) type Antecedent = Vec<(Item, Key)>;

impl Splitter<'_, '_> {
    /// Whether the rule is kept. If not, the tally gets the reason.
    #[inline(always)]
    pub(super) fn survives(&mut self, side: Consequent<'_>, x: u32, y: u32) -> Result<bool, Stop> {
        let search = self.parts.search;
        let meets = |measure: &dyn Measure, limit: f64| {
            let sign = measure.orientation().sign();
            sign * measure.of(&self.table(x, y)) >= sign * limit
        };
        let reason = if !search.query.thresholds.iter().all(|(of, limit)| meets(&**of, *limit)) {
            &mut self.tally.below_threshold
        } else if search.query.positive_only
            && product(self.whole.count, self.rows) <= product(x, y)
        {
            &mut self.tally.not_positive
        } else if !self.improves(side, x, y)? {
            &mut self.tally.redundant
        } else if search.cut.is_some_and(|cut| !cut.passes(&self.table(x, y))) {
            &mut self.tally.insignificant
        } else {
            return Ok(true);
        };
        *reason += 1;
        Ok(false)
    }

    #[inline(always)]
    fn improves(
        &mut self,
        (consequent, y_key): Consequent<'_>,
        x: u32,
        y: u32,
    ) -> Result<bool, Stop> {
        let (query, items) = (&self.parts.search.query, self.whole.items);
        match query.min_improvement {
            None if !query.prune_redundant => return Ok(true),
            Some(margin) if Metric::AddedValue.of(&self.table(x, y)) < margin => return Ok(false),
            _ => {}
        }
        if items.len() == consequent.len() + 1 {
            return Ok(true);
        }
        // The nearest rules are the likeliest to win, and the later items the likeliest to be idle.
        self.antecedent.clear();
        for (position, &item) in items.iter().enumerate().rev() {
            if !consequent.contains(&item) {
                let own = self.parts.key(position);
                let key = self.whole.key.wrapping_sub(own);
                let counts =
                    other_counts(&mut self.parts, key, (consequent, y_key), |other| other != item)?;
                if !self.beats(x, counts) {
                    return Ok(false);
                }
                self.antecedent.push((item, own));
            }
        }
        self.beats_all((consequent, y_key), x)
    }

    /// Whether the rule with antecedent count `x` is enough better than one with the other counts.
    #[inline(always)]
    fn beats(&self, x: u32, (other_both, other_x): (u32, u32)) -> bool {
        let query = &self.parts.search.query;
        let (ours, theirs) = (product(self.whole.count, other_x), product(other_both, x));
        let enough = |margin| (ours - theirs) as f64 / product(x, other_x) as f64 >= margin;
        (ours > theirs || ours == theirs && !query.prune_redundant)
            && query.min_improvement.is_none_or(enough)
    }

    /// Whether the rule beats each one that drops some of its antecedent. They come in the order of
    /// a Gray code, so that each differs from the one before in one item.
    fn beats_all(&mut self, side: Consequent<'_>, x: u32) -> Result<bool, Stop> {
        let every =
            1usize.checked_shl(self.antecedent.len() as u32).map_or(usize::MAX, |end| end - 1);
        let mut key = self.whole.key;
        for step in 1..=every {
            check_splits(step, self.whole.items)?;
            let (dropped, changed) = (step ^ step >> 1, step.trailing_zeros() as usize);
            let own = self.antecedent[changed].1;
            key = if dropped >> changed & 1 == 1 {
                key.wrapping_sub(own)
            } else {
                key.wrapping_add(own)
            };
            if dropped != every {
                let antecedent = &*self.antecedent;
                let stays = |item| ones(dropped as u64).all(|at| antecedent[at].0 != item);
                let counts = other_counts(&mut self.parts, key, side, stays)?;
                if !self.beats(x, counts) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}

/// The counts of a shorter rule and of its antecedent. `key` is that of the items that stay.
#[inline(always)]
fn other_counts(
    parts: &mut Parts<'_, '_>,
    key: Key,
    (consequent, y_key): Consequent<'_>,
    stays: impl Fn(Item) -> bool,
) -> Result<(u32, u32), Stop> {
    let stays_left = |item| stays(item) && !consequent.contains(&item);
    Ok((parts.count(key, &stays)?, parts.count(key.wrapping_sub(y_key), stays_left)?))
}
