//! The inner loops. Each is compiled twice, and the AVX2 build is chosen at run time. Sums keep
//! fixed lanes and never fuse, so both builds give the same bits.

use std::ops::{Add, Mul};

use multiversion::multiversion;

pub(crate) const LANES: usize = 16;

#[inline(always)]
fn lane_dot<T: Copy + Default + Add<Output = T> + Mul<Output = T>>(a: &[T], b: &[T]) -> T {
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<16>(), b[..length].as_chunks::<16>());
    let mut sums = [T::default(); 16];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..16 {
            sums[lane] = sums[lane] + a[lane] * b[lane];
        }
    }
    let quarter = |i: usize| (sums[i] + sums[i + 4]) + (sums[i + 8] + sums[i + 12]);
    let total = (quarter(0) + quarter(1)) + (quarter(2) + quarter(3));
    a_rest.iter().zip(b_rest).fold(total, |sum, (&a, &b)| sum + a * b)
}

/// The dot product over the shorter length.
#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    lane_dot(a, b)
}

/// As [`dot`], in single precision.
#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn dot_f32(a: &[f32], b: &[f32]) -> f32 {
    lane_dot(a, b)
}

/// Adds `factor` times `row` to `sums`.
#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn add_scaled(sums: &mut [f64], factor: f64, row: &[f32]) {
    sums.iter_mut().zip(row).for_each(|(sum, &value)| *sum += factor * f64::from(value));
}

/// How many systems [`substitute`] solves at once.
pub(crate) const GROUP: usize = 24;

/// Solves L·x = b in place for each lane of `values`, where `lower` holds the rows of L. Each b is
/// zero before `from`, and given from there on.
#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn substitute(lower: &[Vec<f64>], from: usize, values: &mut [[f64; GROUP]]) {
    for (index, row) in lower[from..].iter().map(|row| &row[from..]).enumerate() {
        let mut rest = values[index];
        for (solved, entry) in values[..index].iter().zip(row) {
            for lane in 0..GROUP {
                rest[lane] -= entry * solved[lane];
            }
        }
        let inverse = row[index].recip();
        for lane in 0..GROUP {
            values[index][lane] = rest[lane] * inverse;
        }
    }
}

/// Writes how many values of `a + b + c − d` exceed each threshold, times `scale`. `d` holds whole
/// [`LANES`], padded with infinity, and the others are at least as long.
#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn count_above(
    [a, b, c]: [&[f32]; 3],
    d: &[f32],
    thresholds: &[f32; 4],
    scale: f32,
    to: &mut [f32; 4],
) {
    let (a, b, c) = (&a[..d.len()], &b[..d.len()], &c[..d.len()]);
    let mut above = [0; 4];
    for index in 0..d.len() / LANES * LANES {
        let response = a[index] + b[index] + c[index] - d[index];
        for (above, threshold) in above.iter_mut().zip(*thresholds) {
            *above += i32::from(response > threshold);
        }
    }
    for (to, above) in to.iter_mut().zip(above) {
        *to = above as f32 * scale;
    }
}

/// Sorts each stretch of `keys` from one of `starts` to the next. There are at most [`LANES`].
#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn sort_each(keys: &mut [i32], starts: &[usize]) {
    const LONGEST: usize = 64;
    let longest = starts.array_windows().map(|[before, after]| after - before).max().unwrap_or(0);
    if longest > LONGEST {
        return starts.windows(2).for_each(|pair| keys[pair[0]..pair[1]].sort_unstable());
    }
    // Short stretches each take a lane of one insertion sort, which then has no branch to miss.
    let mut rows = vec![[i32::MAX; LANES]; longest];
    for (lane, pair) in starts.windows(2).enumerate() {
        rows.iter_mut().zip(&keys[pair[0]..pair[1]]).for_each(|(row, &key)| row[lane] = key);
    }
    for sorted in 1..longest {
        let mut greatest = rows[sorted];
        for row in &mut rows[..sorted] {
            for lane in 0..LANES {
                let (a, b) = (row[lane], greatest[lane]);
                (row[lane], greatest[lane]) = (a.min(b), a.max(b));
            }
        }
        rows[sorted] = greatest;
    }
    for (lane, pair) in starts.windows(2).enumerate() {
        keys[pair[0]..pair[1]].iter_mut().zip(&rows).for_each(|(key, row)| *key = row[lane]);
    }
}

