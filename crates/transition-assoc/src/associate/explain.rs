//! Which command explains which of one channel's transitions.

use super::background::Background;
use super::pairs::{Firing, LagRange, LastFiring, Pair, Response, observed, pairs};
use super::priors::{RatePrior, RulePrior};
use super::search::Search;
use crate::Transition;
use crate::statistics::extremes;

/// A command's response may come in this many stages, such as an inrush and then a load.
const STAGES: usize = 3;
/// The most times that every command is tried against the background that is left.
const SWEEPS: usize = 3;

/// One channel's transitions, with the firings that could explain them.
pub(crate) struct Channel<'a> {
    pub(crate) transitions: &'a [Transition],
    pub(crate) firings: Vec<Vec<Firing>>,
    pub(crate) range: LagRange,
    pub(crate) last_firings: Vec<LastFiring>,
    pairs: Vec<Vec<Pair>>,
    seconds: f64,
    rules: &'a RulePrior,
    rates: RatePrior,
}

impl<'a> Channel<'a> {
    /// `runs` are the spans of time in which the channel was observed.
    pub(crate) fn new(
        transitions: &'a [Transition],
        runs: &[(f64, f64)],
        firings: &[Vec<f64>],
        range: LagRange,
        (rules, rates): (&'a RulePrior, RatePrior),
    ) -> Self {
        let firings: Vec<_> = firings.iter().map(|times| observed(times, runs)).collect();
        let pairs = firings.iter().map(|firings| pairs(firings, transitions, range)).collect();
        let seconds = observed_seconds(runs, range);
        let last_firings = last_firings(transitions, &firings, rules);
        Channel { transitions, firings, range, last_firings, pairs, seconds, rules, rates }
    }

    /// The transitions for which `open` holds, as a background.
    pub(crate) fn background(&self, open: &[bool]) -> Background {
        let transitions = self.transitions.iter().zip(open).filter(|(_, open)| **open);
        Background::new(transitions.map(|(found, _)| found), self.seconds, self.rates)
    }

    fn search<'s>(
        &'s self,
        command: usize,
        background: &'s Background,
    ) -> Search<'s, impl Fn(f64) -> f64> {
        Search {
            command,
            firings: &self.firings[command],
            transitions: self.transitions,
            last_firings: &self.last_firings,
            background,
            range: self.range,
            lag_density: move |lag| self.rules.lag_density(command, lag),
        }
    }

    /// The command's best response among the `open` transitions.
    pub(crate) fn best(
        &self,
        command: usize,
        open: &[bool],
        background: &Background,
    ) -> Option<Response> {
        let pairs = self.pairs[command].iter().filter(|pair| open[pair.transition]);
        self.search(command, background).best(&pairs.copied().collect::<Vec<_>>())
    }

    /// The evidence for a response against a background that includes its own transitions.
    pub(crate) fn weigh(&self, response: &Response, background: &Background) -> f64 {
        self.search(response.command, background).weigh(&response.pairs)
    }

    /// Whether each transition is left unexplained by `responses`.
    pub(crate) fn unexplained<'r>(
        &self,
        responses: impl IntoIterator<Item = &'r Response>,
    ) -> Vec<bool> {
        let mut open = vec![true; self.transitions.len()];
        responses
            .into_iter()
            .flat_map(|response| &response.pairs)
            .for_each(|pair| open[pair.transition] = false);
        open
    }

    /// The posterior log odds of a response, on a channel that has `others` other responses.
    pub(crate) fn log_odds(&self, response: &Response, others: usize) -> f64 {
        let strength = response.strength(self.transitions);
        response.evidence
            + self.rules.log_odds(response.command, others)
            + self.rules.log_share(strength)
    }

    /// The most probable set of responses. No transition is in two of them.
    pub(crate) fn explain(&self) -> Vec<Response> {
        let mut responses = self.prune(self.propose());
        self.claim_stragglers(&mut responses);
        responses
    }

    /// Gives transitions to the command that explains them best and removes them, for as long as
    /// any evidence is left. This is generous: each response found makes the background quieter,
    /// and so the others more probable.
    fn propose(&self) -> Vec<Response> {
        let mut responses: Vec<Response> = Vec::new();
        for _ in 0..SWEEPS {
            let mut open = self.unexplained(&responses);
            let (background, known) = (self.background(&open), responses.len());
            let assess = |command: usize, open: &[bool]| {
                let response =
                    self.best(command, open, &background).filter(|best| best.evidence > 0.0)?;
                Some((self.log_odds(&response, known), response))
            };
            // Within a sweep, odds can only fall, so only the leader needs to be up to date.
            let mut queue: Vec<_> =
                (0..self.firings.len()).filter_map(|command| assess(command, &open)).collect();
            while let Some(leader) =
                (0..queue.len()).rev().max_by(|&a, &b| queue[a].0.total_cmp(&queue[b].0))
            {
                let (_, response) = queue.remove(leader);
                let command = response.command;
                if responses.iter().filter(|other| other.command == command).count() == STAGES {
                    continue;
                }
                if response.pairs.iter().all(|pair| open[pair.transition]) {
                    response.pairs.iter().for_each(|pair| open[pair.transition] = false);
                    responses.push(response);
                }
                queue.extend(assess(command, &open));
            }
            if responses.len() == known {
                break;
            }
        }
        responses
    }

    /// Removes the weakest response again and again, and keeps the most probable set on the way.
    fn prune(&self, mut responses: Vec<Response>) -> Vec<Response> {
        let (mut best, mut gained) = (Vec::new(), 0.0);
        let mut most = f64::NEG_INFINITY;
        loop {
            let open = self.unexplained(&responses);
            for response in &mut responses {
                let mut open = open.clone();
                response.pairs.iter().for_each(|pair| open[pair.transition] = true);
                response.evidence = self.weigh(response, &self.background(&open));
            }
            if gained > most {
                (best, most) = (responses.clone(), gained);
            }
            let Some(others) = responses.len().checked_sub(1) else { return best };
            // Of very many, several go at once: weighing them all again for each would be quadratic.
            for _ in 0..=others / 16 {
                let odds = responses.iter().map(|response| self.log_odds(response, others));
                if let Some((weakest, odds)) = odds.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)) {
                    gained -= odds;
                    responses.remove(weakest);
                }
            }
        }
    }

    /// Gives an unanswered firing a transition that lies just outside its response's window.
    fn claim_stragglers(&self, responses: &mut [Response]) {
        let mut open = self.unexplained(&*responses);
        for response in responses {
            let (earliest, latest) = extremes(response.lags());
            let margin = (latest - earliest) / 2.0 + self.range.resolution;
            let mut answered = vec![false; response.firings];
            response.pairs.iter().for_each(|pair| answered[pair.firing] = true);
            for pair in &self.pairs[response.command] {
                let near = (earliest - margin..=latest + margin).contains(&pair.lag);
                if near && open[pair.transition] && !answered[pair.firing] {
                    (open[pair.transition], answered[pair.firing]) = (false, true);
                    response.pairs.push(*pair);
                }
            }
            response.pairs.sort_by_key(|pair| pair.firing);
        }
    }
}

fn last_firings(
    transitions: &[Transition],
    firings: &[Vec<Firing>],
    rules: &RulePrior,
) -> Vec<LastFiring> {
    let mut all: Vec<(f64, usize)> = Vec::new();
    for (command, firings) in firings.iter().enumerate() {
        all.extend(firings.iter().map(|firing| (firing.time, command)));
    }
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    let answered = (transitions.len() as f64 / all.len() as f64).min(1.0);
    let last =
        |found: &Transition| match all[..all.partition_point(|firing| firing.0 <= found.time())] {
            [.., (time, command)] => {
                let lag = found.time() - time;
                LastFiring { lag, intensity: answered * rules.lag_density(command, lag) }
            }
            [] => LastFiring { lag: f64::INFINITY, intensity: 0.0 },
        };
    transitions.iter().map(last).collect()
}

pub(super) fn observed_seconds(runs: &[(f64, f64)], range: LagRange) -> f64 {
    runs.iter().map(|run| run.1 - run.0 + range.resolution).sum()
}
