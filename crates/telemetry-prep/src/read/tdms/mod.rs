//! National Instruments' TDMS files: groups of channels, each with properties.

mod bytes;
mod segments;

use bytes::Type;
use segments::{Contents, Object, Property};

use super::long::on_one_clock;
use super::{ReadError, Reader, Source};
use crate::align::Series;
use crate::error::listed;
use crate::table::{Origin, names};
use crate::time::Grid;
use crate::{Column, Table, TimeNotation, TimeUnit};

impl Object {
    /// The group's and the channel's name, from a path such as `/'rig'/'it''s hot'`.
    fn names(&self) -> Option<(String, String)> {
        let (group, channel) = self.path.strip_circumfix("/'", '\'')?.split_once("'/'")?;
        Some((group.replace("''", "'"), channel.replace("''", "'")))
    }

    fn number(&self, name: &str) -> Option<f64> {
        if let Property::Number(number) = self.properties.get(name)? {
            Some(*number).filter(|number| number.is_finite())
        } else {
            None
        }
    }

    fn text(&self, name: &str) -> Option<&str> {
        if let Property::Text(text) = self.properties.get(name)? {
            Some(text.trim()).filter(|text| !text.is_empty())
        } else {
            None
        }
    }

    /// The polynomials that turn stored values into measured ones, last first. Fails with the
    /// name of any other kind of scale.
    fn scales(&self) -> Result<Vec<Vec<f64>>, &str> {
        let mut scales = Vec::new();
        let count = self
            .number("NI_Number_Of_Scales")
            .filter(|_| self.text("NI_Scaling_Status") != Some("scaled"));
        let mut next = count.and_then(|count| (count as u32).checked_sub(1));
        while let Some(scale) = next {
            // A scale with no type is the device's raw value.
            let Some(kind) = self.text(&format!("NI_Scale[{scale}]_Scale_Type")) else { break };
            let setting = |name: &str| self.number(&format!("NI_Scale[{scale}]_{kind}_{name}"));
            scales.push(match kind {
                "Linear" => {
                    [setting("Y_Intercept").ok_or(kind)?, setting("Slope").ok_or(kind)?].into()
                }
                "Polynomial" => {
                    (0..).map_while(|power| setting(&format!("Coefficients[{power}]"))).collect()
                }
                _ => return Err(kind),
            });
            next = setting("Input_Source")
                .map(|source| source as u32)
                .filter(|&source| source < scale);
        }
        Ok(scales)
    }

    fn into_column(mut self, name: String, notes: &mut Vec<String>) -> Column {
        let mut unit = ["unit_string", "NI_UnitDescription", "Unit"]
            .iter()
            .find_map(|name| self.text(name))
            .map(String::from);
        let scales = self.scales().unwrap_or_else(|kind| {
            notes.push(format!(
                "{name:?} has a {kind} scale, which is not applied: its values are raw"
            ));
            unit = None;
            Vec::new()
        });
        let column = match self.of {
            Some(Type::STRING) => self.cells.into_column(name),
            Some(Type::TIMESTAMP) => {
                Column::from_times(name, self.cells.codes, TimeNotation::utc())
            }
            _ => {
                for value in &mut self.cells.codes {
                    let scaled = scales.iter().rev().fold(*value, |x, scale| {
                        scale.iter().rev().fold(0.0, |sum, factor| sum * x + factor)
                    });
                    *value = if scaled.is_finite() { scaled } else { f64::NAN };
                }
                Column::from_numbers(name, self.cells.codes)
            }
        };
        Column { unit, ..column }
    }
}

/// A group's channels, and for each waveform its times and when they count from.
struct Group {
    name: String,
    table: Table,
    waveforms: Vec<Option<(Grid, Option<f64>)>>,
}

fn groups(objects: Vec<Object>, file: &str, notes: &mut Vec<String>) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for object in objects {
        let Some((group, channel)) = object.names() else { continue };
        if object.of.is_some_and(|of| !of.is_real() && of != Type::STRING)
            && !object.cells.codes.is_empty()
        {
            notes.push(format!("{channel:?} is left out: it holds complex or extended numbers"));
            continue;
        }
        let index = groups.iter().rposition(|known| known.name == group).unwrap_or_else(|| {
            groups.push(Group {
                name: group,
                table: Table { columns: Vec::new(), origin: Origin::named(file) },
                waveforms: Vec::new(),
            });
            groups.len() - 1
        });
        let start = object.number("wf_start_offset").unwrap_or(0.0);
        let grid = object
            .number("wf_increment")
            .filter(|&step| step > 0.0)
            .map(|step| Grid { start, step });
        groups[index].waveforms.push(
            grid.map(|grid| (grid, object.number("wf_start_time").filter(|&time| time > 0.0))),
        );
        groups[index].table.columns.push(object.into_column(channel, notes));
    }
    groups
}

