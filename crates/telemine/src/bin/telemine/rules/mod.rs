//! The commands that find, rank and apply rules, and the count cube.

mod apply;
mod columns;
mod cube;
mod find;
mod selection;

use std::process::ExitCode;

use telemine::rule_metrics::{Measure, Metric, Orientation};

use crate::output::{Cell, Output};

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    Rules(Box<find::Find>),
    Apply(Box<apply::Apply>),
    Cube(Box<cube::Count>),
    /// List the measures that rules can be filtered and ranked by
    ///
    /// In the formulas, a rows hold both sides of a rule, b only its antecedent, c only its
    /// consequent and d neither; x = a + b, y = a + c and n = a + b + c + d.
    #[command(after_help = "Example:\n  telemine measures --format csv")]
    Measures,
}

impl Command {
    pub(crate) fn run(self, output: &Output) -> anyhow::Result<ExitCode> {
        match self {
            Command::Rules(command) => command.run(output),
            Command::Apply(command) => command.run(output),
            Command::Cube(command) => command.run(output),
            Command::Measures => list_measures(output),
        }?;
        Ok(ExitCode::SUCCESS)
    }
}

fn list_measures(output: &Output) -> anyhow::Result<()> {
    output.rows(&["measure", "better", "range", "meaning", "formula", "edges", "source"], |rows| {
        for metric in Metric::ALL {
            let better = if metric.orientation() == Orientation::Benefit { "more" } else { "less" };
            let of = metric.definition();
            let cells =
                [metric.name(), better, of.range, of.meaning, of.formula, of.edges, of.source];
            rows.push(&cells.map(Cell::from))?;
        }
        Ok(())
    })
}
