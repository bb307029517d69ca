use std::ops::Range;
use std::sync::Arc;

use ndarray::ArrayView2;
use telemetry_prep::Recording;

use crate::statistics::extremes;
use crate::{Curve, TransferError, ensure};

/// One firing or cycle: a curve for each parameter, in the same order in every run. Cloning is
/// cheap.
#[derive(Debug, Clone, PartialEq)]
pub struct Run {
    curves: Arc<[Curve]>,
}

impl From<Curve> for Run {
    fn from(curve: Curve) -> Self {
        Run { curves: Arc::new([curve]) }
    }
}

/// Each channel becomes a curve on the recording's clock, so a run can be read from a file with
/// `telemetry-prep`. It fails as [`Curve::new`] and [`Run::new`] do.
impl TryFrom<&Recording> for Run {
    type Error = TransferError;

    fn try_from(recording: &Recording) -> Result<Self, TransferError> {
        let curves =
            recording.channels().iter().map(|own| Curve::new(recording.times(), own.values()));
        Run::new(curves.collect::<Result<Vec<_>, _>>()?)
    }
}

impl Run {
    /// A run whose parameters each have their own times.
    ///
    /// # Errors
    /// If there is no curve.
    pub fn new(curves: impl IntoIterator<Item = Curve>) -> Result<Self, TransferError> {
        let mut curves: Vec<Curve> = curves.into_iter().collect();
        ensure::count("or more curves in a run", 1, curves.len().min(1))?;
        // Thousands of parameters on one clock need it only once.
        for index in 1..curves.len() {
            let (earlier, rest) = curves.split_at_mut(index);
            rest[0].share_times(&earlier[index - 1]);
        }
        Ok(Run { curves: curves.into() })
    }

    /// A run from a matrix with a row for each time and a column for each parameter.
    ///
    /// # Errors
    /// As [`Curve::new`] and [`Run::new`].
    pub fn from_columns(times: &[f64], values: ArrayView2<'_, f64>) -> Result<Self, TransferError> {
        let curves = values.columns().into_iter().map(|column| Curve::new(times, &column.to_vec()));
        Run::new(curves.collect::<Result<Vec<_>, _>>()?)
    }

    /// A curve for each parameter. There is at least one.
    pub fn curves(&self) -> &[Curve] {
        &self.curves
    }

    /// From the earliest start of a curve to the latest end.
    pub fn span(&self) -> Range<f64> {
        let (start, end) =
            extremes(self.curves.iter().flat_map(|curve| [curve.start(), curve.end()]));
        start..end
    }

    /// The run from a known ignition on, with time counted from it. To have the ignition found
    /// instead, see [`Window`](crate::Window).
    ///
    /// # Errors
    /// If `ignition` is not before the end of the run, or is more than the run's length before
    /// its start.
    pub fn aligned_to(&self, ignition: f64) -> Result<Self, TransferError> {
        let Range { start, end } = self.span();
        if !(start - (end - start)..end).contains(&ignition) {
            let expected = format!("on the run's clock, which goes from {start} to {end}");
            return Err(TransferError::setting("the ignition time", ignition, expected));
        }
        Ok(self.cut(&(ignition..end)).shifted(ignition))
    }

    pub(crate) fn cut(&self, span: &Range<f64>) -> Self {
        Run { curves: self.curves.iter().map(|curve| curve.cut(span)).collect() }
    }

    /// The same run on a clock that reads 0 at `zero`.
    pub(crate) fn shifted(&self, zero: f64) -> Self {
        if zero == 0.0 {
            return self.clone();
        }
        let mut curves: Vec<Curve> = Vec::with_capacity(self.curves.len());
        for (index, curve) in self.curves.iter().enumerate() {
            let twin = curves.last().filter(|_| curve.shares_times(&self.curves[index - 1]));
            curves.push(curve.shifted(zero, twin));
        }
        Run { curves: curves.into() }
    }

    pub(crate) fn expect_parameters(&self, expected: usize) -> Result<(), TransferError> {
        ensure::count("parameters in each run", expected, self.curves.len())
    }
}
