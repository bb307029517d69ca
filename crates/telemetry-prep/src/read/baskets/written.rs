//! Baskets as `telemine transactions` writes them: aligned, CSV or JSON, with the columns `size`
//! and `items` last. Items are between spaces, and quoted if they hold one.

use itemset_core::Transactions;

use super::gatherer::Gatherer;
use crate::baskets::UNKNOWN;
use crate::read::ReadError;
use crate::read::records::{self, BLANKS, records};

/// `None` if the text is not in this form.
pub(super) fn read(text: &str, file: &str) -> Option<Result<Transactions, ReadError>> {
    #[cfg(feature = "serde")]
    if text
        .trim_start()
        .strip_prefix('[')
        .is_some_and(|rest| rest.trim_start().starts_with(['{', '[', ']']))
    {
        return Some(read_json(text, file));
    }
    let first = records::lines(text).next()?.1;
    [b',', b';', b'\t', BLANKS].into_iter().find_map(|delimiter| {
        let header = records(first, delimiter).next()?.ok()?;
        let size = header.width().checked_sub(2)?;
        let names = [(0, "basket"), (size, "size"), (size + 1, "items")];
        let is_ours =
            names.iter().all(|&(index, name)| header.cell(index).eq_ignore_ascii_case(name));
        is_ours.then(|| read_rows(text, file, delimiter, size))
    })
}

fn read_rows(
    text: &str,
    file: &str,
    delimiter: u8,
    size: usize,
) -> Result<Transactions, ReadError> {
    let mut gatherer = Gatherer::default();
    for record in records(text, delimiter).skip(1) {
        let record = record.map_err(|(line, flaw)| ReadError::line(file, line, flaw))?;
        if record.width() == 0 {
            continue;
        }
        let mut split = Vec::new();
        let items = if delimiter == BLANKS {
            record.cells.get(size + 1..).unwrap_or_default()
        } else {
            // An apostrophe keeps a spreadsheet from running the cell as a formula.
            let cell = record.cell(size + 1);
            let cell = cell
                .strip_prefix('\'')
                .filter(|rest| rest.starts_with(['=', '+', '-', '@']))
                .unwrap_or(cell);
            records::record(cell, 0, BLANKS, &mut split)
                .map_err(|flaw| ReadError::line(file, record.line, flaw))?;
            &split
        };
        let known = items
            .iter()
            .filter(|item| item.strip_suffix(UNKNOWN).is_none_or(|rest| !rest.ends_with('=')))
            .count();
        if record.cell(size).parse() != Ok(known) {
            let problem = format!(
                "the basket's size is {:?} but it has {known} items; the file is cut short or \
                    was edited",
                record.cell(size)
            );
            return Err(ReadError::line(file, record.line, problem));
        }
        gatherer.push(items);
    }
    Ok(gatherer.finish()?)
}

/// An array of baskets, each an array of labels or an object with one under `items`.
#[cfg(feature = "serde")]
fn read_json(text: &str, file: &str) -> Result<Transactions, ReadError> {
    #[derive(serde::Deserialize)]
    #[serde(
        untagged,
        expecting = "a basket is an array of strings, or an object with one under \"items\""
    )]
    enum Basket {
        List(Vec<String>),
        Object { items: Vec<String> },
    }
    let baskets: Vec<Basket> =
        serde_json::from_str(text).map_err(|error| ReadError::file(file, error))?;
    let mut gatherer = Gatherer::default();
    baskets
        .into_iter()
        .for_each(|(Basket::List(items) | Basket::Object { items })| gatherer.push(items));
    Ok(gatherer.finish()?)
}
