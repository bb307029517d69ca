//! `telemine check`: a run against a learned model.

use std::collections::HashSet;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use telemine::report::FindingPlots;
use telemine::transition_assoc::{FindingKind, ResponseModel};

use super::method::{names, seconds};
use super::run::Run;
use crate::model;
use crate::output::Output;
use crate::progress;
use crate::report::Reporting;

#[derive(Debug, clap::Args)]
pub(crate) struct Check {
    /// What `associate --save` wrote
    #[arg(long, value_name = "MODEL")]
    model: PathBuf,
    #[command(flatten)]
    report: Reporting,
    #[command(flatten)]
    run: Run,
}

impl Check {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<ExitCode> {
        self.run.require_commands()?;
        let model: ResponseModel = model::load(&self.model, "response model")?;
        let (recording, log) = self.run.load()?;
        let findings = progress::during("Checking", || model.check(&recording, &log));
        let findings = findings.with_context(|| {
            format!(
                "cannot check {} against {}",
                self.run.recording.display(),
                self.model.display()
            )
        })?;
        let known: HashSet<&str> = model.channels().collect();
        let new = recording.channels().iter().map(|channel| channel.name());
        let new: Vec<&str> = new.filter(|name| !known.contains(name)).collect();
        if !new.is_empty() {
            note!("note: not checked, because the model does not know them: {}", new.join(", "));
        }

        self.report
            .write(output, || Ok(FindingPlots::new(&recording, &log, &findings).report()))?;
        let rows = findings.iter().map(|finding| {
            let value = |value: Option<f64>| match (finding.kind(), value) {
                (FindingKind::Late, Some(lag)) => seconds(lag),
                _ => value.into(),
            };
            [
                recording.clock().format(finding.time()).into(),
                finding.channel().into(),
                finding.kind().to_string().into(),
                finding.command().into(),
                value(finding.observed()),
                value(finding.expected()),
                names(finding.moved()),
            ]
        });
        let columns = ["time", "channel", "finding", "command", "observed", "expected", "moved"];
        match output.table(&columns, rows) {
            // A reader that has seen enough must not turn findings into a pass.
            Err(error) if !crate::output::is_closed_pipe(&error) => Err(error),
            _ => Ok(ExitCode::from(u8::from(!findings.is_empty()))),
        }
    }
}
