//! The transfer commands.

mod curves;
mod detect;
mod evaluate;
mod labels;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use telemine::transfer_detect::{CurveDetector, Method, Task, Window};

use crate::output::Output;
use crate::preparation::input::Input;
use crate::report::Reporting;
use curves::Curves;
use labels::Labels;

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    /// Judge a domain's unlabelled runs, from its few labelled ones and other domains' many
    #[command(after_help = "Examples:\n  \
        telemine detect curves.csv --labels labels.csv --target new --save new.json\n  \
        telemine detect today.csv --model new.json")]
    Detect(Box<detect::Detect>),
    /// Compare detection methods by their missed and false alarms, over seeded splits
    #[command(
        after_help = "Example:\n  telemine evaluate curves.csv --labels labels.csv --target new"
    )]
    Evaluate(Box<evaluate::Evaluate>),
}

impl Command {
    pub(crate) fn run(self, output: &Output) -> anyhow::Result<ExitCode> {
        match self {
            Command::Detect(command) => command.run(output)?,
            Command::Evaluate(command) => command.run(output)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// What both commands learn from.
#[derive(Debug, clap::Args)]
struct Learning {
    /// Table with the columns run, time, one for each parameter and, if known, ignition_time
    curves: PathBuf,
    /// Domains to transfer from [default: every other]
    #[arg(long, value_name = "DOMAINS", value_delimiter = ',')]
    source: Vec<String>,
    /// Columns to use; phases are found on the first [default: all that hold numbers]
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    parameters: Vec<String>,
    /// Stretch of each run to look at; `ignition` aligns runs to their detected ignition
    #[arg(long, default_value = "whole", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(Window::ALL.iter().map(|window| window.name()))
        .try_map(|name| name.parse::<Window>()))]
    window: Window,
    /// How many times worse a missed alarm is than a false one [default: 1]
    #[arg(long, value_name = "RATIO", allow_negative_numbers = true)]
    missed_alarm_cost: Option<f64>,
    #[command(flatten)]
    report: Reporting,
    #[command(flatten)]
    input: Input,
}

fn method_names() -> impl Iterator<Item = PossibleValue> {
    Method::ALL.iter().map(|method| PossibleValue::new(method.name()).help(method.summary()))
}

impl Learning {
    fn detector(&self, method: Method) -> anyhow::Result<CurveDetector> {
        let detector = CurveDetector::new(method).with_window(self.window);
        Ok(detector.with_missed_alarm_cost(self.missed_alarm_cost.unwrap_or(1.0))?)
    }

    /// The labelled runs of the target and the sources. `curves` is narrowed to the parameters
    /// that they all have.
    fn task(&self, curves: &mut Curves, labels: &Labels, target: &str) -> anyhow::Result<Task> {
        let target = labels.domain(target)?;
        let sources = self.source.iter().map(|name| labels.domain(name));
        let sources = sources.collect::<Result<Vec<_>, _>>()?;
        let wanted =
            |domain: &str| domain == target || sources.is_empty() || sources.contains(&domain);
        let labelled = labels.labelled(curves, wanted)?;
        curves.keep_shared_parameters(labelled.iter().map(|entry| entry.run.as_str()));
        let task = Task::choose(&labels.domains(curves, &labelled)?, target, &sources)?;
        if task.sources().is_empty() {
            note!("note: no other domain has labelled runs, so nothing is transferred");
        }
        Ok(task.with_parameter_names(curves.parameters()))
    }
}
