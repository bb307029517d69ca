//! InfluxDB's annotated CSV: one table after another, each with its own header.

use super::long::Long;
use super::records::{Record, records};
use super::{ReadError, Reader, Source, delimited};
use crate::states::{Dictionary, Texts};
use crate::table::Origin;
use crate::{Column, Table, TimeUnit};

/// Columns that describe the query and not the data.
const BOOKKEEPING: [&str; 6] = ["", "result", "table", "_start", "_stop", "_time"];

/// Whether a line is the header of a table in this format.
pub(super) fn is_header(line: &str) -> bool {
    let has = |name: &str| {
        line.split([',', ';', '\t'])
            .any(|cell| cell.trim_matches(['"', ' ']).eq_ignore_ascii_case(name))
    };
    has("_time") && has("table")
}

/// The roles of the columns in one of the file's tables.
struct Section {
    names: Vec<String>,
    time: usize,
    tags: Vec<usize>,
    values: Vec<usize>,
}

impl Section {
    /// `grouped` is the `#group` annotation, which marks the tags.
    fn of(header: &Record<'_>, grouped: Option<&Record<'_>>) -> Option<Self> {
        let names: Vec<String> = header
            .cells
            .iter()
            .map(|cell| if cell.starts_with('_') { cell.to_lowercase() } else { cell.to_string() })
            .collect();
        let position = |name: &str| names.iter().position(|own| own.eq_ignore_ascii_case(name));
        let (time, value) = (position("_time")?, position("_value"));
        let is_value = |&index: &usize| match (value, grouped) {
            (Some(value), _) => index == value,
            (None, Some(grouped)) => !grouped.cell(index).eq_ignore_ascii_case("true"),
            (None, None) => names[index] != "_measurement",
        };
        let data =
            (0..names.len()).filter(|&index| !BOOKKEEPING.contains(&&*names[index].to_lowercase()));
        let (values, tags) = data.partition(is_value);
        Some(Section { names, time, tags, values })
    }
}

pub(super) fn read(
    source: &Source,
    reader: &Reader,
    notes: &mut Vec<String>,
) -> Result<Table, ReadError> {
    let (file, text) = (source.name(), reader.text_of(source, notes)?);
    let delimiter = reader.delimiter.unwrap_or_else(|| delimited::dialect::delimiter(&text));
    let (mut section, mut grouped, mut has_begun) = (None::<Section>, None, false);
    let mut keys = Dictionary::default();
    let (mut key_of_row, mut times, mut values) = (Vec::new(), Texts::default(), Texts::default());
    let mut origin = Origin::named(file);
    for record in records(&text, delimiter) {
        let record = record.map_err(|(line, flaw)| ReadError::line(file, line, flaw))?;
        if record.width() == 0 || record.cell(0).starts_with("```") {
            continue;
        } else if record.cell(0).starts_with('#') {
            section = None;
            grouped = if record.cell(0) == "#group" { Some(record) } else { grouped };
            continue;
        } else if record.filled().any(|cell| cell.eq_ignore_ascii_case("_time"))
            && let Some(next) = Section::of(&record, grouped.as_ref())
        {
            (section, has_begun) = (Some(next), true);
            continue;
        } else if !has_begun {
            notes.push("skipped what is above the first header".into());
            continue;
        }
        let untimed = || {
            ReadError::line(
                file,
                record.line,
                "this table has no _time column; keep _time in the query",
            )
        };
        let Section { names, time, tags, values: fields } = section.as_ref().ok_or_else(untimed)?;
        let expected = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        if record.cells.len() < expected || record.width() > expected {
            return Err(ReadError::Ragged {
                file: file.into(),
                line: record.line,
                found: record.cells.len(),
                expected,
            });
        }
        for &field in fields {
            let pivoted =
                (!names[field].eq_ignore_ascii_case("_value")).then_some(["_field", &names[field]]);
            let key =
                pivoted.into_iter().chain(tags.iter().map(|&tag| [&names[tag], record.cell(tag)]));
            origin.push(key_of_row.len(), record.line);
            key_of_row.push(keys.code(&key.flatten().collect::<Vec<_>>().join("\0")));
            times.push(record.filled_cell(*time));
            values.push(record.filled_cell(field));
        }
    }
    let names = series_names(keys.labels());
    let tags = Column::from_texts("_field", key_of_row.iter().map(|&key| Some(&names[key])));
    let mut table =
        Table { columns: vec![times.into_column("_time"), values.into_column("_value")], origin };
    reader.settle(&mut table, reader.conventions, notes);
    table.columns.push(tags);
    reader.make_time(&mut table, 0, TimeUnit::Seconds, notes)?;
    Ok(reader.widen(&table, &Long { time: 0, tags: vec![2], values: vec![1] }, notes)?)
}

/// Names each series by its field, followed by the tags that are not the same in all series.
fn series_names(keys: &[String]) -> Vec<String> {
    let parts: Vec<Vec<&str>> = keys.iter().map(|key| key.split('\0').collect()).collect();
    let mut sharing = hashbrown::HashMap::new();
    parts
        .iter()
        .flat_map(|key| key.as_chunks::<2>().0.iter())
        .for_each(|tag| *sharing.entry(tag).or_insert(0) += 1);
    let name = |key: &Vec<&str>| {
        let (fields, tags): (Vec<&[&str; 2]>, Vec<_>) =
            key.as_chunks::<2>().0.iter().partition(|tag| tag[0] == "_field");
        let telling =
            tags.into_iter().filter(|tag| sharing[tag] < keys.len() && !tag[1].is_empty());
        let words: Vec<&str> = fields.into_iter().chain(telling).map(|tag| tag[1]).collect();
        if words.is_empty() { "_value".into() } else { words.join(" ") }
    };
    parts.iter().map(name).collect()
}
