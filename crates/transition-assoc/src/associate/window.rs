//! The window of lags in which a channel's transitions best follow a command's firings.

use super::Direction;
use super::background::{Background, Likeness};
use crate::Transition;
use crate::statistics::{extremes, lower_median};

/// The standard deviation of a normal distribution over its median absolute deviation.
const MAD_TO_DEVIATION: f64 = 1.4826;
/// The transitions after a firing that are considered as its response.
const CANDIDATES: usize = 8;
/// The Beta prior of the share of firings that a real rule answers. Its mean is 0.8.
const RELIABILITY: (f64, f64) = (2.0, 0.5);

/// The share of real rules whose responses differ widely in size or follow no order of direction.
const ERRATIC: f64 = 0.2;

/// The lags that are searched, in seconds.
#[derive(Debug, Clone, Copy)]
pub(crate) struct LagRange {
    /// The frame period: the finest lag that can be told, and how early a response may be stamped.
    pub(crate) resolution: f64,
    pub(crate) horizon: f64,
}

impl LagRange {
    /// Lags up to half the mean time between `firings` firings, and at least 64 frames.
    pub(crate) fn new(period: f64, duration: f64, firings: usize) -> Self {
        let resolution = if period > 0.0 { period } else { 1.0 };
        let horizon = (duration / (2 * firings.max(1)) as f64).max(64.0 * resolution);
        LagRange { resolution, horizon }
    }
}

/// A firing that the channel was there to answer.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Firing {
    pub(crate) time: f64,
    /// The channel's first and last time in that run.
    pub(crate) run: (f64, f64),
}

/// The `times` that lie within one of the `runs`.
pub(crate) fn observed(times: &[f64], runs: &[(f64, f64)]) -> Vec<Firing> {
    let firing = |&time: &f64| {
        let run = *runs.get(runs.partition_point(|run| run.1 < time))?;
        (run.0 <= time).then_some(Firing { time, run })
    };
    times.iter().filter_map(firing).collect()
}

/// A firing and a transition that may be its response, by their indices.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pair {
    pub(crate) lag: f64,
    pub(crate) firing: usize,
    pub(crate) transition: usize,
}

/// The last firing, of any command, before a transition.
#[derive(Debug, Clone, Copy)]
pub(crate) struct LastFiring {
    pub(crate) lag: f64,
    /// The rate per second at which the channel moves so long after any firing.
    pub(crate) intensity: f64,
}

impl LastFiring {
    /// Whether it comes between the pair's firing and its transition.
    pub(crate) fn interrupts(self, pair: &Pair, range: LagRange) -> bool {
        self.lag < pair.lag - range.resolution
    }
}

/// Each firing with the first few transitions after it, in order of lag.
pub(crate) fn pairs(firings: &[Firing], transitions: &[Transition], range: LagRange) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for (index, firing) in firings.iter().enumerate() {
        let earliest = firing.time - 0.999 * range.resolution;
        let latest = (firing.time + range.horizon).min(firing.run.1);
        let mut first = transitions.partition_point(|found| found.time() < earliest);
        if first > 0
            && transitions[first - 1].time() + transitions[first - 1].uncertainty() >= firing.time
        {
            first -= 1;
        }
        let following = transitions.iter().enumerate().skip(first).take(CANDIDATES);
        for (transition, found) in following.take_while(|(_, found)| found.time() <= latest) {
            let lag = found.time() - firing.time;
            // A faint onset that seems early is taken to be prompt.
            let lag = (lag + found.uncertainty()).min(lag.max(0.0));
            if found.time() >= firing.run.0 {
                pairs.push(Pair { lag, firing: index, transition });
            }
        }
    }
    pairs.sort_by(|a, b| a.lag.total_cmp(&b.lag));
    pairs
}

/// Transitions that follow a command's firings at a like lag, at most one for each firing.
#[derive(Debug, Clone)]
pub(crate) struct Response {
    pub(crate) command: usize,
    /// The number of firings that the channel observed.
    pub(crate) firings: usize,
    /// In order of firing.
    pub(crate) pairs: Vec<Pair>,
    /// The log Bayes factor against these transitions being background.
    pub(crate) evidence: f64,
}

impl Response {
    pub(crate) fn rate(&self) -> f64 {
        self.pairs.len() as f64 / self.firings as f64
    }

    pub(crate) fn lags(&self) -> impl Iterator<Item = f64> {
        self.pairs.iter().map(|pair| pair.lag)
    }

    pub(crate) fn lag(&self) -> f64 {
        lower_median(self.lags())
    }

    pub(crate) fn strength(&self, transitions: &[Transition]) -> f64 {
        strength(&self.pairs, transitions)
    }

    pub(crate) fn direction(&self, transitions: &[Transition]) -> Direction {
        direction(&self.pairs, transitions)
    }

    /// A robust standard deviation of the lags.
    pub(crate) fn spread(&self) -> f64 {
        let lag = self.lag();
        MAD_TO_DEVIATION * lower_median(self.lags().map(|other| (other - lag).abs()))
    }
}

fn strength(pairs: &[Pair], transitions: &[Transition]) -> f64 {
    lower_median(pairs.iter().map(|pair| transitions[pair.transition].strength()))
}

fn direction(pairs: &[Pair], transitions: &[Transition]) -> Direction {
    let rises = pairs.iter().map(|pair| (pair.firing, transitions[pair.transition].size() > 0.0));
    Direction::of(&rises.collect::<Vec<_>>())
}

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
        // The window's ends were fitted to the lags, which one lag alone does not allow.
        let fitting = (pairs.len() as f64).ln() + if pairs.len() > 1 { 1.0 } else { 0.0 };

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
        reliability + place + habit - fitting - chance.sum::<f64>()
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