/// Merges two sorted slices whose lengths differ by at most one. It works from both ends at once,
/// so neither slice can run out, and two comparisons are under way at a time.
pub(crate) fn merge(a: &[i32], b: &[i32], to: &mut [i32]) {
    let (mut a_low, mut b_low, mut a_high, mut b_high) = (0, 0, a.len(), b.len());
    let (front, back) = to.split_at_mut(to.len() / 2);
    for (low, high) in front.iter_mut().zip(back.iter_mut().rev()) {
        let (x, y) = (a[a_low], b[b_low]);
        *low = x.min(y);
        (a_low, b_low) = (a_low + usize::from(x <= y), b_low + usize::from(x > y));
        let (x, y) = (a[a_high - 1], b[b_high - 1]);
        *high = x.max(y);
        (a_high, b_high) = (a_high - usize::from(x > y), b_high - usize::from(x <= y));
    }
    if back.len() > front.len() {
        back[0] = if a_low < a_high { a[a_low] } else { b[b_low] };
    }
}

/// The least of every [`LANES`]th value, from each start. A last part of fewer is left out.
#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn lane_minima(values: &[f32]) -> [f32; LANES] {
    let mut least = [f32::INFINITY; LANES];
    for block in values.as_chunks::<LANES>().0 {
        for lane in 0..LANES {
            least[lane] = if block[lane] < least[lane] { block[lane] } else { least[lane] };
        }
    }
    least
}

/// The position of the first value that is not above `limit`.
#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn first_within(values: &[f32], limit: f32) -> Option<usize> {
    let above = |block: &&[f32; 32]| block.iter().fold(true, |all, &value| all & (value > limit));
    let passed = 32 * values.as_chunks::<32>().0.iter().take_while(above).count();
    values[passed..].iter().position(|&value| value <= limit).map(|at| passed + at)
}

/// The points of a block, which is stored feature by feature so that they are measured at once.
pub(crate) const BLOCK: usize = 16;
pub(crate) type Block = [f64; BLOCK];

#[inline(always)]
fn fold_blocks(blocks: &[Block], point: &[f64], to: &mut [f64], term: impl Fn(f64, f64) -> f64) {
    for (block, to) in blocks.chunks_exact(point.len()).zip(to.as_chunks_mut::<BLOCK>().0) {
        let mut sums = [0.0; BLOCK];
        for (values, &own) in block.iter().zip(point) {
            for lane in 0..BLOCK {
                sums[lane] += term(values[lane], own);
            }
        }
        *to = sums;
    }
}

/// The squared distance from `point` to each point in `blocks`.
#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn squared_distances(blocks: &[Block], point: &[f64], to: &mut [f64]) {
    fold_blocks(blocks, point, to, |a, b| (a - b) * (a - b));
}

/// The dot product of `point` with each point in `blocks`.
#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn products(blocks: &[Block], point: &[f64], to: &mut [f64]) {
    fold_blocks(blocks, point, to, |a, b| a * b);
}

/// Replaces each x ≥ 0 by exp(−gamma·x), to a relative 1e-8: finer than the kernel cache keeps.
#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn decay(values: &mut [f64], gamma: f64) {
    // Adding 1.5 · 2^52 rounds to an integer, and leaves it in the low bits.
    const ROUND: f64 = 6_755_399_441_055_744.0;
    for value in values {
        let power = -gamma * std::f64::consts::LOG2_E * *value;
        // The floor keeps the result clear of single-precision subnormals, which are slow.
        let power = if power > -120.0 { power } else { -120.0 };
        let whole = power + ROUND;
        let r = (power - (whole - ROUND)) * std::f64::consts::LN_2;
        let square = r * r;
        let low = (1.0 + r) + square * (0.5 + r * (1.0 / 6.0));
        let high = (1.0 / 24.0 + r * (1.0 / 120.0)) + square * (1.0 / 720.0 + r * (1.0 / 5040.0));
        let scale = f64::from_bits(whole.to_bits().wrapping_add(1023) << 52);
        *value = (low + square * square * high) * scale;
    }
}

