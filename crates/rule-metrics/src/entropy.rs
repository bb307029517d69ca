//! Entropy weights: a measure counts for as much as it tells the rules apart.

use crate::kernels::{self, Scale};
use crate::{Orientation, RuleError};

/// Values this close, relative to their size, differ only by rounding.
const ROUNDING: f64 = 1e-12;

/// The extent of one column, turned so that more is better.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Extent {
    /// The worst and best values, of which either may be infinite.
    all: (f64, f64),
    finite: (f64, f64),
}

impl Extent {
    const NONE: (f64, f64) = (f64::INFINITY, f64::NEG_INFINITY);
    pub(crate) const EMPTY: Self = Self { all: Self::NONE, finite: Self::NONE };

    pub(crate) fn of(values: &[f64], orientation: Orientation) -> Self {
        let all = kernels::extremes(values, orientation.sign());
        if all.0.is_finite() && all.1.is_finite() {
            return Self { all, finite: all };
        }
        let finite =
            values.iter().filter(|value| value.is_finite()).map(|v| v * orientation.sign());
        Self { all, finite: finite.fold(Self::NONE, |span, value| widen(span, (value, value))) }
    }

    pub(crate) fn merge(self, other: Self) -> Self {
        Self { all: widen(self.all, other.all), finite: widen(self.finite, other.finite) }
    }

    /// The best value, in the column's own orientation.
    pub(crate) fn best(self, orientation: Orientation) -> f64 {
        self.all.1 * orientation.sign()
    }

    fn is_flat((worst, best): (f64, f64)) -> bool {
        let spread = best - worst;
        best <= worst || spread.is_finite() && spread <= ROUNDING * best.abs().max(worst.abs())
    }

    fn scale(self, orientation: Orientation) -> Scale {
        let (worst, best) = self.finite;
        let (zero, width) = if worst > best {
            (0.0, 1.0)
        } else if !Self::is_flat(self.finite) {
            (worst, best - worst)
        } else if self.all.1 == f64::INFINITY {
            (best, best.abs().max(1.0))
        } else {
            (worst - worst.abs().max(1.0), worst.abs().max(1.0))
        };
        let slope = width.recip().clamp(f64::MIN_POSITIVE, f64::MAX);
        Scale { zero: zero * orientation.sign(), slope: slope * orientation.sign() }
    }
}

fn widen(first: (f64, f64), second: (f64, f64)) -> (f64, f64) {
    (first.0.min(second.0), first.1.max(second.1))
}

/// The running sums from which one column's entropy follows.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ColumnEntropy {
    scale: Scale,
    constant: bool,
    mass: f64,
    information: f64,
}

impl ColumnEntropy {
    pub(crate) fn new(extent: Extent, orientation: Orientation) -> Self {
        let constant = Extent::is_flat(extent.all);
        Self { scale: extent.scale(orientation), constant, mass: 0.0, information: 0.0 }
    }

    pub(crate) fn add(&mut self, values: &[f64]) {
        let (mass, information) = kernels::entropy_sums(values, self.scale);
        self.merge(&Self { mass, information, ..*self });
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        self.mass += other.mass;
        self.information += other.information;
    }

    /// With p = y / Σy, −Σ p·ln p is ln Σy − Σ y·ln y / Σy, which needs no second look at the values.
    fn entropy(&self, rows: u64) -> f64 {
        if self.constant {
            return 1.0;
        }
        ((self.mass.ln() - self.information / self.mass) / (rows as f64).ln()).clamp(0.0, 1.0)
    }
}

/// Weights for several columns, taken from the columns themselves.
///
/// Each column is scaled so that its worst value is 0 and its best 1, giving y. With p = y / Σy over
/// the m rows, its entropy is E = −Σ p·ln p / ln m, and its weight is 1 − E as a share of that
/// figure's total. A row's score is the weighted sum of its y.
///
/// - A constant column has weight 0. If all are constant, as with a single row, the weights are
///   equal and [`is_degenerate`](Self::is_degenerate) says so.
/// - Scaling spans the finite values. An infinite value scales to the end it lies beyond, and NaN
///   to 0. If the finite values are all equal, they scale to 0 beside a better infinity, and
///   otherwise to 1.
///
/// To weigh the measures of rules without gathering columns, use a [`Ranker`](crate::Ranker).
///
/// ```
/// use rule_metrics::{Orientation::Benefit, EntropyWeights};
///
/// let columns = [[5.0, 5.0, 5.0], [0.0, 1.0, 1.0], [1.0, 1.0, 4.0]];
/// let fitted = EntropyWeights::fit(columns.iter().map(|column| (&column[..], Benefit)))?;
/// assert_eq!(format!("{:.6?}", fitted.weights()), "[0.000000, 0.269577, 0.730423]");
/// assert_eq!(format!("{:.6}", fitted.score([5.0, 1.0, 1.0])), "0.269577");
/// # Ok::<(), rule_metrics::RuleError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct EntropyWeights {
    scales: Vec<Scale>,
    entropies: Vec<f64>,
    weights: Vec<f64>,
}

impl EntropyWeights {
    /// Weighs columns of equal length, each with the orientation in which it is better.
    ///
    /// # Errors
    /// If there are no columns, or their lengths differ.
    pub fn fit<'a>(
        columns: impl IntoIterator<Item = (&'a [f64], Orientation)>,
    ) -> Result<Self, RuleError> {
        let (mut sums, mut rows) = (Vec::new(), None);
        for (column, (values, orientation)) in columns.into_iter().enumerate() {
            let expected = *rows.get_or_insert(values.len());
            if values.len() != expected {
                return Err(RuleError::RaggedColumns { column, found: values.len(), expected });
            }
            let mut entropy = ColumnEntropy::new(Extent::of(values, orientation), orientation);
            entropy.add(values);
            sums.push(entropy);
        }
        Ok(Self::from_sums(&sums, rows.ok_or(RuleError::NoMeasures)? as u64))
    }

    pub(crate) fn from_sums(columns: &[ColumnEntropy], rows: u64) -> Self {
        let entropies: Vec<f64> = columns.iter().map(|column| column.entropy(rows)).collect();
        let total: f64 = entropies.iter().map(|entropy| 1.0 - entropy).sum();
        let equal = (columns.len() as f64).recip();
        let weight = |entropy: &f64| if total > 0.0 { (1.0 - entropy) / total } else { equal };
        Self {
            scales: columns.iter().map(|column| column.scale).collect(),
            weights: entropies.iter().map(weight).collect(),
            entropies,
        }
    }

    /// Each column's weight. They sum to 1.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// Each column's entropy, from 0 to 1.
    pub fn entropies(&self) -> &[f64] {
        &self.entropies
    }

    /// Whether no column tells the rows apart, so that the weights are equal by convention.
    pub fn is_degenerate(&self) -> bool {
        self.entropies.iter().all(|&entropy| entropy == 1.0)
    }

    /// The score, from 0 to 1, of a row with these values, one per column.
    pub fn score(&self, values: impl IntoIterator<Item = f64>) -> f64 {
        let columns = values.into_iter().zip(&self.scales).zip(&self.weights);
        columns.map(|((value, scale), weight)| weight * scale.apply(value)).sum()
    }
}
