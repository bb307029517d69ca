//! What can go wrong.

use crate::Metric;

/// Why rules could not be found, measured or ranked.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum RuleError {
    #[error("{setting} {given} is outside [0, 1]; give a fraction, such as 0.8 for 80%")]
    NotAFraction { setting: &'static str, given: f64 },
    #[error("the limit on {measure} is NaN; give a number")]
    UndefinedLimit { measure: String },
    #[error("no side has at least {min} and at most {max} items; allow a length of 1 or more")]
    NoSuchLength { min: usize, max: usize },
    #[error("there is no measure named {given:?}; the measures are {}", metric_names())]
    UnknownMeasure { given: String },
    #[error("the data has no item or attribute named {label:?}; check its spelling")]
    UnknownItem { label: String },
    #[error("the item {label:?} is required on a side where it cannot be; drop one constraint")]
    ConflictingSides { label: String },
    #[error("the itemsets were not mined from these transactions; pass the ones they came from")]
    ForeignItemsets,
    #[error(
        "the count of {{{items}}} is not among the itemsets; mine all frequent itemsets or the \
         closed ones, or search with the transactions, so that it can be recounted"
    )]
    MissingCount { items: String },
    #[error(
        "of {rows} rows, {x} cannot hold one side, {y} the other and {both} both; \
         take all four counts from the same data"
    )]
    ImpossibleCounts { both: u64, x: u64, y: u64, rows: u64 },
    #[error(
        "rule {number} is malformed; give two non-empty sides of distinct items from the catalogue"
    )]
    MalformedRule { number: usize },
    #[error(
        "an itemset of {length} items splits in more than {limit} ways; set a maximum length for \
         the itemsets or for the consequent"
    )]
    TooManySplits { length: usize, limit: usize },
    #[error(
        "there are more than {limit} rules, too many to hold; raise the minimum support or \
         confidence, shorten the consequent, keep only the top ones, count or stream them, or \
         raise the limit"
    )]
    TooManyRules { limit: usize },
    #[error(
        "the search is explosive: it would find more than {ceiling:e} rules; raise the minimum \
         support or confidence, set a maximum length, or allow only one item in the consequent"
    )]
    Explosive { ceiling: u64 },
    #[error(
        "out of memory with {count} {what}; raise the minimum support, set a maximum length, or \
         allow more memory"
    )]
    OutOfMemory { count: usize, what: &'static str },
    #[error("there is nothing to rank by; give at least one measure")]
    NoMeasures,
    #[error("column {column} has {found} values where the first has {expected}; give one per row")]
    RaggedColumns { column: usize, found: usize, expected: usize },
}

fn metric_names() -> String {
    Metric::ALL.iter().map(Metric::to_string).collect::<Vec<_>>().join(", ")
}

pub(crate) fn checked_fraction(setting: &'static str, given: f64) -> Result<f64, RuleError> {
    let valid = (0.0..=1.0).contains(&given);
    if valid { Ok(given) } else { Err(RuleError::NotAFraction { setting, given }) }
}
