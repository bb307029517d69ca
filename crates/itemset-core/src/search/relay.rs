//! Passing blocks from several workers to one output, in ticket order and bounded memory.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::collect::{Block, Flow, Halt, Outlet};
use crate::Output;

/// The output's thread is woken once this many bytes wait for it. Waking it for every small
/// ticket would cost more than the ticket did.
const WAKE_AT: usize = 4 << 20;
/// The first blocks wake it anyway, so that the first results of a slow search arrive early.
const EAGER_BLOCKS: usize = 64;

#[derive(Default)]
struct Ticket<B> {
    blocks: Vec<B>,
    complete: bool,
}

struct State<B> {
    /// The tickets from the first that has not been taken in full.
    tickets: VecDeque<Ticket<B>>,
    first: u64,
    /// Blocks that are next in order, and their size.
    ready: Vec<B>,
    ready_bytes: usize,
    /// The size of all blocks that have not been delivered.
    waiting_bytes: usize,
    spare: Vec<B>,
    sent: usize,
    workers: usize,
    closed: bool,
}

pub(super) struct Relay<B> {
    state: Mutex<State<B>>,
    budget: usize,
    has_blocks: Condvar,
    has_room: Condvar,
}

impl<B: Block> Relay<B> {
    /// Workers that are ahead wait once `budget` bytes are undelivered.
    pub(super) fn new(workers: usize, budget: usize) -> Self {
        let state = State {
            tickets: VecDeque::new(),
            first: 0,
            ready: Vec::new(),
            ready_bytes: 0,
            waiting_bytes: 0,
            spare: Vec::new(),
            sent: 0,
            workers,
            closed: false,
        };
        Relay {
            state: Mutex::new(state),
            budget,
            has_blocks: Condvar::new(),
            has_room: Condvar::new(),
        }
    }

    fn lock(&self) -> MutexGuard<'_, State<B>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// One worker's end. Each of the workers must take one, and drop it when it is done.
    pub(super) fn sender(&self) -> Sender<'_, B> {
        Sender { relay: self, ticket: None }
    }

    /// Delivers blocks until the workers are done, the output ends or `check` halts.
    pub(super) fn drain(&self, output: &mut Output<'_>, check: impl Fn() -> Flow) -> Flow {
        // However this ends, a panic in the sink included, no worker may be left waiting.
        let _closer = Sender { relay: self, ticket: Some(u64::MAX) };
        let mut state = self.lock();
        loop {
            if state.ready.is_empty() {
                if state.workers == 0 || state.closed {
                    return Ok(());
                }
                state = self.has_blocks.wait(state).unwrap_or_else(PoisonError::into_inner);
                continue;
            }
            let (mut blocks, bytes) =
                (std::mem::take(&mut state.ready), std::mem::take(&mut state.ready_bytes));
            drop(state);
            blocks
                .iter_mut()
                .try_for_each(|block| output.send(block, false).and_then(|()| check()))?;
            state = self.lock();
            state.waiting_bytes -= bytes;
            state.spare.append(&mut blocks);
            self.has_room.notify_all();
        }
    }
}

pub(super) struct Sender<'a, B: Block> {
    relay: &'a Relay<B>,
    /// The ticket that has been begun and not ended.
    ticket: Option<u64>,
}

impl<B: Block> Outlet<B> for Sender<'_, B> {
    fn begin(&mut self, ticket: u64) {
        self.ticket = Some(ticket);
    }

    fn send(&mut self, block: &mut B, last: bool) -> Flow {
        let (relay, Some(ticket)) = (self.relay, self.ticket) else { return Ok(()) };
        let mut guard = relay.lock();
        let state = &mut *guard;
        let place = (ticket - state.first) as usize;
        if state.tickets.len() <= place {
            state.tickets.resize_with(place + 1, Ticket::default);
        }
        if block.bytes() > 0 {
            state.waiting_bytes += block.bytes();
            state.sent += 1;
            state.tickets[place]
                .blocks
                .push(std::mem::replace(block, state.spare.pop().unwrap_or_default()));
        }
        state.tickets[place].complete = last;
        self.ticket = self.ticket.filter(|_| !last);

        let first_before = state.first;
        while let Some(front) = state.tickets.front_mut() {
            state.ready_bytes += front.blocks.iter().map(B::bytes).sum::<usize>();
            state.ready.append(&mut front.blocks);
            if !front.complete {
                break;
            }
            state.tickets.pop_front();
            state.first += 1;
        }
        if state.first > first_before && state.waiting_bytes > relay.budget {
            relay.has_room.notify_all();
        }
        let pressing = state.sent <= EAGER_BLOCKS || state.waiting_bytes > relay.budget;
        if state.ready_bytes >= WAKE_AT || state.ready_bytes > 0 && pressing {
            relay.has_blocks.notify_one();
        }

        // The worker on the first ticket waits only for the output, so there is always progress.
        let must_wait = |state: &mut State<B>| {
            let backlog =
                if ticket <= state.first { state.ready_bytes } else { state.waiting_bytes };
            !state.closed && backlog > relay.budget
        };
        let state =
            relay.has_room.wait_while(guard, must_wait).unwrap_or_else(PoisonError::into_inner);
        if state.closed { Err(Halt::Stopped) } else { Ok(()) }
    }
}

impl<B: Block> Drop for Sender<'_, B> {
    /// A ticket that is left unfinished would hold up all after it, so it closes the relay.
    fn drop(&mut self) {
        let mut state = self.relay.lock();
        state.workers = state.workers.saturating_sub(1);
        state.closed |= self.ticket.is_some();
        self.relay.has_blocks.notify_one();
        self.relay.has_room.notify_all();
    }
}
