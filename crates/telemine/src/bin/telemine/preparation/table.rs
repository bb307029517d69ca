//! `telemine transactions table`: a basket for each row of a table or frame of a recording.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use telemine::telemetry_prep::baskets::{Coding, Itemiser};
use telemine::telemetry_prep::discretise::{
    Bins, Clusters, Discretiser, EqualFrequency, EqualWidth,
};
use telemine::telemetry_prep::select::Selector;
use telemine::telemetry_prep::{ColumnKind, Table};

use super::cleaning::Cleaning;
use super::input::Input;
use super::{assignment, baskets};
use crate::model;
use crate::output::Output;
use crate::paths::Destination;
use crate::progress::Step;
use crate::report::Reporting;

/// A wider table is searched for redundant columns only on request.
const REVIEWED_COLUMNS: usize = 100;
/// The options that a saved coding has settled.
#[rustfmt::skip]
const FITTING: [&str; 10] = [
    "columns", "drop", "drop_redundant", "bins", "binning", "bin", "edges", "categorical", "absent",
    "save",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Binning {
    /// Equally many rows in each bin
    #[value(alias = "equal-frequency")]
    Frequency,
    /// Bins of equal width
    #[value(alias = "equal-width")]
    Width,
    /// Optimal one-dimensional k-means
    Clusters,
}

impl Binning {
    fn with(self, bins: usize) -> anyhow::Result<impl Discretiser + 'static> {
        let chosen: Box<dyn Discretiser> = match self {
            Binning::Frequency => Box::new(EqualFrequency::new(bins)?),
            Binning::Width => Box::new(EqualWidth::new(bins)?),
            Binning::Clusters => Box::new(Clusters::new(bins)?),
        };
        Ok(move |values: &[f64]| chosen.fit(values))
    }
}

#[derive(Debug, clap::Args)]
pub(crate) struct FromTable {
    /// A table or recording in any format, or - for standard input. Several recordings are merged
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Use only these columns
    #[arg(long, value_delimiter = ',')]
    columns: Vec<String>,
    /// Leave out these columns
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    drop: Vec<String>,
    /// Leave out columns that are constant, duplicate another or are computed from others
    #[arg(long)]
    drop_redundant: bool,
    /// Bins for each column of numbers
    #[arg(long, value_name = "N", default_value = "5")]
    bins: usize,
    /// How bins are chosen
    #[arg(long, value_enum, default_value = "frequency")]
    binning: Binning,
    /// One column's own binning, such as oil=width or hum=clusters:3; may be repeated
    #[arg(long, value_name = "COLUMN=BINNING[:N]", value_parser = assignment)]
    bin: Vec<(String, String)>,
    /// One column's own edges, such as oil=61.2,64; may be repeated
    #[arg(long, value_name = "COLUMN=EDGES", value_parser = assignment)]
    edges: Vec<(String, String)>,
    /// Columns of numbers to take as they are, such as months or codes
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    categorical: Vec<String>,
    /// Also code the levels that a row does not have, as in "mode=not idle"
    #[arg(long)]
    absent: bool,
    /// Use this many rows, chosen at random
    #[arg(long, value_name = "ROWS", value_parser = clap::value_parser!(u32).range(1..))]
    sample: Option<u32>,
    /// Seed of the sample
    #[arg(long, value_name = "N", default_value = "0", requires = "sample")]
    seed: u64,
    /// Save the fitted bins and categories
    #[arg(long, value_name = "FILE")]
    save: Option<Destination>,
    /// Apply saved bins and categories, and fit none
    #[arg(long, value_name = "FILE", conflicts_with_all = FITTING)]
    model: Option<PathBuf>,
    #[command(flatten)]
    cleaning: Cleaning,
    #[command(flatten)]
    report: Reporting,
    #[command(flatten)]
    input: Input,
}

