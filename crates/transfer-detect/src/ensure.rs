//! Checks of arguments. Each passes its value on, or names what is wrong with it.

use crate::TransferError;

/// Squares and their sums stay finite below this.
const LARGEST: f64 = 1e100;

pub(crate) fn count(
    what: &'static str,
    expected: usize,
    found: usize,
) -> Result<(), TransferError> {
    if expected == found { Ok(()) } else { Err(TransferError::Count { what, expected, found }) }
}

pub(crate) fn finite(
    what: &'static str,
    values: impl IntoIterator<Item = f64>,
) -> Result<(), TransferError> {
    match values.into_iter().enumerate().find(|(_, v)| v.is_nan() || v.abs() > LARGEST) {
        Some((index, value)) => Err(TransferError::NotFinite { what, index, value }),
        None => Ok(()),
    }
}

pub(crate) fn positive(name: &'static str, given: f64) -> Result<f64, TransferError> {
    let valid = given > 0.0 && given <= LARGEST;
    valid.then_some(given).ok_or_else(|| TransferError::setting(name, given, "a number above 0"))
}

pub(crate) fn non_negative(name: &'static str, given: f64) -> Result<f64, TransferError> {
    let valid = (0.0..=LARGEST).contains(&given);
    valid.then_some(given).ok_or_else(|| TransferError::setting(name, given, "a number from 0 up"))
}

pub(crate) fn within(
    name: &'static str,
    given: usize,
    most: usize,
) -> Result<usize, TransferError> {
    let refusal = || TransferError::setting(name, given as f64, format!("from 1 to {most}"));
    (1..=most).contains(&given).then_some(given).ok_or_else(refusal)
}

/// The one of `all` that has the name `text`, in any letter case.
pub(crate) fn named<T: Copy>(
    what: &'static str,
    all: &[T],
    name: fn(T) -> &'static str,
    text: &str,
) -> Result<T, TransferError> {
    let found = all.iter().copied().find(|&each| name(each).eq_ignore_ascii_case(text.trim()));
    found.ok_or_else(|| {
        let known = all.iter().copied().map(name).collect();
        TransferError::UnknownName { what, given: text.into(), known }
    })
}
