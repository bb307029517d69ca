//! `telemine cube`, and the options that define a cube.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Context;
use telemine::itemset_core::Transactions;
use telemine::report::{Plot, Report};
use telemine::telemetry_prep::cube::{Cube, Member};

use crate::output::{Cell, Output};
use crate::preparation::input::Input;
use crate::report::Reporting;

const HEADING: &str = "Cube";

#[derive(Debug, Clone)]
struct Grouping {
    finer: String,
    name: String,
    groups: Vec<(String, Vec<String>)>,
}

#[derive(Debug, clap::Args)]
pub(super) struct Shape {
    /// Columns of a table to count its rows by
    #[arg(long, value_name = "A,B", value_delimiter = ',', help_heading = HEADING)]
    dimensions: Vec<String>,
    /// Make one dimension a level above another, as in state:region
    #[arg(long, value_name = "FINER:COARSER", value_parser = |text: &str| halves(text, ':'))]
    #[arg(requires = "dimensions", help_heading = HEADING)]
    parent: Vec<(String, String)>,
    /// Add a level above another, as in 'month:half:first=1,2,3,4,5,6;second=7,8,9,10,11,12'
    #[arg(long, value_name = "FINER:NAME:GROUPS", value_parser = grouping)]
    #[arg(requires = "dimensions", help_heading = HEADING)]
    level: Vec<Grouping>,
    /// Keep only this member; repeat it to keep several of one level
    #[arg(long, value_name = "LEVEL=MEMBER", value_parser = |text: &str| halves(text, '='))]
    #[arg(requires = "dimensions", help_heading = HEADING)]
    slice: Vec<(String, String)>,
    /// Drop the levels below these
    #[arg(long, value_name = "LEVELS", value_delimiter = ',')]
    #[arg(requires = "dimensions", help_heading = HEADING)]
    roll_up: Vec<String>,
}

fn halves(text: &str, separator: char) -> anyhow::Result<(String, String)> {
    let missing = || format!("{text:?} has no '{separator}'; --help shows the form");
    let (first, second) = text.split_once(separator).with_context(missing)?;
    Ok((first.trim().into(), second.trim().into()))
}

fn grouping(text: &str) -> anyhow::Result<Grouping> {
    let (finer, rest) = halves(text, ':')?;
    let (name, groups) = halves(&rest, ':')?;
    let group = |text: &str| {
        let (group, members) = halves(text, '=')?;
        anyhow::Ok((group, members.split(',').map(|member| member.trim().into()).collect()))
    };
    Ok(Grouping {
        finer,
        name,
        groups: groups.split_terminator(';').map(group).collect::<Result<_, _>>()?,
    })
}

impl Shape {
    fn build(&self, input: &Input, path: &Path) -> anyhow::Result<Cube> {
        let mut cube = Cube::new(&input.columns(path, &self.dimensions)?, &self.dimensions)?;
        for (finer, coarser) in &self.parent {
            cube = cube.with_parent(finer, coarser)?;
        }
        for Grouping { finer, name, groups } in &self.level {
            cube = cube.with_level(finer, name, groups.iter().cloned())?;
        }
        let mut slices: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for (level, member) in &self.slice {
            slices.entry(level).or_default().push(member);
        }
        for (level, members) in slices {
            cube = cube.slice(level, members)?;
        }
        Ok(self.roll_up.iter().try_fold(cube, |cube, level| cube.roll_up(level))?)
    }

    /// A file's baskets or, given dimensions, its cube's cells, with the cube's hierarchies.
    pub(super) fn baskets(
        &self,
        input: &Input,
        path: &Path,
    ) -> anyhow::Result<(Transactions, Vec<Vec<String>>)> {
        if self.dimensions.is_empty() {
            return Ok((input.baskets(path)?, Vec::new()));
        }
        let cube = self.build(input, path)?;
        let owned = |levels: Vec<&str>| levels.into_iter().map(String::from).collect();
        Ok((cube.to_transactions()?, cube.hierarchies().map(owned).collect()))
    }

