//! `telemine associate`: which command moves which channel.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use telemine::report::AssociationPlots;
use telemine::transition_assoc::{CommandLog, Recording, Truth};

use super::method::{Method, Rules};
use super::run::Run;
use crate::output::Output;
use crate::paths::Destination;
use crate::preparation::input::Input;
use crate::report::Reporting;

#[derive(Debug, clap::Args)]
pub(crate) struct Associate {
    /// How to associate
    #[arg(long, value_enum, default_value = "response")]
    method: Method,
    /// Known rules to score against: `command,channel` and, if wanted, a `relation` of direct or
    /// possible (not scored)
    #[arg(long, value_name = "FILE")]
    truth: Option<PathBuf>,
    /// Save the learned responses, for `check`
    #[arg(long, value_name = "MODEL")]
    save: Option<Destination>,
    /// List the channels that move together, and which leads, in place of the rules
    #[arg(long)]
    channel_pairs: bool,
    #[command(flatten)]
    report: Reporting,
    #[command(flatten)]
    run: Run,
}

impl Associate {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<()> {
        if !self.channel_pairs {
            self.run.require_commands()?;
        }
        ensure!(
            self.save.is_none() || self.method == Method::Response,
            "only the default method learns a model; drop --method or --save"
        );
        let (recording, log) = self.run.load()?;
        let truth =
            self.truth.as_ref().map(|path| read_truth(path, &recording, &log)).transpose()?;
        let rules = self.method.apply(&recording, &log)?;
        if let (Some(path), Rules::Response(association)) = (&self.save, &rules) {
            output.save(path, &association.model())?;
        }
        let score = truth.map(|truth| rules.score(&truth));
        if self.channel_pairs {
            rules.print_channel_pairs(output, &self.report)?;
        } else {
            self.report.write(output, || {
                let plots = rules.plots(&recording, &log);
                Ok(score.iter().fold(plots, AssociationPlots::with_score).report())
            })?;
            rules.print(output)?;
        }

        if let Some(score) = score {
            let (accuracy, redundancy, f1) = (score.accuracy(), score.redundancy(), score.f1());
            let (found, missed, wrong) = (score.found(), score.missed().len(), score.wrong().len());
            note!(
                "accuracy {accuracy:.3}, redundancy {redundancy:.3}, F1 {f1:.3} ({found} found, {missed} missed, {wrong} false)"
            );
        }
        Ok(())
    }
}

fn read_truth(path: &Path, recording: &Recording, log: &CommandLog) -> anyhow::Result<Truth> {
    // The reading options describe the recording, not this file.
    let table = Input::default().table(path, &["command", "channel", "relation"])?;
    let (commands, channels) = (table.column("command")?, table.column("channel")?);
    let (mut direct, mut possible) = (Vec::new(), Vec::new());
    for row in 0..table.row_count() {
        let pair = commands.text(row).zip(channels.text(row));
        let pair = pair.with_context(|| {
            format!("{}: a rule needs a command and a channel", table.place(row))
        })?;
        let relation = table.find_column("relation").and_then(|column| column.text(row));
        match relation.map(|relation| relation.to_lowercase()).as_deref() {
            None | Some("direct") => direct.push(pair),
            Some("possible") => possible.push(pair),
            Some(other) => {
                bail!("{}: the relation {other:?} is neither direct nor possible", table.place(row))
            }
        }
    }
    let all = Truth::new(direct).with_unscored(possible);
    let truth = all.clone().with_only_commands(log.names());
    if let unfired @ 1.. = all.pairs().len() - truth.pairs().len() {
        note!(
            "note: {unfired} known rules are not scored, because their commands are not in the log"
        );
    }
    if let Some((_, channel)) = truth.pairs().find(|pair| recording.channel(pair.1).is_none()) {
        note!(
            "note: {} names {channel:?}, which is not in the recording; its rules count as missed",
            path.display()
        );
    }
    Ok(truth)
}
