//! The units of a time written as a plain number.

use super::DAY;
use crate::PrepError;
use crate::named::named;

/// What a time written as a plain number counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TimeUnit {
    /// `ns`
    Nanoseconds,
    /// `us`
    Microseconds,
    /// `ms`
    Milliseconds,
    /// `s`
    Seconds,
    /// `min`
    Minutes,
    /// `h`
    Hours,
    /// `d`
    Days,
    /// `serial`: a spreadsheet's date, in days since 1899-12-30.
    SerialDate,
}

impl TimeUnit {
    pub(crate) fn per_second(self) -> f64 {
        match self {
            TimeUnit::Nanoseconds => 1e9,
            TimeUnit::Microseconds => 1e6,
            TimeUnit::Milliseconds => 1e3,
            TimeUnit::Seconds => 1.0,
            TimeUnit::Minutes => 1.0 / 60.0,
            TimeUnit::Hours => 1.0 / 3600.0,
            TimeUnit::Days | TimeUnit::SerialDate => 1.0 / DAY,
        }
    }

    /// The number that stands for 0 s.
    pub(crate) fn zero(self) -> f64 {
        if self == TimeUnit::SerialDate { 25_569.0 } else { 0.0 }
    }

    /// Converts a time in this unit to seconds.
    pub fn to_seconds(self, time: f64) -> f64 {
        match self {
            TimeUnit::Minutes => time * 60.0,
            TimeUnit::Hours => time * 3600.0,
            TimeUnit::Days => time * DAY,
            // Spreadsheets keep milliseconds; the rest is rounding error.
            TimeUnit::SerialDate => ((time - self.zero()) * DAY * 1e3).round() / 1e3,
            _ => time / self.per_second(),
        }
    }
}

named! {
    TimeUnit, "the time unit", "one of ns, us, ms, s, min, h, d and serial",
    Nanoseconds = "nanoseconds" | "ns" | "nanos" | "nanosecond",
    Microseconds = "microseconds" | "us" | "µs" | "μs" | "usec" | "micros" | "microsecond",
    Milliseconds = "milliseconds" | "ms" | "msec" | "millis" | "millisecond" | "毫秒",
    Seconds = "seconds" | "s" | "sec" | "secs" | "second" | "秒",
    Minutes = "minutes" | "min" | "mins" | "minute",
    Hours = "hours" | "h" | "hr" | "hrs" | "hour",
    Days = "days" | "d" | "day",
    SerialDate = "spreadsheet dates" | "serial",
}

/// Reads a duration such as `90`, `250ms`, `1.5h` or `2w` as seconds.
///
/// ```
/// assert_eq!(telemetry_prep::parse_duration("1.5 min"), Ok(90.0));
/// ```
///
/// # Errors
/// If it is not a number above zero, followed by a [`TimeUnit`], `w` for weeks, or nothing.
pub fn parse_duration(text: &str) -> Result<f64, PrepError> {
    let number = text.trim().trim_end_matches(char::is_alphabetic);
    let seconds =
        number.trim().parse::<f64>().ok().and_then(|count| match &text.trim()[number.len()..] {
            "" => Some(count),
            "m" => Some(count * 60.0),
            "w" | "week" | "weeks" => Some(count * 7.0 * DAY),
            unit => unit
                .parse()
                .ok()
                .filter(|&unit| unit != TimeUnit::SerialDate)
                .map(|unit: TimeUnit| unit.to_seconds(count)),
        });
    let expected = "a length of time above 0, such as 90, 250ms, 15min, 1.5h, 7d or 2w";
    seconds
        .filter(|seconds| *seconds > 0.0 && seconds.is_finite())
        .ok_or_else(|| PrepError::setting("the duration", text, expected))
}
