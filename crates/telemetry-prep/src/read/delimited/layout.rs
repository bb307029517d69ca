//! The plan for reading a delimited text, made from its first records.

use super::oscilloscope;
use super::{dialect, header};
use crate::DateOrder;
use crate::error::counted;
use crate::read::number::{self, DecimalMark};
use crate::read::records::{Record, first_flaw, lines, record};
use crate::read::typing::Conventions;
use crate::read::{ReadError, Reader};
use crate::statistics::commonest;
use crate::table::names;
use crate::time::Grid;
use crate::time::Stamp;

/// How a column's cells are read. A column whose cells do not all fit is read again as text.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Plan {
    Number,
    Time { order: Option<DateOrder>, dated: bool },
    Text,
    Skip,
}

#[derive(Debug)]
pub(super) struct Layout {
    pub(super) delimiter: u8,
    pub(super) decimal: DecimalMark,
    pub(super) conventions: Conventions,
    /// A column's name is empty if the header gives none.
    pub(super) names: Vec<String>,
    pub(super) units: Vec<String>,
    pub(super) plans: Vec<Plan>,
    /// A row must have this many fields.
    pub(super) required: usize,
    /// Whether the first column holds numbers or times, so that a word there marks a remark.
    pub(super) starts_with_value: bool,
    /// The byte and the line at which the data starts.
    pub(super) start: (usize, usize),
    pub(super) axis: Option<Grid>,
    /// The user's marks for a missing value, and whether any may be a number.
    pub(super) missing: Vec<String>,
    pub(super) has_missing_numbers: bool,
}

impl Layout {
    /// Plans the reading of a text that begins with `head`.
    pub(super) fn of(
        head: &str,
        file: &str,
        reader: &Reader,
        notes: &mut Vec<String>,
    ) -> Result<Self, ReadError> {
        let declared = dialect::declared(head);
        let first_line = reader
            .header_line
            .filter(|&line| line > 0)
            .unwrap_or(1 + usize::from(declared.is_some()));
        let first = lines(head)
            .nth(first_line - 1)
            .map(|(_, line)| line.as_ptr().addr() - head.as_ptr().addr());
        let skipped = first.unwrap_or(head.len());
        let text = &head[skipped..];
        let delimiter = reader.delimiter.or(declared).unwrap_or_else(|| dialect::delimiter(text));
        let mut sample = dialect::sample(text, delimiter);
        if sample.is_empty() {
            return Err(match first_flaw(text, delimiter) {
                Some((line, flaw)) => ReadError::line(file, first_line - 1 + line, flaw),
                None if first_line > 2 => ReadError::line(
                    file,
                    first_line,
                    "there is no header here; check --header-line",
                ),
                None => ReadError::Empty { file: file.into() },
            });
        }
        let axis = oscilloscope::take_axis(&mut sample);
        let settings = oscilloscope::settings_columns(&sample);
        let header = header::find(&sample, if settings > 0 { Some(0) } else { reader.header_line });
        let data = &sample[header.data..];

        let titles = header.names.unwrap_or(header.data);
        if titles > 0 {
            let first = sample[0].filled().collect::<Vec<_>>().join(" ");
            notes.push(format!(
                "skipped {} above the table, from {first:.60?}",
                counted(titles, "line")
            ));
        }
        match header.names {
            Some(names) if header.data > names + 1 => {
                notes.push(format!(
                    "{} below the names read as units",
                    counted(header.data - names - 1, "line")
                ));
            }
            Some(_) => {}
            None => notes
                .push("no header was found, so the columns are column1, column2 and so on".into()),
        }
        if header.names.is_none()
            && reader.delimiter.is_none()
            && delimiter == b','
            && titles > 0
            && data.iter().all(is_split_number)
        {
            let problem = "its commas may be decimal marks or delimiters; for one column of \
                numbers, give --delimiter ';'";
            return Err(ReadError::file(file, problem));
        }

        let names_row = header.names.map(|index| &sample[index]);
        let usual = commonest(data.iter().map(|record| record.cells.len())).unwrap_or(0);
        let allowed = names_row.map_or(usual, |names| names.cells.len());
        let used = data.iter().map(Record::width).max().unwrap_or(0).min(allowed);
        let required = names_row.map_or(used, Record::width);
        let width = required.max(used).max(usual.min(allowed));
        let cells_of = |row: Option<usize>| -> Vec<String> {
            (0..width)
                .map(|index| {
                    row.map_or("", |row| sample[row].cell(index)).replace(['\r', '\n'], " ")
                })
                .collect()
        };
        let mut names = cells_of(header.names);
        if let Some(name) = names
            .first_mut()
            .filter(|name| name.starts_with("# ") && names::time_rank(name).is_some())
        {
            name.drain(..2);
        }

        let mut conventions = reader.conventions;
        conventions.decimal.likely = dialect::decimal_mark(data, delimiter);
        let decimal = conventions.decimal.given.or(conventions.decimal.likely);
        let mut plans: Vec<Plan> = (0..width).map(|index| plan(data, index, conventions)).collect();
        let starts_with_value = settings == 0 && is_mostly_values(data, 0);
        for (plan, name) in plans.iter_mut().zip(numbered(&names)) {
            if reader.keeps_as_text(&name) {
                *plan = Plan::Text;
            }
        }
        plans.iter_mut().take(settings).for_each(|plan| *plan = Plan::Skip);
        if let Some(wanted) = reader.only_columns.as_ref().filter(|_| axis.is_none()) {
            skip_unwanted(&mut plans, &names, wanted);
        }
        let start = match data.first() {
            Some(record) => (skipped + record.start, first_line - 1 + record.line),
            None => after(&sample, text, delimiter)
                .map(|(start, line)| (skipped + start, first_line - 1 + line))
                .unwrap_or((head.len(), 1)),
        };
        Ok(Layout {
            delimiter,
            decimal: decimal.unwrap_or(DecimalMark::Point),
            conventions,
            names,
            units: cells_of(header.units),
            plans,
            required,
            starts_with_value,
            start,
            axis,
            missing: reader.missing_texts.clone(),
            has_missing_numbers: reader
                .missing_texts
                .iter()
                .any(|word| word.contains(|c: char| c.is_ascii_digit())),
        })
    }
}

