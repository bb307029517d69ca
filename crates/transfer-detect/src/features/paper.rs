use ndarray::Array1;

use super::FeatureExtractor;
use crate::Curve;
use crate::phases::SETTLED;
use crate::statistics::{deviation, greatest, mean};

const NAMES: [&str; 10] = [
    "start-up time",
    "steady value",
    "rise rate",
    "mean slope",
    "slope deviation",
    "mean",
    "maximum",
    "minimum",
    "swing rate",
    "deviation",
];

/// The paper's features of a start-up.
///
/// | Symbol | Name | Definition |
/// |---|---|---|
/// | T | start-up time | Time until the denoised curve stays within 5% of the rise from R |
/// | R | steady value | Mean of the last tenth of the samples |
/// | d(R) | rise rate | (R − first value) / T |
/// | E(d) | mean slope | Mean of the slopes between neighbouring samples |
/// | S(d) | slope deviation | Their standard deviation |
/// | E | mean | |
/// | Max | maximum | |
/// | Min | minimum | |
/// | d(M) | swing rate | (Max − Min) / the time between them |
/// | S | deviation | Standard deviation of the values |
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum PaperFeatures {
    /// The first five, which the paper's classifiers use.
    #[default]
    Expert,
    /// All ten.
    All,
}

impl PaperFeatures {
    fn count(self) -> usize {
        match self {
            PaperFeatures::Expert => 5,
            PaperFeatures::All => NAMES.len(),
        }
    }
}

impl FeatureExtractor for PaperFeatures {
    fn names(&self) -> Vec<String> {
        NAMES[..self.count()].iter().map(|&name| name.into()).collect()
    }

    fn extract(&self, curve: &Curve) -> Array1<f64> {
        let (times, values) = (curve.times(), curve.values());
        let last = values.len() - 1;
        let steady = mean(&values[last - last / 10..]);
        let rise = steady - values[0];
        let unsettled = |value: &f64| (value - steady).abs() > SETTLED * rise.abs();
        let settled = curve.denoised().iter().rposition(unsettled).map_or(1, |index| index + 1);
        let startup = times[settled.min(last)] - curve.start();
        let slope =
            |index: usize| (values[index + 1] - values[index]) / (times[index + 1] - times[index]);
        let slopes: Vec<f64> = (0..last).map(slope).collect();
        let (top, maximum) = greatest(values.iter().copied());
        let (bottom, _) = greatest(values.iter().map(|value| -value));
        let swing = (maximum - values[bottom]) / (times[top] - times[bottom]).abs();
        let all = [
            startup,
            steady,
            rise / startup,
            mean(&slopes),
            deviation(&slopes),
            mean(values),
            maximum,
            values[bottom],
            if top == bottom { 0.0 } else { swing },
            deviation(values),
        ];
        all.into_iter().take(self.count()).collect()
    }
}
