//! The rounds in which the channels are explained, and the priors fitted to them.

use telemetry_prep::{Clock, CommandLog};

use super::Links;
use super::pairs::LagRange;
use super::priors::{RatePrior, RulePrior};
use super::shift::Shift;
use crate::check::Habits;
use crate::{Transition, parallel};

/// The most rounds of explaining the channels. The priors are refitted between them.
const ROUNDS: usize = 6;
/// A channel with more transitions than this hardly feels the priors, and is not explained anew
/// for every small change in them.
const SELF_SUFFICIENT: usize = 1000;

/// What is kept of a channel once its values are gone.
#[derive(Debug, Clone)]
pub(crate) struct Observation {
    pub(crate) name: String,
    pub(crate) states: Option<Vec<String>>,
    pub(crate) transitions: Vec<Transition>,
    /// The first and last time of each stretch in which it was recorded.
    pub(crate) runs: Vec<(f64, f64)>,
    pub(super) shifts: Vec<Shift>,
    pub(crate) habits: Habits,
}

/// What all the channels share.
#[derive(Debug, Clone)]
pub(crate) struct Study {
    pub(crate) commands: Vec<String>,
    pub(crate) firings: Vec<Vec<f64>>,
    pub(crate) range: LagRange,
    /// The longest interval between frames that was not a gap.
    pub(crate) longest_interval: f64,
    pub(super) duration: f64,
    pub(super) min_response_rate: f64,
}

impl Study {
    pub(super) fn new(clock: &Clock, log: &CommandLog, min_response_rate: f64) -> Self {
        let duration = clock.observed_duration();
        let intervals = clock.runs().iter().flat_map(|run| clock.times()[run.clone()].windows(2));
        Study {
            commands: log.names().to_vec(),
            firings: log.firings(),
            range: LagRange::new(clock.period(), duration, log.len()),
            longest_interval: intervals.map(|pair| pair[1] - pair[0]).fold(0.0, f64::max),
            duration,
            min_response_rate,
        }
    }

    /// Each channel's links.
    pub(super) fn fit(&self, observations: &[Observation]) -> Vec<Links> {
        let vague = RulePrior::vague(self.range, self.firings.len());
        let mut found =
            parallel::map(observations, |seen| self.links(seen, &vague, RatePrior::VAGUE));
        for round in 1..ROUNDS {
            let tallies = found.iter().map(|found| &found.tally);
            let tallies: Vec<_> = tallies.filter(|tally| tally.seconds > 0.0).collect();
            let (mut rules, rates) = (vague.clone(), RatePrior::fit(&tallies));
            tallies.iter().for_each(|tally| rules.count(tally, 1.0));
            let count =
                |found: &[Links]| found.iter().map(|found| found.links.len()).collect::<Vec<_>>();
            let before = count(&found);
            found = parallel::map(observations.iter().zip(found), |(seen, found)| {
                if seen.runs.is_empty() || (round > 1 && seen.transitions.len() > SELF_SUFFICIENT) {
                    return found;
                }
                let mut others = rules.clone();
                others.count(&found.tally, -1.0);
                self.links(seen, &others, rates)
            });
            if count(&found) == before {
                break;
            }
        }
        found
    }
}
