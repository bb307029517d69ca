//! LabVIEW measurement files: a header, then segments that each have a header and rows.

use hashbrown::HashMap;

use super::long::on_one_clock;
use super::number::{self, DecimalMark};
use super::records::{lines, push_field, trim};
use super::{ReadError, Reader, Source};
use crate::align::Series;
use crate::states::Texts;
use crate::time::{Grid, Stamp};
use crate::{Column, Table, TimeNotation};

/// The rows of a segment's header that matter, by their first cell. A cell's index is that of the
/// column it describes.
type Settings<'a> = HashMap<&'a str, Vec<&'a str>>;

/// One channel's samples, over all segments.
#[derive(Default)]
struct Samples {
    name: String,
    unit: Option<String>,
    times: Vec<f64>,
    values: Vec<f64>,
}

/// Where a channel is in the current segment.
struct Place {
    channel: usize,
    column: usize,
    /// The column of its times; where that is empty, `grid` gives them.
    time_column: usize,
    grid: Grid,
    /// The seconds from the first segment's start to this one's.
    delay: f64,
}

#[derive(Default)]
struct Measurement {
    channels: Vec<Samples>,
    /// The channel of each name, and how often a segment has had that name before.
    by_name: HashMap<(String, usize), usize>,
    comment_times: Vec<f64>,
    comments: Texts,
    /// When the first segment began, on the wall clock.
    start: Option<f64>,
    places: Vec<Place>,
    comment_column: usize,
    /// The rows so far in this segment.
    rows: usize,
}

fn number(cell: &str) -> Option<f64> {
    number::parse(cell, DecimalMark::Point).or_else(|| number::parse(cell, DecimalMark::Comma))
}

pub(super) fn read(
    source: &Source,
    reader: &Reader,
    notes: &mut Vec<String>,
) -> Result<Table, ReadError> {
    let (file, text) = (source.name(), reader.text_of(source, notes)?);
    let declared =
        lines(&text).find_map(|(_, line)| line.strip_prefix("Separator")?.chars().next());
    let separator = declared.unwrap_or('\t');
    let (mut measurement, mut settings) = (Measurement::default(), Settings::new());
    let (mut in_header, mut in_special, mut cells) = (true, false, Vec::new());
    for (line, content) in lines(&text) {
        cells.clear();
        let split =
            content.split(separator).try_for_each(|cell| push_field(&mut cells, trim(cell)));
        split.map_err(|flaw| ReadError::line(file, line, flaw))?;
        match cells[0] {
            "***Start_Special***" | "***End_Special***" => in_special = cells[0].contains("Start"),
            _ if in_special || cells.iter().all(|cell| cell.is_empty()) => {}
            "X_Value" => {
                measurement.begin_segment(&cells, &settings);
                in_header = false;
            }
            "LabVIEW Measurement" | "Channels" | "Notes" => in_header = true,
            first if in_header || first.starts_with("Test_") || first.starts_with("UUT_") => {
                settings.insert(first, cells.clone());
            }
            _ => measurement.push_row(&cells, reader).map_err(|cell| {
                let remedy = "correct it, or call it missing with --missing-text";
                ReadError::line(file, line, format!("{cell:.60?} is not a number; {remedy}"))
            })?,
        }
    }
    let Measurement { channels, comment_times, comments, start, .. } = measurement;
    if channels.is_empty() {
        return Err(ReadError::file(
            file,
            "no row of channel names starts with X_Value; the file is cut short",
        ));
    }
    let series = |Samples { name, unit, times, values }| Series {
        times,
        columns: vec![Column { unit, ..Column::from_numbers(name, values) }],
    };
    let mut series: Vec<Series> = channels.into_iter().map(series).collect();
    if !comment_times.is_empty() {
        series
            .push(Series { times: comment_times, columns: vec![comments.into_column("Comment")] });
    }
    Ok(on_one_clock(series, "X_Value", TimeNotation::SECONDS.with_start(start), file)?)
}

impl Measurement {
    fn begin_segment(&mut self, names: &[&str], settings: &Settings<'_>) {
        let used = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        self.comment_column = if names[used - 1] == "Comment" { used - 1 } else { used };
        (self.places, self.rows) = (Vec::new(), 0);
        let (mut time_column, mut repeats) = (0, HashMap::new());
        for (column, &name) in names[..self.comment_column].iter().enumerate() {
            if name == "X_Value" {
                time_column = column;
                continue;
            }
            let setting =
                |key: &str| settings.get(key)?.get(column).copied().filter(|cell| !cell.is_empty());
            let repeat = *repeats.entry(name).and_modify(|repeat| *repeat += 1).or_insert(0);
            let channel = *self.by_name.entry((name.into(), repeat)).or_insert_with(|| {
                let unit = setting("Y_Unit_Label").map(String::from);
                self.channels.push(Samples { name: name.into(), unit, ..Samples::default() });
                self.channels.len() - 1
            });
            let seconds = |key| Stamp::parse(setting(key)?)?.seconds(None);
            // A value that is not a waveform is stamped with LabVIEW's zero, in 1903 or 1904.
            let began = seconds("Date")
                .zip(seconds("Time"))
                .map(|(day, time)| day + time)
                .filter(|&began| began > 0.0);
            let start = setting("X0").and_then(number).unwrap_or(0.0);
            let step =
                setting("Delta_X").and_then(number).filter(|&step| step > 0.0).unwrap_or(1.0);
            self.start = self.start.or(began.map(|began| began - start));
            let delay = began
                .zip(self.start)
                .map_or(0.0, |(began, first)| ((began - start - first) * 1e6).round() / 1e6);
            self.places.push(Place {
                channel,
                column,
                time_column,
                grid: Grid { start, step },
                delay,
            });
        }
    }

    /// Fails with a cell that is not a number.
    fn push_row<'a>(&mut self, cells: &[&'a str], reader: &Reader) -> Result<(), &'a str> {
        let cell = |column: usize| cells.get(column).copied().unwrap_or("");
        let mut row_time = None;
        let reached = self.places.iter_mut().take_while(|place| place.column < cells.len());
        for place in reached.filter(|place| !cell(place.column).is_empty()) {
            let (x, y) = (cell(place.time_column), cell(place.column));
            let time = if x.is_empty() {
                place.grid.time(self.rows as f64)
            } else {
                number(x).ok_or(x)?
            };
            let declared = reader.missing_texts.iter().any(|word| word == y);
            let value = if declared {
                f64::NAN
            } else {
                number(y).or_else(|| number::is_missing_number(y).then_some(f64::NAN)).ok_or(y)?
            };
            let samples = &mut self.channels[place.channel];
            if self.rows == 0 {
                // Segments that each count from zero are placed by their dates, or else end to end.
                place.delay = match samples.times.last() {
                    Some(&last) if time <= last && time + place.delay <= last => {
                        last + place.grid.step - time
                    }
                    Some(&last) if time <= last => place.delay,
                    _ => 0.0,
                };
            }
            samples.times.push(time + place.delay);
            samples.values.push(value);
            row_time = row_time.or(Some(time + place.delay));
        }
        let comment = cells.get(self.comment_column..).unwrap_or_default().join(" ");
        if let Some(time) = row_time.filter(|_| !comment.trim().is_empty()) {
            self.comment_times.push(time);
            self.comments.push(Some(comment.trim()));
        }
        self.rows += 1;
        Ok(())
    }
}