impl FromTable {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<()> {
        let itemiser = self.itemiser()?;
        let saved: Option<Coding> =
            self.model.as_ref().map(|path| model::load(path, "coding")).transpose()?;
        let reader = self.input.reader()?.with_text_columns(&self.drop);
        let mut table = self.cleaning.read(&reader, &self.files)?;
        let _step = Step::new("Making baskets");
        table = match &saved {
            Some(coding) => table.select(&coding.columns().collect::<Vec<_>>())?,
            None => self.choose_columns(table)?,
        };
        table = self.cleaning.drop_incomplete(table)?;
        if let Some(rows) = self.sample {
            table = table.sample(rows as usize, self.seed);
        }
        let coding = saved.map_or_else(|| itemiser.fit(&table), Ok)?;
        ensure!(
            coding.columns().next().is_some(),
            "{} has no column left to make items of",
            table.origin()
        );
        let made = coding.apply(&table)?;
        if let Some(path) = &self.save {
            output.save(path, &coding)?;
        }
        if made.unknown().len() > 0 {
            note!(
                "note: {} missing cells are written as column=?; --missing fills or drops them",
                made.unknown().len()
            );
        }
        self.report.write(output, || Ok(baskets::report(&made)))?;
        baskets::write(output, &made, &[], |_| Vec::new())
    }

    fn choose_columns(&self, mut table: Table) -> anyhow::Result<Table> {
        table = table.without(&self.drop)?;
        if !self.columns.is_empty() {
            table = table.select(&self.columns)?;
        }
        let named =
            self.categorical.iter().chain(self.bin.iter().chain(&self.edges).map(|own| &own.0));
        let named: Vec<&str> =
            named.map(|name| Ok(table.column(name)?.name())).collect::<anyhow::Result<_>>()?;
        let times = table
            .columns()
            .iter()
            .filter(|column| column.kind() == ColumnKind::Time && !named.contains(&column.name()));
        let mut dropped: Vec<String> = times.map(|column| column.name().into()).collect();
        if !dropped.is_empty() {
            note!("note: times are not items: {}", dropped.join(", "));
        }
        if self.drop_redundant || table.columns().len() <= REVIEWED_COLUMNS {
            let mut found = Selector::default().review(&table);
            found.retain(|redundancy| !named.contains(&redundancy.column()));
            if self.drop_redundant {
                found.iter().for_each(|redundancy| note!("note: dropped: {redundancy}"));
                dropped.extend(found.iter().map(|redundancy| redundancy.column().into()));
            } else if let Some(first) = found.first() {
                note!(
                    "note: --drop-redundant would leave out {} of the columns: {first}{}",
                    found.len(),
                    if found.len() > 1 { ", …" } else { "" }
                );
            }
        }
        Ok(table.without(&dropped)?)
    }

    fn itemiser(&self) -> anyhow::Result<Itemiser> {
        let mut itemiser = Itemiser::default()
            .with_discretiser(self.binning.with(self.bins)?)
            .with_absent_items(self.absent);
        itemiser = self.categorical.iter().fold(itemiser, Itemiser::with_categorical);
        for (column, own) in &self.bin {
            let (binning, bins) = own
                .split_once(':')
                .map_or((&**own, Some(self.bins)), |(binning, bins)| (binning, bins.parse().ok()));
            let binning = <Binning as clap::ValueEnum>::from_str(binning, true).ok();
            let (binning, bins) = binning.zip(bins).with_context(|| {
                format!("--bin {column}={own}: write frequency, width or clusters:3")
            })?;
            itemiser = itemiser.with_column(column, binning.with(bins)?);
        }
        for (column, edges) in &self.edges {
            let numbers =
                edges.split(',').map(|edge| edge.trim().parse()).collect::<Result<_, _>>().ok();
            let numbers = numbers.with_context(|| {
                format!("--edges {column}={edges}: write numbers between commas, as in 61.2,64")
            })?;
            itemiser = itemiser.with_column(column, Bins::new(numbers)?);
        }
        Ok(itemiser)
    }
}
