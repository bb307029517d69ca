//! A large-margin classifier with the squared hinge loss. Unlike the SVM's hinge, this loss is
//! solved exactly by a few linear systems, which also yield each sample's held-out score.

use std::ops::Range;

use ndarray::{Array2, ArrayView2, Axis};

use crate::Label;
use crate::cholesky::Cholesky;
use crate::kernels::{GROUP, add_scaled};
use crate::statistics::thinned;

const MOST_STEPS: usize = 100;
/// A score this near the margin may count as on either side.
const EDGE: f64 = 0.01;

/// The dot product of every pair of rows, plus 1, which stands for an intercept.
pub(crate) fn gram(rows: ArrayView2<'_, f32>) -> Array2<f32> {
    const BAND: usize = 128;
    let count = rows.nrows();
    let mut gram = Array2::from_elem((count, count), 1.0);
    for from in (0..count).step_by(BAND) {
        let to = count.min(from + BAND);
        let (band, earlier) =
            (rows.slice_axis(Axis(0), (from..to).into()), rows.slice_axis(Axis(0), (..to).into()));
        let mut products =
            gram.slice_each_axis_mut(|of| [from..to, 0..to][of.axis.0].clone().into());
        ndarray::linalg::general_mat_mul(1.0, &band, &earlier.t(), 1.0, &mut products);
    }
    for row in 0..count {
        for column in 0..row {
            gram[[column, row]] = gram[[row, column]];
        }
    }
    gram
}

/// Minimises ½|w|² + Σ hinge(yᵢ·(w·xᵢ + offsetᵢ))² / (2·slackᵢ) over the `members` of a Gram
/// matrix. Every slice has an entry for each of its rows.
pub(crate) struct Margin<'a> {
    pub(crate) gram: &'a Array2<f32>,
    pub(crate) labels: &'a [Label],
    pub(crate) members: &'a [usize],
    pub(crate) slack: &'a [f64],
    /// What another model already scores, so that only a correction is learnt.
    pub(crate) offsets: &'a [f64],
}

pub(crate) struct Solution {
    /// The weight of each row in w.
    pub(crate) coefficients: Vec<f64>,
    /// The score of each row, member or not, with its offset.
    pub(crate) scores: Vec<f64>,
    /// The members inside the margin: the only ones that shape w.
    support: Vec<usize>,
    factor: Cholesky,
}

impl Margin<'_> {
    /// Newton's method. `start` may be a solution for some of the same members, with the same
    /// slack and offsets.
    pub(crate) fn solve(&self, start: Option<Solution>) -> Solution {
        let mut solution =
            start.unwrap_or_else(|| self.solve_on(thinned(self.members, 48), Cholesky::default()));
        let (mut coefficients, mut scores) =
            (solution.coefficients.clone(), solution.scores.clone());
        for _ in 0..MOST_STEPS {
            if self.is_settled(&solution) {
                break;
            }
            // The factor is kept up to the first row that leaves. With the rows deepest in the
            // margin first, that is most of it.
            let depth = |i: usize| self.labels[i].sign() * scores[i];
            let Solution { mut support, mut factor, .. } = solution;
            support.truncate(support.iter().take_while(|&&i| depth(i) < 1.0).count());
            factor.truncate(support.len());
            let kept = self.flags(&support);
            let mut rest: Vec<usize> =
                self.members.iter().copied().filter(|&i| !kept[i] && depth(i) < 1.0).collect();
            rest.sort_by(|&a, &b| depth(a).total_cmp(&depth(b)));
            support.extend(rest);
            solution = self.solve_on(support, factor);

            let part = self.best_part(&coefficients, &scores, &solution);
            for (from, to) in
                [(&mut coefficients, &solution.coefficients), (&mut scores, &solution.scores)]
            {
                from.iter_mut().zip(to).for_each(|(from, to)| *from += part * (to - *from));
            }
        }
        solution
    }

    fn flags(&self, rows: &[usize]) -> Vec<bool> {
        let mut flags = vec![false; self.offsets.len()];
        rows.iter().for_each(|&i| flags[i] = true);
        flags
    }

    /// Whether the support is the members inside the margin, but for those on its very edge.
    fn is_settled(&self, solution: &Solution) -> bool {
        let held = self.flags(&solution.support);
        self.members.iter().all(|&i| {
            let hinge = 1.0 - self.labels[i].sign() * solution.scores[i];
            if held[i] { hinge > -EDGE * self.slack[i].min(1.0) } else { hinge < EDGE }
        })
    }

    /// How far to go towards `goal` for the least objective. All the way can overshoot and cycle.
    fn best_part(&self, coefficients: &[f64], scores: &[f64], goal: &Solution) -> f64 {
        let slope = |part: f64| -> f64 {
            let term = |&i: &usize| {
                let (sign, change) = (self.labels[i].sign(), goal.scores[i] - scores[i]);
                let hinge = (1.0 - sign * (scores[i] + part * change)).max(0.0);
                let coefficient = coefficients[i] + part * (goal.coefficients[i] - coefficients[i]);
                change * (coefficient - sign * hinge / self.slack[i])
            };
            self.members.iter().map(term).sum()
        };
        let halve = |(low, high): (f64, f64), _| match low.midpoint(high) {
            middle if slope(middle) < 0.0 => (middle, high),
            middle => (low, middle),
        };
        (0..20).fold((0.0, 1.0), halve).1
    }

    /// Ridge regression of the labels on `support`, whose first rows `factor` already covers.
    fn solve_on(&self, support: Vec<usize>, mut factor: Cholesky) -> Solution {
        let products = |i: usize| self.gram.row(i).to_slice().unwrap_or_default();
        while factor.size() < support.len() {
            let done = factor.size();
            let rows = (done..support.len()).take(GROUP).map(|at| {
                let (own, slack) = (products(support[at]), self.slack[support[at]]);
                (support[..=at].iter().map(|&j| f64::from(own[j])).collect(), slack)
            });
            factor.extend(rows.collect());
        }
        let wanted = support.iter().map(|&i| self.labels[i].sign() - self.offsets[i]);
        let (mut coefficients, mut scores) = (vec![0.0; self.offsets.len()], self.offsets.to_vec());
        for (&i, coefficient) in support.iter().zip(factor.solve(wanted.collect())) {
            coefficients[i] = coefficient;
            add_scaled(&mut scores, coefficient, products(i));
        }
        Solution { coefficients, scores, support, factor }
    }
}

