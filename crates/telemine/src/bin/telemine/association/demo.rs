//! `telemine demo`: every method on a simulated run whose rules are known.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::ValueEnum;
use telemine::report::{Plot, Report};
use telemine::transition_assoc::sim::Scenario;
use telemine::transition_assoc::{CommandLog, Recording, Score, Truth};

use super::method::Method;

use crate::output::{Cell, Output, is_closed_pipe};
use crate::paths::resolved;
use crate::progress;
use crate::report::{self, Reporting};

const FILES: [&str; 4] = ["telemetry.csv", "commands.csv", "truth.csv", "report.html"];
/// Marks a folder whose files are a demo's, and so may be replaced.
const MARKER: &str = ".telemine-demo";

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Conditions {
    /// Paper 1's: 300,000 frames, 15 channels, 5 commands, 31 clean rules
    Paper,
    /// Lags, slow settling, coloured noise, drift and uncommanded steps
    Field,
    /// Field, with an idle command just before a real one
    Shadow,
    /// Field, with steps of 1 to 4 standard deviations of the noise
    Faint,
    /// Many steps, and no rule
    Unrelated,
}

#[derive(Debug, clap::Args)]
pub(crate) struct Demo {
    /// Folder for telemetry.csv, commands.csv, truth.csv and report.html
    #[arg(long, value_name = "DIR", default_value = "telemine-demo")]
    out: PathBuf,
    /// What to simulate
    #[arg(long, value_enum, default_value = "paper")]
    scenario: Conditions,
    /// Picks the system and its noise
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    report: Reporting,
}

impl Demo {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<()> {
        for path in FILES.map(|name| self.out.join(name)) {
            ensure!(
                !path.exists() || self.out.join(MARKER).exists(),
                "{} exists and is not a demo's; give another --out",
                path.display()
            );
        }
        let new = self.out.ancestors().take_while(|folder| !folder.exists());
        let new: Vec<&Path> = new.collect();
        fs::create_dir_all(&self.out)
            .with_context(|| format!("cannot create {}", self.out.display()))?;
        self.simulate(output).inspect_err(|error| {
            if !is_closed_pipe(error) {
                output.discard();
                new.iter().for_each(|folder| drop(fs::remove_dir(folder)));
            }
        })
    }

    fn simulate(&self, output: &Output) -> anyhow::Result<()> {
        let scenario = match self.scenario {
            Conditions::Paper => Scenario::paper(),
            Conditions::Field => Scenario::field(),
            Conditions::Shadow => Scenario::shadow(),
            Conditions::Faint => Scenario::faint(),
            Conditions::Unrelated => Scenario::unrelated(),
        };
        let run = scenario.simulate(self.seed)?;
        let (recording, log, truth) =
            (progress::during("Simulating", || run.recording()), run.commands(), run.truth());
        write_files(output, &self.out, &recording, log, &truth)?;
        note!(
            "Simulated {} frames of {} channels, with {} commands and {} true rules, in {}",
            recording.frame_count(),
            recording.channels().len(),
            log.names().len(),
            truth.pairs().len(),
            self.out.display()
        );

        let score = |method: Method| anyhow::Ok(method.apply(&recording, log)?.score(&truth));
        let rules = Method::Response.apply(&recording, log)?;
        let scores = [
            ("fp-growth", score(Method::FpGrowth)?),
            ("overlap", score(Method::Overlap)?),
            ("response", rules.score(&truth)),
        ];
        let [telemetry, commands, _, page] = FILES.map(|name| self.out.join(name));
        let draw = || {
            let found = rules.plots(&recording, log).with_score(&scores[2].1).report();
            Ok(Report::new("A simulated test run")
                .with_report(found)
                .with_report(comparison(&scores)))
        };
        report::write(output, &page, draw)?;
        if self.report.path().and_then(|path| resolved(path).ok()) != resolved(&page).ok() {
            self.report.write(output, draw)?;
        }
        let columns = ["method", "rules", "true", "false", "accuracy", "redundancy", "f1"];
        output.table(&columns, scores.iter().map(row))?;
        note!(
            "fp-growth and overlap are paper 1's methods, and response is the default.\n\
             To see its rules, open {} or run:\n  telemine associate {} --commands {}",
            page.display(),
            telemetry.display(),
            commands.display()
        );
        Ok(())
    }
}

fn row<'a>((method, score): &(&'a str, Score)) -> [Cell<'a>; 7] {
    [
        (*method).into(),
        (score.found() + score.wrong().len()).into(),
        score.found().into(),
        score.wrong().len().into(),
        score.accuracy().into(),
        score.redundancy().into(),
        score.f1().into(),
    ]
}

fn comparison(scores: &[(&str, Score)]) -> Report {
    let counts = |score: &Score| [score.found(), score.missed().len(), score.wrong().len()];
    let rows = scores.iter().map(|(method, score)| (method, counts(score).map(|n| n as f64)));
    let series = ["true rules found", "true rules missed", "false rules"];
    let plot = Plot::bars("Each method against the known truth", series, rows).with_caption(
        "fp-growth and overlap are the published methods. response is the default, and the one \
         whose rules this page shows.",
    );
    Report::new("").with_heading("The three methods").with_plot(plot)
}

fn write_files(
    output: &Output,
    folder: &Path,
    recording: &Recording,
    log: &CommandLog,
    truth: &Truth,
) -> anyhow::Result<()> {
    output.file(&folder.join(MARKER), |_| Ok(()))?;

    let [telemetry, commands, rules, _] = FILES.map(|name| folder.join(name));
    output.file(&telemetry, |to| {
        let names: Vec<&str> = recording.channels().iter().map(|channel| channel.name()).collect();
        writeln!(to, "time,{}", names.join(","))?;
        for (frame, time) in recording.times().iter().enumerate() {
            write!(to, "{time}")?;
            for value in recording.channels().iter().map(|channel| channel.values()[frame]) {
                to.write_all(b",")?;
                if !value.is_nan() {
                    serde_json::to_writer(&mut *to, &((value * 1e5).round() / 1e5))?;
                }
            }
            writeln!(to)?;
        }
        Ok(())
    })?;
    output.file(&commands, |to| {
        writeln!(to, "time,command")?;
        Ok(log.iter().try_for_each(|(time, command)| writeln!(to, "{time},{command}"))?)
    })?;
    output.file(&rules, |to| {
        writeln!(to, "command,channel,relation")?;
        Ok(truth
            .pairs()
            .try_for_each(|(command, channel)| writeln!(to, "{command},{channel},direct"))?)
    })
}
