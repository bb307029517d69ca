//! A table of curves as runs.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, ensure};
use rayon::prelude::*;
use telemine::telemetry_prep::{Column, ColumnKind, Table, TimeNotation};
use telemine::transfer_detect::{Curve, Run};

use crate::preparation::input::Input;

const IGNITION: &str = "ignition_time";

pub(super) struct Curves {
    table: Table,
    /// Positions among the table's columns.
    time: usize,
    ignition: Option<usize>,
    parameters: Vec<usize>,
    /// The runs in the order in which they first appear, and the rows of each.
    names: Vec<String>,
    rows: HashMap<String, Vec<usize>>,
}

fn position(table: &Table, name: &str) -> anyhow::Result<usize> {
    let wanted = table.column(name)?.name();
    Ok(table.columns().iter().take_while(|column| column.name() != wanted).count())
}

/// Up to five of `names`, for a message.
pub(super) fn some_of(names: &[&str]) -> String {
    let more = names.len().saturating_sub(5);
    let shown = names[..names.len() - more].join(", ");
    if more == 0 { shown } else { format!("{shown} and {more} more") }
}

impl Curves {
    /// Reads the columns named in `wanted`, or else every column of numbers.
    pub(super) fn read(input: &Input, path: &Path, wanted: &[String]) -> anyhow::Result<Self> {
        let table = input.table(path, &["run"])?;
        let run = position(&table, "run")?;
        let time = position(&table, input.time_column().unwrap_or("time"))?;
        table.times(table.columns()[time].name())?;
        let ignition = position(&table, IGNITION).ok();
        let numeric =
            |name: &str| table.numbers(name).map_err(Into::into).and(position(&table, name));
        ignition.map(|_| numeric(IGNITION)).transpose()?;

        let mut parameters =
            wanted.iter().map(|name| numeric(name)).collect::<Result<Vec<_>, _>>()?;
        for (at, column) in table.columns().iter().enumerate().filter(|_| wanted.is_empty()) {
            if at != run && at != time && Some(at) != ignition {
                column.check()?;
                match column.kind() {
                    ColumnKind::Number => parameters.push(at),
                    _ => {
                        note!("note: column {:?} holds no numbers, and is not used", column.name())
                    }
                }
            }
        }
        ensure!(
            !parameters.is_empty(),
            "{} has no column of numbers besides run and time; add one for each parameter",
            table.origin()
        );

        let (codes, labels) = table.columns()[run].categories();
        let (mut order, mut rows) = (Vec::new(), vec![Vec::new(); labels.len()]);
        for (row, code) in codes.into_iter().enumerate() {
            let empty = || format!("{}: the run is empty; name it on every row", table.place(row));
            let code = code.with_context(empty)? as usize;
            if rows[code].is_empty() {
                order.push(code);
            }
            rows[code].push(row);
        }
        let names = order.into_iter().map(|code| labels[code].clone()).collect();
        let rows = labels.into_iter().zip(rows).collect();
        Ok(Curves { table, time, ignition, parameters, names, rows })
    }

    /// If no run is spelled as in `listed`, takes its spelling of the same numbers: a table that
    /// has been through a spreadsheet may say `7.0` for `7`.
    pub(super) fn respell<'a>(&mut self, listed: impl Iterator<Item = &'a str> + Clone) {
        if listed.clone().any(|name| self.has(name)) {
            return;
        }
        let number = |name: &str| name.parse::<f64>().ok().map(f64::to_bits);
        let spellings: HashMap<u64, &str> =
            listed.filter_map(|name| Some((number(name)?, name))).collect();
        for name in &mut self.names {
            let spelling = number(name).and_then(|number| spellings.get(&number));
            if let Some(&spelling) = spelling.filter(|spelling| !self.rows.contains_key(**spelling))
            {
                let rows = self.rows.remove(name).unwrap_or_default();
                self.rows.insert(spelling.into(), rows);
                *name = spelling.into();
            }
        }
    }

    pub(super) fn origin(&self) -> &str {
        self.table.origin()
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    pub(super) fn has(&self, run: &str) -> bool {
        self.rows.contains_key(run)
    }

    pub(super) fn parameters(&self) -> impl Iterator<Item = &str> {
        self.parameters.iter().map(|&at| self.column(at).name())
    }

    fn column(&self, at: usize) -> &Column {
        &self.table.columns()[at]
    }

    /// Drops the parameters that one of these runs lacks, since engine types differ in their
    /// sensors. If that would leave none, reading the run reports it.
    pub(super) fn keep_shared_parameters<'a>(
        &mut self,
        runs: impl Iterator<Item = &'a str> + Clone,
    ) {
        let lacking = |at: usize| {
            let values = self.column(at).values();
            let present =
                |run: &str| self.rows[run].iter().filter(|&&row| !values[row].is_nan()).nth(1);
            runs.clone().find(|run| present(run).is_none())
        };
        let (shared, dropped): (Vec<usize>, Vec<usize>) =
            self.parameters.iter().partition(|&&at| lacking(at).is_none());
        if !shared.is_empty() && !dropped.is_empty() {
            let names: Vec<&str> = dropped.iter().map(|&at| self.column(at).name()).collect();
            let run = lacking(dropped[0]).unwrap_or_default();
            note!(
                "note: not used, as labelled runs such as {run:?} lack them: {}",
                some_of(&names)
            );
            self.parameters = shared;
        }
    }

    fn ignition_of(&self, run: &str) -> Option<f64> {
        let values = self.column(self.ignition?).values();
        self.rows[run].iter().map(|&row| values[row]).find(|time| !time.is_nan())
    }

    fn run(&self, name: &str) -> anyhow::Result<Run> {
        let absent = || {
            format!(
                "{} has no run {name:?}; add its curves, or drop it from the labels",
                self.origin()
            )
        };
        let rows = self.rows.get(name).with_context(absent)?;
        let place = || format!("run {name:?} (from {})", self.table.place(rows[0]));
        let cells = |at: usize| {
            let values = self.column(at).values();
            rows.iter().map(|&row| values[row]).collect::<Vec<_>>()
        };
        let times = cells(self.time);
        let curves = self.parameters.iter().map(|&at| {
            let failed = || format!("{}, column {:?}", place(), self.column(at).name());
            Curve::new(&times, &cells(at)).with_context(failed)
        });
        let run = Run::new(curves.collect::<Result<Vec<_>, _>>()?)?;
        if self.ignition.is_none() {
            return Ok(run);
        }
        let empty = || format!("{} has no {IGNITION}; give it on one of its rows", place());
        run.aligned_to(self.ignition_of(name).with_context(empty)?).with_context(place)
    }

    pub(super) fn runs(&self, names: &[&str]) -> anyhow::Result<Vec<Run>> {
        let runs: Vec<_> = names.par_iter().map(|name| self.run(name)).collect();
        runs.into_iter().collect()
    }

    pub(super) fn notation(&self) -> TimeNotation {
        self.column(self.time).notation().cloned().unwrap_or_default()
    }

    /// What to add to a time of one of [`runs`](Self::runs) to get the file's.
    pub(super) fn offset(&self, run: &str) -> f64 {
        self.ignition_of(run).unwrap_or(0.0)
    }

    /// A time of one of [`runs`](Self::runs), as the file would write it.
    pub(super) fn show_time(&self, run: &str, time: f64) -> crate::output::Cell<'static> {
        let text = self.notation().format(time + self.offset(run));
        match (self.column(self.time).notation(), text.parse::<f64>()) {
            (None, Ok(number)) => number.into(),
            _ => text.into(),
        }
    }
}
