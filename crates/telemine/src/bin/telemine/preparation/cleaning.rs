//! The options of `transactions table` that merge, resample and clean.

use std::path::PathBuf;

use anyhow::{bail, ensure};
use telemine::telemetry_prep::align::{Resampler, Resampling};
use telemine::telemetry_prep::clean::{Fill, PaperSpikes, Spikes};
use telemine::telemetry_prep::read::Reader;
use telemine::telemetry_prep::{Recording, Table, parse_duration};

use super::input::read;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Missing {
    Keep,
    Drop,
    Fill(Fill),
}

fn missing(text: &str) -> anyhow::Result<Missing> {
    Ok(match (text, text.parse()) {
        ("keep", _) => Missing::Keep,
        ("drop", _) => Missing::Drop,
        ("neighbour" | "neighbor", _) => Missing::Fill(Fill::neighbour()),
        ("mean", _) => Missing::Fill(Fill::mean()),
        ("interpolate", _) => Missing::Fill(Fill::interpolate()),
        (_, Ok(value)) => Missing::Fill(Fill::value(value)?),
        _ => bail!("write keep, drop, neighbour, mean, interpolate or a number"),
    })
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum SpikeMethod {
    /// Leaves steps, ramps and flicker alone
    Robust,
    /// Paper 1's method
    Paper,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Method {
    Mean,
    Rms,
    Hold,
    Linear,
}

#[derive(Debug, clap::Args)]
pub(super) struct Cleaning {
    /// Missing cells: keep (as unknown), drop (the row), neighbour, mean, interpolate or a number
    #[arg(long, value_name = "HOW", default_value = "keep", value_parser = missing)]
    #[arg(allow_hyphen_values = true, help_heading = HEADING)]
    missing: Missing,
    /// Fill only gaps up to this long: a number of rows, or a duration with its unit
    #[arg(long, value_name = "LENGTH", help_heading = HEADING)]
    longest_gap: Option<String>,
    /// Replace spikes
    #[arg(long, value_enum, value_name = "METHOD", help_heading = HEADING)]
    spikes: Option<SpikeMethod>,
    /// Resample to this period, such as 1s [default for several files: the slowest one's]
    #[arg(long, value_name = "DURATION", value_parser = parse_duration, help_heading = HEADING)]
    period: Option<f64>,
    /// How samples are combined in resampling; several, one for each file
    #[arg(long, value_enum, value_name = "METHODS", value_delimiter = ',')]
    #[arg(default_value = "mean", help_heading = HEADING)]
    resample: Vec<Method>,
}

const HEADING: &str = "Cleaning and merging";

impl Cleaning {
    /// The files as one table. They are read as recordings if the order in time matters.
    pub(super) fn read(&self, reader: &Reader, files: &[PathBuf]) -> anyhow::Result<Table> {
        let fill = self.fill()?;
        let is_timeless = |fill: Fill| {
            fill != Fill::neighbour() && fill != Fill::interpolate() && self.longest_gap.is_none()
        };
        if let ([file], None, None, true) =
            (files, self.period, self.spikes, fill.is_none_or(is_timeless))
        {
            let mut table = read(file, |file| reader.wide_table(file))?;
            ensure!(
                table.row_count() > 0,
                "{}: there are no rows of data below the header",
                table.origin()
            );
            fill.inspect(|fill| {
                note!("note: filled {} missing cells", fill.apply_to_table(&mut table))
            });
            return Ok(table);
        }
        let recording =
            |file: &PathBuf| Ok(self.without_spikes(read(file, |file| reader.recording(file))?));
        let mut recording =
            self.merged(files.iter().map(recording).collect::<anyhow::Result<_>>()?)?;
        fill.inspect(|fill| {
            note!("note: filled {} missing cells", fill.apply_to_recording(&mut recording))
        });
        Ok(recording.into_table())
    }

    /// Drops rows with a missing cell, if asked to. It comes after the choice of columns.
    pub(super) fn drop_incomplete(&self, table: Table) -> anyhow::Result<Table> {
        if self.missing != Missing::Drop {
            return Ok(table);
        }
        let complete = table.complete_rows();
        ensure!(
            complete.row_count() > 0,
            "every row has a missing cell; use fewer columns, or another --missing"
        );
        note!(
            "note: dropped {} of {} rows for a missing cell",
            table.row_count() - complete.row_count(),
            table.row_count()
        );
        Ok(complete)
    }

    fn fill(&self) -> anyhow::Result<Option<Fill>> {
        Ok(match (self.missing, &self.longest_gap) {
            (Missing::Fill(fill), Some(length)) => Some(match length.parse() {
                Ok(rows) => fill.with_longest_gap(rows),
                Err(_) => fill.with_longest_duration(parse_duration(length)?)?,
            }),
            (Missing::Fill(fill), None) => Some(fill),
            (_, Some(_)) => bail!(
                "--longest-gap limits filling, so it needs --missing neighbour, mean, \
                    interpolate or a number"
            ),
            (_, None) => None,
        })
    }

    fn without_spikes(&self, mut recording: Recording) -> Recording {
        let Some(method) = self.spikes else { return recording };
        let remove = |values: &mut [f64]| match method {
            SpikeMethod::Robust => Spikes::default().remove(values).len(),
            SpikeMethod::Paper => PaperSpikes::default().remove(values).len(),
        };
        note!("note: replaced {} spikes", recording.runs_mut().map(remove).sum::<usize>());
        recording
    }

    fn merged(&self, mut recordings: Vec<Recording>) -> anyhow::Result<Recording> {
        if self.period.is_none() && recordings.len() == 1 {
            return Ok(recordings.remove(0));
        }
        ensure!(
            [1, recordings.len()].contains(&self.resample.len()),
            "give --resample one method, or one for each file"
        );
        let slowest =
            recordings.iter().map(|recording| recording.clock().period()).fold(0.0, f64::max);
        // A difference of two times carries their rounding error.
        let period = self.period.unwrap_or(format!("{slowest:.3e}").parse()?);
        let methods = self.resample.iter().cycle().map(|method| match method {
            Method::Mean => Resampling::Mean,
            Method::Rms => Resampling::Rms,
            Method::Hold => Resampling::Hold,
            Method::Linear => Resampling::Linear,
        });
        let merged = Resampler::new(period)?.merge_by(recordings.iter().zip(methods))?;
        note!("note: resampled to {} rows, {period} s apart", merged.frame_count());
        Ok(merged)
    }
}
