use telemetry_prep::Clock;
use telemetry_prep::clean::{Fill, PaperSpikes};

use crate::error::checked;
use crate::statistics::{deviation, mean, trimmed_deviation};
use crate::{AssocError, Transition, TransitionDetector};

/// Paper 1's cleaning and its test for a transition.
///
/// A frame is a candidate if its first difference exceeds `n` standard deviations of the leading
/// differences. It is a transition if the means of the windows before and after it differ by more
/// than `n` times the standard deviation of either.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PaperDetector {
    level: f64,
    leading: usize,
    window: usize,
}

impl Default for PaperDetector {
    fn default() -> Self {
        PaperDetector { level: 3.0, leading: 1000, window: 20 }
    }
}

impl PaperDetector {
    /// Sets the paper's `n` (default 3).
    ///
    /// # Errors
    /// If it is not a positive number.
    pub fn with_level(self, n: f64) -> Result<Self, AssocError> {
        let level = checked("the level", n, n, n > 0.0 && n.is_finite(), "a positive number")?;
        Ok(PaperDetector { level, ..self })
    }

    /// Sets the frames of the leading stretch (default 1,000, and never over a tenth of the
    /// recording) and of each window (default 20). The paper gives neither.
    ///
    /// # Errors
    /// If either is below 2.
    pub fn with_lengths(self, leading: usize, window: usize) -> Result<Self, AssocError> {
        let least = leading.min(window);
        let detector = PaperDetector { leading, window, ..self };
        checked("a length", detector, least as f64, least >= 2, "at least 2 frames")
    }

    fn threshold(&self, values: &[f64]) -> f64 {
        let leading = values.windows(2).take(self.leading.min(values.len() / 10));
        self.level * trimmed_deviation(leading.map(|pair| pair[1] - pair[0]).collect())
    }
}

impl TransitionDetector for PaperDetector {
    fn detect(&self, clock: &Clock, values: &[f64]) -> Vec<Transition> {
        let mut values = values[..values.len().min(clock.len())].to_vec();
        Fill::neighbour().apply(&mut values);
        PaperSpikes::default().remove(&mut values);
        let threshold = self.threshold(&values);
        let mut found = Vec::new();
        for run in clock.runs() {
            let end = run.end.min(values.len());
            let jumps = |&frame: &usize| (values[frame] - values[frame - 1]).abs() > threshold;
            for frame in (run.start + 1..end).filter(jumps) {
                let left = &values[frame.saturating_sub(self.window).max(run.start)..frame];
                let right = &values[frame..frame.saturating_add(self.window).min(end)];
                let (before, after) = (mean(left), mean(right));
                let strength = (after - before).abs() / deviation(left).min(deviation(right));
                if strength > self.level {
                    let step = Transition::new(frame, clock.times()[frame], before, after);
                    found.push(step.with_strength(strength));
                }
            }
        }
        found
    }
}
