//! A header above lists of items, and ids beside them, which no known name gives away.

use super::gatherer::Gatherer;

/// Among this many rows, something that never comes again is not an item.
const MANY_ROWS: usize = 20;
/// This many numbers that count up by one are no accident.
const LONG_COUNT: usize = 8;

/// What is left of `fault12` or `T7` without its number.
fn stem(label: &str) -> Option<&str> {
    let stem = label.trim_end_matches(|c: char| c.is_ascii_digit());
    (stem.len() < label.len()).then_some(stem)
}

/// Whether some labels are all one stem with a number, which none of the `others` has.
fn are_numbered<'a>(labels: &[&str], mut others: impl Iterator<Item = &'a str>) -> bool {
    let first = labels.first().and_then(|first| stem(first));
    let is_alike = |label: &str| stem(label) == first;
    first.is_some()
        && labels.len() > 1
        && labels.iter().all(|label| is_alike(label))
        && !others.any(is_alike)
}

/// Whether the items in most cells come again, so that those that do not stand out.
fn mostly_recur(baskets: &Gatherer, counts: &[usize], cells: usize) -> bool {
    let repeated: usize = counts.iter().filter(|&&count| count > 1).sum();
    baskets.len() >= MANY_ROWS && 10 * repeated >= 9 * cells
}

/// Takes off a first row that is as wide as any, and whose cells never come again.
pub(super) fn take_header(baskets: &mut Gatherer, notes: &mut Vec<String>) -> Option<()> {
    let (counts, first) = (baskets.counts(), baskets.rows().next()?);
    let is_widest = first.len() > 1 && baskets.rows().all(|row| row.len() <= first.len());
    let stands_apart = first.iter().all(|&code| counts[code as usize] == 1)
        && counts.iter().any(|&count| count > 1);
    (is_widest && stands_apart).then_some(())?;
    let names: Vec<&str> = first.iter().map(|&code| baskets.label(code)).collect();
    let below = || baskets.rows().skip(1).flat_map(|row| row.iter().skip(1));
    let others = || below().map(|&code| baskets.label(code));
    // The first name may be that of a column of ids.
    let is_header = are_numbered(&names, others())
        || are_numbered(&names[1..], others())
        || mostly_recur(baskets, &counts, below().count());
    let shown = format!("{:.60?}", names.join(" "));
    if is_header {
        notes.push(format!("skipped {shown} as a header; --layout lists keeps it"));
        *baskets = baskets.cropped(1, 0);
    } else {
        notes.push(format!(
            "{shown} shares no item with another row, and is read as a basket; if it is a header, \
             give --layout lists --header-line 1"
        ));
    }
    Some(())
}

/// Takes off the rows' first cells if they are ids. Fails if they may as well be items.
pub(super) fn take_ids(
    baskets: &mut Gatherer,
    notes: &mut Vec<String>,
) -> Result<(), &'static str> {
    let counts = baskets.counts();
    let firsts = || baskets.rows().filter_map(|row| row.first().copied());
    let others = || baskets.rows().flat_map(|row| row.iter().skip(1).copied());
    let label = |code| baskets.label(code);
    if firsts().all(|code| counts[code as usize] == 1) {
        let ids: Vec<&str> = firsts().map(label).collect();
        let are_ids = (ids.len() > 2 && are_numbered(&ids, others().map(label)))
            || mostly_recur(baskets, &counts, others().count());
        if are_ids && others().next().is_some() {
            let first = ids[0];
            notes.push(format!("each row's first cell, such as {first:.60?}, is its id; --layout lists makes it an item"));
            *baskets = baskets.cropped(0, 1);
            return Ok(());
        }
    }
    let number = |code| label(code).parse::<u64>().ok();
    let counts_up = |(before, next)| {
        number(before).is_some_and(|before| {
            before.checked_add(1).is_some_and(|due| number(next) == Some(due))
        })
    };
    if firsts().zip(firsts().skip(1)).all(counts_up)
        && firsts().count() >= LONG_COUNT
        && others().next().is_some()
    {
        return Err("the rows' first cells count up, so they may be ids or items; for ids put a \
            header such as id,items above them, and for items give --layout lists");
    }
    Ok(())
}
