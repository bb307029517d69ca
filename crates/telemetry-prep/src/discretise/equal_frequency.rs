//! Bins that hold equally many values.

use std::ops::Range;

use super::{Bins, Discretiser, USUAL_BINS, bin_count};
use crate::PrepError;
use crate::statistics::scattered;

/// Gives each bin the same number of values, as paper 2 does for vibration.
///
/// Equal values share a bin and no bin is empty. After a long tie, the bins that are left share
/// the values that are left.
///
/// ```
/// use telemetry_prep::discretise::{Discretiser, EqualFrequency};
///
/// let bins = EqualFrequency::new(3)?.fit(&[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 2.0, 3.0, 4.0]);
/// assert_eq!([0.0, 1.0, 2.0, 3.0].map(|value| bins.index(value).unwrap()), [0, 1, 1, 2]);
/// # Ok::<(), telemetry_prep::PrepError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct EqualFrequency {
    bins: usize,
}

impl EqualFrequency {
    /// Makes this many bins, or one for each distinct value if those are fewer.
    ///
    /// # Errors
    /// If `bins` is not from 1 to 1000.
    pub fn new(bins: usize) -> Result<Self, PrepError> {
        Ok(EqualFrequency { bins: bin_count(bins)? })
    }
}

impl Default for EqualFrequency {
    /// Five bins.
    fn default() -> Self {
        EqualFrequency { bins: USUAL_BINS }
    }
}

impl Discretiser for EqualFrequency {
    fn fit(&self, values: &[f64]) -> Bins {
        let Some(mut ranked) = Ranked::of(values) else { return Bins::default() };
        let count = ranked.ends[BUCKETS - 1];
        // The latest place for each cut that leaves a distinct value for every bin above it.
        let lower_tie =
            |&rank: &usize| Some(ranked.tie_at(rank - 1).start).filter(|&start| start > 0);
        let latest: Vec<usize> =
            std::iter::successors(Some(count), lower_tie).take(self.bins).collect();
        let mut cut = 0;
        let neighbours = (1..latest.len()).rev().map(|cuts_left| {
            let ideal = cut as f64 + (count - cut) as f64 / (cuts_left + 1) as f64;
            let tie = ranked.tie_at(ideal as usize);
            let below_is_nearer =
                tie.start > cut && ideal - tie.start as f64 <= tie.end as f64 - ideal;
            cut = latest[cuts_left].min(if below_is_nearer { tie.start } else { tie.end });
            (ranked.at(cut - 1), ranked.at(cut))
        });
        Bins::parting(neighbours, 0.0)
    }
}

const BUCKETS: usize = 64;

/// Values, each assigned to a bucket by size. A bucket is gathered and sorted only when a rank in
/// it is asked for, so a few quantiles take linear time.
struct Ranked<'a> {
    values: &'a [f64],
    buckets: Vec<u8>,
    /// The number of values up to the end of each bucket.
    ends: [usize; BUCKETS],
    sorted: [Option<Vec<f64>>; BUCKETS],
}

impl<'a> Ranked<'a> {
    /// `None` if no value is finite.
    fn of(values: &'a [f64]) -> Option<Self> {
        // The buckets' bounds are quantiles of a sample, so they fill evenly however skewed the
        // data.
        let mut sample: Vec<f64> = scattered(values.len(), 8 * BUCKETS)
            .map(|index| values[index])
            .filter(|value| value.is_finite())
            .collect();
        sample.sort_unstable_by(f64::total_cmp);
        let bounds: [f64; BUCKETS] = std::array::from_fn(|bucket| {
            sample.get(bucket * sample.len() / BUCKETS).copied().unwrap_or(0.0)
        });
        let mut buckets = Vec::with_capacity(values.len());
        let (eights, rest) = values.as_chunks::<8>();
        eights.iter().for_each(|eight| buckets.extend(buckets_of(eight, &bounds)));
        rest.iter().for_each(|&one| buckets.extend(buckets_of(&[one], &bounds)));
        let mut counts = [0; 256];
        buckets.iter().for_each(|&bucket| counts[usize::from(bucket)] += 1);
        let mut total = 0;
        let ends = std::array::from_fn(|bucket| {
            total += counts[bucket];
            total
        });
        (total > 0).then_some(Ranked { values, buckets, ends, sorted: [const { None }; BUCKETS] })
    }

    /// The sorted bucket that holds `rank`, and the rank of its first value.
    fn bucket_at(&mut self, rank: usize) -> (&[f64], usize) {
        let bucket = self.ends.partition_point(|&end| end <= rank);
        let sorted = self.sorted[bucket].get_or_insert_with(|| {
            let members = memchr::memchr_iter(bucket as u8, &self.buckets);
            let mut values: Vec<f64> = members.map(|index| self.values[index]).collect();
            values.sort_unstable_by(f64::total_cmp);
            values
        });
        (sorted, self.ends[bucket] - sorted.len())
    }

    fn at(&mut self, rank: usize) -> f64 {
        let (bucket, first) = self.bucket_at(rank);
        bucket[rank - first]
    }

    /// The ranks of all values equal to the one at `rank`.
    fn tie_at(&mut self, rank: usize) -> Range<usize> {
        let (bucket, first) = self.bucket_at(rank);
        let value = bucket[rank - first];
        first + bucket.partition_point(|&other| other < value)
            ..first + bucket.partition_point(|&other| other <= value)
    }
}

/// The bucket of each value, or `BUCKETS` if it is not finite. The searches go in step, because
/// each one alone would mostly wait for its last comparison.
fn buckets_of<const N: usize>(values: &[f64; N], bounds: &[f64; BUCKETS]) -> [u8; N] {
    let mut lows = [0; N];
    for step in (0..BUCKETS.ilog2()).rev() {
        for (low, &value) in lows.iter_mut().zip(values) {
            let middle = (*low | 1 << step) % BUCKETS;
            *low = std::hint::select_unpredictable(bounds[middle] <= value, middle, *low);
        }
    }
    std::array::from_fn(|index| if values[index].is_finite() { lows[index] } else { BUCKETS } as u8)
}
