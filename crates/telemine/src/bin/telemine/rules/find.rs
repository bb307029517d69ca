//! `telemine rules`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use telemine::itemset_core::{MineError, Miner};
use telemine::report::RulePlots;
use telemine::rule_metrics::{
    Centrality, Metric, Ranker, Ranking, Rule, RuleError, RuleNetwork, RuleQuery, RuleSearch,
    RuleSet, Tally,
};

use super::columns::Columns;
use super::cube::Shape;
use super::selection::Selection;
use crate::mining::KindName;
use crate::mining::search::Search;
use crate::output::Output;
use crate::paths::Destination;
use crate::preparation::input::Input;
use crate::progress::Step;
use crate::report::Reporting;

const DEFAULT_TOP: usize = 20;
/// With the index that rules need, so many take 1 to 3 GB.
const MAX_ITEMSETS: u64 = 30_000_000;

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Central {
    Degree,
    Closeness,
    Betweenness,
    PageRank,
}

/// Find association rules in baskets, and rank them
///
/// By default it shows the best 20, and leaves out rules that do no better than chance, add nothing
/// to a shorter rule, or restate a better one. A note says how many went for each reason.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  \
    telemine rules baskets.dat --min-support 0.05 --min-confidence 0.8\n  \
    telemine rules outages.csv --dimensions region,month,cause --min-count 20 --consequent cause")]
pub(crate) struct Find {
    /// Baskets or, with --dimensions, a table
    baskets: PathBuf,
    #[command(flatten)]
    mining: Search,
    /// Only rules whose two sides together are an itemset of this kind
    #[arg(long, value_enum, default_value = "all")]
    kind: KindName,
    /// Show the best K rules [default: 20]
    #[arg(long, value_name = "K")]
    top: Option<NonZeroUsize>,
    /// Turn off the default pruning and row limit
    #[arg(long)]
    all: bool,
    /// Also leave out a rule that only adds items to a better one, or takes some away
    #[arg(long, conflicts_with_all = ["count", "centrality"])]
    no_refinements: bool,
    /// Print only the number of rules, with no default pruning
    #[arg(long, conflicts_with_all = ["top", "save", "network", "report", "rank_by", "centrality"])]
    count: bool,
    /// Score by one measure's value, or by entropy weights over several
    #[arg(long, value_name = "MEASURES", value_delimiter = ',')]
    #[arg(default_value = "support,confidence,lift,cosine")]
    rank_by: Vec<Metric>,
    /// Score instead by the items' mean centrality in the network of all unpruned rules
    #[arg(long, value_name = "KIND", conflicts_with = "rank_by")]
    centrality: Option<Central>,
    #[command(flatten)]
    columns: Columns,
    /// Save the rules shown, for `telemine apply`
    #[arg(long, value_name = "MODEL")]
    save: Option<Destination>,
    /// Write the network of the rules shown, for Graphviz
    #[arg(long, value_name = "FILE.dot")]
    network: Option<Destination>,
    #[command(flatten)]
    report: Reporting,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    shape: Shape,
    #[command(flatten)]
    input: Input,
}

impl Find {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<()> {
        self.find(output).map_err(with_own_remedies)
    }

    fn find(&self, output: &Output) -> anyhow::Result<()> {
        let tidy = !self.all && !self.count;
        let (wanted, query) = (self.mining.query(false)?, self.selection.query(tidy)?);
        let (data, hierarchies) = self.shape.baskets(&self.input, &self.baskets)?;
        let query = hierarchies.into_iter().fold(query, RuleQuery::with_hierarchy);

        let wanted = query.narrow(wanted.with_kind(self.kind.into()), &data);
        let (wanted, query) = match self.mining.ceiling() {
            Some(ceiling) => {
                (wanted.with_limit(MAX_ITEMSETS).with_ceiling(ceiling), query.with_ceiling(ceiling))
            }
            None => (wanted.with_limit(u64::MAX), query.with_limit(usize::MAX)),
        };
        let mining = self.mining.watch();
        let itemsets = self.mining.miner(&data, &wanted)?.collect(&data, &wanted)?;
        drop(mining);
        let _step = Step::new(format!("Making rules from {} itemsets", itemsets.len()));
        let search = RuleSearch::new(&data, &itemsets, &query)?;

        if self.count {
            let tally = search.count()?;
            if tally.kept < tally.found() {
                note!("{tally}");
            }
            return output.raw(|to| Ok(writeln!(to, "{}", tally.kept)?));
        }
        let top =
            self.top.map_or(if self.all { usize::MAX } else { DEFAULT_TOP }, NonZeroUsize::get);
        let tally = match self.centrality {
            Some(central) => self.show_central(output, &search, central, top)?,
            None => {
                let ranker = match self.rank_by[..] {
                    [only] => Ranker::by(only),
                    _ => Ranker::by_entropy(self.rank_by.iter().copied())?,
                };
                let ranker = match (self.no_refinements, tidy) {
                    (true, _) => ranker.with_refinement_pruning(&data),
                    (false, true) => ranker.with_restatement_pruning(&data),
                    (false, false) => ranker,
                };
                let ranking = search.rank(&ranker.with_top(top))?;
                self.report.write(output, || {
                    Ok(RulePlots::new(&ranking).with_background(&search)?.report())
                })?;
                self.show(output, ranking.rules(), ranking.iter())?;
                note_weights(&ranking);
                ranking.tally()
            }
        };
        match tally.found() {
            0 => note!("found no rules; try a lower minimum support or confidence"),
            found if tidy && tally.kept < found => note!("{tally} (see --top and --all)"),
            _ => note!("{tally}"),
        }
        Ok(())
    }

