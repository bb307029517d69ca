//! The files of one test run.

use std::path::PathBuf;

use anyhow::Context;
use telemine::transition_assoc::{CommandLog, Recording, take_commands};

use crate::preparation::input::Input;

#[derive(Debug, clap::Args)]
pub(super) struct Run {
    /// A time column and one column per channel, or - for standard input
    pub(super) recording: PathBuf,
    /// The command log, with the columns `time` and `command`
    #[arg(long, value_name = "FILE")]
    commands: Option<PathBuf>,
    /// Discrete columns of the recording whose changes are commands
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    command_columns: Vec<String>,
    #[command(flatten)]
    pub(super) input: Input,
}

impl Run {
    pub(super) fn require_commands(&self) -> anyhow::Result<()> {
        anyhow::ensure!(
            self.commands.is_some() || !self.command_columns.is_empty(),
            "no commands were given; use --commands FILE, or --command-columns if the recording holds them"
        );
        Ok(())
    }

    pub(super) fn load(&self) -> anyhow::Result<(Recording, CommandLog)> {
        let recording = self.input.recording(&self.recording)?;
        let log = self.commands.as_ref().map(|path| self.input.commands(path, recording.clock()));
        let log = log.transpose()?.unwrap_or_default();
        if self.command_columns.is_empty() {
            return Ok((recording, log));
        }
        take_commands(recording, &self.command_columns, &log)
            .with_context(|| format!("cannot take commands from {}", self.recording.display()))
    }
}
