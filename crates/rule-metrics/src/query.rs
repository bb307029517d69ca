//! Which rules to look for, and which to leave out.

use std::ops::{Bound, RangeBounds, RangeInclusive};
use std::sync::Arc;

use itemset_core::{Query, Transactions};

use crate::error::checked_fraction;
use crate::{Measure, RuleError, Significance};

/// What one side of a rule may hold. By default, any items in any number.
///
/// Labels are checked when the search starts. Except in [`with_required`](Self::with_required), the
/// name of an attribute stands for all its levels.
///
/// ```
/// use rule_metrics::{RuleQuery, Side};
///
/// // Rules that end in one cause, from at most two conditions.
/// let query = RuleQuery::min_confidence(0.8)?
///     .with_antecedent(Side::any().with_len(..=2)?)
///     .with_consequent(Side::among(["cause"]).with_len(1..=1)?);
/// # Ok::<(), rule_metrics::RuleError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Side {
    pub(crate) among: Option<Vec<String>>,
    pub(crate) required: Vec<String>,
    pub(crate) excluded: Vec<String>,
    pub(crate) len: RangeInclusive<usize>,
}

fn owned(labels: impl IntoIterator<Item: Into<String>>) -> Vec<String> {
    labels.into_iter().map(Into::into).collect()
}

impl Side {
    /// No constraint.
    pub fn any() -> Self {
        Self { among: None, required: Vec::new(), excluded: Vec::new(), len: 1..=usize::MAX }
    }

    /// The side holds nothing but these items.
    pub fn among(labels: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { among: Some(owned(labels)), ..Self::any() }
    }

    /// The side holds every one of these items.
    #[must_use]
    pub fn with_required(self, labels: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { required: owned(labels), ..self }
    }

    /// The side holds none of these items.
    #[must_use]
    pub fn with_excluded(self, labels: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { excluded: owned(labels), ..self }
    }

    /// The side's number of items is in this range. A side is never empty.
    ///
    /// # Errors
    /// If the range holds no length of 1 or more.
    pub fn with_len(self, len: impl RangeBounds<usize>) -> Result<Self, RuleError> {
        let min = match len.start_bound() {
            Bound::Included(&min) => min.max(1),
            Bound::Excluded(&below) => below.saturating_add(1),
            Bound::Unbounded => 1,
        };
        let max = match len.end_bound() {
            Bound::Included(&max) => max,
            Bound::Excluded(&above) => above.saturating_sub(1),
            Bound::Unbounded => usize::MAX,
        };
        if min > max {
            return Err(RuleError::NoSuchLength { min, max });
        }
        Ok(Self { len: min..=max, ..self })
    }

    /// The labels that every such side holds.
    fn certain(&self) -> impl Iterator<Item = &String> {
        self.among.iter().filter(|labels| labels.len() == 1).flatten().chain(&self.required)
    }
}

impl Default for Side {
    fn default() -> Self {
        Self::any()
    }
}

/// How a rule's items spread over dimensions.
///
/// An item's dimension is its attribute, as in `season=winter`. Items with no attribute share one
/// dimension, and so do the attributes of one [hierarchy](RuleQuery::with_hierarchy).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dimensionality {
    /// All items are of one dimension: `fault=arc → fault=trip`.
    Single,
    /// No two items are of the same dimension: `season=winter → fault=trip`.
    Inter,
    /// Several dimensions, of which one repeats: `season=winter fault=arc → fault=trip`.
    Mixed,
}

/// A question for a [`RuleSearch`](crate::RuleSearch). Every threshold is inclusive.
///
/// The confidence, the sides, the dimensionality and the hierarchies decide which rules are
/// *found*, and cut the search short. The other settings *prune* found rules, and a
/// [`Tally`](crate::Tally) says how many each removed. Nothing is pruned unless you ask.
#[derive(Debug, Clone)]
pub struct RuleQuery {
    pub(crate) min_confidence: f64,
    pub(crate) antecedent: Side,
    pub(crate) consequent: Side,
    pub(crate) dimensionality: Option<Dimensionality>,
    pub(crate) hierarchies: Vec<Vec<String>>,
    pub(crate) thresholds: Vec<(Arc<dyn Measure>, f64)>,
    pub(crate) positive_only: bool,
    pub(crate) prune_redundant: bool,
    pub(crate) min_improvement: Option<f64>,
    pub(crate) significance: Option<Significance>,
    pub(crate) limit: usize,
    pub(crate) ceiling: Option<u64>,
}

impl RuleQuery {
    /// How many rules are held in memory unless the query has a [limit](Self::with_limit). They
    /// take about 100 bytes each, and twice that while they are ranked.
    pub const DEFAULT_COLLECT_LIMIT: usize = 10_000_000;

    /// Every rule of at least this confidence.
    ///
    /// # Errors
    /// If `fraction` is not between 0 and 1.
    pub fn min_confidence(fraction: f64) -> Result<Self, RuleError> {
        Ok(Self {
            min_confidence: checked_fraction("minimum confidence", fraction)?,
            antecedent: Side::any(),
            consequent: Side::any(),
            dimensionality: None,
            hierarchies: Vec::new(),
            thresholds: Vec::new(),
            positive_only: false,
            prune_redundant: false,
            min_improvement: None,
            significance: None,
            limit: Self::DEFAULT_COLLECT_LIMIT,
            ceiling: None,
        })
    }

