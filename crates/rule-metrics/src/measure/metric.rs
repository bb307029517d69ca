//! The published measures, each stated once: its names, its code and its documentation.

use std::fmt;
use std::str::FromStr;

use super::{Measure, Orientation, hypergeometric};
use crate::{Contingency, RuleError, kernels};

/// What a [`Metric`] means, in words. The letters are those of [`Metric`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Definition {
    /// Our name first, then any that arules or mlxtend uses instead.
    pub names: &'static [&'static str],
    /// What it measures.
    pub meaning: &'static str,
    /// How it is computed.
    pub formula: &'static str,
    /// The values it can take.
    pub range: &'static str,
    /// Its value where the formula divides by zero, and at other landmarks.
    pub edges: &'static str,
    /// Where it is defined.
    pub source: &'static str,
}

macro_rules! metrics {
    (|$table:ident| $letters:pat = $values:expr; $(
        $variant:ident [$($name:literal),+] $orientation:ident = $code:expr;
        $meaning:literal, $formula:literal, $range:literal, $edges:literal, $source:literal;
    )+) => {
        /// A published measure.
        ///
        /// In the formulas, `a`, `b`, `c` and `d` are the cells of a [`Contingency`] (both sides, X
        /// only, Y only, neither), `x = a + b`, `y = a + c`, and `n` is the sum of all four. Most
        /// sources are as given in Hahsler's *A Probabilistic Comparison of Commonly Used Interest
        /// Measures for Association Rules* (2015).
        ///
        /// Names parse whatever their letter case and separators, and so do those of arules and
        /// mlxtend:
        ///
        /// ```
        /// use rule_metrics::Metric;
        ///
        /// assert_eq!("oddsRatio".parse::<Metric>()?, Metric::OddsRatio);
        /// assert_eq!("zhangs_metric".parse::<Metric>()?, Metric::Zhang);
        /// # Ok::<(), rule_metrics::RuleError>(())
        /// ```
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Metric {$(
            #[doc = concat!($meaning, ": `", $formula, "`.\n\nRange: ", $range, " (a [`",
                stringify!($orientation), "`](Orientation::", stringify!($orientation), ")). Edges: ",
                $edges, ". Source: ", $source, ".")]
            $variant,
        )+}

        impl Metric {
            /// Every metric.
            pub const ALL: &[Metric] = &[$(Metric::$variant),+];

            /// Its formula, range, edges and source.
            pub fn definition(self) -> Definition {
                match self {$(Metric::$variant => Definition {
                    names: &[$($name),+],
                    meaning: $meaning,
                    formula: $formula,
                    range: $range,
                    edges: $edges,
                    source: $source,
                },)+}
            }
        }

        #[allow(unused_variables, reason = "no formula uses every letter")]
        impl Measure for Metric {
            fn name(&self) -> &str {
                self.definition().names[0]
            }

            fn of(&self, $table: &Contingency) -> f64 {
                let $letters = $values;
                match self {$(Metric::$variant => $code,)+}
            }

            fn orientation(&self) -> Orientation {
                match self {$(Metric::$variant => Orientation::$orientation,)+}
            }

            // Choosing the formula outside the loop is what lets the loop be vectorised.
            fn of_each(&self, tables: &[Contingency], values: &mut [f64]) {
                match self {$(Metric::$variant => kernels::evaluate(tables, values, |$table| {
                    let $letters = $values;
                    $code
                }),)+}
            }
        }
    };
}

