//! The association commands.

mod associate;
mod check;
mod demo;
mod method;
mod run;
mod transitions;

use std::process::ExitCode;

use crate::output::Output;

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    /// Simulate a test run with known rules, write its files, and score each method on it
    #[command(after_help = "Example:\n  telemine demo --scenario field --out field-demo")]
    Demo(demo::Demo),
    /// List each channel's steps, ramps and pulses
    #[command(after_help = "Example:\n  telemine transitions telemetry.csv")]
    Transitions(transitions::Transitions),
    /// Find which command moves which channel
    #[command(
        after_help = "Example:\n  telemine associate telemetry.csv --commands commands.csv --save model.json"
    )]
    Associate(associate::Associate),
    /// Check a run against the responses that `associate --save` learned; exits 1 on findings
    #[command(
        after_help = "Example:\n  telemine check run2.csv --commands log2.csv --model model.json --report run2.html"
    )]
    Check(check::Check),
}

impl Command {
    pub(crate) fn run(self, output: &Output) -> anyhow::Result<ExitCode> {
        match self {
            Command::Demo(command) => command.run(output)?,
            Command::Transitions(command) => command.run(output)?,
            Command::Associate(command) => command.run(output)?,
            Command::Check(command) => return command.run(output),
        }
        Ok(ExitCode::SUCCESS)
    }
}
