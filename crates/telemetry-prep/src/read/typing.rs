//! Deciding whether a column of text holds numbers or times. Each distinct text is read once.

use std::cell::LazyCell;

use super::number::{self, DecimalMark};
use crate::error::{counted, listed};
use crate::table::{Content, Origin, bad_cell};
use crate::time::{Shape, Stamp};
use crate::{Column, DateOrder};

const NOT_A_NUMBER: &str = "is not a number, unlike most of the column; correct it, call it \
    missing with --missing-text, or keep the column as text with --text";
const NOT_A_TIME: &str = "is not a date or time like the rest of the column; correct it, set \
    --date-order, or keep the column as text with --text";
const TWO_NUMBERS: &str =
    "may have a decimal comma or grouped thousands; choose with --decimal comma or --decimal point";
const TWO_DATES: &str = "is ambiguous: no date in the column tells day from month; choose with \
    --date-order dmy, mdy or ymd";

/// A convention that the user set, or that the rest of the input suggests.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Convention<T> {
    pub(crate) given: Option<T>,
    pub(crate) likely: Option<T>,
}

impl<T> Default for Convention<T> {
    fn default() -> Self {
        Convention { given: None, likely: None }
    }
}

/// What is known about a file's spelling of numbers and dates.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Conventions {
    pub(crate) decimal: Convention<DecimalMark>,
    pub(crate) order: Convention<DateOrder>,
}

/// One way to read a column: a value for each label, or `None` where the label does not fit.
type Reading = Vec<Option<f64>>;

fn misfits(reading: &Reading) -> usize {
    reading.iter().filter(|value| value.is_none()).count()
}

/// The candidate that fits the most labels. The flag is set if another fits as many and gives
/// other values, and `likely` does not settle it.
fn choose<T: Copy + PartialEq>(
    candidates: &[T],
    likely: Option<T>,
    read: impl Fn(T) -> Reading,
) -> Option<(T, Reading, bool)> {
    let mut readings: Vec<(T, Reading)> = candidates.iter().map(|&way| (way, read(way))).collect();
    let fewest = readings.iter().map(|(_, reading)| misfits(reading)).min()?;
    readings.retain(|(_, reading)| misfits(reading) == fewest);
    let settled = readings.iter().position(|(way, _)| Some(*way) == likely);
    let (way, reading) = readings.swap_remove(settled.unwrap_or(0));
    let differs = |other: &Reading| {
        other
            .iter()
            .flatten()
            .zip(reading.iter().flatten())
            .any(|(a, b)| a.to_bits() != b.to_bits())
    };
    let doubt = settled.is_none() && readings.iter().any(|(_, other)| differs(other));
    Some((way, reading, doubt))
}

/// The order of a column's dates, their values in that order, and whether it is in doubt.
fn read_stamps(
    stamps: &[Option<Stamp>],
    convention: Convention<DateOrder>,
) -> (Option<DateOrder>, Reading, bool) {
    let dated = stamps.iter().flatten().any(|stamp| stamp.shape.is_dated());
    let read = |order: Option<DateOrder>| -> Reading {
        let seconds =
            |stamp: Stamp| stamp.seconds(order).filter(|_| stamp.shape.is_dated() == dated);
        stamps.iter().map(|&stamp| seconds(stamp?)).collect()
    };
    let mut usual = stamps.iter().flatten().map(Stamp::usual_orders);
    let usual = usual.find(|orders| !orders.is_empty()).unwrap_or_default();
    let candidates = if convention.given.is_some() { convention.given.as_slice() } else { usual };
    match choose(candidates, convention.likely, |order| read(Some(order))) {
        Some((order, reading, doubt)) => (Some(order), reading, doubt),
        None => (None, read(None), false),
    }
}

/// A way to read a whole column as something other than text.
struct Proposal {
    reading: Reading,
    content: Content,
    unit: Option<String>,
    /// What to say about a cell that does not fit, and about a reading that is in doubt.
    misfit: &'static str,
    doubt: Option<&'static str>,
}

fn as_times(labels: &[String], conventions: Conventions) -> Option<Proposal> {
    let stamps: Vec<Option<Stamp>> = labels.iter().map(|label| Stamp::parse(label)).collect();
    let shape = stamps.iter().flatten().map(|stamp| stamp.shape).reduce(Shape::merge)?;
    let (order, reading, doubt) = read_stamps(&stamps, conventions.order);
    let content = Content::Time(shape.notation(order));
    Some(Proposal {
        reading,
        content,
        unit: None,
        misfit: NOT_A_TIME,
        doubt: doubt.then_some(TWO_DATES),
    })
}

