//! Interest measures: the trait, and the ones that are built in.

mod hypergeometric;
mod itemset;
mod metric;

use std::fmt;

pub use itemset::ItemsetMeasures;
pub use metric::{Definition, Metric};

use crate::{Contingency, kernels};

/// Which end of a measure's range is the good one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Orientation {
    /// More is better, as with confidence.
    Benefit,
    /// Less is better, as with a p-value.
    Cost,
}

impl Orientation {
    /// The factor that makes more better.
    pub(crate) fn sign(self) -> f64 {
        match self {
            Orientation::Benefit => 1.0,
            Orientation::Cost => -1.0,
        }
    }

    /// A value turned so that more is better, NaN is worst, and there is only one zero.
    #[inline]
    pub(crate) fn merit(self, value: f64) -> f64 {
        kernels::at_least(value * self.sign(), f64::NEG_INFINITY) + 0.0
    }
}

/// A number that says how interesting a rule is, from its 2×2 table alone.
///
/// [`Metric`] holds the published ones. Your own can filter and rank rules in the same way:
/// implement this trait, or wrap a closure in a [`Formula`].
pub trait Measure: Send + Sync {
    /// The name under which results show it.
    fn name(&self) -> &str;

    /// The value for one table. NaN means undefined, and counts as the worst value.
    fn of(&self, table: &Contingency) -> f64;

    /// Whether more or less is better. More, unless overridden.
    fn orientation(&self) -> Orientation {
        Orientation::Benefit
    }

    /// Writes each table's value into `values`. The provided loop is compiled for the processor's
    /// vector instructions, so there is seldom a reason to override it.
    fn of_each(&self, tables: &[Contingency], values: &mut [f64]) {
        kernels::evaluate(tables, values, |table| self.of(table));
    }
}

impl fmt::Debug for dyn Measure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// A closure as a named [`Measure`].
///
/// ```
/// use rule_metrics::{Contingency, Orientation, Formula, Measure};
///
/// let false_alarms = Formula::new("false_alarms", |table| table.x_only() / table.rows())
///     .with_orientation(Orientation::Cost);
/// assert_eq!(false_alarms.of(&Contingency::new(4, 1, 2, 3)), 0.1);
/// ```
#[derive(Clone)]
pub struct Formula<F> {
    name: String,
    orientation: Orientation,
    formula: F,
}

impl<F: Fn(&Contingency) -> f64> Formula<F> {
    /// A measure of which more is better.
    pub fn new(name: impl Into<String>, formula: F) -> Self {
        Self { name: name.into(), orientation: Orientation::Benefit, formula }
    }

    /// Sets whether more or less is better.
    #[must_use]
    pub fn with_orientation(self, orientation: Orientation) -> Self {
        Self { orientation, ..self }
    }
}

impl<F: Fn(&Contingency) -> f64 + Send + Sync> Measure for Formula<F> {
    fn name(&self) -> &str {
        &self.name
    }

    #[inline]
    fn of(&self, table: &Contingency) -> f64 {
        (self.formula)(table)
    }

    fn orientation(&self) -> Orientation {
        self.orientation
    }
}

impl<F> fmt::Debug for Formula<F> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Formula").field(&self.name).field(&self.orientation).finish()
    }
}
