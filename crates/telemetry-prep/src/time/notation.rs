//! How an input writes its times.

use jiff::{Timestamp, tz::Offset};

use super::{DateOrder, Stamp, TimeUnit};

/// How an input writes its times, so that results can be printed the same way.
///
/// Inside the crate every time is a number of seconds. Calendar times count from 1970-01-01, in
/// UTC if the input names a zone and on its own wall clock otherwise.
///
/// ```
/// use telemetry_prep::TimeNotation;
///
/// assert_eq!(TimeNotation::SECONDS.format(12.5), "12.5");
/// assert_eq!(TimeNotation::calendar().format(86_400.25), "1970-01-02 00:00:00.25");
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct TimeNotation(Style);

#[derive(Debug, Clone, PartialEq)]
enum Style {
    /// A count from a start, which the input may give as a date.
    Number(TimeUnit, Option<f64>),
    Calendar(Spelling),
}

/// The spelling of a date and time.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Spelling {
    /// The `strftime` pattern up to the fraction of a second.
    pub(crate) pattern: String,
    /// The least number of digits in the fraction.
    pub(crate) digits: usize,
    /// The `strftime` pattern after the fraction.
    pub(crate) suffix: String,
    /// The order of day and month, if the input's dates could be read another way.
    pub(crate) order: Option<DateOrder>,
    /// Seconds east of UTC, if the input names a zone.
    pub(crate) offset: Option<i32>,
}

impl TimeNotation {
    /// A plain number of seconds.
    pub const SECONDS: Self = TimeNotation(Style::Number(TimeUnit::Seconds, None));

    /// Dates such as `2025-01-31 14:05:00`.
    pub fn calendar() -> Self {
        Self::patterned("%Y-%m-%d %H:%M:%S")
    }

    /// Dates in a `strftime` pattern, with no zone.
    pub(crate) fn patterned(pattern: &str) -> Self {
        let (pattern, suffix) = (pattern.into(), String::new());
        Self::spelled(Spelling { pattern, digits: 0, suffix, order: None, offset: None })
    }

    pub(crate) fn spelled(spelling: Spelling) -> Self {
        TimeNotation(Style::Calendar(spelling))
    }

    pub(crate) fn in_unit(unit: TimeUnit) -> Self {
        TimeNotation(Style::Number(unit, None))
    }

    /// Dates such as `2025-01-31T14:05:00Z`.
    #[cfg(feature = "tdms")]
    pub(crate) fn utc() -> Self {
        let pattern = "%Y-%m-%dT%H:%M:%S".to_owned();
        Self::spelled(Spelling {
            pattern,
            digits: 0,
            suffix: "Z".into(),
            order: None,
            offset: Some(0),
        })
    }

    /// Says on which date, in seconds since 1970, plain numbers start to count. They can then be
    /// merged with times that are dates.
    #[must_use]
    pub(crate) fn with_start(self, start: Option<f64>) -> Self {
        match self.0 {
            Style::Number(unit, _) => {
                TimeNotation(Style::Number(unit, start.filter(|start| start.is_finite())))
            }
            Style::Calendar(_) => self,
        }
    }

    /// The seconds to add to times in this notation, so that they mean the same in `other`. Where
    /// only one names its zone, both are taken to show the same wall clock.
    pub(crate) fn shift_onto(&self, other: &TimeNotation) -> f64 {
        let wall_clock = |notation: &TimeNotation| match &notation.0 {
            Style::Number(_, start) => *start,
            Style::Calendar(_) => Some(notation.offset().unwrap_or(0.0)),
        };
        let zoned = self.offset().is_some() && other.offset().is_some();
        wall_clock(self)
            .zip(wall_clock(other))
            .filter(|_| !zoned)
            .map_or(0.0, |(own, other)| own - other)
    }

    pub(crate) fn has_dates(&self) -> bool {
        self.is_calendar() && !self.is_time_of_day()
    }

    pub(crate) fn format_span(&self, start: f64, end: f64) -> String {
        format!("{} to {}", self.format(start), self.format(end))
    }

    pub(crate) fn unit(&self) -> Option<TimeUnit> {
        if let Style::Number(unit, _) = self.0 { Some(unit) } else { None }
    }

