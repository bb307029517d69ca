use crate::Label;

/// Why curves could not be read, learnt from or judged.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TransferError {
    /// Two things that must be equally many are not.
    #[error("expected {expected} {what}, but got {found}")]
    Count {
        /// What was counted.
        what: &'static str,
        /// How many were needed.
        expected: usize,
        /// How many came.
        found: usize,
    },
    /// A model's arithmetic overflowed, as that of a damaged one can.
    #[error("the model gives this run no score, so it is damaged; fit it again")]
    NoScore,
    /// A curve is too short to have a shape.
    #[error("a curve needs values at 2 or more times, and this one has {found}")]
    TooFewValues {
        /// The number of values that are present.
        found: usize,
    },
    /// A number is infinite, too large to square, or NaN where no gap is allowed.
    #[error("{what} {index} is {value:e}; it must be a number between -1e100 and 1e100")]
    NotFinite {
        /// What the number stands for.
        what: &'static str,
        /// Its position, from 0.
        index: usize,
        /// The number.
        value: f64,
    },
    /// A curve has two values at one time.
    #[error("time {time} has two different values; give each run its own name, or finer times")]
    RepeatedTime {
        /// The time.
        time: f64,
    },
    /// A curve would take too many points at the rate of the others.
    #[error(
        "a curve lasts {duration}, over {limit} times the usual step of {step}; \
         check that all runs use one unit of time, and look for a stray time"
    )]
    TooLong {
        /// How long the curve lasts.
        duration: f64,
        /// The step of the labelled curves.
        step: f64,
        /// The most points a curve may take.
        limit: usize,
    },
    /// A domain has too few runs of a class.
    #[error("{place} has {found} labelled {class} runs, and needs {needed} or more; label more")]
    TooFewRuns {
        /// The domain or domains.
        place: String,
        /// The class that is short.
        class: Label,
        /// How many it has.
        found: usize,
        /// How many it needs.
        needed: usize,
    },
    /// A classifier was given one class.
    #[error("no training sample is {missing}; this method needs both classes")]
    OneClass {
        /// The class with no sample of positive weight.
        missing: Label,
    },
    /// A method that transfers was given nothing to transfer from.
    #[error("this method needs a source domain with labelled runs; add one")]
    NoSource,
    /// No domain has this name.
    #[error("there is no domain {name:?}; choose from: {}", known.join(", "))]
    UnknownDomain {
        /// The name asked for.
        name: String,
        /// The names there are.
        known: Vec<String>,
    },
    /// The target was also named as a source, so its test labels would be learnt from.
    #[error("{name:?} is the target, so it cannot be a source too; leave it out of the sources")]
    TargetIsSource {
        /// The domain.
        name: String,
    },
    /// A word is not one of those allowed.
    #[error("{given:?} is not a {what}; choose from: {}", known.join(", "))]
    UnknownName {
        /// What the word should name.
        what: &'static str,
        /// The word.
        given: String,
        /// The words allowed.
        known: Vec<&'static str>,
    },
    /// A setting is out of its range.
    #[error("{name} is {given}; it must be {expected}")]
    Setting {
        /// The setting.
        name: &'static str,
        /// Its value.
        given: f64,
        /// What is allowed.
        expected: String,
    },
    /// The model learnt nothing that another domain could use.
    #[error("limits hold nothing to adapt; fit them on the new domain's normal runs instead")]
    NotAdaptable,
}

impl TransferError {
    pub(crate) fn setting(name: &'static str, given: f64, expected: impl Into<String>) -> Self {
        TransferError::Setting { name, given, expected: expected.into() }
    }
}
