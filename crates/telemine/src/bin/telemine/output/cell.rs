//! One value of a result, and how each format writes it.

use std::borrow::Cow;
use std::io::{self, Write};

use telemine::itemset_core::fimi::quote;
use unicode_width::UnicodeWidthStr;

/// One value in a row.
#[derive(Debug, Clone)]
pub(crate) enum Cell<'a> {
    /// Text that may come from the user's files.
    Text(Cow<'a, str>),
    /// Several names: an array in JSON, and joined by spaces elsewhere (see [`join_names`]).
    Names(Vec<&'a str>),
    Count(u64),
    /// NaN is written as an empty cell.
    Number(f64),
    Empty,
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Self {
        Cell::Text(text.into())
    }
}

impl From<String> for Cell<'_> {
    fn from(text: String) -> Self {
        Cell::Text(text.into())
    }
}

impl From<u64> for Cell<'_> {
    fn from(count: u64) -> Self {
        Cell::Count(count)
    }
}

impl From<usize> for Cell<'_> {
    fn from(count: usize) -> Self {
        Cell::Count(count as u64)
    }
}

impl From<f64> for Cell<'_> {
    fn from(number: f64) -> Self {
        Cell::Number(number)
    }
}

impl<'a, T: Into<Cell<'a>>> From<Option<T>> for Cell<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Cell::Empty, Into::into)
    }
}

/// Joins names with spaces. A name that holds a space or a quote is quoted, so the list splits
/// back without doubt.
fn join_names(names: &[&str], to: &mut Vec<u8>) {
    for (index, name) in names.iter().enumerate() {
        if index > 0 {
            to.push(b' ');
        }
        to.extend_from_slice(quote(name).as_bytes());
    }
}

/// Whether any byte passes `test`. It looks at them all, and so has no branch for each.
fn any_byte(text: &[u8], test: impl Fn(u8) -> bool) -> bool {
    text.iter().fold(false, |any, &byte| any | test(byte))
}

/// Six significant digits, which is what a reader takes in.
fn write_readable(number: f64, to: &mut Vec<u8>) -> io::Result<()> {
    let magnitude = number.abs();
    if magnitude == 0.0 || magnitude.is_infinite() {
        return write!(to, "{number}");
    } else if !(1e-4..1e15).contains(&magnitude) {
        return write!(to, "{number:.2e}");
    }
    // The shortest form of the rounded number has just those digits.
    let scale = 10f64.powi((5 - magnitude.log10().floor() as i32).max(0));
    serde_json::to_writer(&mut *to, &((number * scale).round_ties_even() / scale))?;
    to.truncate(to.trim_suffix(b".0").len());
    Ok(())
}

/// Makes one CSV field of the text from `start` on. Text that a spreadsheet would run as a formula
/// gets a leading apostrophe.
fn escape_csv(to: &mut Vec<u8>, start: usize) {
    let is_number = |text| str::from_utf8(text).is_ok_and(|text| text.parse::<f64>().is_ok());
    if to.get(start).is_some_and(|first| b"=+-@\t\r".contains(first)) && !is_number(&to[start..]) {
        to.insert(start, b'\'');
    }
    if any_byte(&to[start..], |byte| matches!(byte, b',' | b'"' | b'\n' | b'\r')) {
        // Among quotes that are already there, a quote is doubled by stepping over one.
        let text = to.split_off(start);
        to.resize(start + 2 * text.len() + 2, b'"');
        let mut at = start + 1;
        for byte in text {
            to[at] = byte;
            at += 1 + usize::from(byte == b'"');
        }
        to.truncate(at + 1);
    }
}

// Results can run to many millions of rows, so these append to a buffer and seldom allocate.
impl Cell<'_> {
    /// As it stands, with numbers in full.
    fn write_plain(&self, to: &mut Vec<u8>) -> io::Result<()> {
        match self {
            Cell::Text(text) => to.extend_from_slice(text.as_bytes()),
            Cell::Names(names) => join_names(names, to),
            Cell::Number(number) if number.is_infinite() => write!(to, "{number}")?,
            Cell::Number(number) if number.is_nan() => {}
            Cell::Count(_) | Cell::Number(_) => self.write_json(to)?,
            Cell::Empty => {}
        }
        Ok(())
    }

    fn is_numeric(&self) -> bool {
        matches!(self, Cell::Count(_) | Cell::Number(_))
    }

    pub(super) fn write_csv(&self, to: &mut Vec<u8>) -> io::Result<()> {
        let start = to.len();
        self.write_plain(to)?;
        if !self.is_numeric() {
            escape_csv(to, start);
        }
        Ok(())
    }

    pub(super) fn write_json(&self, to: &mut Vec<u8>) -> io::Result<()> {
        Ok(match self {
            Cell::Text(text) => serde_json::to_writer(to, text),
            Cell::Names(names) => serde_json::to_writer(to, names),
            Cell::Count(count) => serde_json::to_writer(to, count),
            // JSON has no infinity, so it travels as the text "inf".
            Cell::Number(number) if number.is_infinite() => {
                serde_json::to_writer(to, &number.to_string())
            }
            Cell::Number(number) => serde_json::to_writer(to, number),
            Cell::Empty => serde_json::to_writer(to, &()),
        }?)
    }

    pub(super) fn show(&self, Shown { text, width, numeric }: &mut Shown) -> io::Result<()> {
        text.clear();
        match *self {
            Cell::Number(number) if !number.is_nan() => write_readable(number, text)?,
            _ => self.write_plain(text)?,
        }
        (*width, *numeric) = (text.len(), self.is_numeric());
        if !*numeric && any_byte(text, |byte| !(b' '..=b'~').contains(&byte)) {
            let printable = String::from_utf8_lossy(text).replace(char::is_control, " ");
            (*width, *text) = (printable.width(), printable.into_bytes());
        }
        Ok(())
    }
}

/// A cell as a table shows it.
#[derive(Clone, Default)]
pub(super) struct Shown {
    pub(super) text: Vec<u8>,
    pub(super) width: usize,
    pub(super) numeric: bool,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn csv(cell: Cell<'_>) -> String {
        let mut bytes = Vec::new();
        cell.write_csv(&mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    fn shown(cell: &Cell<'_>) -> String {
        let mut shown = Shown::default();
        cell.show(&mut shown).unwrap();
        String::from_utf8(shown.text).unwrap()
    }

    #[test]
    fn text_never_becomes_a_formula() {
        assert_eq!(csv("=SUM(A1,A2)".into()), "\"'=SUM(A1,A2)\"");
        assert_eq!(csv("@pump".into()), "'@pump");
        assert_eq!(csv("-1.5".into()), "-1.5");
    }

    #[test]
    fn names_with_spaces_stay_apart() {
        let names = Cell::Names(vec!["hot", "pump on", "5\""]);
        assert_eq!(shown(&names), "hot \"pump on\" \"5\"\"\"");
        assert_eq!(csv(Cell::Names(vec!["hot", "pump on"])), "\"hot \"\"pump on\"\"\"");
    }

    #[test]
    fn tables_round_to_six_digits() {
        let numbers =
            [0.123_456_789, 1200.0, 1.5e-9, 300_000.4, f64::INFINITY, -1.234_567e-4, 9e14];
        let expected =
            ["0.123457", "1200", "1.50e-9", "300000", "inf", "-0.000123457", "900000000000000"];
        assert_eq!(numbers.map(|number| shown(&number.into())), expected);
    }
}
