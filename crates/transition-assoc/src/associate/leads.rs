//! Channels whose transitions follow another channel's.

use super::explain::{Channel, observed_seconds};
use super::pairs::{LagRange, observed, pairs};
use super::priors::{RatePrior, RulePrior};
use super::search::Ceiling;
use super::{Association, Observation, Study};
use crate::{Transition, parallel};

/// The chance of any false pair among all the pairs tested.
const FALSE_ALARM: f64 = 0.05;

/// Two channels that move together. One may drive the other, or both may have one cause.
#[derive(Debug, Clone, PartialEq)]
pub struct Lead {
    leader: String,
    follower: String,
    transitions: usize,
    followed: usize,
    lag: f64,
    lag_spread: f64,
    p_value: f64,
}

impl Lead {
    /// The channel that moves first, or the earlier in the recording if they move at once.
    pub fn leader(&self) -> &str {
        &self.leader
    }

    /// The channel that follows.
    pub fn follower(&self) -> &str {
        &self.follower
    }

    getters! {
        /// The leader's transitions during which the follower was being recorded.
        transitions: usize,
        /// Those that the follower followed.
        followed: usize,
        /// The median seconds by which the leader leads.
        lag: f64,
        /// A robust standard deviation of that lag.
        lag_spread: f64,
        /// A bound on the chance of such evidence between unrelated channels: one over the Bayes
        /// factor.
        p_value: f64,
    }
}

impl Association {
    /// The pairs of channels that move together, with who leads and by how much.
    ///
    /// Each channel's transitions are treated as firings for each other channel, so the time grows
    /// with the square of the number of channels that move.
    pub fn leads(&self) -> Vec<Lead> {
        let moving: Vec<&Observation> =
            self.observations.iter().filter(|seen| !seen.transitions.is_empty()).collect();
        let tests = (moving.len() * moving.len().saturating_sub(1)) as f64;
        let needed = (tests / FALSE_ALARM).ln();
        let leaders = parallel::map(&moving, |seen| Leader::new(seen, &self.study));
        let found = parallel::map(0..leaders.len(), |first| {
            let with = |second: &Leader<'_>| {
                let first = &leaders[first];
                let both = [first.lead(second.seen, needed), second.lead(first.seen, needed)];
                // In a repeating cycle each channel also follows the other, but less sharply.
                let sharper =
                    |a: (f64, Lead), b: (f64, Lead)| if b.0 > a.0 && b.1.lag > 0.0 { b } else { a };
                both.into_iter().flatten().reduce(sharper).map(|(_, lead)| lead)
            };
            leaders[first + 1..].iter().filter_map(with).collect::<Vec<_>>()
        });
        found.concat()
    }
}

/// A channel whose transitions are taken as firings.
struct Leader<'a> {
    seen: &'a Observation,
    times: Vec<f64>,
    range: LagRange,
    ceiling: Ceiling,
}

impl<'a> Leader<'a> {
    fn new(seen: &'a Observation, study: &Study) -> Self {
        let times: Vec<f64> = seen.transitions.iter().map(Transition::time).collect();
        let range = LagRange::new(study.range.resolution, study.duration, times.len());
        Leader { seen, range, ceiling: Ceiling::new(times.len()), times }
    }

    /// A quick test that nearly all unrelated channels fail, and no follower does.
    fn may_lead(&self, follower: &Observation, needed: f64) -> bool {
        let firings = observed(&self.times, &follower.runs);
        let pairs = pairs(&firings, &follower.transitions, self.range);
        let partial = (firings.len() < self.times.len()).then(|| Ceiling::new(firings.len()));
        let seconds = observed_seconds(&follower.runs, self.range);
        partial.as_ref().unwrap_or(&self.ceiling).exceeds(needed, &pairs, self.range, seconds)
    }

    /// The lead and its log Bayes factor, if that is over `needed`.
    fn lead(&self, follower: &Observation, needed: f64) -> Option<(f64, Lead)> {
        self.may_lead(follower, needed)
            .then(|| self.weigh(follower))?
            .filter(|lead| lead.0 > needed)
    }

    fn weigh(&self, follower: &Observation) -> Option<(f64, Lead)> {
        let (firings, range) = (std::slice::from_ref(&self.times), self.range);
        let priors = (&RulePrior::vague(range, 1), RatePrior::VAGUE);
        let channel = Channel::new(&follower.transitions, &follower.runs, firings, range, priors);
        let open = channel.unexplained([]);
        let background = channel.background(&open);
        let response = channel.best(0, &open, &background)?;
        let evidence = channel.weigh(&response, &background);
        let lead = Lead {
            leader: self.seen.name.clone(),
            follower: follower.name.clone(),
            transitions: response.firings,
            followed: response.pairs.len(),
            lag: response.lag(),
            lag_spread: response.spread(),
            p_value: (-evidence).exp().min(1.0),
        };
        (lead.lag >= 0.0 && lead.followed > 1).then_some((evidence, lead))
    }
}

#[cfg(all(test, feature = "sim"))]
mod tests {
    use super::Leader;
    use crate::Associator;
    use crate::sim::Scenario;

    #[test]
    fn the_quick_test_passes_every_lead_at_its_own_evidence() {
        let run = Scenario::field().with_frames(30_000).unwrap().simulate(3).unwrap();
        let found = Associator::default().associate(&run.recording(), run.commands()).unwrap();
        let mut leads = 0;
        for leader in found.observations.iter().map(|seen| Leader::new(seen, &found.study)) {
            for follower in &found.observations {
                if let Some((evidence, _)) = leader.weigh(follower) {
                    assert!(leader.may_lead(follower, evidence - 1e-9));
                    leads += 1;
                }
            }
        }
        assert!(leads > 100);
    }
}
