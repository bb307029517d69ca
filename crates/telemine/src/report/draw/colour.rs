//! Colours that stay apart in each kind of colour blindness: Okabe and Ito's, and two ramps.

pub(crate) const BLUE: &str = "#0072b2";
pub(crate) const RED: &str = "#d55e00";
pub(crate) const GREEN: &str = "#009e73";
pub(crate) const ORANGE: &str = "#e69f00";
pub(crate) const PURPLE: &str = "#cc79a7";
pub(crate) const SKY: &str = "#56b4e9";
pub(crate) const SERIES: [&str; 6] = [BLUE, ORANGE, GREEN, PURPLE, SKY, RED];

pub(crate) const INK: &str = "#1c2530";
pub(crate) const SLATE: &str = "#5a6675";
pub(crate) const GREY: &str = "#9aa5b1";
pub(crate) const GRID: &str = "#e2e6eb";
pub(crate) const WASH: &str = "#f3f5f7";
pub(crate) const WHITE: &str = "#fff";

/// Where `value` lies in a range, from 0 to 1. In a range of one value it is 1.
pub(crate) fn share(value: f64, (low, high): (f64, f64)) -> f64 {
    let share = (value - low) / (high - low);
    if share.is_nan() { 1.0 } else { share.clamp(0.0, 1.0) }
}

/// Pale to deep blue, for a share from 0 to 1.
pub(crate) fn blues(share: f64) -> String {
    format!("#{:x}", colorous::BLUES.eval_continuous(0.3 + 0.6 * share))
}

/// Yellow through green to violet, for a share from 0 to 1.
pub(crate) fn viridis(share: f64) -> String {
    format!("#{:x}", colorous::VIRIDIS.eval_continuous(0.92 * (1.0 - share)))
}
