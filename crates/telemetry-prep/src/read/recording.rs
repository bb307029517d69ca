//! Files to recordings.

use super::long::Long;
use super::time_column::keeps_rising;
use super::{Loaded, ReadError, Reader, Source, wincc};
use crate::align::order_by_time;
use crate::error::{counted, listed};
use crate::table::names;
use crate::{Channel, Clock, Column, ColumnKind, PrepError, Recording, Table, TimeUnit};

impl Reader {
    /// Reads a file as a table with a column for each channel or attribute.
    ///
    /// Unlike [`table`](Self::table), it gives each tag of a long file a column, and makes the
    /// column of times a [`ColumnKind::Time`].
    ///
    /// # Errors
    /// As for [`table`](Self::table), and if the times are not understood.
    pub fn wide_table(&self, source: impl Into<Source>) -> Result<Loaded<Table>, ReadError> {
        Loaded::from_source(source, |source, notes| Ok(self.read_wide(source, notes)?.0))
    }

    /// The table, and the index of its times.
    fn read_wide(
        &self,
        source: &Source,
        notes: &mut Vec<String>,
    ) -> Result<(Table, Option<usize>), ReadError> {
        let mut table = self.read_table(source, notes)?;
        wincc::interpret(&mut table, notes);
        table = self.join_pairs(&table, notes)?.unwrap_or(table);
        let mut time = self.find_time(&table)?;
        if let Some(found) = time {
            time = Some(self.make_time(&mut table, found, TimeUnit::Seconds, notes)?);
        }
        if let Some(long) = time.map(|time| Long::find(&table, time, self)).transpose()?.flatten() {
            (table, time) = (self.widen(&table, &long, notes)?, Some(0));
        }

        self.unify_categories(&mut table, notes);
        Ok((table, time))
    }

    /// Reads a recording, wide or long, with its frames in order of time.
    ///
    /// With no column of times, a first column that keeps rising is the clock. Failing that,
    /// frames are one second apart.
    ///
    /// # Errors
    /// As for [`wide_table`](Self::wide_table), and if a column fails its
    /// [check](Column::check), or there are no frames, no channels, a row of values without a time,
    /// or several runs over the same times.
    pub fn recording(&self, source: impl Into<Source>) -> Result<Loaded<Recording>, ReadError> {
        Loaded::from_source(source, |source, notes| {
            let (mut table, mut time) = self.read_wide(source, notes)?;
            table.columns.iter().try_for_each(Column::check)?;
            if table.row_count() == 0 {
                return Err(ReadError::file(
                    source.name(),
                    "there are no rows of data below the header",
                ));
            }
            if time.is_none() && table.columns.len() > 1 && keeps_rising(&table.columns[0]) {
                notes.push(format!(
                    "{:?} keeps rising, so it is taken for the time; --time-column sets another",
                    table.columns[0].name
                ));
                time = Some(self.make_time(&mut table, 0, TimeUnit::Seconds, notes)?);
            }
            let mut clock = match time {
                Some(time) => take_clock(&mut table, time, notes)?,
                None => {
                    notes.push(
                        "no column of times was found, so frames count from 0; \
                        --time-column sets one"
                            .into(),
                    );
                    Clock::regular(table.row_count(), 1.0)?
                }
            };
            if let Some(longest) = self.longest_interval {
                clock = clock.with_longest_interval(longest)?;
            }
            let (times, channels): (Vec<_>, Vec<_>) =
                table.columns.into_iter().partition(|column| column.kind() == ColumnKind::Time);
            if !times.is_empty() {
                notes.push(format!(
                    "not used as channels, being times: {}",
                    listed(times.iter().map(Column::name), 8)
                ));
            }
            if channels.is_empty() {
                return Err(ReadError::file(
                    source.name(),
                    "there are times but no channels; check --delimiter",
                ));
            }
            Ok(Recording::new(clock, channels.into_iter().map(Channel::from_column).collect())?)
        })
    }
}

/// Sorts the rows by time, and takes the column of times out.
fn take_clock(table: &mut Table, time: usize, notes: &mut Vec<String>) -> Result<Clock, ReadError> {
    if table.columns[time].values.iter().any(|time| time.is_nan()) {
        *table =
            table.filter(|row| table.columns.iter().any(|column| !column.values[row].is_nan()));
    }
    let times = table.times(&table.columns[time].name)?;
    let falls: Vec<usize> = (1..times.len()).filter(|&row| times[row] < times[row - 1]).collect();
    let stalls: Vec<usize> = (1..times.len()).filter(|&row| times[row] <= times[row - 1]).collect();
    check_one_source(table, time, if 3 * stalls.len() >= times.len() { &stalls } else { &falls })?;
    if !falls.is_empty() {
        notes.push(format!(
            "time runs backwards in {}, so the rows were sorted",
            counted(falls.len(), "place")
        ));
        *table = table.pick(&order_by_time(times));
    }
    let column = table.columns.remove(time);
    let repeats = column.values.array_windows().filter(|[before, after]| before == after).count();
    if repeats > 0 {
        notes
            .push(format!("kept {} with the same time as the row before", counted(repeats, "row")));
    }
    let notation = column.notation().cloned().unwrap_or_default();
    Ok(Clock::new(column.values)?.with_notation(notation))
}

/// Refuses a table in which time starts again, at the rows `restarts`, whenever the run or the
/// asset changes.
fn check_one_source(table: &Table, time: usize, restarts: &[usize]) -> Result<(), PrepError> {
    let sources = [&["run", "test", "trial"], names::ASSET].concat();
    if let (Some(source), Some(&first)) = (names::best(table, &sources, &[time]), restarts.first())
    {
        let source = &table.columns[source];
        let changes = |row: usize| source.values[row].to_bits() != source.values[row - 1].to_bits();
        let all_changes = (1..table.row_count()).filter(|&row| changes(row)).count();
        if restarts.iter().all(|&row| changes(row)) && 2 * restarts.len() >= all_changes {
            let problem = "has the same times as the rows above, and one clock would mix them; \
                split the file, or give each its own channels with --tag-column";
            return Err(table.bad_cell(source, first, problem));
        }
    }
    Ok(())
}
