//! The options that say which rules are wanted.

use telemine::rule_metrics::{Correction, Dimensionality, Metric, RuleQuery, Side, Significance};

const SIDES: &str = "Constraints (give an ITEM option once for each item or attribute)";
const PRUNING: &str = "Pruning";

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Spread {
    /// All items are of one dimension
    Single,
    /// No two items are of one dimension
    Inter,
    /// Several dimensions, of which one repeats
    Mixed,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Adjustment {
    Holm,
    #[value(alias = "bh")]
    BenjaminiHochberg,
    Bonferroni,
    None,
}

#[derive(Debug, clap::Args)]
pub(super) struct Selection {
    /// Least confidence, as a fraction
    #[arg(long, value_name = "F", default_value_t = 0.8, allow_negative_numbers = true)]
    min_confidence: f64,

    /// The consequent holds only these items, or levels of these attributes
    #[arg(long, value_name = "ITEM", help_heading = SIDES)]
    consequent: Vec<String>,
    /// The consequent holds all of these items
    #[arg(long, value_name = "ITEM", help_heading = SIDES)]
    consequent_with: Vec<String>,
    /// The consequent holds none of these items or attributes
    #[arg(long, value_name = "ITEM", help_heading = SIDES)]
    consequent_without: Vec<String>,
    /// Fewest items in the consequent
    #[arg(long, value_name = "N", default_value_t = 1, help_heading = SIDES)]
    min_consequent: usize,
    /// Most items in the consequent [default: no limit]
    #[arg(long, value_name = "N", help_heading = SIDES)]
    max_consequent: Option<usize>,
    /// The antecedent holds only these items, or levels of these attributes
    #[arg(long, value_name = "ITEM", help_heading = SIDES)]
    antecedent: Vec<String>,
    /// The antecedent holds all of these items
    #[arg(long, value_name = "ITEM", help_heading = SIDES)]
    antecedent_with: Vec<String>,
    /// The antecedent holds none of these items or attributes
    #[arg(long, value_name = "ITEM", help_heading = SIDES)]
    antecedent_without: Vec<String>,
    /// Fewest items in the antecedent
    #[arg(long, value_name = "N", default_value_t = 1, help_heading = SIDES)]
    min_antecedent: usize,
    /// Most items in the antecedent [default: no limit]
    #[arg(long, value_name = "N", help_heading = SIDES)]
    max_antecedent: Option<usize>,
    /// Only rules that spread over dimensions (attributes) in this way
    #[arg(long, value_name = "KIND", help_heading = SIDES)]
    dimensionality: Option<Spread>,
    /// Attributes that are levels of one dimension, such as month,season; no rule holds two
    #[arg(long, value_name = "A,B", help_heading = SIDES)]
    hierarchy: Vec<String>,

    /// Worst value of a measure, such as lift=1.5 or imbalance=0.8; may be repeated
    #[arg(long, value_name = "MEASURE=VALUE", value_parser = threshold, help_heading = PRUNING)]
    threshold: Vec<(Metric, f64)>,
    /// Least gain in confidence over every shorter antecedent, and over the base rate
    #[arg(long, value_name = "F", help_heading = PRUNING)]
    min_improvement: Option<f64>,
    /// Greatest corrected p-value of Fisher's exact test, such as 0.05
    #[arg(long, value_name = "F", help_heading = PRUNING)]
    significance: Option<f64>,
    /// How --significance allows for the number of rules tested
    #[arg(long, default_value = "holm", requires = "significance", help_heading = PRUNING)]
    correction: Adjustment,
    /// Prune redundant rules even with --all or --count
    #[arg(long, help_heading = PRUNING)]
    non_redundant: bool,
}

fn threshold(text: &str) -> anyhow::Result<(Metric, f64)> {
    let Some((measure, limit)) = text.split_once('=') else {
        anyhow::bail!("write a measure and its limit, as in lift=1.5");
    };
    Ok((measure.parse()?, limit.trim().parse()?))
}

fn side(
    [among, with, without]: [&[String]; 3],
    min: usize,
    max: Option<usize>,
) -> anyhow::Result<Side> {
    let side = if among.is_empty() { Side::any() } else { Side::among(among) };
    Ok(side.with_required(with).with_excluded(without).with_len(min..=max.unwrap_or(usize::MAX))?)
}

impl Selection {
    /// The query. With `tidy` it also prunes the rules that nobody would miss.
    pub(super) fn query(&self, tidy: bool) -> anyhow::Result<RuleQuery> {
        let left = [&self.antecedent[..], &self.antecedent_with, &self.antecedent_without];
        let right = [&self.consequent[..], &self.consequent_with, &self.consequent_without];
        let mut query = RuleQuery::min_confidence(self.min_confidence)?
            .with_antecedent(side(left, self.min_antecedent, self.max_antecedent)?)
            .with_consequent(side(right, self.min_consequent, self.max_consequent)?)
            .with_positive_only(tidy)
            .with_redundancy_pruning(tidy || self.non_redundant);
        if let Some(spread) = self.dimensionality {
            query = query.with_dimensionality(match spread {
                Spread::Single => Dimensionality::Single,
                Spread::Inter => Dimensionality::Inter,
                Spread::Mixed => Dimensionality::Mixed,
            });
        }
        for hierarchy in &self.hierarchy {
            query = query.with_hierarchy(hierarchy.split(',').map(str::trim));
        }
        for &(metric, limit) in &self.threshold {
            query = query.with_threshold(metric, limit)?;
        }
        if let Some(margin) = self.min_improvement {
            query = query.with_min_improvement(margin)?;
        }
        if let Some(level) = self.significance {
            let correction = match self.correction {
                Adjustment::Holm => Correction::Holm,
                Adjustment::BenjaminiHochberg => Correction::BenjaminiHochberg,
                Adjustment::Bonferroni => Correction::Bonferroni,
                Adjustment::None => Correction::None,
            };
            query = query.with_significance(Significance::new(level)?.with_correction(correction));
        }
        Ok(query)
    }
}