    /// Constrains the left side.
    #[must_use]
    pub fn with_antecedent(self, antecedent: Side) -> Self {
        Self { antecedent, ..self }
    }

    /// Constrains the right side.
    #[must_use]
    pub fn with_consequent(self, consequent: Side) -> Self {
        Self { consequent, ..self }
    }

    /// Finds only single-dimension, inter-dimension or mixed rules.
    #[must_use]
    pub fn with_dimensionality(self, dimensionality: Dimensionality) -> Self {
        Self { dimensionality: Some(dimensionality), ..self }
    }

    /// Declares attributes to be levels of one dimension, such as month and season. No rule then
    /// holds two of them, since `month=7 → season=summer` is no discovery. Call it once for each
    /// dimension.
    #[must_use]
    pub fn with_hierarchy(mut self, attributes: impl IntoIterator<Item: Into<String>>) -> Self {
        self.hierarchies.push(owned(attributes));
        self
    }

    /// Prunes rules whose `measure` is worse than `limit` (below it for a benefit, above it for a
    /// cost) or undefined. Call it once for each measure.
    ///
    /// # Errors
    /// If `limit` is NaN.
    pub fn with_threshold(
        mut self,
        measure: impl Measure + 'static,
        limit: f64,
    ) -> Result<Self, RuleError> {
        if limit.is_nan() {
            return Err(RuleError::UndefinedLimit { measure: measure.name().into() });
        }
        self.thresholds.push((Arc::new(measure), limit));
        Ok(self)
    }

    /// With `true`, prunes rules whose antecedent does not make the consequent likelier: those with
    /// a lift of 1 or less.
    #[must_use]
    pub fn with_positive_only(self, positive_only: bool) -> Self {
        Self { positive_only, ..self }
    }

    /// With `true`, prunes a rule if a non-empty part of its antecedent gives the same consequent
    /// with at least the same confidence, whether or not that shorter rule meets the constraints.
    #[must_use]
    pub fn with_redundancy_pruning(self, prune_redundant: bool) -> Self {
        Self { prune_redundant, ..self }
    }

    /// Prunes a rule unless its confidence is at least `margin` above that of every part of its
    /// antecedent. That includes the empty part, whose confidence is the consequent's base rate.
    ///
    /// # Errors
    /// If `margin` is not between 0 and 1.
    pub fn with_min_improvement(self, margin: f64) -> Result<Self, RuleError> {
        Ok(Self { min_improvement: Some(checked_fraction("minimum improvement", margin)?), ..self })
    }

    /// Prunes rules that fail Fisher's test. The correction counts every rule found as a test,
    /// including those that are pruned for another reason.
    #[must_use]
    pub fn with_significance(self, significance: Significance) -> Self {
        Self { significance: Some(significance), ..self }
    }

    /// Sets how many rules may be held in memory; needing more is an error. Counting and streaming
    /// hold none.
    #[must_use]
    pub fn with_limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    /// Refuses a search that would find more than about this many rules, before it starts. A billion
    /// suits queries that a person typed. The number is estimated from one itemset in 61. By default
    /// there is no ceiling.
    #[must_use]
    pub fn with_ceiling(self, rules: u64) -> Self {
        Self { ceiling: Some(rules), ..self }
    }

    /// Adds to a mining query what follows from these constraints, so that the miner skips
    /// itemsets that can give no rule. Search the result with [`RuleSearch::new`](crate::RuleSearch::new),
    /// which finds the same rules as it would have without.
    pub fn narrow(&self, mut query: Query, data: &Transactions) -> Query {
        // The top k of fewer itemsets are other itemsets.
        if query.top().is_some() {
            return query;
        }
        let longest = self.antecedent.len.end().saturating_add(*self.consequent.len.end());
        if longest < query.max_len().unwrap_or(usize::MAX) {
            query = query.clone().with_max_len(longest).unwrap_or(query);
        }
        // Sets without a required item must then be recounted, which pays only if it is rare.
        let is_rare = |label: &&String| {
            let item = data.catalogue().find(label);
            item.is_some_and(|item| data.item_count(item) * 4 <= data.total_weight())
        };
        let certain = self.antecedent.certain().chain(self.consequent.certain());
        query.with_required(certain.filter(is_rare))
    }

    /// No itemset of `len` items gives more rules than this.
    #[inline]
    pub(crate) fn most_splits(&self, len: usize) -> f64 {
        let shorter_side = *self.antecedent.len.end().min(self.consequent.len.end());
        (if shorter_side == 1 { len } else { 1 << len.min(30) }) as f64
    }

    pub(crate) fn prunes(&self) -> bool {
        let compares = self.prune_redundant || self.min_improvement.is_some();
        compares || self.positive_only || self.significance.is_some() || !self.thresholds.is_empty()
    }
}
