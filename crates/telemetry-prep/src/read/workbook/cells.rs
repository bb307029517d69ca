//! A sheet's cells as delimited text.

use std::fmt::{self, Write};
use std::ops::Range;

use calamine::Data;

use super::{Failure, SMALLER};
use crate::memory::Limit;

/// A cell's row and column, from 0, and where its text is.
type Place = ((u32, u32), Range<usize>);

/// The cells that are not empty, row by row.
pub(super) struct Cells {
    texts: String,
    places: Vec<Place>,
}

impl Cells {
    pub(super) fn gather(
        cells: impl Iterator<Item = Result<((u32, u32), Data), Failure>>,
    ) -> Result<Self, Failure> {
        let (mut texts, mut places, mut admitted) = (String::new(), Vec::new(), 0);
        for cell in cells.filter(|cell| !matches!(cell, Ok((_, Data::Empty)))) {
            let ((position, value), start) = (cell?, texts.len());
            write_cell(&mut texts, &value)?;
            places.push((position, start..texts.len()));
            let size = texts.len() + size_of_val(places.as_slice());
            if size > admitted {
                admitted =
                    size + Limit::BYTES.admit("the sheet's bytes", size as f64, SMALLER)? / 8;
            }
        }
        places.sort_by_key(|place: &Place| place.0);
        places.dedup_by_key(|place| place.0);
        Ok(Cells { texts, places })
    }

    fn rows(&self) -> impl Iterator<Item = &[Place]> {
        self.places.chunk_by(|(a, _), (b, _)| a.0 == b.0)
    }

    pub(super) fn row_count(&self) -> usize {
        self.rows().count()
    }

    /// A cover sheet has a few lines of notes, and no table.
    pub(super) fn is_table(&self) -> bool {
        self.rows().filter(|row| row.len() > 1).nth(1).is_some()
    }

    /// A line for each row, so that messages give the sheet's own row numbers.
    pub(super) fn into_text(self) -> Result<String, Failure> {
        let columns = self.places.iter().map(|((_, column), _)| *column);
        let (left, right) = (columns.clone().min().unwrap_or(0), columns.max().unwrap_or(0));
        let last_row = self.places.last().map_or(0, |((row, _), _)| *row);
        let cells = self.row_count() as f64 * f64::from(right - left) + f64::from(last_row);
        let separators = Limit::VALUES.admit("the sheet's cells", cells, SMALLER)?;
        let (mut text, mut line) = (String::with_capacity(separators + self.texts.len() + 1), 0);
        let repeat = |text: &mut String, mark, count: u32| text.extend((0..count).map(|_| mark));
        for row in self.rows() {
            let ((number, _), mut column) = (row[0].0, left);
            repeat(&mut text, '\n', number - std::mem::replace(&mut line, number));
            for ((_, next), cell) in row {
                repeat(&mut text, '\t', next - std::mem::replace(&mut column, *next));
                text.push_str(&self.texts[cell.clone()]);
            }
            repeat(&mut text, '\t', right - column);
        }
        Ok(text + "\n")
    }
}

fn write_cell(to: &mut String, cell: &Data) -> fmt::Result {
    match cell {
        Data::DateTime(time) if time.is_datetime() && time.as_f64() >= 1.0 => {
            let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
            write!(to, "{year:04}-{month:02}-{day:02} ")?;
            let seconds = (u32::from(hour) * 60 + u32::from(minute)) * 60 + u32::from(second);
            write_clock(to, f64::from(seconds) + f64::from(milli) / 1e3)
        }
        Data::DateTime(time) => write_clock(to, time.as_f64() * crate::time::DAY),
        Data::DurationIso(text) => match text.parse::<jiff::SignedDuration>() {
            Ok(duration) => write_clock(to, duration.as_secs_f64()),
            Err(_) => write_text(to, text),
        },
        Data::DateTimeIso(text) => write_text(to, &text.replace('T', " ")),
        Data::String(text) => write_text(to, text),
        _ => write!(to, "{cell}"),
    }
}

fn write_text(to: &mut String, text: &str) -> fmt::Result {
    write!(to, "\"{}\"", text.replace('"', "\"\"").replace(['\r', '\n'], " "))
}

fn write_clock(to: &mut String, seconds: f64) -> fmt::Result {
    let (sign, millis) =
        (if seconds < 0.0 { "-" } else { "" }, (seconds.abs() * 1e3).round() as u64);
    write!(
        to,
        "{sign}{:02}:{:02}:{:02}",
        millis / 3_600_000,
        millis / 60_000 % 60,
        millis / 1000 % 60
    )?;
    if millis.is_multiple_of(1000) { Ok(()) } else { write!(to, ".{:03}", millis % 1000) }
}
