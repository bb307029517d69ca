//! The window of lags in which a channel's transitions best follow a command's firings.

use super::Direction;
use super::background::{Background, Likeness};
use super::pairs::{Firing, LagRange, LastFiring, Pair, Response, direction, strength};
use super::priors::RatePrior;
use crate::Transition;
use crate::statistics::{extremes, lower_median};

/// The Beta prior of the share of firings that a real rule answers. Its mean is 0.8.
const RELIABILITY: (f64, f64) = (2.0, 0.5);

/// The share of real rules whose responses differ widely in size or follow no order of direction.
const ERRATIC: f64 = 0.2;

/// The search for one command's response among a channel's unexplained transitions.
pub(crate) struct Search<'a, F> {
    pub(crate) command: usize,
    pub(crate) firings: &'a [Firing],
    pub(crate) transitions: &'a [Transition],
    /// For each transition.
    pub(crate) last_firings: &'a [LastFiring],
    pub(crate) background: &'a Background,
    pub(crate) range: LagRange,
    /// The prior density of the lag, per second.
    pub(crate) lag_density: F,
}

impl<F: Fn(f64) -> f64> Search<'_, F> {
    /// The response with the most evidence among `pairs`, which are in order of lag.
    ///
    /// At each width, a sliding window picks its best place by a quick estimate of the evidence,
    /// and only that place is weighed in full.
    pub(crate) fn best(&self, pairs: &[Pair]) -> Option<Response> {
        let (first, last) = (pairs.first()?.lag, pairs.last()?.lag);
        let reliability = reliability(self.firings.len());
        let plausibility: Vec<f64> =
            pairs.iter().map(|pair| (self.lag_density)(pair.lag).ln()).collect();
        let mut rarity = vec![0.0];
        for pair in pairs {
            let found = &self.transitions[pair.transition];
            let others = self.background.alike(Likeness::of(found)).saturating_sub(1);
            let rate = self.background.rate(found.strength(), others);
            rarity.push(rarity[rarity.len() - 1] - rate.ln());
        }

        let mut answers = vec![0u32; self.firings.len()];
        let (mut width, mut places) = (0.999 * self.range.resolution, Vec::new());
        loop {
            let (mut end, mut answered, log_width) = (0, 0, width.ln());
            let mut top = (f64::NEG_INFINITY, 0..0);
            for start in 0..pairs.len() {
                while end < pairs.len() && pairs[end].lag - pairs[start].lag <= width {
                    answered += usize::from(answers[pairs[end].firing] == 0);
                    answers[pairs[end].firing] += 1;
                    end += 1;
                }
                let surprise = (rarity[end] - rarity[start]) / (end - start) as f64 - log_width;
                let estimate = answered as f64 * surprise.max(0.0)
                    + reliability[answered]
                    + plausibility[(start + end - 1) / 2];
                if estimate > top.0 {
                    top = (estimate, start..end);
                }
                answers[pairs[start].firing] -= 1;
                answered -= usize::from(answers[pairs[start].firing] == 0);
            }
            places.push(top);
            if width >= last - first {
                break;
            }
            width *= 2.0;
        }
        places.dedup_by(|wider, narrower| wider.1 == narrower.1);
        // With many firings the estimate is good, and weighing is slow.
        if self.firings.len() > 64 {
            places.sort_by(|a, b| b.0.total_cmp(&a.0));
            places.truncate(2);
        }
        let weighed = places.into_iter().map(|(_, place)| {
            let pairs = self.one_to_one(&pairs[place]);
            let evidence = self.evidence(&pairs, reliability[pairs.len()], false);
            Response { command: self.command, firings: self.firings.len(), pairs, evidence }
        });
        weighed.reduce(|best, other| if other.evidence > best.evidence { other } else { best })
    }

    /// The evidence for a response once the others are known. Only then does a busy stretch of
    /// the background count against it, since neighbouring responses would look like one.
    pub(crate) fn weigh(&self, pairs: &[Pair]) -> f64 {
        self.evidence(pairs, reliability(self.firings.len())[pairs.len()], true)
    }

    /// Gives each firing its largest transition that no earlier firing has taken.
    fn one_to_one(&self, pairs: &[Pair]) -> Vec<Pair> {
        let mut pairs = pairs.to_vec();
        pairs.sort_by_key(|pair| pair.firing);
        let mut chosen: Vec<Pair> = Vec::new();
        // A lasting change goes before a pulse, and a much larger one before an earlier one.
        let outranks = |a: &Pair, b: &Pair| {
            let [a, b] = [a, b].map(|pair| Likeness::of(&self.transitions[pair.transition]));
            if a.pulses == b.pulses {
                a.size > 1.5 * b.size
            } else {
                b.pulses && b.admits_size(4.0 * a.size)
            }
        };
        for options in pairs.chunk_by(|a, b| a.firing == b.firing) {
            let taken = chosen.last().map(|pair| pair.transition);
            let open = options.iter().filter(|pair| Some(pair.transition) > taken);
            chosen.extend(open.reduce(|a, b| if outranks(b, a) { b } else { a }));
        }
        chosen
    }

    /// The log Bayes factor: the prior of a window like this one and of so many firings being
    /// answered, against the chance that background transitions as large fell in each window.
    fn evidence(&self, pairs: &[Pair], reliability: f64, local: bool) -> f64 {
        let (earliest, latest) = extremes(pairs.iter().map(|pair| pair.lag));
        let doubt =
            lower_median(pairs.iter().map(|pair| self.transitions[pair.transition].uncertainty()));
        let width = (latest - earliest).max(doubt) + self.range.resolution;
        let place = ((self.lag_density)((earliest + latest + doubt) / 2.0) * width).min(1.0).ln();

        let mut kinds: Vec<Likeness> =
            pairs.iter().map(|pair| Likeness::of(&self.transitions[pair.transition])).collect();
        kinds.sort_unstable_by(|a, b| b.size.total_cmp(&a.size));
        // The background that counts is like nearly all the responses, not just the largest.
        let outliers = kinds.len() / 8;
        let pulses = kinds.iter().filter(|kind| kind.pulses).count() > outliers;
        let (large, small) =
            (kinds[outliers], Likeness { pulses, ..kinds[kinds.len() - 1 - outliers] });
        let own = kinds.iter().filter(|&&kind| small.admits(kind)).count();
        let others = self.background.alike(small).saturating_sub(own);
        let nearby = if local { self.rate_nearby(pairs, (earliest, latest), small) } else { 0.0 };
        let strength = strength(pairs, self.transitions);
        let chance = pairs.iter().enumerate().map(|(earlier, pair)| {
            let mut rate = self.background.rate(strength, others + earlier).max(nearby);
            // Else a command at the head of a sequence could collect, at one long lag, the prompt
            // responses to all the different commands that follow it.
            let last = self.last_firings[pair.transition];
            if pairs.len() > 1 && last.interrupts(pair, self.range) {
                rate = rate.max(last.intensity);
            }
            (-(-rate * width).exp_m1()).ln()
        });
        let regular =
            large.admits_size(small.size) && direction(pairs, self.transitions) != Direction::Mixed;
        let habit = if regular { 0.0 } else { ERRATIC.ln() };
        reliability + place + habit - fitting(pairs.len()) - chance.sum::<f64>()
    }

    /// The rate of like transitions on the quieter side of the window. A channel that is busy
    /// whenever the command fires has a higher background there than over the whole recording.
    fn rate_nearby(&self, pairs: &[Pair], (earliest, latest): (f64, f64), like: Likeness) -> f64 {
        let flank = 4.0 * (latest - earliest + self.range.resolution);
        let margin = self.range.resolution / 2.0;
        let count = |from: f64| -> usize {
            let start = |pair: &Pair| self.firings[pair.firing].time + from;
            pairs.iter().map(|pair| self.background.alike_within(like, start(pair), flank)).sum()
        };
        let fewer = count(earliest - margin - flank).min(count(latest + margin));
        fewer.saturating_sub(2) as f64 / (flank * pairs.len() as f64)
    }
}

