//! Whether a run has as much data as the labelled runs had.

use std::ops::Range;

use crate::statistics::{extremes, greatest};
use crate::{Curve, Domain, Reason, Run, Task, Verdict};

/// The lengths and gaps of a framed task's runs.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Coverage {
    shortest: f64,
    longest: f64,
    /// For each parameter, the longest time without a value that still lets a run be cleared.
    silences: Vec<f64>,
}

/// The longest stretch between 0 and `end` in which the curve has no value.
fn silence(curve: &Curve, end: f64) -> Range<f64> {
    let (mut longest, mut last) = (0.0..0.0, 0.0);
    for &time in curve.times().iter().filter(|&&time| 0.0 < time && time < end).chain([&end]) {
        if time - last > longest.end - longest.start {
            longest = last..time;
        }
        last = time;
    }
    longest
}

impl Coverage {
    pub(crate) fn fit(task: &Task, parameters: usize) -> Self {
        let runs = || task.domains().flat_map(Domain::runs);
        let (shortest, longest) = extremes(runs().map(|run| run.span().end));
        let allowed = |parameter: usize| {
            let seen = runs().map(|run| silence(&run.curves()[parameter], shortest));
            (1.5 * greatest(seen.map(|gap| gap.end - gap.start)).1).max(shortest / 2.0)
        };
        Coverage { shortest, longest, silences: (0..parameters).map(allowed).collect() }
    }

    pub(crate) fn is_unusual(&self, run: &Run) -> bool {
        !(0.75 * self.shortest..=1.25 * self.longest).contains(&run.span().end)
    }

    /// An alarm if a parameter is silent for over half of the run. Gaps are filled with what is
    /// normal, so an aborted run or a dead sensor would otherwise pass.
    pub(crate) fn alarm(&self, run: &Run) -> Option<Verdict> {
        let gaps: Vec<_> = run.curves().iter().map(|curve| silence(curve, self.shortest)).collect();
        let excess = gaps.iter().zip(&self.silences).map(|(gap, most)| gap.end - gap.start - most);
        let excess: Vec<f64> = excess.collect();
        let reason =
            |parameter: usize| Reason::new(parameter, "no data", gaps[parameter].clone(), f64::NAN);
        excess.iter().any(|&over| over > 0.0).then(|| Verdict::explained(1.0, &excess, reason))
    }
}
