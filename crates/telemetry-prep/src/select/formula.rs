//! Columns of numbers that follow from others. Formulas are looked for in a sample of the rows,
//! and confirmed on all of them.

use super::regression::{Fit, MOST_TERMS, fit};
use super::{Cause, Selector};
use crate::statistics::scattered;
use crate::{Column, ColumnKind, parallel};

const SAMPLE_ROWS: usize = 400;
/// A formula's terms are looked for among this many columns, the most correlated ones.
const CANDIDATES: usize = 24;

#[derive(Debug, Clone)]
enum Formula {
    Product(usize, usize),
    Sum(Vec<usize>),
}

impl Formula {
    fn inputs(&self) -> Vec<usize> {
        match self {
            Formula::Product(a, b) => vec![*a, *b],
            Formula::Sum(terms) => terms.clone(),
        }
    }

    fn fit(&self, target: usize, values: &[&[f64]]) -> Option<Fit> {
        match self {
            Formula::Product(a, b) => {
                fit(values[target], 1, |row, _| values[*a][row] * values[*b][row])
            }
            Formula::Sum(terms) => {
                fit(values[target], terms.len(), |row, index| values[terms[index]][row])
            }
        }
    }

    fn describe(&self, fit: &Fit, columns: &[Column]) -> String {
        let name = |index: &usize| columns[*index].name.clone();
        let terms: Vec<String> = match self {
            Formula::Product(a, b) => vec![format!("{} × {}", name(a), name(b))],
            Formula::Sum(terms) => terms.iter().map(name).collect(),
        };
        let short = |number: f64| format!("{number:.3e}").parse().unwrap_or(number);
        let weighted = |(term, weight): (&String, f64)| match short(weight) {
            1.0 => term.clone(),
            -1.0 => format!("-{term}"),
            weight => format!("{weight} × {term}"),
        };
        let constant =
            (fit.constant.abs() > 0.01 * fit.deviation).then(|| short(fit.constant).to_string());
        terms
            .iter()
            .zip(fit.weights)
            .map(weighted)
            .chain(constant)
            .collect::<Vec<_>>()
            .join(" + ")
            .replace("+ -", "- ")
    }
}

struct Search<'a> {
    whole: Vec<&'a [f64]>,
    sample: Vec<&'a [f64]>,
    /// For each column, the others with the share of its variance that each explains, most first.
    related: Vec<Vec<(usize, f64)>>,
}

impl Search<'_> {
    fn best(
        &self,
        target: usize,
        formulas: impl Iterator<Item = Formula>,
    ) -> Option<(Formula, f64)> {
        let scored = formulas.filter_map(|formula| {
            formula.fit(target, &self.sample).map(|fit| (formula, fit.explained))
        });
        scored.max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The formula's fit on all rows, if it explains enough. The sample only has to come near.
    fn confirm(
        &self,
        target: usize,
        (formula, sampled): &(Formula, f64),
        needed: f64,
    ) -> Option<(Formula, Fit)> {
        (1.0 - sampled <= 2.0 * (1.0 - needed)).then_some(())?;
        Some((
            formula.clone(),
            formula.fit(target, &self.whole).filter(|fit| fit.explained >= needed)?,
        ))
    }

    fn formula(
        &self,
        target: usize,
        product: bool,
        causes: &[Option<Cause>],
        needed: f64,
    ) -> Option<(Formula, Fit)> {
        let kept = self.related[target]
            .iter()
            .map(|other| other.0)
            .filter(|&other| causes[other].is_none());
        let mut candidates: Vec<usize> = kept.take(CANDIDATES).collect();
        candidates.sort_unstable();
        let pairs = || {
            candidates
                .iter()
                .enumerate()
                .flat_map(|(index, &a)| candidates[index..].iter().map(move |&b| (a, b)))
        };
        if product {
            return self.confirm(
                target,
                &self.best(target, pairs().map(|(a, b)| Formula::Product(a, b)))?,
                needed,
            );
        }
        let mut best = self.best(target, pairs().map(|(a, b)| Formula::Sum(vec![a, b])))?;
        loop {
            let (terms, confirmed) = (best.0.inputs(), self.confirm(target, &best, needed));
            if confirmed.is_some() || terms.len() == MOST_TERMS {
                return confirmed;
            }
            best = self.best(
                target,
                candidates.iter().map(|&next| Formula::Sum([&terms[..], &[next]].concat())),
            )?;
        }
    }
}

/// Gives a cause to each column of numbers that duplicates another or is computed from others.
pub(super) fn find(columns: &[Column], selector: &Selector, causes: &mut [Option<Cause>]) {
    let open: Vec<usize> = (0..columns.len())
        .filter(|&index| columns[index].kind() == ColumnKind::Number && causes[index].is_none())
        .collect();
    let whole: Vec<&[f64]> = columns.iter().map(Column::values).collect();
    let sample_of =
        |values: &&[f64]| scattered(values.len(), SAMPLE_ROWS).map(|row| values[row]).collect();
    let sampled: Vec<Vec<f64>> = whole.iter().map(sample_of).collect();
    let sample: Vec<&[f64]> = sampled.iter().map(Vec::as_slice).collect();
    let related = parallel::map(0..columns.len(), |target| {
        let others =
            open.iter().filter(|&&other| other != target && open.binary_search(&target).is_ok());
        // A column that rarely changes may be constant in the sample.
        let is_flat =
            |index: usize| sample[index].array_windows().all(|[before, after]| before == after);
        let explained = |other: usize| {
            Formula::Sum(vec![other])
                .fit(target, if is_flat(target) && is_flat(other) { &whole } else { &sample })
        };
        let mut related: Vec<(usize, f64)> =
            others.filter_map(|&other| Some((other, explained(other)?.explained))).collect();
        related.sort_by(|a, b| b.1.total_cmp(&a.1));
        related
    });
    let search = Search { whole, sample, related };

    // From the last, so that of two duplicates the first stays, unless it has gaps that the other
    // fills.
    for &target in open.iter().rev() {
        let mut others =
            search.related[target].iter().filter(|(other, _)| causes[*other].is_none());
        let duplicate = others.find_map(|&(other, sampled)| {
            let best = (Formula::Sum(vec![other]), sampled);
            Some((other, search.confirm(target, &best, selector.duplicate)?.1))
        });
        if let Some((other, fit)) = duplicate {
            causes[target] = Some(Cause::Duplicate {
                of: columns[other].name.clone(),
                explained: fit.explained,
            });
        }
    }
    // The inputs of a dropped column stay, or a whole circle of formulas would go.
    let mut is_input = vec![false; columns.len()];
    // Any column of a sum follows from the others, so totals, with positive weights, go first.
    for (product, totals_only) in [(true, false), (false, true), (false, false)] {
        let found = parallel::map(open.iter().rev(), |&target| {
            (causes[target].is_none() && !is_input[target]).then(|| {
                Some((target, search.formula(target, product, causes, selector.computed)?))
            })?
        });
        for (target, (formula, fit)) in found.into_iter().flatten() {
            let inputs = formula.inputs();
            let is_total = fit.weights.iter().all(|&weight| weight >= 0.0);
            if is_input[target]
                || inputs.iter().any(|&input| causes[input].is_some())
                || (totals_only && !is_total)
            {
                continue;
            }
            inputs.iter().for_each(|&input| is_input[input] = true);
            let mut from: Vec<String> =
                inputs.iter().map(|&input| columns[input].name.clone()).collect();
            from.dedup();
            causes[target] = Some(Cause::Computed {
                from,
                formula: formula.describe(&fit, columns),
                explained: fit.explained,
            });
        }
    }
}