impl Solution {
    /// The scores, but for each of `rows` the one that a model fitted without it would give, if the
    /// rest of the support stayed as it is.
    pub(crate) fn held_out(&self, rows: Range<usize>, labels: &[Label]) -> Vec<f64> {
        let mut scores = self.scores.clone();
        let places: Vec<usize> =
            (0..self.support.len()).filter(|&at| rows.contains(&self.support[at])).collect();
        for places in places.chunks(GROUP) {
            for (&at, inverse) in places.iter().zip(self.factor.inverse_diagonal(places)) {
                let row = self.support[at];
                scores[row] = labels[row].sign() - self.coefficients[row] / inverse;
            }
        }
        scores
    }

    /// The weights and the intercept, for the `rows` that the Gram matrix was made from.
    pub(crate) fn hyperplane(&self, rows: ArrayView2<'_, f32>) -> (Vec<f64>, f64) {
        let mut weights = vec![0.0; rows.ncols()];
        for &i in &self.support {
            let row = rows.row(i);
            add_scaled(&mut weights, self.coefficients[i], row.to_slice().unwrap_or_default());
        }
        (weights, self.coefficients.iter().sum())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::dot;

    #[test]
    fn the_solution_is_stationary_and_held_out_scores_match_a_refit() {
        let rows = Array2::from_shape_fn((150, 6), |(i, j)| ((i * i + 7 * j * i + j) as f32).sin());
        let label = |i: usize| Label::of_score((rows[[i, 0]] + 0.4 * (i as f32).cos()).into());
        let labels: Vec<Label> = (0..150).map(label).collect();
        let (gram, members) = (gram(rows.view()), (0..150).collect::<Vec<_>>());
        let (slack, offsets) = ([0.05; 150], [0.1; 150]);
        let margin = Margin {
            gram: &gram,
            labels: &labels,
            members: &members,
            slack: &slack,
            offsets: &offsets,
        };
        let solution = margin.solve(None);
        let (weights, intercept) = solution.hyperplane(rows.view());
        for (i, label) in labels.iter().enumerate() {
            let own = rows.row(i).mapv(f64::from).to_vec();
            let score = dot(&weights, &own) + intercept + 0.1;
            let pull = label.sign() * (1.0 - label.sign() * score).max(0.0);
            assert!((solution.coefficients[i] * 0.05 - pull).abs() < EDGE, "row {i}");
        }
        let left_out = solution.support[3];
        let rest = solution.support.iter().copied().filter(|&i| i != left_out).collect();
        let refitted = margin.solve_on(rest, Cholesky::default()).scores[left_out];
        assert!((solution.held_out(0..150, &labels)[left_out] - refitted).abs() < 1e-8);
    }
}
