//! Ranges that cover every number.

use super::Discretiser;
use crate::PrepError;

/// Ranges that meet at rising edges. Each holds its lower edge, and the outer two are open-ended,
/// so new data always has a bin.
///
/// ```
/// let bins = telemetry_prep::discretise::Bins::new(vec![61.2, 64.0])?;
/// assert_eq!(bins.labels(), ["(-inf, 61.2)", "[61.2, 64.0)", "[64.0, inf)"]);
/// assert_eq!(bins.index(64.0), Some(2));
/// # Ok::<(), telemetry_prep::PrepError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Vec<f64>", into = "Vec<f64>"))]
pub struct Bins {
    pub(super) edges: Vec<f64>,
}

impl Bins {
    /// Bins that meet at these edges: one more bin than there are edges.
    ///
    /// # Errors
    /// If the edges are not finite and rising.
    pub fn new(edges: Vec<f64>) -> Result<Self, PrepError> {
        if edges.iter().all(|edge| edge.is_finite()) && edges.is_sorted_by(|a, b| a < b) {
            Ok(Bins { edges })
        } else {
            Err(PrepError::setting("the list of edges", format!("{edges:?}"), "finite and rising"))
        }
    }

    /// Bins that part each pair of neighbouring values, at the roundest number that is at least
    /// `margin`, as a share of their distance, from both.
    pub(super) fn parting(neighbours: impl Iterator<Item = (f64, f64)>, margin: f64) -> Self {
        let edge = |(below, above): (f64, f64)| {
            let clear = above * margin - below * margin;
            let parts = |edge: f64| below + clear < edge && edge <= above - clear;
            roundest(&[below.midpoint(above), above - clear], parts).unwrap_or(above)
        };
        Bins { edges: neighbours.map(edge).collect() }
    }

    /// The edges between the bins.
    pub fn edges(&self) -> &[f64] {
        &self.edges
    }

    /// The bin that holds `value`, from 0; `None` for NaN.
    #[inline]
    pub fn index(&self, value: f64) -> Option<usize> {
        let is_below = |edge: &f64| *edge <= value;
        // A few edges are quicker to count than to search.
        let few = || self.edges.iter().map(|edge| usize::from(is_below(edge))).sum();
        (!value.is_nan()).then(|| {
            if self.edges.len() < 8 { few() } else { self.edges.partition_point(is_below) }
        })
    }

    /// A label such as `[61.2, 64.0)` for each bin. The edges in it are exact.
    pub fn labels(&self) -> Vec<String> {
        let is_plain = |edge: &f64| *edge == 0.0 || (1e-5..1e15).contains(&edge.abs());
        let plain = self.edges.iter().all(is_plain);
        let texts: Vec<String> = self
            .edges
            .iter()
            .map(|edge| if plain { (edge + 0.0).to_string() } else { format!("{edge:e}") })
            .collect();
        let decimals =
            |text: &str| text.split_once('.').filter(|_| plain).map_or(0, |split| split.1.len());
        let most = texts.iter().map(|text| decimals(text)).max().unwrap_or(0);
        let pad = |text: &String| match (decimals(text), most) {
            (0, 1..) => format!("{text}.{}", "0".repeat(most)),
            (own, _) => format!("{text}{}", "0".repeat(most - own)),
        };
        let lower = std::iter::once("(-inf".to_owned())
            .chain(texts.iter().map(|text| format!("[{}", pad(text))));
        let upper = texts.iter().map(pad).chain(["inf".to_owned()]);
        lower.zip(upper).map(|(lower, upper)| format!("{lower}, {upper})")).collect()
    }
}

/// One of `numbers`, rounded to the fewest significant digits that `allowed` accepts.
pub(super) fn roundest(numbers: &[f64], allowed: impl Fn(f64) -> bool) -> Option<f64> {
    let rounded = |digits: usize| {
        numbers.iter().filter_map(move |number| format!("{number:.digits$e}").parse().ok())
    };
    (0..17).flat_map(rounded).find(|&rounded| allowed(rounded))
}

impl Discretiser for Bins {
    fn fit(&self, _values: &[f64]) -> Bins {
        self.clone()
    }
}

impl TryFrom<Vec<f64>> for Bins {
    type Error = PrepError;

    fn try_from(edges: Vec<f64>) -> Result<Self, PrepError> {
        Bins::new(edges)
    }
}

impl From<Bins> for Vec<f64> {
    fn from(bins: Bins) -> Self {
        bins.edges
    }
}
