//! Paper 1's state-transition method, as published.
//!
//! It suits what the paper had: clean steps within a few frames of their commands. On other data
//! use the [`Associator`](crate::Associator).
//!
//! ```
//! use transition_assoc::{Channel, Clock, CommandLog, Recording};
//! use transition_assoc::overlap::Overlap;
//!
//! let bus = (0..200).map(|frame| if frame < 122 { 0.0 } else { 28.0 }).collect();
//! let recording = Recording::new(Clock::regular(200, 1.0)?, vec![Channel::new("bus", bus)])?;
//! let log = CommandLog::new([(40.0, "arm"), (120.0, "power on")])?;
//!
//! let table = Overlap::default().degrees(&recording, &log)?;
//! // Frames 117 to 123 and 119 to 125 have five in common.
//! assert_eq!(table.rules().collect::<Vec<_>>(), [("power on", "bus", 5)]);
//! # Ok::<(), transition_assoc::AssocError>(())
//! ```

mod detector;

use std::ops::Range;

use telemetry_prep::{Clock, CommandLog, Recording};

pub use detector::PaperDetector;

use crate::{AssocError, Transition, TransitionDetector};

/// Paper 1's association: the frames that two parameters' dilated transitions have in common.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Overlap<D = PaperDetector> {
    detector: D,
    dilation: usize,
    min_association: usize,
}

impl Default for Overlap {
    fn default() -> Self {
        Overlap { detector: PaperDetector::default(), dilation: 3, min_association: 2 }
    }
}

impl<D: TransitionDetector> Overlap<D> {
    /// Sets the detector.
    #[must_use]
    pub fn with_detector<E: TransitionDetector>(self, detector: E) -> Overlap<E> {
        Overlap { detector, dilation: self.dilation, min_association: self.min_association }
    }

    /// Sets the paper's `m`: the frames marked on each side of a transition or firing (default 3).
    #[must_use]
    pub fn with_dilation(self, frames: usize) -> Self {
        Overlap { dilation: frames, ..self }
    }

    /// Sets the paper's MA: a rule's degree must exceed it (default 2).
    #[must_use]
    pub fn with_min_association(self, degree: usize) -> Self {
        Overlap { min_association: degree, ..self }
    }

    /// Builds the 0/1 matrix, whose columns give the degrees.
    ///
    /// # Errors
    /// If the log lies wholly outside the recording's time.
    pub fn degrees(
        &self,
        recording: &Recording,
        log: &CommandLog,
    ) -> Result<DegreeTable, AssocError> {
        let clock = recording.clock();
        log.count_unobserved(clock)?;
        let commands = log.firings().into_iter().map(|times| {
            let observed = times.into_iter().filter(|&time| clock.run_at(time).is_some());
            self.dilate(clock, observed.map(|time| clock.frame_at(time)))
        });
        let transitions = self.detector.detect_all(recording);
        let channels =
            transitions.iter().map(|found| self.dilate(clock, found.iter().map(Transition::frame)));
        let channel_names = recording.channels().iter().map(|channel| channel.name().to_owned());
        Ok(DegreeTable {
            names: log.names().iter().cloned().chain(channel_names).collect(),
            columns: commands.chain(channels).collect(),
            commands: log.names().len(),
            min_association: self.min_association,
        })
    }

    fn dilate(&self, clock: &Clock, frames: impl Iterator<Item = usize>) -> Vec<Range<usize>> {
        let mut ones: Vec<Range<usize>> = Vec::new();
        for frame in frames {
            let runs = clock.runs();
            let Some(run) = runs.get(runs.partition_point(|run| run.end <= frame)) else { break };
            let start = frame.saturating_sub(self.dilation).max(run.start);
            let end = frame.saturating_add(self.dilation).min(run.end - 1) + 1;
            match ones.last_mut() {
                Some(last) if start <= last.end => last.end = last.end.max(end),
                _ => ones.push(start..end),
            }
        }
        ones
    }
}

/// Paper 1's 0/1 matrix and the degrees of association between its columns: first the commands,
/// then the channels.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DegreeTable {
    names: Vec<String>,
    columns: Vec<Vec<Range<usize>>>,
    commands: usize,
    min_association: usize,
}

impl DegreeTable {
    /// The name of each column.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The frames at which a column is 1. A column that does not exist has none.
    pub fn ones(&self, column: usize) -> &[Range<usize>] {
        self.columns.get(column).map_or(&[], Vec::as_slice)
    }

    /// The dot product of two columns.
    pub fn degree(&self, first: usize, second: usize) -> usize {
        let (mut left, mut right) = (self.ones(first), self.ones(second));
        let mut shared = 0;
        while let ([a, more_left @ ..], [b, more_right @ ..]) = (left, right) {
            shared += a.end.min(b.end).saturating_sub(a.start.max(b.start));
            if a.end < b.end { left = more_left } else { right = more_right }
        }
        shared
    }

    /// Each command and channel whose degree exceeds MA, with the degree.
    pub fn rules(&self) -> impl Iterator<Item = (&str, &str, usize)> {
        self.above_minimum(0..self.commands)
    }

    /// Each two channels whose degree exceeds MA, with the degree.
    pub fn channel_pairs(&self) -> impl Iterator<Item = (&str, &str, usize)> {
        self.above_minimum(self.commands..self.names.len())
    }

    fn above_minimum(&self, rows: Range<usize>) -> impl Iterator<Item = (&str, &str, usize)> {
        let pairs = rows.flat_map(|row| {
            (self.commands.max(row + 1)..self.names.len()).map(move |column| (row, column))
        });
        pairs
            .map(|(row, column)| {
                (&*self.names[row], &*self.names[column], self.degree(row, column))
            })
            .filter(|&(_, _, degree)| degree > self.min_association)
    }
}
