//! `telemine transactions events`: fault logs to baskets.

use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use telemine::telemetry_prep::events::{EventLog, Grouping, Period};
use telemine::telemetry_prep::parse_duration;
use telemine::telemetry_prep::read::EventColumns;

use super::input::{Input, read};
use super::{assignment, baskets};
use crate::output::Output;
use crate::progress::Step;
use crate::report::Reporting;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum By {
    Cycle,
    Hour,
    Day,
    Week,
    Month,
    Quarter,
    Year,
}

#[derive(Debug, clap::Args)]
pub(crate) struct Events {
    /// Logs with a time, an event and usually an asset in each row, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Log with a time and usually an asset for each maintenance
    #[arg(long, value_name = "FILE")]
    maintenance: Option<PathBuf>,
    /// Rows of the logs that are maintenance [default: those with a cell that says "maintenance"]
    #[arg(long, value_name = "COLUMN=VALUE", value_parser = assignment)]
    maintenance_when: Vec<(String, String)>,
    /// Rows to leave out; may be repeated
    #[arg(long, value_name = "COLUMN=VALUE", value_parser = assignment)]
    skip: Vec<(String, String)>,
    /// Columns that name the asset [default: found by name]
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    asset: Vec<String>,
    /// Columns that name the event [default: found by name]
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    event: Vec<String>,
    /// A basket for each maintenance cycle or calendar period [default: cycle]
    #[arg(long, value_enum, group = "grouping")]
    by: Option<By>,
    /// A basket for each window of this length, such as 10, 15min or 7d
    #[arg(long, value_name = "DURATION", value_parser = parse_duration, group = "grouping")]
    window: Option<f64>,
    /// Start a window this often, so that they slide [default: the window's length]
    #[arg(long, value_name = "DURATION", value_parser = parse_duration, requires = "window")]
    step: Option<f64>,
    /// Start of the first window [default: a multiple of the step]
    #[arg(long, value_name = "TIME", requires = "window", allow_hyphen_values = true)]
    origin: Option<String>,
    /// A basket for each burst of events with no pause longer than this
    #[arg(long, value_name = "DURATION", value_parser = parse_duration, group = "grouping")]
    gap: Option<f64>,
    /// Leave out cycles, periods and windows that reach past an end of the log
    #[arg(long)]
    drop_partial: bool,
    /// Leave out baskets with no event, which otherwise count towards support
    #[arg(long)]
    drop_empty: bool,
    #[command(flatten)]
    report: Reporting,
    #[command(flatten)]
    input: Input,
}

impl Events {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<()> {
        let log = self.read()?;
        let _step = Step::new("Making baskets");
        let grouped = self
            .grouping(&log)?
            .with_partial(!self.drop_partial)
            .with_empty(!self.drop_empty)
            .apply(&log)?;
        let made = grouped.transactions();
        let empty = made.rows().filter(|row| row.items.is_empty()).count();
        note!(
            "note: {} events gave {} baskets: {empty} are empty (--drop-empty) and {} reach \
                past an end of the log (--drop-partial)",
            log.len(),
            made.len(),
            grouped.partial()
        );
        if grouped.left_out() > 0 {
            note!("note: {} events are in no basket", grouped.left_out());
        }
        self.report.write(output, || Ok(baskets::report(made)))?;
        baskets::write(output, made, &["asset", "start", "end"], |index| {
            let (span, time) = (&grouped.spans()[index], |time| log.notation().format(time));
            vec![
                (!span.asset().is_empty()).then(|| span.asset().into()),
                span.start().map(time),
                span.end().map(time),
            ]
        })
    }

    fn read(&self) -> anyhow::Result<EventLog> {
        let mut columns = self.asset.iter().fold(EventColumns::default(), EventColumns::with_asset);
        columns = self.event.iter().fold(columns, EventColumns::with_event);
        columns =
            self.skip.iter().fold(columns, |columns, (name, value)| columns.with_skip(name, value));
        columns = self
            .maintenance_when
            .iter()
            .fold(columns, |columns, (name, value)| columns.with_maintenance_when(name, value));
        let (reader, mut log) = (self.input.reader()?, EventLog::default());
        for file in &self.files {
            log = read(file, |file| reader.events(file, &columns, log))?;
        }
        if let Some(file) = &self.maintenance {
            log = read(file, |file| reader.maintenance(file, &columns, log))?;
            ensure!(log.has_maintenance(), "{} has no rows of maintenance", file.display());
        }
        Ok(log)
    }

    fn grouping(&self, log: &EventLog) -> anyhow::Result<Grouping> {
        if let Some(width) = self.window {
            let step = self.step.unwrap_or(width);
            let Some(origin) = &self.origin else { return Ok(Grouping::windows(width, step)?) };
            let unreadable =
                || format!("--origin {origin:?} is not a time; write it as the log does");
            return Ok(Grouping::windows_from(
                log.notation().parse(origin).with_context(unreadable)?,
                width,
                step,
            )?);
        }
        Ok(match (self.gap, self.by.unwrap_or(By::Cycle)) {
            (Some(gap), _) => Grouping::quiet_gap(gap)?,
            (_, By::Cycle) if !log.has_maintenance() => bail!(
                "no maintenance is known, so there are no cycles; give --maintenance FILE or \
                 --maintenance-when COLUMN=VALUE, or group with --by month, --window or --gap"
            ),
            (_, By::Cycle) => Grouping::cycles(),
            (_, By::Hour) => Grouping::calendar(Period::Hour),
            (_, By::Day) => Grouping::calendar(Period::Day),
            (_, By::Week) => Grouping::calendar(Period::Week),
            (_, By::Month) => Grouping::calendar(Period::Month),
            (_, By::Quarter) => Grouping::calendar(Period::Quarter),
            (_, By::Year) => Grouping::calendar(Period::Year),
        })
    }
}
