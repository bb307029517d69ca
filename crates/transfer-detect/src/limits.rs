//! The classic checks, which learn from normal curves only: red lines and the envelope.
//!
//! ```
//! use transfer_detect::limits::Limits;
//! use transfer_detect::{Curve, Domain, Judge, Label};
//!
//! let mut engine = Domain::new("engine");
//! engine.push(Curve::sampled(1.0, &[0.0, 4.0, 10.0])?, Label::Normal);
//! engine.push(Curve::sampled(1.0, &[0.0, 6.0, 11.0])?, Label::Normal);
//! let late = Curve::sampled(1.0, &[0.0, 1.0, 10.0])?.into();
//!
//! assert_eq!(Limits::red_lines().fit(&engine)?.judge(&late)?.label(), Label::Normal);
//! assert_eq!(Limits::envelope().fit(&engine)?.judge(&late)?.label(), Label::Abnormal);
//! # Ok::<(), transfer_detect::TransferError>(())
//! ```

use crate::band::Band;
use crate::saved::{Consistent, Saved};
use crate::statistics::greatest;
use crate::{Curve, Domain, Judge, Reason, Run, TransferError, Verdict, ensure};

/// Limits from the normal curves' extremes, widened by a margin. Times are taken as they are, so
/// the runs must share a clock; [`CurveDetector`](crate::CurveDetector) sees to that.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Limits {
    over_time: bool,
    margin: f64,
}

impl Limits {
    /// Constant limits for each parameter, with a margin of 0.05.
    pub fn red_lines() -> Self {
        Limits { over_time: false, margin: 0.05 }
    }

    /// Limits at each moment, with a margin of 1.
    pub fn envelope() -> Self {
        Limits { over_time: true, margin: 1.0 }
    }

    /// Widens the band on each side by `margin` times its width there, or its mean width if that
    /// is more. 0 is the paper's strict band, which noise alone crosses.
    ///
    /// # Errors
    /// If `margin` is negative or not finite.
    pub fn with_margin(self, margin: f64) -> Result<Self, TransferError> {
        Ok(Limits { margin: ensure::non_negative("the margin", margin)?, ..self })
    }

    /// Learns the limits from the domain's normal runs.
    ///
    /// # Errors
    /// If there are fewer than two, or the runs differ in their number of parameters.
    pub fn fit(&self, domain: &Domain) -> Result<LimitsModel, TransferError> {
        let parameters = 0..domain.check_as_target()?;
        let bands = parameters.map(|parameter| self.band(&domain.normal_curves(parameter)));
        Ok(LimitsModel(Saved(bands.collect())))
    }

    fn band(&self, normal: &[&Curve]) -> Band {
        let mut band = if self.over_time { Band::envelope(normal) } else { Band::constant(normal) };
        band.widen(self.margin);
        band
    }
}

/// Fitted [`Limits`]. One sample of one parameter outside them is an alarm.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct LimitsModel(Saved<Vec<Band>>);

impl Consistent for Vec<Band> {
    fn is_consistent(&self) -> bool {
        self.iter().all(Band::is_whole)
    }
}

impl Judge for LimitsModel {
    fn judge(&self, run: &Run) -> Result<Verdict, TransferError> {
        run.expect_parameters(self.0.len())?;
        let worst: Vec<_> = self.0.iter().zip(run.curves()).map(|(b, c)| b.worst(c)).collect();
        let excess: Vec<f64> = worst.iter().map(|(_, place)| place.abs() - 1.0).collect();
        Ok(Verdict::explained(greatest(excess.iter().copied()).1, &excess, |parameter| {
            let (time, place) = worst[parameter];
            Reason::new(parameter, "value", time..time, place)
        }))
    }
}
