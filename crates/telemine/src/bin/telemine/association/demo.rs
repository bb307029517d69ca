//! `telemine demo`: every method on a simulated run whose rules are known.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::ValueEnum;
use telemine::transition_assoc::sim::Scenario;
use telemine::transition_assoc::{CommandLog, Recording, Truth};

use super::method::Method;

use crate::output::{Cell, Output};

const FILES: [&str; 3] = ["telemetry.csv", "commands.csv", "truth.csv"];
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
    /// Folder for telemetry.csv, commands.csv and truth.csv
    #[arg(long, value_name = "DIR", default_value = "telemine-demo")]
    out: PathBuf,
    /// What to simulate
    #[arg(long, value_enum, default_value = "paper")]
    scenario: Conditions,
    /// Picks the system and its noise
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl Demo {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<()> {
        let scenario = match self.scenario {
            Conditions::Paper => Scenario::paper(),
            Conditions::Field => Scenario::field(),
            Conditions::Shadow => Scenario::shadow(),
            Conditions::Faint => Scenario::faint(),
            Conditions::Unrelated => Scenario::unrelated(),
        };
        let run = scenario.simulate(self.seed)?;
        let (recording, log, truth) = (run.recording(), run.commands(), run.truth());
        write_files(output, &self.out, &recording, log, &truth)?;
        note!(
            "Simulated {} frames of {} channels, with {} commands and {} true rules, in {}",
            recording.frame_count(),
            recording.channels().len(),
            log.names().len(),
            truth.pairs().len(),
            self.out.display()
        );

        let score = |method: Method| -> anyhow::Result<[Cell<'_>; 7]> {
            let score = method.apply(&recording, log)?.score(&truth);
            Ok([
                method.to_possible_value().map(|value| value.get_name().to_owned()).into(),
                (score.found() + score.wrong().len()).into(),
                score.found().into(),
                score.wrong().len().into(),
                score.accuracy().into(),
                score.redundancy().into(),
                score.f1().into(),
            ])
        };
        let rows = [score(Method::FpGrowth)?, score(Method::Overlap)?, score(Method::Response)?];
        output.table(
            &["method", "rules", "true", "false", "accuracy", "redundancy", "f1"],
            rows.iter(),
        )?;
        let [telemetry, commands, _] = FILES.map(|name| self.out.join(name));
        note!(
            "fp-growth and overlap are paper 1's methods, and response is the default. To see its rules:\n  \
             telemine associate {} --commands {}",
            telemetry.display(),
            commands.display()
        );
        Ok(())
    }
}

fn write_files(
    output: &Output,
    folder: &Path,
    recording: &Recording,
    log: &CommandLog,
    truth: &Truth,
) -> anyhow::Result<()> {
    let paths = FILES.map(|name| folder.join(name));
    for path in paths.iter().filter(|_| !folder.join(MARKER).exists()) {
        ensure!(
            !path.exists(),
            "{} exists and is not a demo's; give another --out",
            path.display()
        );
    }
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    output.file(&folder.join(MARKER), |_| Ok(()))?;

    let [telemetry, commands, rules] = paths;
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
