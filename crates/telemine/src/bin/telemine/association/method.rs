//! The three ways to associate, behind one type.

use telemine::report::{AssociationPlots, Plot, Report};
use telemine::transition_assoc::overlap::{DegreeTable, Overlap};
use telemine::transition_assoc::{
    AssocError, Association, Associator, CommandLog, CommandRule, Recording, Score, Truth,
};
use telemine::{FrameMining, FrameRule};

use crate::output::{Cell, Output};
use crate::progress::{self, Step};
use crate::report::Reporting;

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
        let channels = recording.channels();
        let step = match self {
            Method::Response => Step::counted("Associating", channels.len()),
            Method::Overlap | Method::FpGrowth => Step::new("Associating"),
        };
        let load = |index: usize| {
            step.advance();
            Ok::<_, AssocError>(&channels[index])
        };
        Ok(match self {
            Method::Response => Rules::Response(Associator::default().associate_streamed(
                recording.clock(),
                log,
                channels.len(),
                load,
            )?),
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

    pub(super) fn plots<'a>(
        &'a self,
        recording: &'a Recording,
        log: &'a CommandLog,
    ) -> AssociationPlots<'a> {
        match self {
            Rules::Response(found) => AssociationPlots::new(recording, log, found),
            Rules::Overlap(table) => AssociationPlots::from_overlap(recording, log, table),
            Rules::FpGrowth(rules) => AssociationPlots::from_frame_mining(recording, log, rules),
        }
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

    pub(super) fn print_channel_pairs(
        &self,
        output: &Output,
        report: &Reporting,
    ) -> anyhow::Result<()> {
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
                let leads = progress::during("Pairing channels", || found.leads());
                let lags = leads.iter().map(|lead| (lead.leader(), lead.follower(), lead.lag()));
                let caption =
                    "A row is the channel that moves first, and a column one that follows it.";
                report.write(output, || {
                    Ok(pairs_report("lag in seconds", caption, lags.collect()))
                })?;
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
                let degrees = table.channel_pairs().map(|(a, b, degree)| (a, b, degree as f64));
                let caption =
                    "The degree is the number of frames near a transition of both channels.";
                report.write(output, || Ok(pairs_report("degree", caption, degrees.collect())))?;
                output.table(&["channel", "other", "degree"], table.channel_pairs().map(degree))
            }
            Rules::FpGrowth(_) => {
                anyhow::bail!("--method fp-growth gives no --channel-pairs; use another method")
            }
        }
    }
}

fn pairs_report(quantity: &str, caption: &str, pairs: Vec<(&str, &str, f64)>) -> Report {
    Report::new("Channels that move together")
        .with_fact("pairs", pairs.len())
        .with_plot(Plot::matrix("Pairs of channels", quantity, pairs).with_caption(caption))
}

fn degree<'a>((first, second, degree): (&'a str, &'a str, usize)) -> [Cell<'a>; 3] {
    [first.into(), second.into(), degree.into()]
}