/// The most [evidence](Search::evidence) that two or more responses can have under the vague prior
/// of rates. It takes every other factor at its best, and the background to be empty.
pub(crate) struct Ceiling {
    /// For each number of responses, the terms that depend on nothing else.
    by_count: Vec<f64>,
}

impl Ceiling {
    pub(crate) fn new(firings: usize) -> Self {
        let (mut by_count, mut arrivals) = (reliability(firings), 0.0);
        for (count, terms) in by_count.iter_mut().enumerate().skip(1) {
            arrivals += RatePrior::VAGUE.rate(0.0, count - 1, 1.0).ln();
            *terms -= arrivals + fitting(count);
        }
        Ceiling { by_count }
    }

    /// Whether some window of `pairs`, which are in order of lag, could have more evidence than
    /// `needed`, on a channel that was observed for so many `seconds`.
    pub(crate) fn exceeds(
        &self,
        needed: f64,
        pairs: &[Pair],
        range: LagRange,
        seconds: f64,
    ) -> bool {
        let (mut share, mut log_share, mut measure_at) = (0.0, 0.0, 2);
        (2..self.by_count.len().min(pairs.len() + 1)).any(|count| {
            // More responses need a window no narrower, so the width is seldom measured anew.
            if count == measure_at {
                let widths = pairs.windows(count).map(|own| own[count - 1].lag - own[0].lag);
                share = (widths.fold(f64::INFINITY, f64::min) + range.resolution) / seconds;
                (log_share, measure_at) = (share.ln(), count + 1 + count / 4);
            }
            // −ln(1 − exp(−x)) is at most x/2 − ln x.
            let responses = count as f64;
            self.by_count[count] + responses * (responses * share / 2.0 - log_share) > needed
        })
    }
}

/// The cost of fitting a window's ends to so many lags, which one lag alone does not allow.
fn fitting(lags: usize) -> f64 {
    (lags as f64).ln() + if lags > 1 { 1.0 } else { 0.0 }
}

/// For each count from 0 to `firings`, the log probability that a rule answers just those firings.
fn reliability(firings: usize) -> Vec<f64> {
    let (hits, misses) = RELIABILITY;
    let none =
        (0..firings).map(|seen| ((misses + seen as f64) / (hits + misses + seen as f64)).ln());
    let mut table = vec![none.sum::<f64>()];
    for answered in 0..firings {
        let ratio = (hits + answered as f64) / (misses + (firings - answered - 1) as f64);
        table.push(table[answered] + ratio.ln());
    }
    table
}

#[cfg(test)]
mod tests {
    #[test]
    fn reliability_is_the_beta_binomial() {
        // Beta(2, ½): two misses ½·1½/(2½·3½), one of each 2·½/(2½·3½), two hits 2·3/(2½·3½).
        for (found, expected) in super::reliability(2).into_iter().zip([0.75, 1.0, 6.0]) {
            assert!((found.exp() - expected / 8.75).abs() < 1e-12);
        }
    }
}