    fn show_central(
        &self,
        output: &Output,
        search: &RuleSearch<'_>,
        central: Central,
        top: usize,
    ) -> anyhow::Result<Tally> {
        // Ranking first puts the rules, and so any ties, in an order that no miner affects.
        let all = search.rank(&Ranker::by(Metric::Confidence))?;
        let mut ranked = RuleNetwork::new(all.rules()).ranked_rules(match central {
            Central::Degree => Centrality::Degree,
            Central::Closeness => Centrality::Closeness,
            Central::Betweenness => Centrality::Betweenness,
            Central::PageRank => Centrality::PageRank,
        });
        ranked.truncate(top);
        let mut shown = RuleSet::new(all.rules().catalogue().clone());
        for (rule, _) in &ranked {
            shown.push(rule.antecedent(), rule.consequent(), rule.table())?;
        }
        self.report.write(output, || {
            let scores = ranked.iter().map(|&(_, centrality)| centrality);
            let plots = RulePlots::from_rules(&shown).with_scores("centrality", scores);
            Ok(plots.with_background(search)?.report())
        })?;
        self.show(output, &shown, ranked.into_iter())?;
        let mut tally = all.tally();
        (tally.kept, tally.outranked) = (shown.len() as u64, tally.kept - shown.len() as u64);
        Ok(tally)
    }

    fn show<'a>(
        &self,
        output: &Output,
        rules: &RuleSet,
        scored: impl Iterator<Item = (Rule<'a>, f64)>,
    ) -> anyhow::Result<()> {
        if let Some(path) = &self.save {
            output.save(path, rules)?;
        }
        if let Some(path) = &self.network {
            output.file(path, |to| Ok(RuleNetwork::new(rules).write_dot(to)?))?;
        }
        self.columns.write(output, "score", scored)
    }
}

/// The libraries' remedies include calls that this command has no option for.
fn with_own_remedies(error: anyhow::Error) -> anyhow::Error {
    let refusal = match (error.downcast_ref(), error.downcast_ref()) {
        (Some(MineError::TooManyItemsets { .. } | MineError::Explosive { .. }), _) => format!(
            "there are more than {MAX_ITEMSETS} itemsets, too many to make rules from; raise \
             --min-support or --min-count, or give --max-len or --kind closed"
        ),
        (_, Some(RuleError::TooManyRules { limit })) => format!(
            "there are more than {limit} rules, too many to hold; raise --min-support or \
             --min-confidence, or give --max-consequent, --top or --count"
        ),
        (_, Some(RuleError::Explosive { ceiling })) => format!(
            "there are more than {ceiling} rules, too many to go through; raise --min-support or \
             --min-confidence, or give --max-len or --max-consequent 1"
        ),
        _ => return error,
    };
    anyhow::anyhow!("{refusal} (--no-ceiling goes ahead)")
}

fn note_weights(ranking: &Ranking) {
    let Some(entropy) = ranking.entropy().filter(|_| !ranking.rules().is_empty()) else { return };
    let weights = ranking.weights().map(|(measure, weight)| format!("{measure} {weight:.4}"));
    let reason = if entropy.is_degenerate() { " (equal, as no measure varies)" } else { "" };
    note!("entropy weights: {}{reason}", weights.collect::<Vec<_>>().join(", "));
}
