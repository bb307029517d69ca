//! Turning numbers into a few ranges.
//!
//! A [`Discretiser`] looks at a column once and gives [`Bins`], which can be saved and applied to
//! new data. Given edges are a discretiser too: `Bins` fits as itself.
//!
//! ```
//! use telemetry_prep::discretise::{Clusters, Discretiser};
//!
//! let bins = Clusters::new(3)?.fit(&[58.9, 60.3, 62.4, 63.1, 70.2, 71.0]);
//! assert_eq!(bins.edges(), [61.0, 67.0]);
//! assert_eq!(bins.labels()[bins.index(62.0).unwrap()], "[61, 67)");
//! # Ok::<(), telemetry_prep::PrepError>(())
//! ```

mod bins;
mod clusters;
mod equal_frequency;
mod equal_width;

pub use bins::Bins;
pub use clusters::Clusters;
pub use equal_frequency::EqualFrequency;
pub use equal_width::EqualWidth;

use crate::PrepError;

const USUAL_BINS: usize = 5;

/// A way to choose bins for a column. A closure can be one.
pub trait Discretiser: Send + Sync {
    /// Chooses bins for `values`, leaving out any that are NaN or infinite.
    fn fit(&self, values: &[f64]) -> Bins;
}

impl<F: Fn(&[f64]) -> Bins + Send + Sync> Discretiser for F {
    fn fit(&self, values: &[f64]) -> Bins {
        self(values)
    }
}

fn bin_count(bins: usize) -> Result<usize, PrepError> {
    if (1..=1000).contains(&bins) {
        Ok(bins)
    } else {
        Err(PrepError::setting("the number of bins", bins, "from 1 to 1000"))
    }
}

fn finite(values: &[f64]) -> impl Iterator<Item = f64> + Clone {
    values.iter().copied().filter(|value| value.is_finite())
}

/// The least and the greatest finite value, if they differ.
fn range(values: &[f64]) -> Option<(f64, f64)> {
    let widen = |(least, most): (f64, f64), value: f64| {
        (if value < least { value } else { least }, if value > most { value } else { most })
    };
    Some(finite(values).fold((f64::MAX, f64::MIN), widen)).filter(|(least, most)| least < most)
}
