//! What can go wrong.

use telemetry_prep::PrepError;

/// An input or a setting that cannot be used.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum AssocError {
    /// A setting is out of range.
    #[error("{name} is {given}; it must be {expected}")]
    Setting {
        /// The setting.
        name: &'static str,
        /// The value given.
        given: f64,
        /// The values it may take.
        expected: &'static str,
    },
    /// A channel that was asked for, or that the model knows, is not in the recording.
    #[error("the recording has no channel {name:?}; check its spelling against the header")]
    NoSuchChannel {
        /// The channel's name.
        name: String,
    },
    /// A column that was to give commands does not hold states.
    #[error("channel {name:?} has over {limit} distinct values; commands need a discrete column")]
    NotDiscrete {
        /// The channel's name.
        name: String,
        /// The most states that a column of commands may have.
        limit: usize,
    },
    /// A chunk, or a command, is earlier than frames that were already pushed.
    #[error("{what} at {time} s came after the frame at {latest} s; push in order of time")]
    OutOfOrder {
        /// What came late: a frame or a command.
        what: &'static str,
        /// Its time in seconds.
        time: f64,
        /// The time of the latest frame pushed before it.
        latest: f64,
    },
    /// A run is sampled at a very different rate from the runs that the model was learned from.
    #[error(
        "the recording has a frame every {} s, and the model one every {} s; check the time unit, or learn at this rate", *period as f32, *learned as f32
    )]
    OtherPeriod {
        /// The recording's seconds between frames.
        period: f64,
        /// The model's.
        learned: f64,
    },
    /// The recording and the command log do not fit together.
    #[error(transparent)]
    Prep(#[from] PrepError),
}

/// Passes `given` on if it is `valid`.
pub(crate) fn checked<T>(
    name: &'static str,
    given: T,
    shown: f64,
    valid: bool,
    expected: &'static str,
) -> Result<T, AssocError> {
    if valid { Ok(given) } else { Err(AssocError::Setting { name, given: shown, expected }) }
}
