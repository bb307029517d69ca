//! Putting rules in order.

mod leaders;
mod restatement;
mod survey;

use std::sync::Arc;

use itemset_core::{Item, Transactions};

use self::restatement::Distinct;
use self::survey::Survey;
use crate::blocks::{Blocks, Stop};
use crate::dimensions::Dimensions;
use crate::{
    Contingency, EntropyWeights, Measure, Metric, Orientation, Rule, RuleError, RuleSet, Tally,
};

/// How to score rules, and how many to keep.
///
/// The default scores by [`EntropyWeights`] over support, confidence, lift and cosine, and keeps
/// every rule. Among equal scores the more frequent rule comes first, then the shorter, then the one
/// whose items come first in the catalogue.
///
/// ```
/// use rule_metrics::{Formula, Metric, Ranker};
///
/// let by_lift = Ranker::by(Metric::Lift).with_top(10);
/// let misses = Formula::new("hits_per_miss", |table| table.both() / (table.y_only() + 1.0));
/// let blended = Ranker::by_entropy([Metric::Confidence, Metric::FisherP])?.with_measure(misses);
/// # Ok::<(), rule_metrics::RuleError>(())
/// ```
#[derive(Debug, Clone)]
pub struct Ranker<'a> {
    measures: Vec<Arc<dyn Measure>>,
    weighted: bool,
    top: usize,
    restatements: Option<&'a Transactions>,
    drop_refinements: bool,
}

impl Default for Ranker<'_> {
    fn default() -> Self {
        let others = [Metric::Confidence, Metric::Lift, Metric::Cosine];
        others.into_iter().fold(Self::by(Metric::Support), Self::with_measure)
    }
}

impl<'a> Ranker<'a> {
    /// Scores each rule by one measure's own value, best first.
    pub fn by(measure: impl Measure + 'static) -> Self {
        Self {
            measures: vec![Arc::new(measure)],
            weighted: false,
            top: usize::MAX,
            restatements: None,
            drop_refinements: false,
        }
    }

    /// Scores by entropy weights over these measures. The weights are taken over all the rules that
    /// pruning leaves, not only the top ones.
    ///
    /// # Errors
    /// If there are no measures.
    pub fn by_entropy(
        measures: impl IntoIterator<Item: Measure + 'static>,
    ) -> Result<Self, RuleError> {
        let mut measures = measures.into_iter();
        let first = Self::by(measures.next().ok_or(RuleError::NoMeasures)?);
        Ok(measures.fold(Self { weighted: true, ..first }, Self::with_measure))
    }

    /// Adds a measure, and scores by entropy weights over them all.
    #[must_use]
    pub fn with_measure(mut self, measure: impl Measure + 'static) -> Self {
        self.measures.push(Arc::new(measure));
        Self { weighted: true, ..self }
    }

    /// Keeps only the best `rules`.
    #[must_use]
    pub fn with_top(self, rules: usize) -> Self {
        Self { top: rules, ..self }
    }

    /// Passes over a rule that says again what a better one said about the rows of `data`. It does
    /// so if any of these holds:
    ///
    /// - It has the same items in another arrangement: `b → a` after `a → b`.
    /// - It differs only in the level of a [hierarchy](crate::RuleQuery::with_hierarchy), and 90%
    ///   of one rule's rows are the other's:
    ///   `month=7 → storm` after `season=summer → storm`.
    /// - It shares an item or a dimension, and holds in nearly the same rows (their correlation is
    ///   0.9 or more): `state=TX → storm` after `grid=ERCOT → storm`.
    ///
    /// The last two are tested against the best 1,000 rules kept.
    #[must_use]
    pub fn with_restatement_pruning(self, data: &'a Transactions) -> Self {
        Self { restatements: Some(data), ..self }
    }

    /// As [`with_restatement_pruning`](Self::with_restatement_pruning), and also passes over a rule
    /// that only adds items to a better one or takes some away: `coast, autumn → storm` after
    /// `coast → storm`, even though it is more confident. Each rule is then a separate finding.
    #[must_use]
    pub fn with_refinement_pruning(self, data: &'a Transactions) -> Self {
        Self { drop_refinements: true, ..self.with_restatement_pruning(data) }
    }
}

