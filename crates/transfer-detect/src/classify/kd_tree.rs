//! Exact nearest neighbours.

use std::ops::Range;

use ndarray::ArrayView2;

use super::points::Points;
use crate::kernels::{BLOCK, squared_distances};
use crate::statistics::{extremes, greatest};

/// Leaves are wide, because measuring a block costs little more than measuring one point.
const LEAF: usize = 4 * BLOCK;

/// A tree that halves by position, so repeated coordinates cannot unbalance it. Its shape follows
/// from the number of points.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct KdTree {
    points: Points,
    /// Each point's row in the training matrix.
    rows: Vec<usize>,
    /// For each leaf but the first, the feature and value that part it from the one before.
    splits: Vec<(usize, f64)>,
}

/// Where the upper half of these points begins, unless they are one leaf.
fn middle(points: &Range<usize>) -> Option<usize> {
    (points.len() > LEAF).then(|| points.start + points.len().div_ceil(LEAF) / 2 * LEAF)
}

impl KdTree {
    pub(super) fn new(features: ArrayView2<'_, f64>, mut rows: Vec<usize>) -> Self {
        let mut splits = vec![(0, 0.0); rows.len().div_ceil(LEAF)];
        let mut pending = Vec::from([Range { start: 0, end: rows.len() }]);
        while let Some(points) = pending.pop() {
            let Some(middle) = middle(&points) else { continue };
            let own = &mut rows[points.clone()];
            let extent = |feature: usize| {
                let some = own.iter().step_by(own.len() / LEAF);
                let (low, high) = extremes(some.map(|&row| features[[row, feature]]));
                high - low
            };
            let (feature, _) = greatest((0..features.ncols()).map(extent));
            let values = features.column(feature);
            let by_value = |a: &usize, b: &usize| values[*a].total_cmp(&values[*b]);
            let (_, &mut row, _) = own.select_nth_unstable_by(middle - points.start, by_value);
            splits[middle / LEAF] = (feature, values[row]);
            pending.extend([points.start..middle, middle..points.end]);
        }
        let points = Points::new(rows.len(), features.ncols(), |i, j| features[[rows[i], j]]);
        KdTree { points, rows, splits }
    }

    pub(super) fn width(&self) -> usize {
        self.points.width()
    }

    /// For each query, the `k` nearest rows with their squared distances: nearest first, then
    /// earliest first.
    pub(super) fn nearest_each(
        &self,
        queries: ArrayView2<'_, f64>,
        k: usize,
    ) -> Vec<Vec<(f64, usize)>> {
        // With many features a tree visits nearly every leaf, and a matrix product is faster.
        if self.width() > 15 && queries.nrows() >= 16 {
            return super::screen::nearest_each(&self.points, &self.rows, queries, k);
        }
        let queries: Vec<_> = queries.rows().into_iter().collect();
        crate::parallel::map(&queries, |query| self.nearest(&query.to_vec(), k))
    }

    fn nearest(&self, query: &[f64], k: usize) -> Vec<(f64, usize)> {
        let mut found = vec![(f64::INFINITY, 0); k];
        self.search(0..self.rows.len(), query, &mut vec![0.0; query.len()], 0.0, &mut found);
        found
    }

    /// `gaps` holds the squared distance to these points' cell along each feature, and `gap` its
    /// sum.
    fn search(
        &self,
        points: Range<usize>,
        query: &[f64],
        gaps: &mut [f64],
        gap: f64,
        found: &mut [(f64, usize)],
    ) {
        let Some(middle) = middle(&points) else { return self.scan(points, query, found) };
        let (feature, value) = self.splits[middle / LEAF];
        let (lower, upper) = (points.start..middle, middle..points.end);
        let (near, far) = if query[feature] < value { (lower, upper) } else { (upper, lower) };
        self.search(near, query, gaps, gap, found);
        let (before, across) = (gaps[feature], (query[feature] - value).powi(2));
        let gap = gap + (across - before);
        // The allowance keeps rounding from hiding a tie.
        if gap * (1.0 - 1e-12) <= found[found.len() - 1].0 {
            gaps[feature] = across;
            self.search(far, query, gaps, gap, found);
            gaps[feature] = before;
        }
    }

    fn scan(&self, points: Range<usize>, query: &[f64], found: &mut [(f64, usize)]) {
        let mut distances = [f64::INFINITY; LEAF];
        squared_distances(self.points.blocks_from(points.start), query, &mut distances);
        let last = found.len() - 1;
        if !distances.iter().fold(false, |any, &distance| any | (distance <= found[last].0)) {
            return;
        }
        for (&distance, &row) in distances.iter().zip(&self.rows[points]) {
            if distance <= found[last].0 && (distance, row) < found[last] {
                let at = found.partition_point(|&other| other < (distance, row));
                found.copy_within(at..last, at + 1);
                found[at] = (distance, row);
            }
        }
    }

    /// Whether the parts agree, with at least `k` points and all rows below `rows`.
    pub(super) fn is_whole(&self, k: usize, rows: usize) -> bool {
        self.points.is_whole()
            && self.rows.len() == self.points.count()
            && (1..=self.rows.len()).contains(&k)
            && self.rows.iter().all(|&row| row < rows)
            && self.splits.len() == self.rows.len().div_ceil(LEAF)
            && self.splits.iter().all(|&(feature, _)| feature < self.width())
    }
}
