//! What to look for, and how to run the search.

use crate::{Monitor, QueryError, Shard, least_count};

/// Which frequent itemsets to report.
///
/// A kind is decided by support alone, in the data without the excluded items. The other
/// constraints then choose among those itemsets. So a closed itemset of at most 3 items is closed
/// in the data and has at most 3 items; an itemset does not become closed or maximal because its
/// supersets are too long. The empty set is never reported.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Kind {
    /// Every frequent itemset.
    #[default]
    All,
    /// Those with no superset of the same count. They determine the count of all the others.
    Closed,
    /// Those with no frequent superset.
    Maximal,
    /// Those with no subset of the same count. An item that is in every row is in none of them,
    /// because the empty set has its count.
    Generators,
}

#[derive(Debug, Clone, Copy)]
enum Threshold {
    Support(f64),
    Count(u64),
}

/// A question for a [`Miner`](crate::Miner). Every threshold is inclusive.
///
/// ```
/// use itemset_core::{Kind, Query};
///
/// let query = Query::min_support(0.05)?.with_kind(Kind::Closed).with_max_len(4)?.with_required(["trip"]);
/// assert_eq!(query.count_needed(200), 10);
/// # Ok::<(), itemset_core::QueryError>(())
/// ```
#[derive(Debug, Clone)]
pub struct Query {
    threshold: Threshold,
    kind: Kind,
    top: Option<usize>,
    min_len: usize,
    max_len: Option<usize>,
    required: Vec<String>,
    excluded: Vec<String>,
    min_all_confidence: f64,
    limit: Option<u64>,
    ceiling: Option<u64>,
    shard: Option<Shard>,
    threads: Option<usize>,
    portable: bool,
    monitor: Option<Monitor>,
}

fn positive<T: Default + PartialEq>(value: T, setting: &'static str) -> Result<T, QueryError> {
    if value == T::default() { Err(QueryError::Zero { setting }) } else { Ok(value) }
}

impl Query {
    /// How many itemsets [`Miner::collect`](crate::Miner::collect) holds unless the query has a
    /// [limit](Self::with_limit). They take about 12 bytes each. Closed and maximal itemsets take
    /// more, so fewer are held: as many as fit in the same memory.
    pub const DEFAULT_COLLECT_LIMIT: u64 = 100_000_000;

    fn new(threshold: Threshold) -> Self {
        Query {
            threshold,
            kind: Kind::All,
            top: None,
            min_len: 1,
            max_len: None,
            required: Vec::new(),
            excluded: Vec::new(),
            min_all_confidence: 0.0,
            limit: None,
            ceiling: None,
            shard: None,
            threads: None,
            portable: false,
            monitor: None,
        }
    }

    /// Itemsets that are in at least this fraction of the rows.
    ///
    /// # Errors
    /// If `fraction` is outside (0, 1].
    pub fn min_support(fraction: f64) -> Result<Self, QueryError> {
        if fraction > 0.0 && fraction <= 1.0 {
            Ok(Self::new(Threshold::Support(fraction)))
        } else {
            Err(QueryError::SupportOutOfRange { given: fraction })
        }
    }

    /// Itemsets that are in at least this many rows.
    ///
    /// # Errors
    /// If `count` is 0.
    pub fn min_count(count: u64) -> Result<Self, QueryError> {
        Ok(Self::new(Threshold::Count(positive(count, "the minimum count")?)))
    }

    /// The `k` most frequent itemsets, with no threshold. See [`with_top`](Self::with_top).
    ///
    /// # Errors
    /// If `k` is 0.
    pub fn top_k(k: usize) -> Result<Self, QueryError> {
        Self::min_count(1)?.with_top(k)
    }

    /// Keeps the `k` most frequent results, and reports them from the most frequent down. Among
    /// equal counts the shorter itemset wins, and then the one whose items come first in the
    /// catalogue.
    ///
    /// # Errors
    /// If `k` is 0.
    pub fn with_top(self, k: usize) -> Result<Self, QueryError> {
        Ok(Query { top: Some(positive(k, "the number of top itemsets")?), ..self })
    }

    /// Reports only this kind of itemset.
    #[must_use]
    pub fn with_kind(self, kind: Kind) -> Self {
        Query { kind, ..self }
    }

    /// Reports only itemsets of at least `len` items.
    ///
    /// # Errors
    /// If `len` is above the maximum length.
    pub fn with_min_len(self, len: usize) -> Result<Self, QueryError> {
        Query { min_len: len.max(1), ..self }.check_lengths()
    }

    /// Reports only itemsets of at most `len` items. By default there is no limit.
    ///
    /// # Errors
    /// If `len` is 0, or below the minimum length.
    pub fn with_max_len(self, len: usize) -> Result<Self, QueryError> {
        Query { max_len: Some(positive(len, "the maximum length")?), ..self }.check_lengths()
    }

    fn check_lengths(self) -> Result<Self, QueryError> {
        match self.max_len {
            Some(max) if max < self.min_len => {
                Err(QueryError::CrossedLengths { min: self.min_len, max })
            }
            _ => Ok(self),
        }
    }

