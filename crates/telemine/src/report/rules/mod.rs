//! Association rules: the ranked table, its weights, the scatter and the network.

mod network;
mod scatter;

use maud::{Html, html};
use rule_metrics::{Metric, Ranking, Rule, RuleError, RuleSearch, RuleSet};

use self::scatter::Cloud;
use super::draw::{extent, text};
use super::page::{LONG_TABLE, MOST_ROWS};
use super::{Plot, Report};

const MEASURES: [Metric; 4] = [Metric::Support, Metric::Confidence, Metric::Lift, Metric::Cosine];

/// The plots of some association rules, which are numbered in the order given.
#[derive(Debug, Clone)]
pub struct RulePlots<'a> {
    rules: &'a RuleSet,
    ranking: Option<&'a Ranking>,
    /// The name of the last column, and its value for each rule that the table shows.
    scores: Option<(String, Vec<f64>)>,
    cloud: Option<Cloud>,
}

impl<'a> RulePlots<'a> {
    /// For ranked rules, with their scores and the weights behind those.
    pub fn new(ranking: &'a Ranking) -> Self {
        let plots = RulePlots { ranking: Some(ranking), ..Self::from_rules(ranking.rules()) };
        plots.with_scores("score", ranking.iter().map(|(_, score)| score))
    }

    /// For rules that have no scores.
    pub fn from_rules(rules: &'a RuleSet) -> Self {
        RulePlots { rules, ranking: None, scores: None, cloud: None }
    }

    /// Sets the table's last column: a number for each rule, which is also drawn as a bar.
    #[must_use]
    pub fn with_scores(
        self,
        name: impl Into<String>,
        scores: impl IntoIterator<Item = f64>,
    ) -> Self {
        let scores = scores.into_iter().take(MOST_ROWS).collect();
        RulePlots { scores: Some((name.into(), scores)), ..self }
    }

    /// Shades the [scatter](Self::scatter) with the rules that these were chosen from. It reads up
    /// to ten million of them, in bounded memory.
    ///
    /// # Errors
    /// As [`RuleSearch::for_each`].
    pub fn with_background(self, search: &RuleSearch<'_>) -> Result<Self, RuleError> {
        Ok(RulePlots { cloud: Some(Cloud::of_search(search)?), ..self })
    }

    /// Each measure's entropy weight. `None` unless the rules were ranked by such weights.
    pub fn weights(&self) -> Option<Plot> {
        let ranking = self.ranking.filter(|ranking| !ranking.rules().is_empty())?;
        let is_degenerate = ranking.entropy()?.is_degenerate();
        let rows = ranking.weights().map(|(measure, weight)| (measure, [weight]));
        let plot = Plot::bars("What the score is made of", ["entropy weight"], rows).with_caption(
            "Each measure is scaled from 0 for the worst rule to 1 for the best, and the score is \
             their weighted sum. A measure weighs more the more unevenly it is spread over the \
             rules.",
        );
        Some(match is_degenerate {
            true => plot.with_remark("No measure tells the rules apart, so the weights are equal."),
            false => plot,
        })
    }

    /// Confidence against support, with lift as colour.
    pub fn scatter(&self) -> Plot {
        scatter::plot(self.rules, self.cloud.as_ref())
    }

    /// The items of the first rules, up to 40, with an arrow from each item of an antecedent to
    /// each item of its consequent.
    pub fn network(&self) -> Plot {
        network::plot(self.rules)
    }

    fn table(&self) -> Html {
        let weighted = self.ranking.filter(|ranking| ranking.entropy().is_some());
        let weight = |measure: Metric| {
            let mut weights = weighted?.weights();
            let (_, weight) = weights.find(|(name, _)| *name == measure.to_string())?;
            Some(format!("weight {weight:.3}"))
        };
        let scores = self.scores.as_ref().map_or(&[][..], |(_, scores)| scores);
        let (low, high) = extent(scores.iter().copied().chain([0.0]));
        let percent = |score: f64| (100.0 * (score - low) / (high - low)).clamp(0.0, 100.0) as u8;
        let items = |labels: Vec<&str>| {
            html! { @for label in labels { span.item { (text::bounded(label)) } " " } }
        };
        html! { .scroll.long[self.rules.len() > LONG_TABLE] { table {
            thead { tr {
                th.number { "#" } th { "if" } th { "then" } th.number { "count" }
                @for measure in MEASURES { th.number {
                    (measure) @if let Some(weight) = weight(measure) { small { (weight) } }
                } }
                @if let Some((name, _)) = &self.scores { th.number { (name) } }
            } }
            tbody { @for (at, rule) in self.rules.iter().take(MOST_ROWS).enumerate() { tr {
                td.number { (at + 1) }
                td.antecedent { (items(rule.antecedent_labels())) }
                td.consequent { (items(rule.consequent_labels())) }
                td.number { (text::count(rule.count())) }
                @for measure in MEASURES { td.number { (text::aligned(rule.measure(&measure))) } }
                @if let Some(&score) = scores.get(at) { td.number {
                    (text::aligned(score))
                    span.bar { span style={ "width:" (percent(score)) "%" } {} }
                } }
            } } }
        } } }
    }

    /// The table, the weights, the scatter and the network.
    pub fn report(&self) -> Report {
        let mut report = Report::new("Association rules");
        let tally = self.ranking.map(Ranking::tally);
        if let Some(tally) = tally {
            report = report.with_fact("rules found", text::count(tally.found()));
        }
        report = report.with_fact("rules kept", text::count(self.rules.len()));
        if let Some(tally) = tally.filter(|tally| tally.kept < tally.found()) {
            report = report.with_markup(html! { p.omission { "The search " (tally) "." } });
        }
        if self.rules.is_empty() {
            return report.with_text("There are no rules. Try a lower support or confidence.");
        }
        let greatest = |of: fn(&Rule<'_>) -> f64| extent(self.rules.iter().map(|r| of(&r))).1;
        report
            .with_fact("greatest confidence", text::number(greatest(|rule| rule.confidence())))
            .with_fact("greatest lift", text::number(greatest(|rule| rule.lift())))
            .with_heading("The rules")
            .with_text(
                "Support is the share of baskets that hold both sides. Confidence is the share of \
                 those with the left side that also hold the right, and lift is how many times \
                 more that is than among all baskets.",
            )
            .with_omission(MOST_ROWS, self.rules.len(), "rules, the first")
            .with_markup(self.table())
            .with_plots(self.weights())
            .with_heading("Support and confidence")
            .with_plot(self.scatter())
            .with_heading("The network")
            .with_plot(self.network())
    }
}
