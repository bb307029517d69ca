//! Names that people have typed in more than one way.

use std::borrow::Cow;

use hashbrown::{HashMap, HashSet};
use unicode_normalization::UnicodeNormalization;

use crate::Column;
use crate::error::listed;

/// What is left of a name without its letter case, width, form of accents, extra spaces and final
/// full stop. Short codes such as `a` and `A` keep their case, and `12.0` is `12`.
pub(super) fn key(name: &str) -> String {
    let narrow: Cow<'_, str> = if name.is_ascii() { name.into() } else { name.nfkc().collect() };
    let whole = narrow.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok());
    let words: Vec<&str> =
        whole.unwrap_or(&narrow).trim_end_matches(['.', '。']).split_whitespace().collect();
    let key = words.join(" ");
    if key.chars().count() > 2 { key.to_lowercase() } else { key }
}

/// Gives the names in a column that differ only in spelling their commonest one.
pub(super) fn unify(column: &mut Column, notes: &mut Vec<String>) {
    let Some(labels) = column.labels() else { return };
    let keys: Vec<String> = labels.iter().map(|label| key(label)).collect();
    if HashSet::<_>::from_iter(&keys).len() == keys.len() {
        return;
    }
    let counts = column.label_counts();
    let mut usual = HashMap::new();
    for (code, key) in keys.iter().enumerate() {
        let best = usual.entry(key).or_insert(code);
        *best = if counts[code] > counts[*best] { code } else { *best };
    }
    let spellings: Vec<&String> = keys.iter().map(|key| &labels[usual[key]]).collect();
    let changes = labels.iter().zip(&spellings).filter(|(own, usual)| own != *usual);
    let changes = listed(changes.map(|(own, usual)| format!("{own:?} as {usual:?}")), 3);
    notes.push(format!("read {changes}; --text {:?} keeps spellings apart", column.name));
    let texts =
        column.values.iter().map(|code| (!code.is_nan()).then(|| spellings[*code as usize]));
    *column = Column { unit: column.unit.clone(), ..Column::from_texts(&column.name, texts) };
}

/// Points out names that differ only in spelling, where that may be meant.
pub(super) fn look_alikes<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    let mut first_with = HashMap::new();
    let pairs =
        names.filter(|name| !name.bytes().all(|byte| byte.is_ascii_digit())).filter_map(|name| {
            let first = *first_with.entry(key(name)).or_insert(name);
            (first != name).then(|| format!("{first:?} and {name:?}"))
        });
    let pairs = listed(pairs, 3);
    (!pairs.is_empty())
        .then(|| format!("these differ only in spelling, and are separate items: {pairs}"))
}