    pub(super) fn is_given(&self) -> bool {
        !self.dimensions.is_empty()
    }
}

/// Count a table's rows by the members of several dimensions
///
/// Prints the cells that hold any rows. A missing member is an empty cell. To mine the cube, give
/// the same options to `telemine rules`.
#[derive(Debug, clap::Args)]
#[command(mut_arg("dimensions", |dimensions| dimensions.required(true)))]
#[command(
    after_help = "Example:\n  telemine cube outages.csv --dimensions region,month,cause --sums"
)]
pub(crate) struct Count {
    /// A table with a column for each dimension
    table: PathBuf,
    /// Add the subtotals, with the member SUM (or --sums=NAME) where a level is summed over
    #[arg(long, value_name = "NAME", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "SUM")]
    sums: Option<String>,
    #[command(flatten)]
    report: Reporting,
    #[command(flatten)]
    shape: Shape,
    #[command(flatten)]
    input: Input,
}

impl Count {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<()> {
        let cube = self.shape.build(&self.input, &self.table)?;
        anyhow::ensure!(
            cube.levels().all(|level| level != "count"),
            "a dimension named \"count\" would be confused with the counts; rename that column"
        );
        self.report.write(output, || Ok(report(&cube)))?;
        let sum = self.sums.as_deref();
        let cells: Box<dyn Iterator<Item = _>> = match sum {
            None => Box::new(cube.cells()),
            Some(sum) => {
                anyhow::ensure!(
                    cube.cells().all(|(members, _)| !members.contains(&Member::Named(sum))),
                    "the table has a member named {sum:?}; name the subtotals with --sums=NAME, \
                     or remove the table's own total rows"
                );
                Box::new(cube.cells_with_sums()?)
            }
        };
        output.rows(&cube.levels().chain(["count"]).collect::<Vec<_>>(), |rows| {
            for (members, count) in cells {
                let shown = members.into_iter().map(|member| match member {
                    Member::Named(name) => Cell::from(name),
                    Member::Unknown => Cell::Empty,
                    Member::Sum => sum.into(),
                });
                rows.push(&shown.chain([count.into()]).collect::<Vec<_>>())?;
            }
            Ok(())
        })
    }
}

/// The rows by each level, and by each two of the first few.
fn report(cube: &Cube) -> Report {
    const CROSSED: usize = 4;
    let levels: Vec<&str> = cube.levels().collect();
    let totals = |pair: [usize; 2]| {
        let (mut places, mut totals) = (HashMap::new(), Vec::new());
        for (members, count) in cube.cells() {
            let names = pair.map(|level| match members[level] {
                Member::Named(name) => name,
                Member::Unknown | Member::Sum => "(missing)",
            });
            let place = *places.entry(names).or_insert(totals.len());
            totals.extend((place == totals.len()).then_some((names[0], names[1], 0.0)));
            totals[place].2 += count as f64;
        }
        totals
    };
    let bars = |level: usize| {
        let mut rows = totals([level; 2]);
        rows.sort_by(|a, b| b.2.total_cmp(&a.2));
        let rows = rows.into_iter().map(|(member, _, count)| (member, [count]));
        Plot::bars(format!("Rows by {}", levels[level]), ["rows"], rows)
    };
    let crossed = levels.len().min(CROSSED);
    let pairs = (0..crossed).flat_map(|a| (a + 1..crossed).map(move |b| [a, b]));
    let matrix = |[a, b]: [usize; 2]| {
        Plot::matrix(format!("Rows by {} and {}", levels[a], levels[b]), "rows", totals([a, b]))
            .with_caption("Up to the first four levels are crossed, each with each other.")
    };
    Report::new("A count cube")
        .with_fact("rows", cube.cells().map(|(_, count)| count).sum::<u64>())
        .with_fact("cells", cube.cells().count())
        .with_plots(pairs.map(matrix))
        .with_plots((0..levels.len()).map(bars))
}
