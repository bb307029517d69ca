//! One value of a result, and how each format writes it.

use std::borrow::Cow;
use std::io::{self, Write};

use telemine::itemset_core::fimi::quote;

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
fn join_names(names: &[&str]) -> String {
    let mut joined = String::new();
    for name in names {
        joined.extend([if joined.is_empty() { "" } else { " " }, &quote(name)]);
    }
    joined
}

/// Six significant digits, which is what a reader takes in.
fn readable(number: f64) -> String {
    let magnitude = number.abs();
    if number.is_nan() {
        String::new()
    } else if magnitude == 0.0 || magnitude.is_infinite() {
        number.to_string()
    } else if (1e-4..1e15).contains(&magnitude) {
        let decimals = (5 - magnitude.log10().floor() as i32).max(0) as usize;
        let text = format!("{number:.decimals$}");
        if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').into() }
    } else {
        format!("{number:.2e}")
    }
}

/// Writes one CSV field. Text that a spreadsheet would run as a formula gets a leading apostrophe.
fn write_csv_text(to: &mut dyn Write, text: &str) -> io::Result<()> {
    let formula =
        text.starts_with(['=', '+', '-', '@', '\t', '\r']) && text.parse::<f64>().is_err();
    let guard = if formula { "'" } else { "" };
    if text.contains([',', '"', '\n', '\r']) {
        write!(to, "\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        to.write_all(guard.as_bytes())?;
        to.write_all(text.as_bytes())
    }
}

impl Cell<'_> {
    pub(super) fn write_csv(&self, to: &mut dyn Write) -> io::Result<()> {
        match self {
            Cell::Text(text) => write_csv_text(to, text),
            Cell::Names(names) => write_csv_text(to, &join_names(names)),
            Cell::Number(number) if number.is_infinite() => write!(to, "{number}"),
            Cell::Number(number) if number.is_nan() => Ok(()),
            Cell::Count(_) | Cell::Number(_) => self.write_json(to),
            Cell::Empty => Ok(()),
        }
    }

    pub(super) fn write_json(&self, to: &mut dyn Write) -> io::Result<()> {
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

    pub(super) fn shown(&self) -> Shown {
        let text = match self {
            Cell::Text(text) => text.replace(char::is_control, " "),
            Cell::Names(names) => join_names(names).replace(char::is_control, " "),
            Cell::Count(count) => count.to_string(),
            Cell::Number(number) => readable(*number),
            Cell::Empty => String::new(),
        };
        Shown { text, numeric: matches!(self, Cell::Count(_) | Cell::Number(_)) }
    }
}

/// A cell as a table shows it.
pub(super) struct Shown {
    pub(super) text: String,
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

    #[test]
    fn text_never_becomes_a_formula() {
        assert_eq!(csv("=SUM(A1,A2)".into()), "\"'=SUM(A1,A2)\"");
        assert_eq!(csv("@pump".into()), "'@pump");
        assert_eq!(csv("-1.5".into()), "-1.5");
    }

    #[test]
    fn names_with_spaces_stay_apart() {
        assert_eq!(join_names(&["hot", "pump on", "5\""]), "hot \"pump on\" \"5\"\"\"");
    }

    #[test]
    fn tables_round_to_six_digits() {
        let shown = [0.123_456_789, 1200.0, 1.5e-9, 300_000.4, f64::INFINITY].map(readable);
        assert_eq!(shown, ["0.123457", "1200", "1.50e-9", "300000", "inf"]);
    }
}
