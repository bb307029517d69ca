//! Where a miner's results go.

use std::fmt;
use std::io::{self, Write};
use std::ops::ControlFlow::{self, Break, Continue};

use crate::fimi::{Labels, Lines};
use crate::itemsets::Steps;
use crate::{Item, Itemsets, MineError, Miner, Outcome, Query, Sink, Transactions};

pub(crate) enum Destination<'a> {
    Sink(&'a mut dyn Sink),
    Store(&'a mut Itemsets),
    Count(&'a mut u128),
    Text(&'a mut dyn Write, &'a Labels),
}

/// The [`Sink`] that a [`Miner`] writes to. It applies the query's limit.
///
/// A miner of your own calls [`accept`](Sink::accept) on it. One that is built on
/// [`search`](crate::search) hands it on, and gets counting without listing and parallel writing.
pub struct Output<'a> {
    pub(crate) destination: Destination<'a>,
    /// How many more itemsets may be delivered.
    pub(crate) room: u64,
    /// How many more steps may be stored.
    pub(crate) step_room: u64,
    pub(crate) outcome: Outcome,
    failure: Option<io::Error>,
}

impl<'a> Output<'a> {
    pub(crate) fn new(destination: Destination<'a>, limit: Option<u64>) -> Self {
        let room = limit.unwrap_or(u64::MAX);
        Output {
            destination,
            room,
            step_room: u64::MAX,
            outcome: Outcome::Completed,
            failure: None,
        }
    }

    pub(crate) fn fill(
        &mut self,
        miner: &(impl Miner + ?Sized),
        data: &Transactions,
        query: &Query,
    ) -> Result<Outcome, MineError> {
        query.monitor().inspect(|monitor| monitor.set_progress(0.0));
        miner.search(data, query, self)?;
        if let Some(failure) = self.failure.take() {
            return Err(MineError::Write(failure));
        }
        match query.monitor().filter(|_| self.outcome == Outcome::Completed) {
            Some(monitor) if monitor.is_cancelled() => return Ok(Outcome::Cancelled),
            Some(monitor) => monitor.set_progress(1.0),
            None => {}
        }
        Ok(self.outcome)
    }

    fn end(&mut self, outcome: Outcome) -> ControlFlow<()> {
        self.outcome = outcome;
        Break(())
    }

    /// Takes room for this many itemsets, or ends the search.
    fn admit(&mut self, itemsets: u64) -> ControlFlow<()> {
        match self.room.checked_sub(itemsets) {
            _ if self.outcome != Outcome::Completed => Break(()),
            Some(left) => {
                self.room = left;
                Continue(())
            }
            None => self.end(Outcome::LimitReached),
        }
    }

    fn wrote(&mut self, result: io::Result<()>) -> ControlFlow<()> {
        self.failure = result.err();
        if self.failure.is_some() { self.end(Outcome::Stopped) } else { Continue(()) }
    }

    /// Delivers a block of itemsets. It may take the block's buffer.
    pub(crate) fn accept_steps(&mut self, steps: &mut Steps) -> ControlFlow<()> {
        if matches!(self.destination, Destination::Store(_)) {
            self.admit(steps.len() as u64)?;
            self.step_room = self.step_room.saturating_sub(steps.steps.len() as u64);
            if self.step_room == 0 {
                return self.end(Outcome::LimitReached);
            }
        }
        match &mut self.destination {
            Destination::Store(store) => {
                store.append(std::mem::take(steps));
                Continue(())
            }
            _ => steps.replay(|items, count| self.accept(items, count)),
        }
    }

    /// Delivers a block of text, cut at the limit.
    pub(crate) fn accept_lines(&mut self, lines: &Lines) -> ControlFlow<()> {
        if let Destination::Text(to, _) = &mut self.destination {
            let result = to.write_all(lines.first(self.room));
            self.wrote(result)?;
        }
        self.admit(lines.len())
    }
}

impl Sink for Output<'_> {
    #[inline]
    fn accept(&mut self, items: &[Item], count: u64) -> ControlFlow<()> {
        self.admit(1)?;
        match &mut self.destination {
            Destination::Sink(sink) => {
                if sink.accept(items, count).is_break() {
                    return self.end(Outcome::Stopped);
                }
            }
            Destination::Store(store) => store.push(items, count as u32),
            Destination::Count(total) => **total += 1,
            Destination::Text(to, labels) => {
                let result = to.write_all(&labels.line(items, count));
                return self.wrote(result);
            }
        }
        Continue(())
    }
}

impl fmt::Debug for Output<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Output").field("outcome", &self.outcome).finish_non_exhaustive()
    }
}
