//! `telemine inspect`: what the readers make of a file.

use std::path::PathBuf;

use telemine::report::ColumnPlots;
use telemine::telemetry_prep::{Column, ColumnKind, parallel};

use super::input::{Input, read};
use crate::output::{Cell, Output};
use crate::report::Reporting;

/// The most labels of a text column that are shown.
const SHOWN_LABELS: usize = 4;

#[derive(Debug, clap::Args)]
pub(crate) struct Inspect {
    /// A recording, table or log in any format, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    report: Reporting,
    #[command(flatten)]
    input: Input,
}

impl Inspect {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<()> {
        let reader = self.input.reader()?;
        let table = read(&self.file, |file| reader.wide_table(file))?;
        table.columns().iter().try_for_each(Column::check)?;
        if table.row_count() == 0 {
            note!("note: {}: there are no rows of data below the header", table.origin());
        }
        self.report.write(output, || Ok(ColumnPlots::new(&table).report()))?;
        let columns =
            ["channel", "kind", "samples", "missing", "min", "max", "mean", "unit", "labels"];
        output.table(&columns, parallel::map(table.columns(), summary))
    }
}

fn summary(column: &Column) -> Vec<Cell<'_>> {
    // Measured from one of the values, a sum keeps its precision under a large offset.
    let first = column.present().next().unwrap_or(f64::NAN);
    let (mut samples, mut least, mut most, mut sum) = (0_usize, first, first, 0.0);
    for value in column.present() {
        least = if value < least { value } else { least };
        most = if value > most { value } else { most };
        (samples, sum) = (samples + 1, sum + (value - first));
    }
    let mean = first + sum / samples as f64;
    let shown = |value| column.show(value).map_or(Cell::Empty, Cell::Text);
    let (kind, range) = match column.kind() {
        ColumnKind::Number => ("number", [least, most, mean].map(Cell::from)),
        ColumnKind::Time => ("time", [shown(least), shown(most), Cell::Empty]),
        ColumnKind::Text => ("text", [Cell::Empty, Cell::Empty, Cell::Empty]),
    };
    let labels = column.labels().map(|labels| match labels.split_at_checked(SHOWN_LABELS) {
        Some((first, rest)) if !rest.is_empty() => {
            format!("{:.60} and {} more", first.join(", "), rest.len())
        }
        _ => format!("{:.60}", labels.join(", ")),
    });
    let counts = [
        column.name().into(),
        kind.into(),
        samples.into(),
        (column.values().len() - samples).into(),
    ];
    counts.into_iter().chain(range).chain([column.unit().into(), labels.into()]).collect()
}
