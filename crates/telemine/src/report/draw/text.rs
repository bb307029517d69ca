//! Names and numbers as they are shown.

use std::borrow::Cow;

use unicode_width::UnicodeWidthChar;

/// No one piece of the user's text is longer on a page, whatever the input holds.
const MOST_CHARACTERS: usize = 300;

/// A character's width in ems. The reader's font is unknown, so these are a little above Arial's.
fn ems(character: char) -> f64 {
    match character {
        'i' | 'j' | 'l' | 'I' | ' ' | '.' | ',' | ':' | ';' | '!' | '|' | '\'' => 0.3,
        'f' | 'r' | 't' | '-' | '/' | '(' | ')' | '[' | ']' => 0.38,
        'm' | 'w' | 'M' | 'W' | '%' | '@' => 0.95,
        'A'..='Z' | '&' => 0.74,
        ' '..='~' => 0.6,
        _ if character.width() == Some(0) => 0.0,
        _ if character.width_cjk() == Some(2) || character.is_control() => 1.02,
        _ => 0.76,
    }
}

/// The width of `text` in pixels, at a font size.
pub(crate) fn width(text: &str, size: f64) -> f64 {
    text.chars().map(ems).sum::<f64>() * size
}

/// The width of the widest of `texts`.
pub(crate) fn widest(texts: impl IntoIterator<Item: AsRef<str>>, size: f64) -> f64 {
    texts.into_iter().map(|text| width(text.as_ref(), size)).fold(0.0, f64::max)
}

/// `text`, with its middle taken out if it needs more `room`. Names tend to differ at their ends.
pub(crate) fn fitted(text: &str, size: f64, room: f64) -> Cow<'_, str> {
    if width(text, size) <= room + 0.01 {
        return text.into();
    }
    let half = (room / size - ems('…')) / 2.0;
    let within = |used: &mut f64, character: char| {
        *used += ems(character);
        (*used <= half).then_some(character.len_utf8())
    };
    let head: usize = text.chars().scan(0.0, within).sum();
    let tail: usize = text.chars().rev().scan(0.0, within).sum();
    format!("{}…{}", &text[..head], &text[text.len() - tail..]).into()
}

/// `text`, cut short if it is absurdly long.
pub(crate) fn bounded(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// Replaces what XML forbids even when escaped, and what would reverse the text that follows it.
pub(crate) fn printable(markup: String) -> String {
    let is_harmful = |character: char| match character {
        '\n' | '\t' => false,
        '\u{fffe}' | '\u{ffff}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => true,
        _ => character.is_control(),
    };
    if markup.contains(is_harmful) { markup.replace(is_harmful, "\u{fffd}") } else { markup }
}

/// Three significant digits, or all the whole ones.
pub(crate) fn number(value: f64) -> String {
    rounded(value, 3)
}

/// So many significant `digits`, or all the whole ones.
pub(crate) fn rounded(value: f64, digits: usize) -> String {
    let scientific = format!("{value:.*e}", digits - 1);
    match value.abs() {
        size if size.is_nan() => "–".into(),
        f64::INFINITY => if value > 0.0 { "∞" } else { "-∞" }.into(),
        0.0 => "0".into(),
        size @ 1.0..1e12 if size.log10() >= digits as f64 => format!("{value:.0}"),
        1e-4..1e12 => scientific.parse().unwrap_or(value).to_string(),
        _ => scientific,
    }
}

/// Three decimals, so that a column lines up, unless that would hide the value.
pub(crate) fn aligned(value: f64) -> String {
    match value.abs() {
        0.0 | 0.005..1000.0 => format!("{value:.3}"),
        _ => number(value),
    }
}

/// A count with its thousands apart, as in `300,000`.
pub(crate) fn count<N: TryInto<u64>>(count: N) -> String {
    let mut digits = count.try_into().unwrap_or(u64::MAX).to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// A count and its noun, as in `1 rule` and `2,000 rules`.
pub(crate) fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_keeps_both_ends() {
        assert_eq!(fitted("一级氧化剂贮箱压力七号", 10.0, 55.0), "一级…七号");
        assert_eq!(fitted("pump", 10.0, 55.0), "pump");
    }

    #[test]
    fn numbers_are_short() {
        let shown = [0.123_456, 1234.56, -2.5e-9, 1.0, f64::INFINITY].map(number);
        assert_eq!(shown, ["0.123", "1235", "-2.50e-9", "1", "∞"]);
        assert_eq!([999, 1000, 12_345_678].map(count::<u64>), ["999", "1,000", "12,345,678"]);
    }
}
