//! Finding a text's delimiter and decimal mark from its first records.

use crate::read::number::{self, DecimalMark};
use crate::read::records::{BLANKS, Record, records};
use crate::statistics::commonest;
use crate::time::Stamp;

/// The layout is judged from this many records, or from fewer if they are very long.
const SAMPLE_RECORDS: usize = 160;
const SAMPLE_CELLS: usize = 50_000;

/// The first records that are not blank.
pub(crate) fn sample(text: &str, delimiter: u8) -> Vec<Record<'_>> {
    let mut cells = 0;
    let filled = records(text, delimiter).map_while(Result::ok).filter(|record| record.width() > 0);
    let affordable = filled.enumerate().take_while(|(index, record)| {
        cells += record.cells.len();
        *index < SAMPLE_RECORDS && (cells < SAMPLE_CELLS || *index < 16)
    });
    affordable.map(|(_, record)| record).collect()
}

/// The later half of a sample, which is past any titles.
pub(crate) fn body<'a, 'b>(sample: &'a [Record<'b>]) -> &'a [Record<'b>] {
    &sample[sample.len() / 2..]
}

/// Whether a cell is a number or a time, in any spelling.
pub(crate) fn is_value(cell: &str) -> bool {
    let (digits, _) = number::split_unit(cell);
    let is_number = |mark| number::parse_loosely(digits, mark).is_some();
    is_number(DecimalMark::Point) || Stamp::parse(cell).is_some() || is_number(DecimalMark::Comma)
}

/// The delimiter that a first line such as `sep=;` declares.
pub(crate) fn declared(text: &str) -> Option<u8> {
    match text.trim_start_matches('"').as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', delimiter, ..] => {
            Some(*delimiter).filter(u8::is_ascii)
        }
        _ => None,
    }
}

/// The delimiter that splits the records most evenly, and into the most numbers and times.
pub(crate) fn delimiter(text: &str) -> u8 {
    let score = |delimiter: u8| {
        if memchr::memchr(delimiter, text.as_bytes()).is_none() && delimiter != BLANKS {
            return 0.0;
        }
        let sample = sample(text, delimiter);
        let width = commonest(
            body(&sample).iter().map(|record| record.cells.len()).filter(|&width| width > 1),
        );
        let even: Vec<&Record<'_>> =
            sample.iter().filter(|record| Some(record.cells.len()) == width).collect();
        let split = body(&sample).iter().filter(|record| record.cells.len() > 1).count();
        let cells = even.iter().rev().take(16).flat_map(|record| record.filled().take(64));
        let values = cells.clone().filter(|cell| is_value(cell)).count() as f64
            / cells.count().max(1) as f64;
        let evenness = even.len() as f64 / sample.len().max(1) as f64;
        // Spaces also part words, and a date from its time.
        let whole_lines = || {
            sample
                .last()
                .is_some_and(|last| is_value(&last.cells.join(" ")) && last.cell(1).contains(':'))
        };
        let unlikely = 2 * split < body(&sample).len()
            || (delimiter == BLANKS && (values == 0.0 || whole_lines()));
        if unlikely || even.is_empty() { 0.0 } else { evenness + values }
    };
    let best = b"\t;,|".map(|delimiter| (delimiter, score(delimiter)));
    let best =
        best.into_iter().fold((b',', 0.0), |best, next| if next.1 > best.1 { next } else { best });
    // In `1,5 2,5` the commas split evenly too, but not into numbers.
    let doubtful = best.1 == 0.0 || (best.0 == b',' && best.1 < 1.7 && score(BLANKS) > 1.9);
    if doubtful && score(BLANKS) > 0.0 { BLANKS } else { best.0 }
}

/// The decimal mark that most cells show. Files with semicolons have them to free the comma.
pub(crate) fn decimal_mark(data: &[Record<'_>], delimiter: u8) -> Option<DecimalMark> {
    let cells = data.iter().flat_map(Record::filled).filter(|cell| cell.contains([',', '.']));
    let shown: Vec<DecimalMark> =
        cells.clone().filter_map(DecimalMark::shown_by).take(200).collect();
    let commas = shown.iter().filter(|&&mark| mark == DecimalMark::Comma).count();
    if shown.is_empty() {
        let has_comma = |cell: &str| cell.contains(',') && is_value(cell);
        return (delimiter == b';' && cells.clone().any(has_comma)).then_some(DecimalMark::Comma);
    }
    Some(if 2 * commas > shown.len() { DecimalMark::Comma } else { DecimalMark::Point })
}