metrics! {
    |table| [a, b, c, d, x, y, n, det] = letters(table);

    Support ["support"] Benefit = a / n;
        "The share of rows that hold the whole rule",
        "a / n", "0 to 1",
        "NaN with no rows", "Agrawal, Imielinski and Swami (1993)";
    Confidence ["confidence"] Benefit = a / x;
        "How often Y holds where X does",
        "a / x", "0 to 1",
        "NaN if x = 0", "Agrawal, Imielinski and Swami (1993)";
    Lift ["lift"] Benefit = a * n / (x * y);
        "How many times more often the sides meet than by chance",
        "a·n / (x·y)", "0 to ∞",
        "1 if independent; NaN if x = 0 or y = 0", "Brin et al. (1997)";
    Cosine ["cosine"] Benefit = a / (x * y).sqrt();
        "The geometric mean of the two confidences",
        "a / √(x·y)", "0 to 1",
        "NaN if x = 0 or y = 0", "Tan, Kumar and Srivastava (2004)";
    AddedValue ["added_value", "centered_confidence"] Benefit = det / (x * n);
        "Confidence above the base rate",
        "a/x − y/n", "−1 to 1",
        "0 if independent; NaN if x = 0", "Tan, Kumar and Srivastava (2004)";
    AllConfidence ["all_confidence"] Benefit = a / x.max(y);
        "The lesser of the two confidences",
        "a / max(x, y)", "0 to 1",
        "NaN if x = y = 0", "Omiecinski (2003)";
    CausalConfidence ["causal_confidence", "casual_confidence"] Benefit = (a / x + d / (n - x)) / 2.0;
        "The mean confidence of X → Y and of not X → not Y",
        "(a/x + d/(n − x)) / 2", "0 to 1",
        "NaN if x = 0 or x = n", "Kodratoff (2001)";
    CausalSupport ["causal_support", "casual_support"] Benefit = (a + d) / n;
        "The share of rows in which the sides agree",
        "(a + d) / n", "0 to 1",
        "NaN with no rows", "Kodratoff (2001)";
    Certainty ["certainty"] Benefit = det / (x * (n - y));
        "The share of the doubt about Y that X removes",
        "(a/x − y/n) / (1 − y/n)", "−∞ to 1",
        "1 if b = 0; NaN if x = 0 or y = n", "Berzal Galiano et al. (2002)";
    ChiSquared ["chi_squared"] Benefit = n * det * det / (x * y * (n - x) * (n - y));
        "Pearson's statistic, with no continuity correction",
        "n·(a·d − b·c)² / (x·y·(n − x)·(n − y))", "0 to n",
        "0 if independent; NaN if a side is in no row or in all", "Brin, Motwani and Silverstein (1997)";
    CollectiveStrength ["collective_strength"] Benefit = (a + d) * (x * (n - y) + y * (n - x)) / ((b + c) * (x * y + (n - x) * (n - y)));
        "The odds that the sides agree, over those odds by chance",
        "(a + d)/(b + c) · (x·(n − y) + y·(n − x)) / (x·y + (n − x)·(n − y))", "0 to ∞",
        "∞ if b = c = 0; NaN if each side is in no row or in all", "Aggarwal and Yu (1998)";
    ConfirmedConfidence ["confirmed_confidence"] Benefit = (a - b) / x;
        "Confidence in Y less confidence in not Y",
        "(a − b) / x", "−1 to 1",
        "NaN if x = 0", "Tan, Kumar and Srivastava (2004)";
    ConsequentSupport ["consequent_support", "rhs_support"] Benefit = y / n;
        "The base rate of Y",
        "y / n", "0 to 1",
        "NaN with no rows", "Agrawal, Imielinski and Swami (1993)";
    Conviction ["conviction"] Benefit = x * (n - y) / (n * b);
        "Counterexamples expected by chance, over those seen",
        "x·(n − y) / (n·b)", "0 to ∞",
        "∞ if b = 0; NaN if x = 0 or y = n", "Brin et al. (1997)";
    Count ["count"] Benefit = a;
        "The rows that hold the whole rule",
        "a", "0 to n",
        "always defined", "Agrawal, Imielinski and Swami (1993)";
    Counterexample ["counterexample"] Benefit = (a - b) / a;
        "The example and counterexample rate",
        "(a − b) / a", "−∞ to 1",
        "−∞ if a = 0; NaN if x = 0", "Hahsler (2015)";
    Coverage ["coverage", "antecedent_support"] Benefit = x / n;
        "The share of rows to which the rule applies",
        "x / n", "0 to 1",
        "NaN with no rows", "Agrawal, Imielinski and Swami (1993)";
    DifferenceOfConfidence ["difference_of_confidence", "doc"] Benefit = det / (x * (n - x));
        "The rate of Y with X less its rate without",
        "a/x − c/(n − x)", "−1 to 1",
        "NaN if x = 0 or x = n", "Hofmann and Wilhelm (2001)";
    FisherP ["fisher_p", "fishers_exact_test"] Cost = hypergeometric::tails(table).1;
        "The one-sided p-value of Fisher's exact test",
        "P(A ≥ a), for hypergeometric A", "0 to 1",
        "1 if a side is in no row or in all; 0 below about 1e-308", "Hahsler and Hornik (2007)";
    Gini ["gini"] Benefit = 2.0 * det * det / (n * n * x * (n - x));
        "The fall in Y's Gini impurity on splitting by X",
        "2·(a·d − b·c)² / (n²·x·(n − x))", "0 to 1/2",
        "NaN if x = 0 or x = n", "Tan, Kumar and Srivastava (2004)";
    HyperConfidence ["hyper_confidence"] Benefit = hypergeometric::tails(table).0;
        "The chance of meeting less often than seen",
        "P(A < a), for hypergeometric A", "0 to 1",
        "0 if a side is in no row or in all", "Hahsler and Hornik (2007)";
    HyperLift ["hyper_lift"] Benefit = a / hypergeometric::quantile(table, 0.99);
        "The count over the 99% quantile of the count by chance",
        "a / Q₀.₉₉(A), for hypergeometric A", "0 to ∞",
        "∞ if the quantile is 0; NaN if a = 0 as well", "Hahsler and Hornik (2007)";
    Imbalance ["imbalance"] Cost = (x - y).abs() / (x + c);
        "How unequal the two sides' counts are",
        "abs(x − y) / (a + b + c)", "0 to 1",
        "NaN if x = y = 0", "Wu, Chen and Han (2010)";
    ImplicationIndex ["implication_index"] Cost = -det / (n * x * (n - y)).sqrt();
        "Counterexamples above chance, standardised",
        "(b − e) / √e, with e = x·(n − y)/n", "−∞ to ∞",
        "NaN if x = 0 or y = n", "Gras (1996)";
    Importance ["importance"] Benefit = ((a + 1.0) * (n - x + 2.0) / ((x + 2.0) * (c + 1.0))).log10();
        "The log of the smoothed relative risk",
        "log₁₀((a + 1)/(x + 2) · (n − x + 2)/(c + 1))", "−∞ to ∞",
        "always finite", "Microsoft Analysis Services";
    Jaccard ["jaccard"] Benefit = a / (x + c);
        "Rows with both sides, among rows with either",
        "a / (a + b + c)", "0 to 1",
        "NaN if x = y = 0", "Tan, Kumar and Srivastava (2004)";
    JMeasure ["j_measure"] Benefit = table.surprise()[..2].iter().sum::<f64>() / n;
        "The information that X carries about Y, in nats",
        "(a·ln(a·n/(x·y)) + b·ln(b·n/(x·(n − y)))) / n", "0 to 1/e",
        "an empty cell adds 0; NaN with no rows", "Smyth and Goodman (1991)";
    Kappa ["kappa"] Benefit = 2.0 * det / (x * (n - y) + y * (n - x));
        "Cohen's agreement beyond chance",
        "2·(a·d − b·c) / (x·(n − y) + y·(n − x))", "−1 to 1",
        "NaN if x = y = 0 or x = y = n", "Tan, Kumar and Srivastava (2004)";
    Klosgen ["klosgen"] Benefit = (a / n).sqrt() * det / (x * n);
        "Added value, weighted by the root of support",
        "√(a/n) · (a/x − y/n)", "−1 to 1",
        "NaN if x = 0", "Tan, Kumar and Srivastava (2004)";
    Kulczynski ["kulczynski"] Benefit = (a / x + a / y) / 2.0;
        "The mean of the two confidences",
        "(a/x + a/y) / 2", "0 to 1",
        "NaN if x = 0 or y = 0", "Wu, Chen and Han (2010)";
    Lambda ["lambda"] Benefit = (a.max(b) + c.max(d) - y.max(n - y)) / y.min(n - y);
        "The share of errors in guessing Y that X saves",
        "(max(a, b) + max(c, d) − max(y, n − y)) / min(y, n − y)", "0 to 1",
        "NaN if y = 0 or y = n", "Tan, Kumar and Srivastava (2004)";
    Laplace ["laplace"] Benefit = (a + 1.0) / (x + 2.0);
        "Confidence, drawn towards a half when rows are few",
        "(a + 1) / (x + 2)", "0 to 1",
        "1/2 if x = 0", "Tan, Kumar and Srivastava (2004)";
    LeastContradiction ["least_contradiction"] Benefit = (a - b) / y;
        "Examples less counterexamples, per row with Y",
        "(a − b) / y", "−∞ to 1",
        "−∞ if y = 0; NaN if x = 0 as well", "Azé and Kodratoff (2004)";
    Lerman ["lerman"] Benefit = det / (n * x * y).sqrt();
        "Examples above chance, standardised",
        "(a − e) / √e, with e = x·y/n", "−∞ to ∞",
        "NaN if x = 0 or y = 0", "Lerman (1981)";
    Leverage ["leverage"] Benefit = det / (n * n);
        "Support above chance",
        "a/n − x·y/n²", "−1/4 to 1/4",
        "0 if independent; NaN with no rows", "Piatetsky-Shapiro (1991)";
    MaxConfidence ["max_confidence"] Benefit = a / x.min(y);
        "The greater of the two confidences",
        "a / min(x, y)", "0 to 1",
        "NaN if x = 0 or y = 0", "Tan, Kumar and Srivastava (2004)";
    MutualInformation ["mutual_information"] Benefit = table.surprise().iter().sum::<f64>() / information(x, n).min(information(y, n));
        "Shared information, over the lesser entropy of the sides",
        "I(X; Y) / min(H(X), H(Y))", "0 to 1",
        "an empty cell adds 0; NaN if a side is in no row or in all", "Tan, Kumar and Srivastava (2004)";
    OddsRatio ["odds_ratio"] Benefit = a * d / (b * c);
        "The odds of Y with X, over its odds without",
        "a·d / (b·c)", "0 to ∞",
        "∞ if b·c = 0; NaN if a·d = 0 as well", "Tan, Kumar and Srivastava (2004)";
    Phi ["phi"] Benefit = det / (x * y * (n - x) * (n - y)).sqrt();
        "Pearson's correlation of the two sides",
        "(a·d − b·c) / √(x·y·(n − x)·(n − y))", "−1 to 1",
        "NaN if a side is in no row or in all", "Tan, Kumar and Srivastava (2004)";
    Ralambondrainy ["ralambondrainy"] Cost = b / n;
        "The share of rows that are counterexamples",
        "b / n", "0 to 1",
        "NaN with no rows", "Diatta, Ralambondrainy and Totohasina (2007)";
    RelativeLinkage ["relative_linkage", "rld"] Benefit = det / (det + n * if det > 0.0 { b.min(c) } else { -a.min(d) });
        "The departure from independence, over the most that the margins allow",
        "D / (D + min(b, c)) if D > 0, else D / (D − min(a, d)), with D = (a·d − b·c)/n", "0 to 1",
        "NaN if a side is in no row or in all", "Kenett and Salini (2008)";
    RelativeRisk ["relative_risk"] Benefit = a * (n - x) / (x * c);
        "The rate of Y with X, over its rate without",
        "(a/x) / (c/(n − x))", "0 to ∞",
        "∞ if c = 0; NaN if x = 0, x = n or y = 0", "Sistrom and Garvan (2004)";
    Representativity ["representativity"] Benefit = n / (n + table.unknown());
        "The share of rows in which the rule's attributes are known",
        "n / (n + unknown)", "0 to 1",
        "1 with no missing cells; NaN with no rows at all", "mlxtend";
    RulePowerFactor ["rule_power_factor"] Benefit = a * a / (n * x);
        "Support times confidence",
        "a² / (n·x)", "0 to 1",
        "NaN if x = 0", "Ochin, Kumar and Joshi (2016)";
    Sebag ["sebag"] Benefit = a / b;
        "Examples per counterexample",
        "a / b", "0 to ∞",
        "∞ if b = 0; NaN if x = 0", "Sebag and Schoenauer (1988)";
    StandardisedLift ["standardised_lift", "std_lift"] Benefit = standardised_lift(table);
        "Where lift lies between the least and most that the margins allow",
        "(a − l) / (min(x, y) − l), with l = max(x + y − n, 1)", "0 to 1",
        "1 if the margins allow one value; 0 if a = 0", "McNicholas, Murphy and O'Regan (2008)";
    VaryingLiaison ["varying_liaison"] Benefit = det / (x * y);
        "Lift less one",
        "a·n / (x·y) − 1", "−1 to ∞",
        "NaN if x = 0 or y = 0", "Bernard and Charron (1996)";
    YuleQ ["yule_q"] Benefit = det / (a * d + b * c);
        "The odds ratio, mapped to a correlation's range",
        "(a·d − b·c) / (a·d + b·c)", "−1 to 1",
        "1 if b·c = 0; NaN if a·d = 0 as well", "Tan, Kumar and Srivastava (2004)";
    YuleY ["yule_y"] Benefit = det / ((a * d).sqrt() + (b * c).sqrt()).powi(2);
        "The root of the odds ratio, mapped to a correlation's range",
        "(√(a·d) − √(b·c)) / (√(a·d) + √(b·c))", "−1 to 1",
        "1 if b·c = 0; NaN if a·d = 0 as well", "Tan, Kumar and Srivastava (2004)";
    Zhang ["zhang", "zhangs_metric"] Benefit = det / (a * (n - x)).max(c * x).max(1.0);
        "Association or dissociation, on one scale",
        "(a·d − b·c) / max(a·(n − x), c·x)", "−1 to 1",
        "0 if independent, or if a side is in no row or in all", "Zhang (2000), as in mlxtend";
}

