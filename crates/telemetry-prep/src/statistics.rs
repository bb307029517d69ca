//! Summaries of a sample. Each number is 0 for no values.

/// The sum of `term` over the values, in four lanes that do not wait for each other.
#[inline]
pub fn sum_of(values: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    let (fours, rest) = values.as_chunks::<4>();
    let mut lanes = [0.0; 4];
    for four in fours {
        for lane in 0..4 {
            lanes[lane] += term(four[lane]);
        }
    }
    rest.iter().fold((lanes[0] + lanes[2]) + (lanes[1] + lanes[3]), |sum, &value| sum + term(value))
}

/// The arithmetic mean.
#[inline]
pub fn mean(values: &[f64]) -> f64 {
    // Centring keeps the digits of a small signal on a large offset.
    let Some(&first) = values.first() else { return 0.0 };
    first + sum_of(values, |value| value - first) / values.len() as f64
}

/// The population standard deviation.
pub fn deviation(values: &[f64]) -> f64 {
    let mean = mean(values);
    (sum_of(values, |value| (value - mean).powi(2)) / values.len().max(1) as f64).sqrt()
}

/// Paper 1's measure of noise: the deviation of the `differences` that lie within six deviations
/// of zero.
pub fn trimmed_deviation(mut differences: Vec<f64>) -> f64 {
    let limit = 6.0 * deviation(&differences);
    differences.retain(|difference| difference.abs() <= limit);
    deviation(&differences)
}

/// The value with this share of the others below it: always one of the values, and the lower of
/// two. Reorders `values`.
pub fn lower_quantile(values: &mut [f64], share: f64) -> f64 {
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.select_nth_unstable_by((share * last as f64) as usize, f64::total_cmp).1
}

/// The middle value, or the lower of the middle two.
pub fn lower_median(values: impl IntoIterator<Item = f64>) -> f64 {
    lower_quantile(&mut Vec::from_iter(values), 0.5)
}

/// The quantile that interpolates linearly between the two nearest ranks.
pub fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut values = Vec::from_iter(values);
    let low = lower_quantile(&mut values, share);
    let rank = share * values.len().saturating_sub(1) as f64;
    let high = values.into_iter().skip(rank as usize + 1).reduce(f64::min).unwrap_or(low);
    low + (high - low) * rank.fract()
}

/// The middle value, or the mean of the middle two.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    quantile(values, 0.5)
}

/// The least and the greatest value.
pub fn extremes(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let pairs = values.into_iter().map(|value| (value, value));
    pairs.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}

/// The position and size of the greatest value, and the first of equals.
pub fn greatest(values: impl IntoIterator<Item = f64>) -> (usize, f64) {
    let best = values.into_iter().enumerate().reduce(|a, b| if b.1 > a.1 { b } else { a });
    best.unwrap_or_default()
}

/// A spread that can be divided by: 1 if it is only the rounding error of values near `level`.
pub fn divisor(spread: f64, level: f64) -> f64 {
    if spread > 1e-13 * level.abs() + 1e-100 { spread } else { 1.0 }
}

/// The value that occurs most often, and the largest of equals.
pub(crate) fn commonest(values: impl Iterator<Item = usize>) -> Option<usize> {
    let mut values: Vec<usize> = values.collect();
    values.sort_unstable();
    values.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map(|run| run[0])
}

/// Up to about `wanted` indices below `length`, in order. They are unevenly spaced, so that they
/// do not lock onto a periodic signal.
pub fn scattered(length: usize, wanted: usize) -> impl Iterator<Item = usize> {
    let stride = length.div_ceil(wanted.max(1)).max(1);
    let jitter = move |cell: usize| (cell as u32).wrapping_mul(0x9E37_79B9) as u64 * stride as u64;
    (0..length / stride).map(move |cell| cell * stride + (jitter(cell) >> 32) as usize)
}

/// At most `most` of `items`, evenly spread.
pub fn thinned<T: Copy>(items: &[T], most: usize) -> Vec<T> {
    let kept = items.len().min(most);
    (0..kept).map(|index| items[index * items.len() / kept]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_two_medians_differ_only_between_ranks() {
        assert_eq!((median([4.0, 1.0, 9.0, 2.0]), lower_median([4.0, 1.0, 9.0, 2.0])), (3.0, 2.0));
        assert_eq!((median([4.0, 1.0, 9.0]), lower_median([4.0, 1.0, 9.0])), (4.0, 4.0));
        assert_eq!((quantile([0.0, 20.0, 10.0], 0.75), median([])), (15.0, 0.0));
    }

    #[test]
    fn a_large_offset_costs_no_digits() {
        let values = [2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0].map(|value| value + 4e15);
        assert_eq!((mean(&values), deviation(&values)), (4e15 + 5.0, 2.0));
    }
}
