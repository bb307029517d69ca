//! Files to event logs.

use std::borrow::Cow;

use super::{Loaded, ReadError, Reader, Source, spelling};
use crate::error::counted;
use crate::events::EventLog;
use crate::table::{Content, names};
use crate::{Column, ColumnKind, PrepError, Table};

/// Which columns of a log say what. By default they are found by their names.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct EventColumns {
    asset: Vec<String>,
    event: Vec<String>,
    maintenance: Vec<(String, String)>,
    skipped: Vec<(String, String)>,
}

impl EventColumns {
    /// Adds a column that names the asset. Several are joined with spaces.
    #[must_use]
    pub fn with_asset(mut self, column: impl Into<String>) -> Self {
        self.asset.push(column.into());
        self
    }

    /// Adds a column that names the event. Of several, those that a file has are joined with
    /// spaces.
    #[must_use]
    pub fn with_event(mut self, column: impl Into<String>) -> Self {
        self.event.push(column.into());
        self
    }

    /// Takes the rows with this value, in any letter case, for maintenance. By default those are
    /// the rows with a cell that says `maintenance`.
    #[must_use]
    pub fn with_maintenance_when(
        mut self,
        column: impl Into<String>,
        value: impl Into<String>,
    ) -> Self {
        self.maintenance.push((column.into(), value.into()));
        self
    }

    /// Leaves out the rows with this value, in any letter case.
    #[must_use]
    pub fn with_skip(mut self, column: impl Into<String>, value: impl Into<String>) -> Self {
        self.skipped.push((column.into(), value.into()));
        self
    }
}

/// A log's table, with the indices of its times and its assets.
struct Rows {
    reader: Reader,
    table: Table,
    time: usize,
    asset: Vec<usize>,
}

impl Reader {
    /// Adds a file's events, and any maintenance among them, to `log`. For the first file, pass
    /// `EventLog::default()`.
    ///
    /// # Errors
    /// As for [`table`](Self::table), and if a column cannot be found, a row lacks its time, asset
    /// or event, or no row has a value that `columns` names.
    pub fn events(
        &self,
        source: impl Into<Source>,
        columns: &EventColumns,
        log: EventLog,
    ) -> Result<Loaded<EventLog>, ReadError> {
        Loaded::from_source(source, |source, notes| {
            let mut rows = Rows::read(self, source, columns, &log, notes)?;
            let event = rows.event_columns(columns)?;
            let assets = match rows.table.names_of(rows.asset.iter().copied()) {
                names if names.is_empty() => "all of one asset; --asset names their column".into(),
                names => format!("of the assets in {names}"),
            };
            notes.push(format!(
                "events are in {}, {assets}",
                rows.table.names_of(event.iter().copied())
            ));
            rows.reader.read_labels(
                source,
                &mut rows.table,
                &[&rows.asset[..], &event].concat(),
                notes,
            )?;

            let said = rows.table.columns.iter().filter(|column| {
                column
                    .labels()
                    .is_some_and(|labels| labels.iter().any(|label| matches(label, "maintenance")))
            });
            let said: Vec<(String, String)> =
                said.map(|column| (column.name.clone(), "maintenance".into())).collect();
            let is_maintenance = rows.marked(
                if columns.maintenance.is_empty() { &said } else { &columns.maintenance },
                "are maintenance",
                notes,
            )?;
            let is_skipped = rows.marked(&columns.skipped, "are skipped", notes)?;
            let faults = rows.table.filter(|row| !is_maintenance[row] && !is_skipped[row]);
            let (log, shift) = rows.adopt(log, notes)?;
            let names =
                faults.joined_labels(&event, "names no event; fill it in or delete the row")?;
            let (assets, times) =
                (rows.assets_of(&faults, &log)?, &faults.columns[rows.time].values);
            let log = log.with_events(
                (0..faults.row_count())
                    .map(|row| (times[row] + shift, label(&assets, row), label(&names, row))),
            )?;
            Ok(rows.add_maintenance(&rows.table.filter(|row| is_maintenance[row]), log, shift)?)
        })
    }

    /// Adds a file in which each row is a maintenance to `log`. Without a column of assets, it
    /// applies to all of them.
    ///
    /// # Errors
    /// As for [`table`](Self::table), and if a row lacks its time or asset, or the file has dates
    /// where the log has small numbers, or the reverse.
    pub fn maintenance(
        &self,
        source: impl Into<Source>,
        columns: &EventColumns,
        log: EventLog,
    ) -> Result<Loaded<EventLog>, ReadError> {
        Loaded::from_source(source, |source, notes| {
            let mut rows = Rows::read(self, source, columns, &log, notes)?;
            if rows.asset.is_empty() {
                notes.push("no column names the asset, so each maintenance applies to all".into());
            }
            rows.reader.read_labels(source, &mut rows.table, &rows.asset, notes)?;
            let (log, shift) = rows.adopt(log, notes)?;
            Ok(rows.add_maintenance(&rows.table, log, shift)?)
        })
    }
}

fn matches(cell: &str, wanted: &str) -> bool {
    cell.to_lowercase() == wanted.trim().to_lowercase()
}

fn label(column: &Column, row: usize) -> Cow<'_, str> {
    column.text(row).unwrap_or_default()
}

