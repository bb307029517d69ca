//! A recording and its commands as baskets, for paper 1's FP-Growth baseline.

use itemset_core::{Catalogue, Item, Transactions, TransactionsBuilder};

use crate::error::positive;
use crate::{Channel, Clock, CommandLog, PrepError, Recording, parallel, statistics};

/// Makes a basket of each frame in which something happens: the channels that changed, as
/// `channel=NAME`, and the commands in effect, as `command=NAME`.
///
/// ```
/// use telemetry_prep::baskets::FrameBaskets;
/// use telemetry_prep::{Channel, Clock, CommandLog, Recording};
///
/// let bus = Channel::new("bus", [vec![0.0; 41], vec![28.0; 59]].concat());
/// let recording = Recording::new(Clock::regular(100, 1.0)?, vec![bus])?;
/// let log = CommandLog::new([(40.0, "on")])?;
/// let baskets = FrameBaskets::default().with_hold(1).apply(&recording, &log)?;
/// let labels = baskets.row(1).items.iter().map(|&item| baskets.catalogue().label(item));
/// assert!(baskets.len() == 2 && labels.eq(["channel=bus", "command=on"]));
/// # Ok::<(), telemetry_prep::PrepError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FrameBaskets {
    deviations: f64,
    hold: usize,
}

impl Default for FrameBaskets {
    fn default() -> Self {
        FrameBaskets { deviations: 3.0, hold: 3 }
    }
}

impl FrameBaskets {
    /// The attribute of items that are channels.
    pub const CHANNEL: &str = "channel";
    /// The attribute of items that are commands.
    pub const COMMAND: &str = "command";

    /// Sets how many standard deviations of a channel's first difference make a change (default
    /// 3). Differences beyond 6 are left out of that deviation.
    ///
    /// # Errors
    /// If it is not above zero.
    pub fn with_deviations(self, deviations: f64) -> Result<Self, PrepError> {
        Ok(FrameBaskets { deviations: positive("the number of deviations", deviations)?, ..self })
    }

    /// Sets for how many frames after its own a command is in effect (default 3).
    #[must_use]
    pub fn with_hold(self, frames: usize) -> Self {
        FrameBaskets { hold: frames, ..self }
    }

    /// The baskets of a recording. A change across a logging gap is none.
    ///
    /// # Errors
    /// If there are more baskets than [`Transactions`] can hold.
    pub fn apply(
        &self,
        recording: &Recording,
        log: &CommandLog,
    ) -> Result<Transactions, PrepError> {
        let changes = parallel::map(recording.channels(), |channel| {
            (channel.name(), self.changes(channel, recording.clock()))
        });
        self.apply_to_changes(changes, recording.clock(), log)
    }

    /// Like [`apply`](Self::apply), with each channel's changed frames found by the caller.
    ///
    /// # Errors
    /// If there are more baskets than [`Transactions`] can hold.
    pub fn apply_to_changes<'a>(
        &self,
        changes: impl IntoIterator<Item = (&'a str, impl IntoIterator<Item = usize>)>,
        clock: &Clock,
        log: &CommandLog,
    ) -> Result<Transactions, PrepError> {
        let mut catalogue = Catalogue::new();
        let mut happenings: Vec<(usize, Item)> = Vec::new();
        for (channel, frames) in changes {
            let item = catalogue.intern_level(Self::CHANNEL, channel);
            happenings.extend(frames.into_iter().map(|frame| (frame, item)));
        }
        let commands: Vec<Item> =
            log.names().iter().map(|name| catalogue.intern_level(Self::COMMAND, name)).collect();
        for (&time, &command) in log.times().iter().zip(log.commands()) {
            let Some(run) = clock.run_at(time) else { continue };
            let frames =
                (clock.frame_at(time)..clock.runs()[run].end).take(self.hold.saturating_add(1));
            happenings.extend(frames.map(|frame| (frame, commands[command])));
        }
        happenings.sort_unstable();
        let (mut builder, mut items) = (TransactionsBuilder::from_catalogue(catalogue), Vec::new());
        for frame in happenings.chunk_by(|a, b| a.0 == b.0) {
            items.clear();
            items.extend(frame.iter().map(|happening| happening.1));
            builder.push(&items, 1)?;
        }
        Ok(builder.build())
    }

    fn changes(&self, channel: &Channel, clock: &Clock) -> Vec<usize> {
        let values = channel.values();
        // Each frame with its step. They are worked out twice, which is cheaper than keeping them.
        let steps = clock.runs().iter().flat_map(|run| {
            let present = run.clone().filter(|&frame| !values[frame].is_nan());
            let neighbours = present.clone().zip(present.skip(1));
            neighbours.map(|(before, frame)| (frame, values[frame] - values[before]))
        });
        let noise = statistics::trimmed_deviation(steps.clone().map(|step| step.1).collect());
        let threshold = if channel.states().is_some() { 0.0 } else { self.deviations * noise };
        steps.filter(|step| step.1.abs() > threshold).map(|step| step.0).collect()
    }
}
