//! What each method of association found, in the one form that the plots need.

use std::ops::Range;

use telemetry_prep::{Channel, Clock};
use transition_assoc::overlap::DegreeTable;
use transition_assoc::{
    Association, Basis, CommandRule, Direction, MultiScale, Transition, TransitionDetector,
};

use crate::FrameRule;
use crate::report::draw::text::{count, counted, number};

/// The frames for which FP-Growth, by default, takes a command to be in effect.
const HOLD: usize = 3;

#[derive(Debug, Clone, Copy)]
pub(super) enum Found<'a> {
    Response(&'a Association),
    Overlap(&'a DegreeTable),
    Frames(&'a [FrameRule]),
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Evidence<'a> {
    Response(&'a CommandRule),
    Degree(usize),
    Frames(&'a FrameRule),
}

/// A rule of any method.
#[derive(Debug, Clone, Copy)]
pub(super) struct Link<'a> {
    pub(super) command: &'a str,
    pub(super) channel: &'a str,
    pub(super) evidence: Evidence<'a>,
}

impl<'a> Found<'a> {
    pub(super) fn links(self) -> Vec<Link<'a>> {
        let link = |command, channel, evidence| Link { command, channel, evidence };
        match self {
            Found::Response(found) => {
                let rules = found.rules().iter();
                rules.map(|r| link(r.command(), r.channel(), Evidence::Response(r))).collect()
            }
            Found::Overlap(table) => {
                table.rules().map(|rule| link(rule.0, rule.1, Evidence::Degree(rule.2))).collect()
            }
            Found::Frames(rules) => {
                rules.iter().map(|r| link(r.command(), r.channel(), Evidence::Frames(r))).collect()
            }
        }
    }

    /// What [`Link::strength`] is.
    pub(super) fn quantity(self) -> &'static str {
        match self {
            Found::Response(_) => "share of firings answered",
            Found::Overlap(_) => "degree of association",
            Found::Frames(_) => "confidence",
        }
    }

    /// What counts as a response, for a caption.
    pub(super) fn response(self) -> &'static str {
        match self {
            Found::Response(_) => "A response is a transition that this command explains.",
            Found::Overlap(_) => "A response is a transition whose frames overlap a firing's.",
            Found::Frames(_) => {
                "FP-Growth finds no transitions, so these are the default detector's, and a \
                 response is one within 3 frames of a firing."
            }
        }
    }

    /// The headings of [`Link::cells`].
    pub(super) fn columns(self) -> &'static [&'static str] {
        match self {
            Found::Response(_) => &[
                "command",
                "channel",
                "firings",
                "responses",
                "lag (s)",
                "direction",
                "size",
                "probability",
                "basis",
                "cannot be told from",
                "rejected look-alikes",
            ],
            Found::Overlap(_) => &["command", "channel", "degree"],
            Found::Frames(_) => &["command", "channel", "frames", "confidence"],
        }
    }

    /// The transitions of the link's channel, each with whether it is one of its responses.
    pub(super) fn transitions(
        self,
        link: &Link<'_>,
        (clock, channel): (&Clock, &Channel),
        firings: &[f64],
    ) -> Vec<(Transition, bool)> {
        match (self, link.evidence) {
            (Found::Response(found), Evidence::Response(rule)) => {
                let own = found.transitions().find(|(name, _)| *name == link.channel);
                let answers = |time: f64| rule.onsets().binary_search_by(|t| t.total_cmp(&time));
                let all = own.into_iter().flat_map(|(_, all)| all);
                all.map(|&found| (found, answers(found.time()).is_ok())).collect()
            }
            (Found::Overlap(table), _) => {
                // Commands come first, and one may share its name with a channel.
                let names = || table.names().iter();
                let ones = |column: Option<usize>| table.ones(column.unwrap_or(usize::MAX));
                let fired = ones(names().position(|name| name == link.command));
                let marked = ones(names().rposition(|name| name == link.channel));
                let transition = |frames: &Range<usize>| {
                    let (middle, values) =
                        (frames.start.midpoint(frames.end - 1), channel.values());
                    let mut present = values.get(frames.clone())?.iter().filter(|v| v.is_finite());
                    let (before, after) = (present.clone().next()?, present.next_back()?);
                    let next = fired.get(fired.partition_point(|own| own.end <= frames.start));
                    let found = Transition::new(middle, clock.times()[middle], *before, *after);
                    Some((found, next.is_some_and(|own| own.start < frames.end)))
                };
                marked.iter().filter_map(transition).collect()
            }
            _ => {
                let answers = |found: &Transition| {
                    let fired = &firings[..firings.partition_point(|&time| time <= found.time())];
                    fired.last().is_some_and(|&time| found.frame() <= clock.frame_at(time) + HOLD)
                };
                let all = MultiScale::default().detect(clock, channel.values());
                all.into_iter().map(|found| (found, answers(&found))).collect()
            }
        }
    }
}

impl Link<'_> {
    pub(super) fn name(&self) -> String {
        format!("{} → {}", self.command, self.channel)
    }

    pub(super) fn rule(&self) -> Option<&CommandRule> {
        if let Evidence::Response(rule) = self.evidence { Some(rule) } else { None }
    }

    pub(super) fn direction(&self) -> Option<Direction> {
        self.rule().map(CommandRule::direction)
    }

    /// Whether the responses are too faint to be seen singly.
    pub(super) fn is_faint(&self) -> bool {
        self.rule().is_some_and(|rule| rule.basis() == Basis::MeanShift)
    }

    pub(super) fn strength(&self) -> f64 {
        match self.evidence {
            Evidence::Response(rule) => rule.responses() as f64 / rule.firings().max(1) as f64,
            Evidence::Degree(degree) => degree as f64,
            Evidence::Frames(rule) => rule.confidence(),
        }
    }

    /// The evidence in a line.
    pub(super) fn summary(&self) -> String {
        match self.evidence {
            Evidence::Response(rule) => format!(
                "{} {} of {} · lag {} s · size {}, {} · probability {}",
                if self.is_faint() { "The mean shifts at" } else { "Answers" },
                count(rule.responses()),
                counted(rule.firings(), "firing"),
                number(rule.lag()),
                number(rule.size()),
                rule.direction(),
                number(rule.probability()),
            ),
            Evidence::Degree(degree) => format!("Degree {degree}: the frames that both mark"),
            Evidence::Frames(rule) => format!(
                "Changes in {} of the frames with the command in effect · confidence {}",
                count(rule.count()),
                number(rule.confidence())
            ),
        }
    }

    pub(super) fn cells(&self) -> Vec<String> {
        let evidence = match self.evidence {
            Evidence::Response(rule) => vec![
                rule.firings().to_string(),
                rule.responses().to_string(),
                number(rule.lag()),
                rule.direction().to_string(),
                number(rule.size()),
                number(rule.probability()),
                rule.basis().to_string(),
                rule.indistinguishable().join(", "),
                rule.look_alikes().join(", "),
            ],
            Evidence::Degree(degree) => vec![degree.to_string()],
            Evidence::Frames(rule) => vec![rule.count().to_string(), number(rule.confidence())],
        };
        [vec![self.command.into(), self.channel.into()], evidence].concat()
    }
}
