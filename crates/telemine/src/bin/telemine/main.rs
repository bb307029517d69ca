//! The `telemine` command: a thin user of the libraries.

/// Prints a line to standard error. Unlike `eprintln!` it survives a closed pipe.
macro_rules! note {
    ($($arg:tt)*) => {{
        use std::io::Write as _;
        let line = format!($($arg)*);
        $crate::progress::aside(|| drop(writeln!(std::io::stderr(), "{line}")));
    }};
}

mod association;
mod memory;
mod mining;
mod model;
mod output;
mod paths;
mod preparation;
mod progress;
mod report;
mod rules;
mod transfer;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

/// Finds the rules hidden in engineering data.
#[derive(Debug, Parser)]
#[command(name = "telemine", version)]
#[command(after_help = "Examples:\n  telemine demo\n  \
    telemine associate telemetry.csv --commands commands.csv --report report.html\n\n\
    Each command's --help has an example of its own.")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    output: output::Output,
    /// Threads to use [default: one per core]
    #[arg(long, global = true, value_name = "N", display_order = 900)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    #[command(flatten)]
    Association(association::Command),
    #[command(flatten)]
    Preparation(preparation::Command),
    #[command(flatten)]
    Mining(mining::Command),
    #[command(flatten)]
    Rules(rules::Command),
    #[command(flatten)]
    Transfer(transfer::Command),
}

fn run() -> anyhow::Result<ExitCode> {
    let mut definition = Arguments::command();
    let matches = definition.get_matches_mut();
    paths::check(&definition, &matches)?;
    let Arguments { command, output, threads } = Arguments::from_arg_matches(&matches)?;
    if let Some(threads) = threads {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into());
        if threads == 1 { pool.use_current_thread() } else { pool }.build_global()?;
    }
    // Passing a limit on file size is then an error to report, and not the end of the process.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default())?;

    let finished = match command {
        Command::Association(command) => command.run(&output),
        Command::Preparation(command) => command.run(&output),
        Command::Mining(command) => command.run(&output),
        Command::Rules(command) => command.run(&output),
        Command::Transfer(command) => command.run(&output),
    };
    let code = match finished {
        Err(error) if output::is_closed_pipe(&error) => ExitCode::SUCCESS,
        finished => finished?,
    };
    output.commit()?;
    Ok(code)
}

fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        note!("error: {error:#}");
        ExitCode::from(2)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_examples(command: &clap::Command, name: &str) {
        let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        let examples = help.split(['\n', '|']).map(str::trim);
        let examples: Vec<&str> = examples.filter(|line| line.starts_with("telemine")).collect();
        assert!(examples.iter().any(|line| line.starts_with(name)), "{name} has no example");
        for example in examples {
            Arguments::try_parse_from(example.split(' ')).expect(example);
        }
        for inner in command.get_subcommands() {
            assert_examples(inner, &format!("{name} {}", inner.get_name()));
        }
    }

    #[test]
    fn every_help_has_an_example_that_parses() {
        assert_examples(&Arguments::command(), "telemine");
    }
}