/// The rate in a name such as `Data (1000.0 Hz)`.
fn named_rate(name: &str) -> Option<f64> {
    let before = name.split_once("Hz")?.0.trim_end();
    let digits = before.rsplit(|c: char| !c.is_ascii_digit() && c != '.').next()?;
    digits.parse().ok().filter(|&rate: &f64| rate > 0.0 && rate.is_finite())
}

pub(super) fn read(
    source: &Source,
    reader: &Reader,
    notes: &mut Vec<String>,
) -> Result<Table, ReadError> {
    let file = source.name();
    let damaged = |at| {
        ReadError::file(
            file,
            format!("the TDMS segment at byte {at} is damaged; export the file again"),
        )
    };
    let contents = Contents::read(&source.whole()?).map_err(damaged)?;
    if contents.cut_short {
        notes.push("the file is cut short, so its last segment is read as far as it goes".into());
    }
    let mut groups = groups(contents.objects, file, notes);
    let all = listed(groups.iter().map(|group| format!("{:?}", group.name)), 20);
    groups.retain(|group| reader.sheet.as_ref().is_none_or(|name| names::same(name, &group.name)));
    groups.retain(|group| group.table.columns.iter().any(|column| !column.values.is_empty()));
    if groups.is_empty() {
        return Err(ReadError::file(
            file,
            if all.is_empty() {
                "it has no channels of real numbers, times or text".into()
            } else {
                format!("no data was found; its groups, for --sheet, are {all}")
            },
        ));
    }
    qualify_repeated_names(&mut groups);
    let start = groups
        .iter()
        .flat_map(|group| &group.waveforms)
        .filter_map(|waveform| waveform.as_ref()?.1)
        .reduce(f64::min);
    let mut notation = TimeNotation::SECONDS.with_start(start);
    let (mut series, mut untimed, mut time_name) = (Vec::new(), Vec::new(), "time".to_owned());
    for Group { name, mut table, waveforms } in groups {
        let lengths: Vec<usize> = table.columns.iter().map(|column| column.values.len()).collect();
        let rows = lengths.iter().copied().max().unwrap_or(0);
        let is_waveform = waveforms.iter().any(Option::is_some);
        let time = Reader::default().find_time(&table)?.filter(|&time| {
            lengths[time] == rows && (!is_waveform || table.columns[time].notation().is_some())
        });
        if time.is_some() || !(is_waveform || named_rate(&name).is_some()) {
            table.columns.iter_mut().for_each(|column| column.values.resize(rows, f64::NAN));
            reader.settle_typed(&mut table, notes);
            let Some(time) = time.filter(|_| reader.time_column.is_none()) else {
                untimed.push((name, table));
                continue;
            };
            let time = reader.make_time(&mut table, time, TimeUnit::Seconds, notes)?;
            let mut times = table.times(&table.columns[time].name)?.to_vec();
            let column = table.columns.remove(time);
            let own = column.notation().cloned().unwrap_or_default();
            time_name = column.name;
            match start {
                Some(start) if own.is_calendar() => {
                    times.iter_mut().for_each(|time| *time -= start)
                }
                None => notation = own,
                Some(_) => {}
            }
            series.push(Series { times, columns: table.columns });
            continue;
        }
        let shared = waveforms.iter().flatten().next().copied().or_else(|| {
            notes.push(format!("the rate is taken from the group's name, {name:?}"));
            Some((Grid { start: 0.0, step: named_rate(&name)?.recip() }, None))
        });
        for (column, waveform) in table.columns.into_iter().zip(waveforms) {
            let Some((grid, began)) = waveform.or(shared) else { continue };
            let delay = began
                .zip(start)
                .map_or(0.0, |(began, start)| ((began - start) * 1e6).round() / 1e6);
            series.push(Series {
                times: Grid { start: grid.start + delay, ..grid }.times(column.values.len()),
                columns: vec![column],
            });
        }
    }
    if series.is_empty() {
        let rows = untimed.iter().map(|group| group.1.row_count()).max().unwrap_or(0);
        let mut columns: Vec<Column> =
            untimed.into_iter().flat_map(|group| group.1.columns).collect();
        columns.iter_mut().for_each(|column| column.values.resize(rows, f64::NAN));
        return Ok(Table { columns, origin: Origin::named(file) });
    }
    if !untimed.is_empty() {
        notes.push(format!(
            "groups without times are left out, and --sheet reads one: {}",
            listed(untimed.iter().map(|group| &group.0), 8)
        ));
    }
    Ok(on_one_clock(series, &time_name, notation, file)?)
}

/// Puts the group's name before a channel's where several groups have that channel.
fn qualify_repeated_names(groups: &mut [Group]) {
    let mut uses = hashbrown::HashMap::new();
    groups
        .iter()
        .flat_map(|group| &group.table.columns)
        .for_each(|column| *uses.entry(column.name.clone()).or_insert(0) += 1);
    for Group { name, table, .. } in groups {
        for column in table
            .columns
            .iter_mut()
            .filter(|column| uses[&column.name] > 1 && names::time_rank(&column.name).is_none())
        {
            column.name = format!("{name}/{}", column.name);
        }
    }
}
