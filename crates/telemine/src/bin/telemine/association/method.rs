//! The three ways to associate, behind one type.

use telemine::transition_assoc::overlap::{DegreeTable, Overlap};
use telemine::transition_assoc::{
    Association, Associator, CommandLog, CommandRule, Recording, Score, Truth,
};
use telemine::{FrameMining, FrameRule};

use crate::output::{Cell, Output};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Method {
    /// Learns each rule's lag and weighs it against the channel's own background
    Response,
    /// Paper 1's state-transition method: transitions within 3 frames of a command
    Overlap,
    /// Paper 1's baseline: frequent pairs of a command and a changed channel
    FpGrowth,
}

pub(super) enum Rules {
    Response(Association),
    Overlap(DegreeTable),
    FpGrowth(Vec<FrameRule>),
}

impl Method {
    pub(super) fn apply(self, recording: &Recording, log: &CommandLog) -> anyhow::Result<Rules> {
        Ok(match self {
            Method::Response => Rules::Response(Associator::default().associate(recording, log)?),
            Method::Overlap => Rules::Overlap(Overlap::default().degrees(recording, log)?),
            Method::FpGrowth => Rules::FpGrowth(FrameMining::default().rules(recording, log)?),
        })
    }
}

const EVIDENCE: [&str; 12] = [
    "command",
    "channel",
    "firings",
    "responses",
    "lag",
    "lag_spread",
    "direction",
    "size",
    "probability",
    "basis",
    "indistinguishable",
    "look_alikes",
];

fn evidence(rule: &CommandRule) -> Vec<Cell<'_>> {
    vec![
        rule.command().into(),
        rule.channel().into(),
        rule.firings().into(),
        rule.responses().into(),
        seconds(rule.lag()),
        rule.lag_spread().map_or(Cell::Empty, seconds),
        rule.direction().to_string().into(),
        rule.size().into(),
        rule.probability().into(),
        rule.basis().to_string().into(),
        names(rule.indistinguishable()),
        names(rule.look_alikes()),
    ]
}

pub(super) fn names(names: &[String]) -> Cell<'_> {
    Cell::Names(names.iter().map(String::as_str).collect())
}

/// A difference of two times, without the rounding error that large times leave in it.
pub(super) fn seconds(seconds: f64) -> Cell<'static> {
    let scale = if seconds.abs() < 1e-3 { 1e12 } else { 1e6 };
    Cell::Number((seconds * scale).round() / scale + 0.0)
}

impl Rules {
    pub(super) fn pairs(&self) -> Vec<(&str, &str)> {
        match self {
            Rules::Response(found) => found.pairs().collect(),
            Rules::Overlap(table) => table.rules().map(|rule| (rule.0, rule.1)).collect(),
            Rules::FpGrowth(rules) => {
                rules.iter().map(|rule| (rule.command(), rule.channel())).collect()
            }
        }
    }

    pub(super) fn score(&self, truth: &Truth) -> Score {
        truth.score(self.pairs())
    }

    pub(super) fn print(&self, output: &Output) -> anyhow::Result<()> {
        match self {
            Rules::Response(found) => output.table(&EVIDENCE, found.rules().iter().map(evidence)),
            Rules::Overlap(table) => {
                output.table(&["command", "channel", "degree"], table.rules().map(degree))
            }
            Rules::FpGrowth(rules) => {
                let rows = rules.iter().map(|rule| {
                    [
                        rule.command().into(),
                        rule.channel().into(),
                        rule.count().into(),
                        rule.confidence().into(),
                    ]
                });
                output.table(&["command", "channel", "count", "confidence"], rows)
            }
        }
    }

    pub(super) fn print_channel_pairs(&self, output: &Output) -> anyhow::Result<()> {
        match self {
            Rules::Response(found) => {
                let columns = [
                    "leader",
                    "follower",
                    "transitions",
                    "followed",
                    "lag",
                    "lag_spread",
                    "p_value",
                ];
                let leads = found.leads();
                let rows = leads.iter().map(|lead| {
                    [
                        lead.leader().into(),
                        lead.follower().into(),
                        lead.transitions().into(),
                        lead.followed().into(),
                        seconds(lead.lag()),
                        seconds(lead.lag_spread()),
                        lead.p_value().into(),
                    ]
                });
                output.table(&columns, rows)
            }
            Rules::Overlap(table) => {
                output.table(&["channel", "other", "degree"], table.channel_pairs().map(degree))
            }
            Rules::FpGrowth(_) => {
                anyhow::bail!("--method fp-growth gives no --channel-pairs; use another method")
            }
        }
    }
}

fn degree<'a>((first, second, degree): (&'a str, &'a str, usize)) -> [Cell<'a>; 3] {
    [first.into(), second.into(), degree.into()]
}
