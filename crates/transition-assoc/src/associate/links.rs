//! One channel's rules, from both tests.

use super::explain::{Channel, observed_seconds};
use super::pairs::Response;
use super::priors::{RatePrior, RulePrior, Tally};
use super::rivals::{NOTABLE, TOGETHER, contest, is_relayed};
use super::shift::Shift;
use super::{Basis, CommandRule, Observation, Study};
use crate::statistics::lower_median;
use crate::{Shape, Transition};

/// A stage this many times as strong as the first is the response, and the first a side effect.
const DWARFS: f64 = 20.0;

/// What supports a link.
#[derive(Debug, Clone)]
pub(crate) enum Support {
    /// The stages of the response. The first is the earliest that is about as sure as any.
    Transitions(Vec<Response>),
    MeanShift(Shift),
}

/// A rule, before it has names.
#[derive(Debug, Clone)]
pub(crate) struct Link {
    pub(crate) command: usize,
    pub(crate) support: Support,
    pub(crate) probability: f64,
    equals: Vec<usize>,
    look_alikes: Vec<usize>,
}

/// A channel's links, and what they tell the other channels.
#[derive(Debug, Clone, Default)]
pub(crate) struct Links {
    pub(crate) links: Vec<Link>,
    pub(crate) tally: Tally,
}

fn probability(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// The stage that a rule describes.
fn main_stage<'a>(stages: &'a [Response], transitions: &[Transition]) -> &'a Response {
    let dwarfs = |stage: &&Response| {
        stage.pairs.len() >= stages[0].pairs.len()
            && stage.strength(transitions) > DWARFS * stages[0].strength(transitions)
    };
    stages.iter().find(dwarfs).unwrap_or(&stages[0])
}

impl Link {
    pub(crate) fn lag(&self) -> f64 {
        match &self.support {
            Support::Transitions(stages) => stages[0].lag(),
            Support::MeanShift(shift) => shift.lag,
        }
    }

    /// The times of the transitions that are the main stage's responses.
    pub(crate) fn onsets(&self, observation: &Observation) -> Vec<f64> {
        let Support::Transitions(stages) = &self.support else { return Vec::new() };
        let pairs = &main_stage(stages, &observation.transitions).pairs;
        pairs.iter().map(|pair| observation.transitions[pair.transition].time()).collect()
    }

    pub(super) fn rule(
        &self,
        observation: &Observation,
        names: &[String],
        links: &[Link],
    ) -> CommandRule {
        let (firings, responses, lag, lag_spread, direction, size, basis) = match &self.support {
            Support::MeanShift(shift) => (
                shift.firings,
                shift.responses,
                shift.lag,
                None,
                shift.direction,
                shift.size,
                Basis::MeanShift,
            ),
            Support::Transitions(stages) => {
                let stage @ Response { firings, pairs, .. } =
                    main_stage(stages, &observation.transitions);
                let sizes =
                    pairs.iter().map(|pair| observation.transitions[pair.transition].size());
                let spread = (pairs.len() > 1).then(|| stage.spread());
                let direction = stage.direction(&observation.transitions);
                (
                    *firings,
                    pairs.len(),
                    stage.lag(),
                    spread,
                    direction,
                    lower_median(sizes.map(f64::abs)),
                    Basis::Transitions,
                )
            }
        };
        let named = |commands: &mut dyn Iterator<Item = &usize>| {
            let mut named: Vec<String> = commands.map(|&command| names[command].clone()).collect();
            named.sort_unstable();
            named.dedup();
            named
        };
        let rejected = |command: &&usize| {
            !self.equals.contains(command) && links.iter().all(|link| link.command != **command)
        };
        CommandRule {
            command: names[self.command].clone(),
            channel: observation.name.clone(),
            firings,
            responses,
            lag,
            lag_spread,
            direction,
            size,
            probability: self.probability,
            basis,
            onsets: self.onsets(observation),
            indistinguishable: named(&mut self.equals.iter()),
            look_alikes: named(&mut self.look_alikes.iter().filter(rejected)),
        }
    }
}

impl Study {
    /// The links of one channel that are more probable than not.
    pub(super) fn links(
        &self,
        observation: &Observation,
        rules: &RulePrior,
        rates: RatePrior,
    ) -> Links {
        let Observation { transitions, runs, shifts, .. } = observation;
        let mut found = Links::default();
        if !transitions.is_empty() {
            let channel =
                Channel::new(transitions, runs, &self.firings, self.range, (rules, rates));
            found = self.transition_links(&channel);
        }
        self.add_shift_links(&mut found.links, shifts, rules);
        for link in
            found.links.iter_mut().filter(|link| matches!(link.support, Support::MeanShift(_)))
        {
            let onsets: Vec<f64> = self.due_times(link).collect();
            let rests_on_link = |shift: &&Shift| {
                shift.evidence_apart_from(&[]) > NOTABLE && shift.evidence_apart_from(&onsets) < 0.0
            };
            link.look_alikes =
                shifts.iter().filter(rests_on_link).map(|shift| shift.command).collect();
        }
        found.tally.seconds = observed_seconds(runs, self.range);
        found.tally.rules.extend(found.links.iter().map(|link| match &link.support {
            Support::Transitions(stages) => {
                (link.command, link.lag(), Some(stages[0].strength(transitions)))
            }
            Support::MeanShift(_) => (link.command, link.lag(), None),
        }));
        found
    }