    /// This notation's date followed by the time of day in `clock`.
    pub(crate) fn followed_by(&self, clock: &TimeNotation) -> Option<TimeNotation> {
        let (date, clock) = (self.spelling()?, clock.spelling()?);
        let day = date.pattern.split([' ', 'T']).take_while(|part| !part.contains("%M"));
        let pattern = day.chain([&*clock.pattern]).collect::<Vec<_>>().join(" ");
        Some(Self::spelled(Spelling { pattern, order: date.order, ..clock.clone() }))
    }

    pub(crate) fn date_order(&self) -> Option<DateOrder> {
        self.spelling()?.order
    }

    fn spelling(&self) -> Option<&Spelling> {
        match &self.0 {
            Style::Calendar(spelling) => Some(spelling),
            Style::Number(..) => None,
        }
    }

    /// Whether times are written like `14:05:00`, with no date.
    pub(crate) fn is_time_of_day(&self) -> bool {
        self.spelling().is_some_and(|spelling| !spelling.pattern.contains(['y', 'Y']))
    }

    /// The seconds by which the input's wall clock is ahead of UTC, if it names a zone.
    pub(crate) fn offset(&self) -> Option<f64> {
        self.spelling()?.offset.map(f64::from)
    }

    /// Reads one time in this notation, such as the start of a window, as seconds. A date without
    /// a zone is taken in the input's zone.
    pub fn parse(&self, text: &str) -> Option<f64> {
        match (&self.0, Stamp::parse(text.trim())) {
            (_, Some(stamp)) => {
                let shift = if stamp.is_zoned() { None } else { self.offset() };
                Some(stamp.seconds(self.date_order())? - shift.unwrap_or(0.0))
            }
            (Style::Number(unit, _), None) => {
                let number = text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
                Some(unit.to_seconds(number?))
            }
            (Style::Calendar(_), None) => None,
        }
    }

    /// Whether times are written as dates or times of day, rather than as plain numbers.
    pub fn is_calendar(&self) -> bool {
        matches!(self.0, Style::Calendar(_))
    }

    /// Writes a time, given in seconds, in this notation.
    pub fn format(&self, seconds: f64) -> String {
        match &self.0 {
            Style::Number(unit, _) => plain(seconds * unit.per_second() + unit.zero()),
            Style::Calendar(spelling) => spelling.format(seconds).unwrap_or_else(|| plain(seconds)),
        }
    }
}

impl Default for TimeNotation {
    fn default() -> Self {
        Self::SECONDS
    }
}

/// Fifteen significant digits drop the rounding error of a sum or a change of unit.
pub(crate) fn plain(number: f64) -> String {
    // Microseconds since 1970, and long serial numbers, need sixteen.
    let decimals = if number.abs() >= 1e9 { 15 } else { 14 };
    let exact = number.abs() >= 1e15 || number.fract() == 0.0;
    let rounded = if exact { None } else { format!("{number:.decimals$e}").parse().ok() };
    (rounded.unwrap_or(number) + 0.0).to_string()
}

impl Spelling {
    fn format(&self, seconds: f64) -> Option<String> {
        // An f64 holds a present-day date to a quarter of a microsecond.
        let micros = Some((seconds * 1e6).round()).filter(|micros| micros.is_finite())? as i64;
        let whole = Timestamp::from_second(micros.div_euclid(1_000_000)).ok()?;
        let civil = Offset::from_seconds(self.offset.unwrap_or(0)).ok()?.to_datetime(whole);
        let mut text = jiff::fmt::strtime::format(&self.pattern, civil).ok()?;
        let fraction = format!("{:06}", micros.rem_euclid(1_000_000));
        let fraction = fraction.trim_end_matches('0');
        // A time between the input's own ticks needs fields that the input leaves out.
        if !self.pattern.contains("%M")
            && (civil.time() != jiff::civil::Time::MIN || !fraction.is_empty())
        {
            text += &civil.strftime(" %H:%M:%S").to_string();
        } else if !self.pattern.contains("%S") && (civil.second() != 0 || !fraction.is_empty()) {
            text += &civil.strftime(":%S").to_string();
        }
        if self.digits > 0 || !fraction.is_empty() {
            text += &format!(".{fraction:0<0$}", self.digits);
        }
        Some(text + &jiff::fmt::strtime::format(&self.suffix, civil).ok()?)
    }
}