#[inline(always)]
fn letters(table: &Contingency) -> [f64; 8] {
    let t = table;
    [t.both(), t.x_only(), t.y_only(), t.neither(), t.x(), t.y(), t.rows(), t.determinant()]
}

/// The entropy of a side that is in `count` of the `rows`, times `rows`.
fn information(count: f64, rows: f64) -> f64 {
    let term = |part: f64| if part > 0.0 { part * ((rows - part) / part).ln_1p() } else { 0.0 };
    term(count) + term(rows - count)
}

fn standardised_lift(table: &Contingency) -> f64 {
    let least = (table.x() + table.y() - table.rows()).max(1.0);
    let most = table.x().min(table.y());
    if table.both() == 0.0 {
        0.0
    } else if most == least {
        1.0
    } else {
        (table.both() - least) / (most - least)
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Metric {
    type Err = RuleError;

    fn from_str(given: &str) -> Result<Self, RuleError> {
        let plain = |name: &str| name.replace(['_', '-', ' '], "").to_lowercase();
        let wanted = plain(given);
        let is_named =
            |metric: &Metric| metric.definition().names.iter().any(|n| plain(n) == wanted);
        let found = Metric::ALL.iter().copied().find(is_named);
        found.ok_or_else(|| RuleError::UnknownMeasure { given: given.into() })
    }
}