    fn transition_links(&self, channel: &Channel<'_>) -> Links {
        let mut responses = channel.explain();
        let open = channel.unexplained(&responses);
        // An unreliable response still keeps its transitions from other commands.
        responses.retain(|response| response.rate() >= self.min_response_rate);
        let mut links: Vec<Link> = Vec::new();
        for response in &responses {
            let contest = contest(channel, response, &open);
            if is_relayed(channel, &contest.winner) {
                continue;
            }
            let claims: Vec<Response> = [contest.winner].into_iter().chain(contest.twins).collect();
            let probability = probability(channel.log_odds(response, responses.len() - 1));
            for claim in &claims {
                let command = claim.command;
                let twins = claims.iter().map(|twin| twin.command).filter(|&twin| twin != command);
                let mut link = Link {
                    command,
                    support: Support::Transitions(vec![claim.clone()]),
                    probability,
                    equals: twins.chain(contest.equals.iter().copied()).collect(),
                    look_alikes: contest.look_alikes.clone(),
                };
                match links.iter_mut().find(|known| known.command == command) {
                    None => links.push(link),
                    Some(known) => {
                        if claim.lag() < known.lag() && probability >= 0.99 * known.probability {
                            std::mem::swap(known, &mut link);
                        }
                        known.probability = known.probability.max(link.probability);
                        if let (Support::Transitions(stages), Support::Transitions(more)) =
                            (&mut known.support, link.support)
                        {
                            stages.extend(more);
                        }
                    }
                }
            }
        }
        links.retain(|link| link.probability > 0.5);
        let unexplained = channel
            .transitions
            .iter()
            .zip(open)
            .filter(|(found, open)| *open && found.shape() != Shape::Pulse);
        let unexplained = unexplained.map(|(found, _)| found.strength()).collect();
        Links { links, tally: Tally { unexplained, ..Tally::default() } }
    }

    /// Accepts the strongest mean shift, again and again, each time from only those firings that
    /// are clear of the responses already explained.
    fn add_shift_links(&self, links: &mut Vec<Link>, shifts: &[Shift], rules: &RulePrior) {
        loop {
            let mut explained: Vec<f64> =
                links.iter().flat_map(|link| self.due_times(link)).collect();
            explained.sort_unstable_by(f64::total_cmp);
            let open = shifts
                .iter()
                .filter(|shift| links.iter().all(|link| link.command != shift.command));
            let odds = |shift: &Shift| {
                shift.evidence_apart_from(&explained)
                    + rules.log_odds(shift.command, links.len())
                    + rules.log_faint()
            };
            let mut candidates: Vec<(f64, &Shift)> =
                open.map(|shift| (odds(shift), shift)).collect();
            candidates.retain(|candidate| candidate.0 > 0.0);
            let commands: Vec<usize> =
                candidates.iter().map(|candidate| candidate.1.command).collect();
            candidates.retain(|(_, shift)| {
                !commands.iter().any(|&other| self.comes_between(other, shift))
            });
            let Some(&(odds, best)) = candidates.iter().max_by(|a, b| a.0.total_cmp(&b.0)) else {
                return;
            };

            let together = |shift: &&Shift| self.fire_together(shift.command, best.command);
            let twins: Vec<&Shift> =
                candidates.iter().map(|candidate| candidate.1).filter(together).collect();
            for &shift in &twins {
                let others =
                    twins.iter().map(|twin| twin.command).filter(|&twin| twin != shift.command);
                links.push(Link {
                    command: shift.command,
                    support: Support::MeanShift(shift.clone()),
                    probability: probability(odds),
                    equals: others.collect(),
                    look_alikes: Vec::new(),
                });
            }
        }
    }

    fn due_times(&self, link: &Link) -> impl Iterator<Item = f64> + use<'_> {
        let lag = link.lag();
        self.firings[link.command].iter().map(move |time| time + lag)
    }

    /// Whether `command` nearly always fires between the shift's command and its onset.
    fn comes_between(&self, command: usize, shift: &Shift) -> bool {
        let (own, others) = (&self.firings[shift.command], &self.firings[command]);
        let interrupted = |&&fired: &&f64| {
            let next = others.partition_point(|&other| other <= fired + self.range.resolution);
            others.get(next).is_some_and(|&other| other <= fired + shift.lag + shift.doubt)
        };
        command != shift.command && 10 * own.iter().filter(interrupted).count() >= 9 * own.len()
    }

    fn fire_together(&self, first: usize, second: usize) -> bool {
        let (first, second) = (&self.firings[first], &self.firings[second]);
        first.len() == second.len()
            && first
                .iter()
                .zip(second)
                .all(|(a, b)| (a - b).abs() < TOGETHER * self.range.resolution)
    }
}
