//! The seam between those who search and those who want results.

use std::io::Write;
use std::ops::ControlFlow;

use crate::output::Destination;
use crate::{Item, Itemsets, MineError, Output, Query, Transactions};

/// Receives itemsets one at a time. A closure with the signature of `accept` is a sink.
pub trait Sink {
    /// Receives one itemset, whose items are in no particular order. It is called on the thread
    /// that started the search, and not again after `Break`.
    fn accept(&mut self, items: &[Item], count: u64) -> ControlFlow<()>;
}

impl<F: FnMut(&[Item], u64) -> ControlFlow<()>> Sink for F {
    #[inline]
    fn accept(&mut self, items: &[Item], count: u64) -> ControlFlow<()> {
        self(items, count)
    }
}

/// How a streamed search ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[must_use = "the search may have ended early"]
#[non_exhaustive]
pub enum Outcome {
    /// Every result was delivered.
    Completed,
    /// The sink returned `Break`.
    Stopped,
    /// There are more results than the query's [limit](Query::with_limit).
    LimitReached,
    /// The query's [`Monitor`](crate::Monitor) was cancelled.
    Cancelled,
}

/// Finds frequent itemsets. Implement [`search`](Self::search); call the other four.
///
/// A miner gives the same results in the same order at any number of threads. Different miners
/// give the same results in different orders.
pub trait Miner {
    /// Sends every answer to `output`, which is a [`Sink`], until it returns `Break`.
    ///
    /// # Errors
    /// If the query names an unknown item, or the job is too large for this miner.
    fn search(
        &self,
        data: &Transactions,
        query: &Query,
        output: &mut Output<'_>,
    ) -> Result<(), MineError>;

    /// Streams the itemsets to `sink`, keeping none that the search itself does not need.
    ///
    /// # Errors
    /// As [`search`](Self::search).
    fn mine(
        &self,
        data: &Transactions,
        query: &Query,
        sink: &mut dyn Sink,
    ) -> Result<Outcome, MineError> {
        let mut output = Output::new(Destination::Sink(sink), query.limit());
        output.fill(self, data, query)
    }

    /// Gathers the itemsets in memory.
    ///
    /// # Errors
    /// As [`search`](Self::search); also if there are more than the query's limit (by default
    /// [`Query::DEFAULT_COLLECT_LIMIT`]), or the search is cancelled.
    fn collect(&self, data: &Transactions, query: &Query) -> Result<Itemsets, MineError> {
        let mut found =
            Itemsets::new(data.catalogue().clone(), data.total_weight(), query.wants_all_closed());
        let limit = query.limit().unwrap_or(Query::DEFAULT_COLLECT_LIMIT);
        let mut output = Output::new(Destination::Store(&mut found), Some(limit));
        if query.limit().is_none() {
            // A few steps only lead to an itemset.
            output.step_room = limit + limit / 16;
        }
        match output.fill(self, data, query)? {
            Outcome::Completed => Ok(found),
            Outcome::LimitReached if output.step_room == 0 => {
                Err(MineError::TooManyItemsets { limit: found.len() as u64 })
            }
            Outcome::LimitReached => Err(MineError::TooManyItemsets { limit }),
            Outcome::Stopped | Outcome::Cancelled => Err(MineError::Cancelled),
        }
    }

    /// Counts the itemsets exactly, without listing them.
    ///
    /// # Errors
    /// As [`search`](Self::search); also if the number does not fit, or the search is cancelled.
    fn count(&self, data: &Transactions, query: &Query) -> Result<u128, MineError> {
        let mut total = 0;
        match Output::new(Destination::Count(&mut total), None).fill(self, data, query)? {
            Outcome::Completed => Ok(total),
            _ => Err(MineError::Cancelled),
        }
    }

    /// Streams the itemsets as lines such as `1 5 9 (42)`: the labels in no particular order, and
    /// the count. A label with white space or a quote in it is quoted, as in CSV. `to` gets large
    /// blocks, so it needs no buffer.
    ///
    /// # Errors
    /// As [`search`](Self::search); also if writing fails.
    fn write_fimi(
        &self,
        data: &Transactions,
        query: &Query,
        to: &mut dyn Write,
    ) -> Result<Outcome, MineError> {
        let labels = crate::fimi::Labels::new(data.catalogue());
        Output::new(Destination::Text(to, &labels), query.limit()).fill(self, data, query)
    }
}
