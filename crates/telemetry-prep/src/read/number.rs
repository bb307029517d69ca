//! Numbers, however they are spelled.

use super::scan::any_number;
use crate::named::named;

/// What separates a number's whole part from its fraction.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum DecimalMark {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

impl DecimalMark {
    pub(crate) fn byte(self) -> u8 {
        if self == DecimalMark::Point { b'.' } else { b',' }
    }

    /// The mark that a cell must be using, if only one makes it a number.
    pub(crate) fn shown_by(cell: &str) -> Option<DecimalMark> {
        let fits = |mark| parse_loosely(split_unit(cell).0, mark).is_some();
        match (fits(DecimalMark::Point), fits(DecimalMark::Comma)) {
            (true, false) => Some(DecimalMark::Point),
            (false, true) => Some(DecimalMark::Comma),
            _ => None,
        }
    }
}

named! {
    DecimalMark, "the decimal mark", "point or comma",
    Point = "point" | ".",
    Comma = "comma" | ",",
}

/// Reads a whole cell as a plain, finite number.
pub(crate) fn parse(cell: &str, mark: DecimalMark) -> Option<f64> {
    any_number(cell.as_bytes(), mark.byte())
}

/// Reads a number that may have grouped thousands, full-width digits or another kind of minus.
pub(crate) fn parse_loosely(cell: &str, mark: DecimalMark) -> Option<f64> {
    if let found @ Some(_) = parse(cell, mark) {
        return found;
    }
    if !cell.contains(char::is_numeric) {
        return None;
    }
    let narrow = |c: char| match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((c as u32 - 0xfee0) as u8),
        '\u{2212}' | '\u{2013}' => '-',
        '\u{a0}' | '\u{202f}' | '\u{2009}' | '\'' | '\u{2019}' => ' ',
        _ => c,
    };
    let text: String = cell.chars().map(narrow).collect();
    let bracketed = text.strip_circumfix('(', ')');
    let negated = bracketed.or(text.strip_suffix('-')).or(text.strip_prefix('-'));
    let unsigned = negated.unwrap_or(&text).trim_start();
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == char::from(mark.byte())) {
        return None;
    }
    let (whole, fraction) =
        unsigned.split_at(unsigned.find(char::from(mark.byte())).unwrap_or(unsigned.len()));
    let groups: Vec<&str> = whole.split([' ', '.', ',']).collect();
    let grouped = (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    if groups.len() > 1 && !grouped {
        return None;
    }
    let magnitude = parse(&(groups.concat() + fraction), mark)?;
    Some(if negated.is_some() { -magnitude } else { magnitude })
}

/// Splits `21.5 °C` or `40%` into number and unit. Other cells have an empty unit.
pub(crate) fn split_unit(cell: &str) -> (&str, &str) {
    let is_unit = |c: char| c.is_alphabetic() || "%°℃/²³".contains(c);
    let number = cell.trim_end_matches(is_unit);
    let unit = &cell[number.len()..];
    // `1A` and `2nd` are names, not quantities.
    let apart = number.ends_with(char::is_whitespace) || unit.starts_with(['%', '°', '℃']);
    if apart || number.contains(['.', ',']) { (number.trim_end(), unit) } else { (cell, "") }
}

/// Splits a unit such as `kB` or `MiB` into the factor of its prefix and the rest.
pub(crate) fn split_prefix(unit: &str) -> Option<(f64, &str)> {
    const KIBI: f64 = 1024.0;
    #[rustfmt::skip]
    const PREFIXES: [(&str, f64); 14] = [
        ("Ki", KIBI), ("Mi", KIBI * KIBI), ("Gi", KIBI * KIBI * KIBI),
        ("Ti", KIBI * KIBI * KIBI * KIBI),
        ("k", 1e3), ("K", 1e3), ("M", 1e6), ("G", 1e9), ("T", 1e12),
        ("m", 1e-3), ("µ", 1e-6), ("μ", 1e-6), ("u", 1e-6), ("n", 1e-9),
    ];
    PREFIXES.iter().find_map(|&(prefix, factor)| Some((factor, unit.strip_prefix(prefix)?)))
}

/// Whether a cell says, in any column, that there is no value.
pub(crate) fn is_missing_text(cell: &str) -> bool {
    matches!(
        cell,
        "" | "?" | "NA" | "N/A" | "n/a" | "#N/A" | "NaN" | "nan" | "NaT" | "null" | "NULL"
    )
}

/// Whether a cell says, among numbers or times, that there is no value. Infinity counts: it is
/// what instruments write when they overflow.
pub(crate) fn is_missing_number(cell: &str) -> bool {
    #[rustfmt::skip]
    const WORDS: [&str; 21] = [
        "", "?", "na", "n/a", "n.a.", "nan", "nat", "null", "none", "nil", "undefined", "inf",
        "infinity", "∞", "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!",
    ];
    let unsigned = cell.trim_start_matches(['-', '+', '–', '—']);
    WORDS.iter().any(|word| unsigned.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {

    use super::DecimalMark::{Comma, Point};
    use super::*;

    #[test]
    fn groups_must_have_three_digits() {
        assert_eq!(parse_loosely("(1,234.5)", Point), Some(-1234.5));
        assert_eq!(parse_loosely("1.234.567,5-", Comma), Some(-1_234_567.5));
        for cell in ["1,23", "0,123", "1234,567", "1.2.3", "--1", "1 2"] {
            assert_eq!(parse_loosely(cell, Point), None, "{cell}");
        }
    }
}
