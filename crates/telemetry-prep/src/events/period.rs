//! The calendar's periods.

use jiff::civil::{Date, DateTime};
use jiff::{SignedDuration, Span, ToSpan};

const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);

/// A period of the calendar, on the log's own wall clock.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Period {
    /// From the full hour.
    Hour,
    /// From midnight.
    Day,
    /// From Monday.
    Week,
    /// From the first of the month.
    Month,
    /// From 1 January, April, July or October.
    Quarter,
    /// From 1 January.
    Year,
}

impl Period {
    fn length(self) -> Span {
        match self {
            Period::Hour => 1.hour(),
            Period::Day => 1.day(),
            Period::Week => 1.week(),
            Period::Month => 1.month(),
            Period::Quarter => 3.months(),
            Period::Year => 1.year(),
        }
    }

    /// The start of the period that holds `time`, and of each after it, in seconds since 1970.
    /// `None` if `time` is beyond the calendar.
    pub(super) fn starts(self, time: f64) -> Option<impl Iterator<Item = f64>> {
        let moment = EPOCH.checked_add(SignedDuration::from_secs(time.floor() as i64)).ok()?;
        let date = moment.date();
        let first = match self {
            Period::Hour | Period::Day => date,
            Period::Week => date.checked_sub(date.weekday().to_monday_zero_offset().days()).ok()?,
            Period::Month => date.first_of_month(),
            Period::Quarter => Date::new(date.year(), (date.month() - 1) / 3 * 3 + 1, 1).ok()?,
            Period::Year => date.first_of_year(),
        };
        let first = first.at(if self == Period::Hour { moment.hour() } else { 0 }, 0, 0, 0);
        let starts =
            std::iter::successors(Some(first), move |start| start.checked_add(self.length()).ok());
        Some(starts.map(|start| start.duration_since(EPOCH).as_secs() as f64))
    }
}
