//! What can go wrong.

use crate::Transactions;

/// A row that cannot be added to [`Transactions`]. Rows count from 1.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum TransactionsError {
    #[error("row {row} has weight 0; give a weight of at least 1, or leave the row out")]
    ZeroWeight { row: usize },
    #[error(
        "at row {row} the weights add up to more than {}; scale them down or mine a sample",
        Transactions::MAX_WEIGHT
    )]
    TooHeavy { row: usize },
    #[error("row {row} holds item {item}, which is not in the catalogue; intern its label first")]
    ForeignItem { row: usize, item: u32 },
}

/// A setting that makes no sense.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum QueryError {
    #[error("minimum support {given} is outside (0, 1]; give a fraction, such as 0.05 for 5%")]
    SupportOutOfRange { given: f64 },
    #[error("minimum all-confidence {given} is outside [0, 1]; give a fraction, such as 0.5")]
    AllConfidenceOutOfRange { given: f64 },
    #[error("{setting} is 0; give at least 1")]
    Zero { setting: &'static str },
    #[error("minimum length {min} is above maximum length {max}; lower one or raise the other")]
    CrossedLengths { min: usize, max: usize },
    #[error(
        "there is no shard {given}; write I/N with 1 ≤ I ≤ N ≤ {}, such as 2/8",
        crate::Shard::MAX_PARTS
    )]
    NoSuchShard { given: String },
}

/// Why a search gave no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum MineError {
    #[error("no transaction holds an item named {label:?}; check its spelling")]
    UnknownItem { label: String },
    #[error("the item {label:?} is both required and excluded; drop one of the two")]
    RequiredAndExcluded { label: String },
    #[error(
        "there are more than {limit} itemsets, too many to collect; raise the minimum support, \
         set a maximum length, ask for closed, maximal or top-k itemsets, count or stream them, \
         or raise the limit"
    )]
    TooManyItemsets { limit: u64 },
    #[error(
        "there are 2^128 itemsets or more, too many to count; raise the minimum support, set a \
         maximum length, or ask for closed or maximal itemsets"
    )]
    CountOverflow,
    #[error(
        "the search is explosive: its size is about {size:.0e} itemsets or more, and the ceiling \
         is {ceiling:e}; raise the minimum support, set a maximum length, or ask for closed, \
         maximal or top-k itemsets"
    )]
    Explosive { size: f64, ceiling: u64 },
    #[error("{what} would pass this miner's limit of {limit}; {remedy}")]
    TooLarge { what: &'static str, limit: u64, remedy: &'static str },
    #[error("the search was cancelled")]
    Cancelled,
    #[error("cannot write the itemsets")]
    Write(#[source] std::io::Error),
}
