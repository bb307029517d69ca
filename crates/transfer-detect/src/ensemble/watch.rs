//! The check that needs no example of a fault: how far the oddest parameter is from normal. It
//! covers every parameter, and faults of kinds that nobody has labelled.

use std::ops::Range;

use ndarray::Array2;

use super::baseline::{Baseline, Centred, trust};
use super::roster::Roster;
use super::series::{Grid, Reference, Series};
use super::vote;
use crate::features::Intervals;
use crate::kernels::dot_f32;
use crate::statistics::{deviation, greatest, mean};
use crate::{Label, TransferError, parallel};

/// What is normal for one parameter of the target.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Channel {
    pub(super) reference: Reference,
    pub(super) baseline: Baseline,
}

/// The logarithm of the root mean square of a parameter's deviations. Nearer to normal than noise
/// counts for little.
pub(super) fn oddness(deviations: &[f32]) -> f64 {
    (0.25 + f64::from(dot_f32(deviations, deviations)) / deviations.len() as f64).ln() / 2.0
}

/// One parameter of every labelled run.
pub(super) struct Survey {
    pub(super) channel: Channel,
    pub(super) series: Vec<Series>,
    pub(super) oddness: Vec<f64>,
}

impl Survey {
    pub(super) fn new(
        roster: &Roster<'_>,
        parameter: usize,
        inherited: Option<&Channel>,
    ) -> Result<Self, TransferError> {
        let grid = match inherited {
            Some(channel) => channel.reference.grid.clone(),
            None => Grid::fit(roster, parameter)?,
        };
        let curve = |row: usize| &roster.runs[row].curves()[parameter];
        let fit = |rows: &Range<usize>, anchor| {
            let normal = roster.of_class(Label::Normal, rows.clone()).into_iter().map(curve);
            Reference::fit(grid.clone(), &normal.collect::<Vec<_>>(), anchor)
        };
        let largest = roster.domains[1..].iter().max_by_key(|rows| rows.len());
        let anchor = largest.map(|rows| fit(rows, None)).transpose()?;
        let (mut references, mut series) = (Vec::new(), Vec::new());
        for rows in &roster.domains {
            let reference = match &anchor {
                Some((reference, _)) if largest == Some(rows) => reference.clone(),
                _ => fit(rows, anchor.as_ref().map(|anchor| anchor.1))?.0,
            };
            let curves: Vec<_> = rows.clone().map(curve).collect();
            series.extend(parallel::try_map(&curves, |curve| reference.series(curve))?);
            references.push(reference);
        }
        let shape = (series.len(), Intervals::COUNT);
        let features = Array2::from_shape_fn(shape, |(row, column)| series[row].intervals[column]);
        let centred = Centred::new(features, roster, inherited.map(|channel| &channel.baseline));
        let odd = |row| oddness(&centred.held_out_deviations(roster, row));
        let oddness = (0..series.len()).map(odd).collect();
        let channel = Channel { reference: references.swap_remove(0), baseline: centred.baseline };
        Ok(Survey { channel, series, oddness })
    }

    /// How much odder the abnormal runs are than the normal ones in this parameter.
    pub(super) fn relevance(&self, roster: &Roster<'_>) -> f64 {
        let terms = roster.weights().into_iter().zip(&roster.labels).zip(&self.oddness);
        let rows = if roster.target_has_faults() { 0 } else { roster.target().end };
        terms.skip(rows).map(|((weight, label), oddness)| weight * label.sign() * oddness).sum()
    }
}

/// Turns a run's greatest oddness into a score.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Watch {
    usual: f64,
    spread: f64,
    /// Beyond this, a run is abnormal whatever the other members say.
    pub(super) beyond_doubt: f64,
    source_loss: f64,
    pub(super) vote: f64,
}

fn score(oddness: f64, usual: f64, spread: f64) -> f64 {
    ((oddness - usual) / spread - 2.5) / 1.5
}

impl Watch {
    pub(super) fn fit(roster: &Roster<'_>, oddness: &[f64], inherited: Option<&Watch>) -> Self {
        const LEAST_SPREAD: f64 = 0.08;
        let [own, source] = [roster.target(), roster.source()].map(|rows| -> Vec<f64> {
            roster.of_class(Label::Normal, rows).into_iter().map(|row| oddness[row]).collect()
        });
        let (prior, source_loss) = match inherited {
            Some(watch) => (watch.spread, watch.source_loss),
            None if source.is_empty() => (0.35, 0.0),
            None => {
                let (usual, spread) = (mean(&source), deviation(&source).max(LEAST_SPREAD));
                (spread, roster.loss(roster.source(), |row| score(oddness[row], usual, spread)))
            }
        };
        let trust = f64::from(trust(own.len()));
        let variance = trust * deviation(&own).powi(2) + (1.0 - trust) * prior * prior;
        let (usual, spread) = (mean(&own), variance.sqrt().max(LEAST_SPREAD));
        let target_loss = roster.loss(roster.target(), |row| score(oddness[row], usual, spread));
        let oddest_normal = greatest(own.into_iter().chain(source)).1;
        let beyond_doubt = (usual + 6.0 * spread).max(oddest_normal + 2f64.ln());
        Watch { usual, spread, beyond_doubt, source_loss, vote: vote(target_loss, source_loss) }
    }

    pub(super) fn score(&self, oddness: f64) -> f64 {
        score(oddness, self.usual, self.spread)
    }

    pub(super) fn is_whole(&self) -> bool {
        self.spread > 0.0 && self.vote > 0.0
    }
}