impl Rows {
    fn read(
        reader: &Reader,
        source: &Source,
        columns: &EventColumns,
        log: &EventLog,
        notes: &mut Vec<String>,
    ) -> Result<Rows, ReadError> {
        let reader = reader.for_log_beside(log.notation());
        let mut table = reader.read_table(source, notes)?;
        let time = reader.log_times(&mut table, log.notation(), notes)?;
        table.times(&table.columns[time].name)?;
        let mut taken: Vec<usize> =
            columns.event.iter().filter_map(|name| table.position(name).ok()).collect();
        taken.push(time);
        let usual = names::best(&table, names::ASSET, &taken);
        // Another file of the same log may call the column something else.
        let given: Result<Vec<usize>, _> =
            columns.asset.iter().map(|name| table.position(name)).collect();
        let mut asset = given.or_else(|error| {
            usual.filter(|_| !log.is_empty()).map(|usual| vec![usual]).ok_or(error)
        })?;
        if asset.is_empty() {
            let mut others = (0..table.columns.len()).filter(|index| !taken.contains(index));
            let unnamed = table.columns[0].name == "column1" && table.columns.len() > 2;
            asset.extend(usual.or_else(|| others.next().filter(|_| unnamed)));
        }
        Ok(Rows { reader, table, time, asset })
    }

    fn event_columns(&self, columns: &EventColumns) -> Result<Vec<usize>, ReadError> {
        let table = &self.table;
        if let Some(first) = columns.event.first() {
            let found: Vec<usize> =
                columns.event.iter().filter_map(|name| table.position(name).ok()).collect();
            return Ok(if found.is_empty() { vec![table.position(first)?] } else { found });
        }
        let is_free = |index: &usize| {
            !self.asset.contains(index) && table.columns[*index].kind() != ColumnKind::Time
        };
        let (free, taken): (Vec<usize>, Vec<usize>) = (0..table.columns.len()).partition(is_free);
        let only = (free.len() == 1).then(|| free[0]);
        let found = names::best(table, names::EVENT, &taken).or(only).ok_or_else(|| {
            let names = crate::error::listed(table.columns.iter().map(Column::name), 30);
            ReadError::file(
                table.origin(),
                format!(
                    "it is not clear which column names the event; give --event one of {names}"
                ),
            )
        });
        Ok(vec![found?])
    }

    /// For each row, whether it has one of the values.
    fn marked(
        &self,
        values: &[(String, String)],
        fate: &str,
        notes: &mut Vec<String>,
    ) -> Result<Vec<bool>, ReadError> {
        let mut marked = vec![false; self.table.row_count()];
        for (name, wanted) in values {
            let (codes, labels) = self.table.column(name)?.categories();
            let hits: Vec<bool> = labels.iter().map(|label| matches(label, wanted)).collect();
            let rows = (0..codes.len())
                .filter(|&row| codes[row].map_or(wanted.is_empty(), |code| hits[code as usize]));
            let count = rows.inspect(|&row| marked[row] = true).count();
            if count == 0 {
                let problem = format!(
                    "no row has {wanted:?} in {name:?}, whose values are {}",
                    crate::error::listed(labels, 20)
                );
                return Err(ReadError::file(self.table.origin(), problem));
            }
            notes.push(format!("{} with {name}={wanted} {fate}", counted(count, "row")));
        }
        Ok(marked)
    }

    /// Gives an empty log this file's notation, and returns the seconds to add to the file's times.
    fn adopt(&self, log: EventLog, notes: &mut Vec<String>) -> Result<(EventLog, f64), ReadError> {
        let time = &self.table.columns[self.time];
        let own = time.notation().cloned().unwrap_or_default();
        let Some((start, _)) = log.span() else { return Ok((log.with_notation(own), 0.0)) };
        let is_date = |time: f64| time.abs() >= 1e8;
        if own.is_calendar() != log.notation().is_calendar()
            && time.present().next().is_some_and(|first| is_date(first) != is_date(start))
        {
            let problem = "is a date in one file and a plain number in the other; write both \
                alike, or give --time-unit";
            return Err(self.table.bad_cell(time, 0, problem).into());
        }
        let shift = super::commands::noted_shift(log.notation(), &own, notes);
        Ok((log, shift))
    }

    /// The asset of each row, spelled as `log` already does.
    fn assets_of(&self, table: &Table, log: &EventLog) -> Result<Column, PrepError> {
        if self.asset.is_empty() {
            return Ok(Column::from_numbers("", Vec::new()));
        }
        let mut assets =
            table.joined_labels(&self.asset, "names no asset; fill it in or delete the row")?;
        let known: hashbrown::HashMap<String, &str> =
            log.assets().map(|name| (spelling::key(name), name)).collect();
        if let (Content::Text(labels), false) =
            (&mut assets.content, self.reader.keeps_as_text(&assets.name))
        {
            for label in labels {
                *label =
                    known.get(&spelling::key(label)).map_or(label.as_str(), |known| known).into();
            }
        }
        Ok(assets)
    }

    fn add_maintenance(
        &self,
        table: &Table,
        log: EventLog,
        shift: f64,
    ) -> Result<EventLog, PrepError> {
        let (assets, times) = (self.assets_of(table, &log)?, &table.columns[self.time].values);
        log.with_maintenance(
            (0..table.row_count()).map(|row| (times[row] + shift, label(&assets, row))),
        )
    }
}