/// The greatest of `values`, with the first block of [`BLOCK`] that holds it searched last.
#[inline(always)]
fn greatest_by(blocks: usize, mut values: impl FnMut(usize) -> Block) -> (f64, usize) {
    let mut best = (f64::NEG_INFINITY, 0);
    for index in 0..blocks {
        let block = values(index);
        // A new best is rare, so one vector comparison passes over most blocks.
        if block.iter().fold(false, |any, &value| any | (value > best.0)) {
            for (lane, &value) in block.iter().enumerate() {
                best = if value > best.0 { (value, index * BLOCK + lane) } else { best };
            }
        }
    }
    best
}

/// The greatest `sign · gradient + bar`, and where it is. A bar of −∞ rules a sample out.
#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn steepest(gradient: &[f64], bars: &[f64], sign: f64) -> (f64, usize) {
    let gradient = gradient.as_chunks::<BLOCK>().0;
    let bars = &bars.as_chunks::<BLOCK>().0[..gradient.len()];
    greatest_by(
        gradient.len(),
        #[inline(always)]
        |block| {
            let mut values = [0.0; BLOCK];
            for lane in 0..BLOCK {
                values[lane] = sign * gradient[block][lane] + bars[block][lane];
            }
            values
        },
    )
}

/// The partner that gains most, by second-order information, with a sample whose gradient is
/// `top`, whose kernel row is `row` and whose own kernel value is `own`.
#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn best_partner(
    [gradient, bars, diagonal]: [&[f64]; 3],
    row: &[f32],
    top: f64,
    own: f64,
) -> usize {
    let gradient = gradient.as_chunks::<BLOCK>().0;
    let bars = &bars.as_chunks::<BLOCK>().0[..gradient.len()];
    let diagonal = &diagonal.as_chunks::<BLOCK>().0[..gradient.len()];
    let row = &row.as_chunks::<BLOCK>().0[..gradient.len()];
    let best = greatest_by(
        gradient.len(),
        #[inline(always)]
        |block| {
            let mut gains = [0.0; BLOCK];
            for lane in 0..BLOCK {
                let slope = top - gradient[block][lane];
                let curvature = own + diagonal[block][lane] - 2.0 * f64::from(row[block][lane]);
                let curvature = if curvature > FLATTEST { curvature } else { FLATTEST };
                gains[lane] = slope * slope.abs() / curvature + bars[block][lane];
            }
            gains
        },
    );
    best.1
}

/// Stands in for the curvature between two equal points.
pub(crate) const FLATTEST: f64 = 1e-12;

/// Moves `gradient` by `step` along the difference of two kernel rows.
#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn descend(gradient: &mut [f64], step: f64, up: &[f32], down: &[f32]) {
    for ((gradient, &up), &down) in gradient.iter_mut().zip(up).zip(down) {
        *gradient -= step * (f64::from(up) - f64::from(down));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wave(length: usize, pace: f64) -> Vec<f64> {
        (0..length).map(|index| (index as f64 * pace).sin()).collect()
    }

    #[test]
    fn decay_agrees_with_exp() {
        let inputs: Vec<f64> = (0..1000).map(|index| f64::from(index) * 0.137).collect();
        let mut values = inputs.clone();
        decay(&mut values, 0.5);
        for (input, value) in inputs.iter().zip(values) {
            assert!((value / (-0.5 * input).exp() - 1.0).abs() < 1e-8, "{input}");
        }
    }

    #[test]
    fn sums_and_counts_agree_with_plain_loops_at_every_length() {
        for length in 1..70 {
            let (a, b) = (wave(length, 0.7), wave(length, 1.3));
            let plain: f64 = a.iter().zip(&b).map(|(a, b)| a * b).sum();
            assert!((dot(&a, &b) - plain).abs() < 1e-12);

            let rows = [0.3, 0.9, 1.7, 2.3].map(|pace| {
                wave(length + LANES, pace).iter().map(|&v| v as f32).collect::<Vec<_>>()
            });
            let [a, b, c, d] = rows.each_ref().map(Vec::as_slice);
            let thresholds = [-9.0, -0.5, 0.1, 1.0];
            let plain = thresholds.map(|threshold| {
                (0..length).filter(|&i| a[i] + b[i] + c[i] - d[i] > threshold).count() as f32
            });
            let mut d = d[..length].to_vec();
            d.resize(length.next_multiple_of(LANES), f32::INFINITY);
            let mut counts = [0.0; 4];
            count_above([a, b, c], &d, &thresholds, 1.0, &mut counts);
            assert_eq!(counts, plain);
        }
    }
}
