use std::ops::Range;

use crate::Curve;
use crate::statistics::{greatest, median};

/// A curve has settled once it stays this close to its level, as a share of its rise.
pub(crate) const SETTLED: f64 = 0.05;

/// The stretches of a firing: start-up, rated running and shutdown.
///
/// ```
/// use transfer_detect::{Curve, Phases};
///
/// let speed = [0, 0, 0, 0, 3, 6, 9, 9, 9, 9, 9, 9, 9, 4, 0, 0].map(f64::from);
/// let phases = Phases::of(&Curve::sampled(1.0, &speed)?).expect("the speed rises");
/// assert_eq!(phases.startup(), 3.0..6.0);
/// assert_eq!(phases.rated(), 6.0..12.0);
/// assert_eq!(phases.shutdown(), Some(12.0..15.0));
/// # Ok::<(), transfer_detect::TransferError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Phases {
    ignition: f64,
    settled: f64,
    cutoff: f64,
    end: f64,
}

impl Phases {
    /// Splits a curve that starts at rest and then rises or falls to a level. `None` if it never
    /// leaves its noise.
    pub fn of(curve: &Curve) -> Option<Self> {
        let (times, smooth) = (curve.times(), curve.denoised());
        let rest = median(smooth.iter().copied().take(3));
        let jumps = curve.values().array_windows().map(|[before, after]| (after - before).abs());
        // For Gaussian noise the median jump is 0.95 standard deviations.
        let noise = median(jumps);
        let away: Vec<f64> = smooth.iter().map(|value| (value - rest).abs()).collect();
        let peak = greatest(away.iter().copied()).1;
        if peak <= 6.0 * noise {
            return None;
        }
        let running = |&index: &usize| away[index] > 0.2 * peak;
        let risen = (0..away.len()).find(running)?;
        let quiet = (2.0 * noise).min(0.02 * peak);
        let ignition = (0..risen).rfind(|&index| away[index] <= quiet).unwrap_or(0);

        let level = median((0..away.len()).filter(running).map(|index| smooth[index]));
        let band = (SETTLED * (level - rest).abs()).max(3.0 * noise);
        let steady = |&index: &usize| (smooth[index] - level).abs() <= band;
        let last = away.len() - 1;
        let reached = (risen..=last).find(steady).unwrap_or(last);
        let cutoff = (reached..=last).rfind(steady).unwrap_or(last);
        // A disturbance in the later half belongs to rated running, not to the start-up.
        let unsteady = (reached..reached.midpoint(cutoff)).rfind(|index| !steady(index));
        let settled = unsteady.map_or(reached, |index| index + 1);
        let [ignition, settled, cutoff, end] = [ignition, settled, cutoff, last].map(|i| times[i]);
        Some(Phases { ignition, settled, cutoff, end })
    }

    /// The last moment at rest.
    pub fn ignition(&self) -> f64 {
        self.ignition
    }

    /// From ignition until the curve stays within 5% of its level.
    pub fn startup(&self) -> Range<f64> {
        self.ignition..self.settled
    }

    /// From then until it leaves that level for good, or ends.
    pub fn rated(&self) -> Range<f64> {
        self.settled..self.cutoff
    }

    /// The rest, unless the curve ends at its level.
    pub fn shutdown(&self) -> Option<Range<f64>> {
        (self.cutoff < self.end).then_some(self.cutoff..self.end)
    }
}