    /// Reports only itemsets that hold all these items. An unknown label is an error when mining.
    #[must_use]
    pub fn with_required(mut self, labels: impl IntoIterator<Item: Into<String>>) -> Self {
        self.required.extend(labels.into_iter().map(Into::into));
        self
    }

    /// Mines as if no row held these items. An unknown label is an error when mining.
    #[must_use]
    pub fn with_excluded(mut self, labels: impl IntoIterator<Item: Into<String>>) -> Self {
        self.excluded.extend(labels.into_iter().map(Into::into));
        self
    }

    /// Reports only itemsets whose count is at least this fraction of their most frequent item's.
    ///
    /// # Errors
    /// If `fraction` is outside [0, 1].
    pub fn with_min_all_confidence(self, fraction: f64) -> Result<Self, QueryError> {
        if (0.0..=1.0).contains(&fraction) {
            Ok(Query { min_all_confidence: fraction, ..self })
        } else {
            Err(QueryError::AllConfidenceOutOfRange { given: fraction })
        }
    }

    /// Caps the number of results. Streaming ends there, with
    /// [`Outcome::LimitReached`](crate::Outcome::LimitReached) if there were more, and collecting
    /// fails. Counting ignores it.
    #[must_use]
    pub fn with_limit(self, itemsets: u64) -> Self {
        Query { limit: Some(itemsets), ..self }
    }

    /// Fails with [`MineError::Explosive`](crate::MineError::Explosive) as soon as it is evident
    /// that the search would list more than this many itemsets, or visit 100 times as many
    /// branches. A billion suits queries that a person typed. By default there is no ceiling.
    ///
    /// Once a search has run for 0.4 s, another thread estimates its size from random paths. So
    /// some itemsets may have been streamed by then, and a search within a few times the ceiling
    /// can go either way. A top-k search is given 3 s, since it shrinks as it goes.
    #[must_use]
    pub fn with_ceiling(self, itemsets: u64) -> Self {
        Query { ceiling: Some(itemsets), ..self }
    }

    /// Mines one part of the answer.
    #[must_use]
    pub fn with_shard(self, shard: Shard) -> Self {
        Query { shard: Some(shard), ..self }
    }

    /// Uses this many threads, up to 1,024. The default is the size of the current rayon pool, or 1
    /// for a small job or without the `threads` feature. The results and their order do not depend
    /// on it.
    ///
    /// # Errors
    /// If `threads` is 0.
    pub fn with_threads(self, threads: usize) -> Result<Self, QueryError> {
        Ok(Query { threads: Some(positive(threads, "the number of threads")?), ..self })
    }

    /// With `true`, uses no instructions beyond the compiler's baseline. The results and their
    /// order do not depend on it.
    #[must_use]
    pub fn with_portable(self, portable: bool) -> Self {
        Query { portable, ..self }
    }

    /// Lets another thread watch and cancel the search.
    #[must_use]
    pub fn with_monitor(self, monitor: Monitor) -> Self {
        Query { monitor: Some(monitor), ..self }
    }

    /// The count that makes an itemset frequent in data of this total weight.
    pub fn count_needed(&self, total_weight: u64) -> u64 {
        match self.threshold {
            Threshold::Support(fraction) => least_count(fraction, total_weight).max(1),
            Threshold::Count(count) => count,
        }
    }

    pub(crate) fn wants_all_closed(&self) -> bool {
        let unlimited = self.min_len == 1 && self.max_len.is_none() && self.top.is_none();
        let unconstrained = self.required.is_empty() && self.min_all_confidence == 0.0;
        self.kind == Kind::Closed && unlimited && unconstrained && self.shard.is_none()
    }

    /// The kind of itemset wanted.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// How many of the most frequent results are wanted, if not all.
    pub fn top(&self) -> Option<usize> {
        self.top
    }

    /// The least length wanted, which is at least 1.
    pub fn min_len(&self) -> usize {
        self.min_len
    }

    /// The greatest length wanted, if there is one.
    pub fn max_len(&self) -> Option<usize> {
        self.max_len
    }

    /// The labels that every result holds.
    pub fn required(&self) -> &[String] {
        &self.required
    }

    /// The labels that are left out of the data.
    pub fn excluded(&self) -> &[String] {
        &self.excluded
    }

    /// The least all-confidence wanted; 0 if any will do.
    pub fn min_all_confidence(&self) -> f64 {
        self.min_all_confidence
    }

    /// The cap on the number of results, if one was set.
    pub fn limit(&self) -> Option<u64> {
        self.limit
    }

    /// The size past which the search is refused, if one was set.
    pub fn ceiling(&self) -> Option<u64> {
        self.ceiling
    }

    /// The part to mine, if not the whole.
    pub fn shard(&self) -> Option<Shard> {
        self.shard
    }

    /// The number of threads, if one was set.
    pub fn threads(&self) -> Option<usize> {
        self.threads
    }

    /// Whether vector instructions are turned off.
    pub fn is_portable(&self) -> bool {
        self.portable
    }

    /// The monitor, if there is one.
    pub fn monitor(&self) -> Option<&Monitor> {
        self.monitor.as_ref()
    }
}