/// Skips the columns that are not wanted, unless an error will have to list them all. A first column
/// of text is read, since it may mark a row of totals.
fn skip_unwanted(plans: &mut [Plan], header: &[String], wanted: &[String]) {
    let header: Vec<String> = numbered(header).map(|name| names::fold(&name)).collect();
    let wanted: Vec<String> = wanted.iter().map(|name| names::fold(name)).collect();
    if wanted.iter().all(|name| header.contains(name)) {
        let read = usize::from(plans.first() == Some(&Plan::Text));
        let unwanted =
            plans.iter_mut().zip(&header).skip(read).filter(|(_, name)| !wanted.contains(name));
        unwanted.for_each(|(plan, _)| *plan = Plan::Skip);
    }
}

/// The names, with `column3` for a third column that has none.
pub(super) fn numbered(names: &[String]) -> impl Iterator<Item = String> {
    let name = |(number, name): (usize, &String)| {
        if name.is_empty() { format!("column{number}") } else { name.clone() }
    };
    (1..).zip(names).map(name)
}

/// The byte and the line after the last record of a sample.
fn after(sample: &[Record<'_>], text: &str, delimiter: u8) -> Option<(usize, usize)> {
    let last = sample.last()?;
    let end = record(text, last.start, delimiter, &mut Vec::new()).ok()?;
    Some((end, last.line + 1))
}

/// Whether a record could be one number that was split at its decimal comma.
fn is_split_number(record: &Record<'_>) -> bool {
    record.cells.len() <= 2 && record.filled().all(|cell| cell.parse::<i64>().is_ok())
}

fn present<'a>(data: &'a [Record<'_>], index: usize) -> impl Iterator<Item = &'a str> + Clone {
    data.iter()
        .map(move |record| record.cell(index))
        .filter(|cell| !number::is_missing_number(cell))
        .take(32)
}

fn is_mostly_values(data: &[Record<'_>], index: usize) -> bool {
    let cells = present(data, index);
    let values = cells.clone().filter(|cell| dialect::is_value(cell)).count();
    values > 0 && 2 * values >= cells.count()
}

fn plan(data: &[Record<'_>], index: usize, conventions: Conventions) -> Plan {
    let cells = present(data, index);
    let stamps: Vec<Stamp> = cells.clone().filter_map(Stamp::parse).collect();
    if 2 * stamps.len() > cells.clone().count() {
        let dated = stamps.iter().any(|stamp| stamp.shape.is_dated());
        let usual = stamps.iter().map(Stamp::usual_orders).find(|orders| !orders.is_empty());
        let fits =
            |order: &&DateOrder| stamps.iter().all(|stamp| stamp.seconds(Some(**order)).is_some());
        let fitting: Vec<&DateOrder> = usual.unwrap_or_default().iter().filter(fits).collect();
        return match (conventions.order.given, fitting.as_slice()) {
            (None, [only]) => Plan::Time { order: Some(**only), dated },
            // Only the whole column can tell day from month.
            (None, _) if usual.is_some() => Plan::Text,
            (order, _) => Plan::Time { order, dated },
        };
    }
    let is_word = |cell: &str| {
        !cell.is_empty() && !number::is_missing_text(cell) && number::is_missing_number(cell)
    };
    let only_words =
        cells.clone().count() == 0 && data.iter().any(|record| is_word(record.cell(index)));
    if is_mostly_values(data, index) || (cells.count() == 0 && !only_words) {
        Plan::Number
    } else {
        Plan::Text
    }
}