fn as_numbers(labels: &[String], conventions: Conventions) -> Option<Proposal> {
    let cells: Vec<(&str, &str)> = labels.iter().map(|label| number::split_unit(label)).collect();
    let numeric = cells.iter().filter(|cell| cell.0.contains(char::is_numeric));
    let unit = common_unit(numeric.map(|cell| cell.1));
    let read = |mark| -> Reading {
        let value = |&(digits, own): &(&str, &str)| {
            let prefixed = || number::split_prefix(own).filter(|split| split.1 == unit);
            let factor = if own == unit { 1.0 } else { prefixed()?.0 };
            Some(number::parse_loosely(digits, mark)? * factor)
        };
        cells.iter().map(value).collect()
    };
    let Convention { given, likely } = conventions.decimal;
    let both = [DecimalMark::Point, DecimalMark::Comma];
    // With nothing else to go by, `1.234` has a decimal point; `1,234` may be either.
    let commas = labels.iter().any(|label| label.contains(','));
    let likely = likely.or((!commas).then_some(DecimalMark::Point));
    let (_, reading, doubt) =
        choose(if given.is_some() { given.as_slice() } else { &both }, likely, read)?;
    let unit = (!unit.is_empty()).then(|| unit.to_owned());
    Some(Proposal {
        reading,
        content: Content::Number,
        unit,
        misfit: NOT_A_NUMBER,
        doubt: doubt.then_some(TWO_NUMBERS),
    })
}

/// The unit that all cells have, with or without a prefix. Dashboards scale each cell by itself,
/// so one column can hold `900 ms` and `1.2 s`.
fn common_unit<'a>(units: impl Iterator<Item = &'a str> + Clone) -> &'a str {
    let first = units.clone().next().unwrap_or("");
    let stem = |unit: &'a str| number::split_prefix(unit).map_or(unit, |split| split.1);
    let fits = |base: &&str| units.clone().all(|unit| unit == *base || stem(unit) == *base);
    [first, stem(first)].into_iter().find(fits).unwrap_or("")
}

/// Turns a column of text into numbers or times if every cell allows it. If most do, or there are
/// two readings, it stays text and remembers why.
pub(crate) fn settle(
    column: &mut Column,
    conventions: Conventions,
    origin: &Origin,
    notes: &mut Vec<String>,
) {
    let Some(labels) = column.labels() else { return };
    let counts = LazyCell::new(|| column.label_counts());
    let blank: Vec<bool> = labels.iter().map(|label| number::is_missing_number(label)).collect();
    let cells = |keep: &dyn Fn(usize) -> bool| {
        (0..counts.len()).filter(|&code| keep(code)).map(|code| counts[code]).sum::<usize>()
    };
    let is_likely = |proposal: &Proposal| {
        let fits = |code: usize| proposal.reading[code].is_some();
        // Most columns of text have no label that fits, and need no counting.
        (0..labels.len()).any(fits) && (1..=2 * cells(&fits)).contains(&cells(&|code| !blank[code]))
    };
    let proposal = as_times(labels, conventions).filter(is_likely);
    let proposal = proposal.or_else(|| as_numbers(labels, conventions).filter(is_likely));
    let Some(Proposal { reading, content, unit, misfit, doubt }) = proposal else {
        drop_missing_labels(column);
        return;
    };
    let first_row = |keep: &dyn Fn(usize) -> bool| {
        column.values.iter().position(|&code| !code.is_nan() && keep(code as usize))
    };
    let stray = first_row(&|code| reading[code].is_none() && !blank[code]).map(|row| (row, misfit));
    let doubtful = |problem| {
        Some((
            first_row(&|code| labels[code].contains([',', '/', '-', '.']) && !blank[code])?,
            problem,
        ))
    };
    if let Some((row, problem)) = stray.or_else(|| doubtful(doubt?)) {
        column.flaw = Some(Box::new(bad_cell(origin, column, row, problem)));
        drop_missing_labels(column);
        return;
    }
    let words =
        (0..labels.len()).filter(|&code| blank[code]).map(|code| (&*labels[code], counts[code]));
    notes.extend(missing_note(words));
    if let Some(unit) = unit {
        notes.push(format!("{:?} is read as numbers in {unit}", column.name));
        column.unit = Some(unit);
    }
    for value in column.values.iter_mut().filter(|code| !code.is_nan()) {
        *value = reading[*value as usize].unwrap_or(f64::NAN);
    }
    (column.content, column.flaw) = (content, None);
}

fn drop_missing_labels(column: &mut Column) {
    if column
        .labels()
        .is_some_and(|labels| labels.iter().any(|label| number::is_missing_text(label)))
    {
        let texts = (0..column.values.len())
            .map(|row| column.text(row).filter(|text| !number::is_missing_text(text)));
        let Column { values, content, .. } = Column::from_texts("", texts);
        (column.values, column.content) = (values, content);
    }
}

/// Says which words, given with their counts, were taken for missing values. `NaN` needs no saying.
pub(crate) fn missing_note<'a>(words: impl Iterator<Item = (&'a str, usize)>) -> Option<String> {
    let (words, counts): (Vec<&str>, Vec<usize>) =
        words.filter(|word| !word.0.eq_ignore_ascii_case("nan")).unzip();
    let cells = counted(counts.iter().sum(), "cell");
    (!words.is_empty()).then(|| format!("{cells} holding {} read as missing", listed(&words, 5)))
}
