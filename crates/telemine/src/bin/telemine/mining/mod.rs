//! `itemsets`.

pub(crate) mod search;

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;

use telemine::Auto;
use telemine::itemset_core::{Item, Kind, MineError, Miner, Outcome, Query, Shard, Transactions};
use telemine::report::{Plot, Report};

use self::search::Search;
use crate::output::{Cell, Format, Output, Rows};
use crate::preparation::input::Input;
use crate::report::Reporting;

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    /// Find the sets of items that often come together
    #[command(
        after_help = "Example:\n  telemine itemsets baskets.dat --min-support 0.05 --kind closed --top 20"
    )]
    Itemsets(Itemsets),
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub(crate) enum KindName {
    /// Every frequent itemset
    All,
    /// Those with no superset of the same count
    Closed,
    /// Those with no frequent superset
    Maximal,
    /// Those with no subset of the same count
    Generators,
}

impl From<KindName> for Kind {
    fn from(name: KindName) -> Self {
        match name {
            KindName::All => Kind::All,
            KindName::Closed => Kind::Closed,
            KindName::Maximal => Kind::Maximal,
            KindName::Generators => Kind::Generators,
        }
    }
}

#[derive(Debug, clap::Args)]
pub(crate) struct Itemsets {
    /// Baskets as FIMI lines or CSV, or - for standard input
    baskets: PathBuf,
    #[command(flatten)]
    search: Search,
    /// Least items in an itemset
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_len: usize,
    /// Report only itemsets with this item (repeat for several)
    #[arg(long, value_name = "ITEM")]
    require: Vec<String>,
    /// Which itemsets to report
    #[arg(long, value_enum, default_value = "all")]
    kind: KindName,
    /// Report the K most frequent, in order; needs no threshold
    #[arg(long, value_name = "K")]
    top: Option<usize>,
    /// Stop after this many itemsets
    #[arg(long, value_name = "N", conflicts_with = "count")]
    limit: Option<u64>,
    /// Mine part I of N; the parts together are the whole
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Print only the number of itemsets
    #[arg(long)]
    count: bool,
    #[command(flatten)]
    report: Reporting,
    #[command(flatten)]
    input: Input,
}

impl Command {
    pub(crate) fn run(self, output: &Output) -> anyhow::Result<ExitCode> {
        let Command::Itemsets(command) = self;
        let query = command.query()?;
        let data = command.input.baskets(&command.baskets)?;
        let miner = command.search.miner(&data, &query)?;
        command.report.write(output, || command.commonest(&data))?;
        let _step = command.search.watch();
        let outcome = command.write(&miner, &data, &query, output).map_err(with_own_remedies)?;
        if outcome == Outcome::LimitReached {
            note!("note: stopped at --limit; there are more itemsets");
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// Adds this command's ways to run a search that the library has refused.
fn with_own_remedies(error: anyhow::Error) -> anyhow::Error {
    match error.downcast_ref() {
        Some(refusal @ MineError::Explosive { .. }) => {
            anyhow::anyhow!("{refusal} (--limit N lists the first N, and --no-ceiling goes ahead)")
        }
        _ => error,
    }
}

impl Itemsets {
    fn write(
        &self,
        miner: &dyn Miner,
        data: &Transactions,
        query: &Query,
        output: &Output,
    ) -> anyhow::Result<Outcome> {
        if self.count {
            let count = miner.count(data, query)?;
            output.raw(|to| Ok(writeln!(to, "{count}")?))?;
            Ok(Outcome::Completed)
        } else if output.format == Format::Fimi {
            output.raw(|to| Ok(miner.write_fimi(data, query, to)?))
        } else {
            output.rows(&["items", "count", "support"], |rows| list(miner, data, query, rows))
        }
    }

    /// The results stream and are not kept, so the few that are drawn get a search of their own.
    fn commonest(&self, data: &Transactions) -> anyhow::Result<Report> {
        const SHOWN: usize = 40;
        let query = self.wanted()?.with_top(self.top.unwrap_or(SHOWN).min(SHOWN))?;
        let found = Auto::new().collect(data, &query)?;
        let support = |count: u64| count as f64 / data.total_weight() as f64;
        let rows = found.iter().map(|own| (found.labels(&own).join(", "), [support(own.count())]));
        let plot = Plot::bars("The most frequent itemsets", ["support"], rows).with_caption(
            "Support is the share of baskets that hold every item of the set. Up to 40 are shown, \
             from the whole search whatever --shard and --limit say.",
        );
        Ok(Report::new("Frequent itemsets")
            .with_fact("baskets", data.total_weight())
            .with_plot(plot))
    }

    /// Which itemsets are wanted, however many they are.
    fn wanted(&self) -> anyhow::Result<Query> {
        let query = self.search.query(self.top.is_some())?.with_kind(self.kind.into());
        Ok(query.with_min_len(self.min_len)?.with_required(&self.require))
    }

    fn query(&self) -> anyhow::Result<Query> {
        let mut query = self.wanted()?;
        query = self.top.into_iter().try_fold(query, Query::with_top)?;
        query = match self.limit {
            Some(limit) => query.with_limit(limit),
            None => self.search.ceiling().into_iter().fold(query, Query::with_ceiling),
        };
        Ok(self.shard.into_iter().fold(query, Query::with_shard))
    }
}

fn list(
    miner: &dyn Miner,
    data: &Transactions,
    query: &Query,
    rows: &mut Rows<'_>,
) -> anyhow::Result<Outcome> {
    let (mut sorted, mut written) = (Vec::new(), Ok(()));
    let outcome = miner.mine(data, query, &mut |items: &[Item], count: u64| {
        items.clone_into(&mut sorted);
        sorted.sort_unstable();
        let labels = sorted.iter().map(|&item| data.catalogue().label(item)).collect();
        let support = count as f64 / data.total_weight() as f64;
        written = rows.push(&[Cell::Names(labels), count.into(), support.into()]);
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    written?;
    Ok(outcome)
}
