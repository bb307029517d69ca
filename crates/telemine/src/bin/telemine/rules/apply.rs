//! `telemine apply`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use telemine::itemset_core::Transactions;
use telemine::report::RulePlots;
use telemine::rule_metrics::{Evidence, Metric, Recommender, Rule, RuleSet};

use super::columns::{Columns, sides};
use super::cube::Shape;
use crate::model;
use crate::output::{Cell, Output};
use crate::preparation::input::Input;
use crate::progress::Step;
use crate::report::Reporting;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Show {
    /// Each rule's measures in these baskets, beside its saved confidence
    Scores,
    /// The baskets that hold both sides of each rule
    Supporting,
    /// The baskets that hold a rule's antecedent without its consequent
    Violating,
    /// The items that each basket lacks and a rule expects, the most confident first
    Recommendations,
}

/// Apply saved rules to other baskets
///
/// Items are matched by name, and baskets are numbered from 1.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  telemine apply this_year.csv --model rules.json --show violating"
)]
pub(crate) struct Apply {
    /// Baskets or, with --dimensions, a table
    baskets: PathBuf,
    /// Rules that `telemine rules --save` wrote
    #[arg(long, value_name = "MODEL")]
    model: PathBuf,
    /// What to print
    #[arg(long, value_name = "WHAT", default_value = "scores")]
    show: Show,
    #[command(flatten)]
    columns: Columns,
    #[command(flatten)]
    report: Reporting,
    #[command(flatten)]
    shape: Shape,
    #[command(flatten)]
    input: Input,
}

impl Apply {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<()> {
        anyhow::ensure!(
            self.show == Show::Scores || !self.shape.is_given(),
            "a cube merges rows, so it has no baskets to list; drop --dimensions or --show"
        );
        let rules: RuleSet = model::load(&self.model, "set of rules")?;
        let (data, _) = self.shape.baskets(&self.input, &self.baskets)?;
        let _step = Step::new("Applying the rules");
        let evidence = Evidence::new(&data);
        self.report.write(output, || {
            let (rescored, saved) =
                (rules.rescore(&evidence), rules.iter().map(|r| r.confidence()));
            let plots = RulePlots::from_rules(&rescored).with_scores("saved confidence", saved);
            Ok(plots.report().with_title("Saved rules in other baskets"))
        })?;
        match self.show {
            Show::Scores => {
                note_absent_items(&rules, &data);
                let (rescored, saved) = (rules.rescore(&evidence), rules.iter());
                let rows = rescored.iter().zip(saved.map(|rule| rule.confidence()));
                self.columns.write(output, "saved_confidence", rows)
            }
            Show::Supporting => list_baskets(output, &rules, |rule| evidence.supporting(rule)),
            Show::Violating => list_baskets(output, &rules, |rule| evidence.violating(rule)),
            Show::Recommendations => recommend(output, &rules, &data),
        }
    }
}

/// A table that was binned afresh has other item names, which would otherwise pass for a change.
fn note_absent_items(rules: &RuleSet, data: &Transactions) {
    let labels =
        rules.iter().flat_map(|rule| rule.items()).map(|&item| rules.catalogue().label(item));
    let absent: BTreeSet<&str> =
        labels.filter(|label| data.catalogue().find(label).is_none()).collect();
    if let Some(first) = absent.first() {
        note!("no basket holds {} of the rules' items, such as {first:?}", absent.len());
    }
}

fn list_baskets(
    output: &Output,
    rules: &RuleSet,
    baskets: impl Fn(Rule<'_>) -> Vec<usize>,
) -> anyhow::Result<()> {
    output.rows(&["basket", "antecedent", "consequent"], |rows| {
        for rule in rules.iter() {
            for basket in baskets(rule) {
                let [antecedent, consequent] = sides(rule);
                rows.push(&[(basket + 1).into(), antecedent, consequent])?;
            }
        }
        Ok(())
    })
}

fn recommend(output: &Output, rules: &RuleSet, data: &Transactions) -> anyhow::Result<()> {
    let recommender = Recommender::new(rules, &Metric::Confidence);
    output.rows(&["basket", "item", "confidence", "antecedent"], |rows| {
        for (number, basket) in (1u64..).zip(data.rows()) {
            let labels = basket.items.iter().map(|&item| data.catalogue().label(item));
            for item in recommender.recommend(labels) {
                let because = Cell::Names(item.rule.antecedent_labels());
                rows.push(&[number.into(), item.label.into(), item.value.into(), because])?;
            }
        }
        Ok(())
    })
}