/// Rules from the best down, with their scores.
#[derive(Debug, Clone)]
pub struct Ranking {
    rules: RuleSet,
    scores: Vec<f64>,
    measures: Vec<String>,
    entropy: Option<EntropyWeights>,
    tally: Tally,
}

impl Ranking {
    /// The rules, best first.
    pub fn rules(&self) -> &RuleSet {
        &self.rules
    }

    /// Gives up the rules, best first.
    pub fn into_rules(self) -> RuleSet {
        self.rules
    }

    /// Each rule with its score, best first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Rule<'_>, f64)> {
        self.rules.iter().zip(self.scores.iter().copied())
    }

    /// Each measure's name and weight. A lone measure has weight 1.
    pub fn weights(&self) -> impl Iterator<Item = (&str, f64)> {
        let weights = self.entropy.as_ref().map_or(&[1.0][..], EntropyWeights::weights);
        self.measures.iter().map(String::as_str).zip(weights.iter().copied())
    }

    /// The fitted weights and entropies, unless the rules were ranked [by](Ranker::by) one measure.
    pub fn entropy(&self) -> Option<&EntropyWeights> {
        self.entropy.as_ref()
    }

    /// How many rules were left out, and why.
    pub fn tally(&self) -> Tally {
        self.tally
    }
}

/// Turns the values of a ranker's measures into a score.
struct Scorer<'a> {
    measures: &'a [Arc<dyn Measure>],
    entropy: Option<EntropyWeights>,
    orientation: Orientation,
}

impl Scorer<'_> {
    /// A better value never gives a worse score, so a block's best values bound its rules' scores.
    fn score(&self, mut values: impl Iterator<Item = f64>) -> f64 {
        match &self.entropy {
            Some(weights) => weights.score(values),
            None => values.next().unwrap_or(f64::NAN),
        }
    }

    #[inline]
    fn score_of(&self, table: &Contingency) -> f64 {
        self.score(self.measures.iter().map(|measure| measure.of(table)))
    }
}

pub(crate) fn rank(
    source: &impl Blocks,
    ranker: &Ranker<'_>,
    dimensions: &Dimensions,
) -> Result<Ranking, Stop> {
    let measures = &ranker.measures;
    let limit = source.container().1;
    let survey = Survey::of(source, measures, (ranker.top > limit).then_some(limit))?;
    let entropy = ranker.weighted.then(|| survey.weigh(source, measures)).transpose()?;
    let orientation =
        if ranker.weighted { Orientation::Benefit } else { measures[0].orientation() };
    let scorer = Scorer { measures, entropy, orientation };
    let (mut tally, prospects) = (survey.tally, leaders::prospects(&survey, &scorer)?);
    drop(survey);
    let leaders = |count| leaders::find(source, &prospects, &scorer, count);

    let (rules, scores) = match ranker.restatements {
        None => leaders(ranker.top)?,
        Some(data) => {
            let known_count = |items: &[Item]| source.known_count(data, items);
            let mut distinct = Distinct::new(data, &known_count, dimensions, ranker);
            let mut wanted = ranker.top.saturating_mul(16).min(limit);
            let (pool, scores) = loop {
                let (pool, scores) = leaders(wanted)?;
                if distinct.extend(&pool) || pool.len() as u64 == tally.kept {
                    break (pool, scores);
                } else if wanted == limit {
                    return Err(RuleError::TooManyRules { limit }.into());
                }
                wanted = wanted.saturating_mul(8).min(limit);
            };
            tally.restating = distinct.passed_over() as u64;
            let kept = distinct.kept().iter().copied();
            (pool.select(kept.clone()), kept.map(|index| scores[index]).collect())
        }
    };
    tally.outranked = tally.kept - tally.restating - rules.len() as u64;
    tally.kept = rules.len() as u64;
    let measures = measures.iter().map(|measure| measure.name().into()).collect();
    Ok(Ranking { rules, scores, measures, entropy: scorer.entropy, tally })
}
