//! Puts runs on one clock.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use crate::statistics::{extremes, median};
use crate::{Phases, Run, Task, TransferError, ensure};

/// The stretch of each run that is learnt from and judged.
///
/// The phases are found on the run's first parameter, by [`Phases::of`]. A run that lacks the
/// phase, such as one that never ignites, is taken whole.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Window {
    /// All of it. A late start then shows, and can be the fault.
    #[default]
    Whole,
    /// From the detected ignition on, for recordings that begin at no fixed moment.
    Ignition,
    /// The start-up.
    Startup,
    /// Rated running.
    Rated,
    /// The shutdown.
    Shutdown,
}

impl Window {
    /// Every window.
    pub const ALL: &[Window] =
        &[Window::Whole, Window::Ignition, Window::Startup, Window::Rated, Window::Shutdown];

    /// The name that [`FromStr`] reads.
    pub fn name(self) -> &'static str {
        ["whole", "ignition", "startup", "rated", "shutdown"][self as usize]
    }

    fn span(self, run: &Run) -> Option<Range<f64>> {
        let phases = || Phases::of(&run.curves()[0]);
        match self {
            Window::Whole => None,
            Window::Ignition => Some(phases()?.ignition()..run.span().end),
            Window::Startup => Some(phases()?.startup()),
            Window::Rated => Some(phases()?.rated()),
            Window::Shutdown => phases()?.shutdown(),
        }
    }
}

impl fmt::Display for Window {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        to.pad(self.name())
    }
}

impl FromStr for Window {
    type Err = TransferError;

    fn from_str(text: &str) -> Result<Self, TransferError> {
        ensure::named("window", Window::ALL, Window::name, text)
    }
}

/// Where time 0 lies in a run.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Framing {
    window: Window,
    clock: Option<SharedClock>,
}

/// A clock that the labelled runs share. A run on it that starts late has a gap, and is not early
/// in all that follows.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SharedClock {
    zero: f64,
    /// A run is on the clock if it starts or ends at about the usual time.
    starts: Range<f64>,
    ends: Range<f64>,
}

impl Framing {
    pub(crate) fn fit(task: &Task, window: Window) -> Self {
        let spans: Vec<_> = task.domains().flat_map(|d| d.runs()).map(Run::span).collect();
        let reach = median(spans.iter().map(|span| span.end - span.start)) / 4.0;
        let about = |usual: f64| usual - reach..usual + reach;
        let starts = about(median(spans.iter().map(|span| span.start)));
        let ends = about(median(spans.iter().map(|span| span.end)));
        let near: Vec<f64> =
            spans.iter().map(|s| s.start).filter(|at| starts.contains(at)).collect();
        let shared = window == Window::Whole && near.len() * 10 >= spans.len() * 9;
        Framing {
            window,
            clock: shared.then(|| SharedClock { zero: extremes(near).0, starts, ends }),
        }
    }

    pub(crate) fn window(&self) -> Window {
        self.window
    }

    /// The window of `run` with time counted from its beginning, and that moment on the run's own
    /// clock.
    pub(crate) fn frame(&self, run: &Run) -> (Run, f64) {
        if let Some(span) = self.window.span(run) {
            return (run.cut(&span).shifted(span.start), span.start);
        }
        let Range { start, end } = run.span();
        let zero = match &self.clock {
            Some(clock) if clock.starts.contains(&start) || clock.ends.contains(&end) => clock.zero,
            _ => start,
        };
        (run.shifted(zero), zero)
    }

    pub(crate) fn frame_task(&self, task: &Task) -> Task {
        task.map_domains(|domain| domain.map_runs(|run| self.frame(run).0))
    }
}
