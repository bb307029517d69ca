//! Where a change of level begins.

/// The index, from 1 to `latest`, of the first changed value.
///
/// It fits a level, a straight rise and another level by least squares. A rise of more than one
/// sample must earn its extra parameter against `variance`, the long-run variance of the noise.
pub(crate) fn fit(values: &[f64], rises: bool, latest: usize, variance: f64) -> usize {
    let count = values.len();
    let mean = crate::statistics::mean(values);
    let sign = if rises { 1.0 } else { -1.0 };
    // The running sums of each centred value, and of it times its index.
    let mut sums = vec![(0.0, 0.0); count + 1];
    for (index, value) in values.iter().enumerate() {
        let centred = sign * (value - mean);
        sums[index + 1] = (sums[index].0 + centred, sums[index].1 + centred * index as f64);
    }
    let (mut best, per_value) = ((f64::NEG_INFINITY, latest), (count as f64).recip());
    // The lengths of rise that are tried, each with the sum and the sum of squares of its shape.
    let shape = |length: usize| {
        let rise = length as f64;
        let squares = (rise + 1.0) * (2.0 * rise + 1.0) / (6.0 * rise);
        (length, rise.recip(), (rise + 1.0) / 2.0, squares)
    };
    let longer = |&length: &usize| (length < count).then(|| length + length.div_ceil(3));
    let shapes: Vec<_> = std::iter::successors(Some(1), longer).map(shape).collect();
    for onset in 1..=latest.min(count.saturating_sub(1)) {
        let fitting = shapes.iter().copied().take_while(|shape| onset + shape.0 < count);
        fitting.chain([shape(count - onset)]).for_each(|(length, slope, total, squares)| {
            let top = onset + length;
            let rest = (count - top) as f64;
            let (plain, indexed) = (sums[top].0 - sums[onset].0, sums[top].1 - sums[onset].1);
            let along = (indexed - (onset - 1) as f64 * plain) * slope - sums[top].0;
            let scatter = squares + rest - (total + rest).powi(2) * per_value;
            let cost = if length > 1 { 4.0 * variance } else { 0.0 };
            // Near ties go to the earlier fit, so that rounding cannot decide them.
            if along * along.abs() > (best.0 + cost + 1e-4 * variance) * scatter {
                best = (along * along.abs() / scatter - cost, onset);
            }
        });
    }
    best.1
}

#[cfg(test)]
mod tests {
    #[test]
    fn finds_the_start_of_a_step_and_of_a_ramp() {
        assert_eq!(super::fit(&[5.0, 5.0, 5.0, 1.0, 1.0], false, 4, 0.01), 3);
        assert_eq!(super::fit(&[0.0, 0.0, 0.0, 1.0, 2.0, 3.0, 4.0, 4.0], true, 7, 0.01), 3);
    }
}
