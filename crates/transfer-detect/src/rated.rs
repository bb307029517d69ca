use crate::Curve;
use crate::statistics::{divisor, extremes};

/// Rated normalisation: maps the lowest and highest values of an engine type's normal curves,
/// denoised, to 0 and 1, so that types of different size can be compared.
///
/// ```
/// use transfer_detect::{Curve, RatedScale};
///
/// let spiked = Curve::sampled(1.0, &[10.0, 10.0, 30.0, 30.0, 900.0, 30.0, 30.0, 30.0])?;
/// let scale = RatedScale::fit([&spiked]);
/// assert_eq!(scale.apply(&Curve::sampled(1.0, &[10.0, 35.0])?).values(), [0.0, 1.25]);
/// # Ok::<(), transfer_detect::TransferError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct RatedScale {
    low: f64,
    high: f64,
}

impl RatedScale {
    /// Denoises with a running median of five. If the curves are flat, values are only shifted.
    pub fn fit<'a>(normal: impl IntoIterator<Item = &'a Curve>) -> Self {
        let (low, high) = extremes(normal.into_iter().flat_map(Curve::denoised));
        RatedScale { low, high }
    }

    /// The curve in rated units.
    pub fn apply(&self, curve: &Curve) -> Curve {
        let width = divisor(self.high - self.low, self.low);
        curve.map_values(|value| (value - self.low) / width)
    }
}
