//! What can be wrong with data in memory, or with a setting.

/// Data or a setting that a preparation step cannot use.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum PrepError {
    /// A time is NaN or infinite.
    #[error("the time at index {index} is {time}; every time must be a finite number")]
    TimeNotFinite { index: usize, time: f64 },
    /// A clock runs backwards.
    #[error("time falls from {previous} to {time} at frame {frame}; sort the frames by time")]
    TimeOutOfOrder { frame: usize, previous: f64, time: f64 },
    /// A column is longer or shorter than the others.
    #[error("{name:?} has {length} values where {expected} are needed, one for each row")]
    LengthMismatch { name: String, length: usize, expected: usize },
    /// Two columns share a name.
    #[error("two columns are named {name:?}; rename one of them")]
    DuplicateName { name: String },
    /// A setting is out of its range.
    #[error("{name} is {given}, but it must be {expected}")]
    Setting { name: &'static str, given: String, expected: &'static str },
    /// A table lacks a column.
    #[error("{origin} has no column {name:?}; its columns are {available}")]
    NoSuchColumn { origin: String, name: String, available: String },
    /// A cell does not hold what its column needs.
    #[error("{place}: {value:?} in column {column:?} {problem}")]
    BadCell { place: String, column: String, value: String, problem: &'static str },
    /// A result would be larger than this crate makes.
    #[error("{what} would number {size}, and the limit is {limit}; {remedy}")]
    TooLarge { what: &'static str, size: u64, limit: u64, remedy: &'static str },
    /// A result would not fit in the memory that this process may use.
    #[error(
        "{what} would number {size} and need {megabytes} MB, which is over this process's memory \
            limit; {remedy}"
    )]
    OutOfMemory { what: &'static str, size: u64, megabytes: u64, remedy: &'static str },
    /// There are more baskets than can be held.
    #[error(transparent)]
    Transactions(#[from] itemset_core::TransactionsError),
    /// Sources that should be merged do not overlap.
    #[error(
        "one recording runs from {one} and another from {other}; merge only those of one run, \
            in the same time unit and zone"
    )]
    NoCommonTime { one: String, other: String },
    /// Maintenance cycles were asked of assets that have none.
    #[error(
        "no asset has both events and maintenance: events are of {events}, and maintenance is \
            of {maintenance}; name the assets alike in both, or group by a period, a window or \
            a gap"
    )]
    NoMaintenance { events: String, maintenance: String },
    /// Commands and frames have no time in common.
    #[error(
        "the commands run from {commands}, outside the recording's time, {recording}; \
         give the log of this recording, in the same time unit and zone"
    )]
    CommandsOutsideRecording { commands: String, recording: String },
}

impl PrepError {
    pub(crate) fn setting(
        name: &'static str,
        given: impl ToString,
        expected: &'static str,
    ) -> Self {
        PrepError::Setting { name, given: given.to_string(), expected }
    }
}

/// Passes a finite number above zero.
pub(crate) fn positive(name: &'static str, given: f64) -> Result<f64, PrepError> {
    if given > 0.0 && given.is_finite() {
        Ok(given)
    } else {
        Err(PrepError::setting(name, given, "a finite number above 0"))
    }
}

/// The first few names, for a message.
pub(crate) fn listed<T: std::fmt::Display>(
    names: impl IntoIterator<Item = T>,
    most: usize,
) -> String {
    let mut names = names.into_iter();
    let shown: Vec<String> = names.by_ref().take(most).map(|name| name.to_string()).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// `1 row` or `2 rows`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
