//! Dates and times of day, however they are spelled.

use jiff::civil::Date;

use super::{Spelling, TimeNotation};
use crate::named::named;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// The order of the fields in a date such as `10/11/25`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum DateOrder {
    /// `dmy`: 10 November 2025.
    DayFirst,
    /// `mdy`: 11 October 2025.
    MonthFirst,
    /// `ymd`: 25 November 2010.
    YearFirst,
}

named! {
    DateOrder, "the date order", "dmy, mdy or ymd",
    DayFirst = "dmy",
    MonthFirst = "mdy",
    YearFirst = "ymd",
}

/// How a stamp was written. The shapes of a column merge into its notation.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) struct Shape {
    /// What follows each field of the date.
    marks: Option<[&'static str; 3]>,
    /// The order, where the spelling leaves no doubt.
    order: Option<DateOrder>,
    month_name: bool,
    short_year: bool,
    unpadded_date: bool,
    unpadded_hour: bool,
    joiner: &'static str,
    /// How many of hour, minute and second are there.
    clock_fields: u8,
    digits: u8,
    meridiem: bool,
    /// Seconds east of UTC, and whether that was written as `Z`.
    zone: Option<(i32, bool)>,
}

/// A date, a time of day or both, before the order of day and month is known.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Stamp {
    date: [i16; 3],
    whole_seconds: i64,
    fraction: f64,
    pub(crate) shape: Shape,
}

/// The text that is still to be read.
struct Cursor<'a>(&'a [u8]);

impl Cursor<'_> {
    fn eat(&mut self, prefix: &str) -> bool {
        let head = self.0.get(..prefix.len());
        let found = head.is_some_and(|head| head.eq_ignore_ascii_case(prefix.as_bytes()));
        if found {
            self.0 = &self.0[prefix.len()..];
        }
        found
    }

    fn any(&mut self, prefixes: &[&'static str]) -> Option<&'static str> {
        prefixes.iter().copied().find(|prefix| self.eat(prefix))
    }

    fn spaces(&mut self) {
        while self.any(&[" ", "\u{a0}", "\u{202f}"]).is_some() {}
    }

    /// A number of one to `most` digits, and how many it has.
    fn digits(&mut self, most: usize) -> Option<(i64, usize)> {
        let count = self.0.iter().take(most).take_while(|byte| byte.is_ascii_digit()).count();
        let (digits, rest) = self.0.split_at(count);
        self.0 = rest;
        let value = digits.iter().fold(0, |value, digit| value * 10 + i64::from(digit - b'0'));
        (count > 0).then_some((value, count))
    }

    /// The index of a name, whole or cut to three letters.
    fn name(&mut self, names: &[&str]) -> Option<usize> {
        names.iter().position(|name| self.eat(name) || self.eat(&name[..3]))
    }

    /// A field of a date. A month's name counts as no digits.
    fn date_field(&mut self) -> Option<(i64, usize)> {
        self.digits(4).or_else(|| Some((self.name(&MONTHS)? as i64 + 1, 0)))
    }
}

impl Stamp {
    pub(crate) fn parse(text: &str) -> Option<Stamp> {
        let mut stamp = Stamp::default();
        let mut cursor = Cursor(text.as_bytes());
        if stamp.read_date(&mut cursor).is_none() {
            (stamp, cursor) = (Stamp::default(), Cursor(text.as_bytes()));
        } else if cursor.0.is_empty() {
            return Some(stamp);
        } else {
            stamp.shape.joiner = cursor.any(&[" ", "T", ", ", "_", "-", ":"]).unwrap_or("");
            cursor.spaces();
        }
        stamp.read_clock(&mut cursor)?;
        if !cursor.0.is_empty() {
            stamp.read_zone(&mut cursor)?;
        }
        cursor.0.is_empty().then_some(stamp)
    }

    fn read_date(&mut self, cursor: &mut Cursor<'_>) -> Option<()> {
        if cursor.0.first()?.is_ascii_alphabetic() && cursor.name(&WEEKDAYS).is_some() {
            cursor.eat(",");
            cursor.spaces();
        }
        let first = cursor.date_field()?;
        let compact = first.1 == 4 && matches!(cursor.0.get(4), Some(b'T' | b' ' | b'_'));
        let (second, third, marks) = if compact && cursor.0[..4].iter().all(u8::is_ascii_digit) {
            (cursor.digits(2)?, cursor.digits(2)?, [""; 3])
        } else {
            let mark = cursor.any(&["-", "/", ". ", ".", " ", "年"])?;
            let second = cursor.date_field()?;
            let next = if cursor.eat(mark) { mark } else { cursor.any(&[", ", "月"])? };
            (second, cursor.digits(4)?, [mark, next, cursor.any(&["日"]).unwrap_or("")])
        };
        let shape = &mut self.shape;
        shape.order = match (first.1, second.1, third.1) {
            (1.., 1.., _) if marks[0] == " " => return None,
            (4, 0..=2, 1 | 2) => Some(DateOrder::YearFirst),
            (0, 1 | 2, 2 | 4) => Some(DateOrder::MonthFirst),
            (1 | 2, 0, 2 | 4) => Some(DateOrder::DayFirst),
            (1 | 2, 1 | 2, 2 | 4) => None,
            _ => return None,
        };
        shape.marks = Some(marks);
        shape.month_name = first.1 == 0 || second.1 == 0;
        shape.short_year = first.1 != 4 && third.1 != 4;
        shape.unpadded_date = [first.1, second.1, third.1].contains(&1);
        self.date = [first.0, second.0, third.0].map(|field| field as i16);
        Some(())
    }

    fn read_clock(&mut self, cursor: &mut Cursor<'_>) -> Option<()> {
        let shape = &mut self.shape;
        let dated = shape.marks.is_some();
        let mut half = cursor.any(&["上午", "下午"]);
        cursor.spaces();
        let (hour, hour_digits) = cursor.digits(if dated { 2 } else { 4 })?;
        let mark = cursor.any(if dated { &[":", ".", "-", ""] } else { &[":"] })?;
        let (minute, 2) = cursor.digits(2)? else { return None };
        let more = !cursor.0.is_empty() && cursor.eat(mark);
        let second = if more { cursor.digits(2) } else { None };
        let fractional = cursor.any(if second.is_some() { &[".", ",", ":"] } else { &[".", ","] });
        if fractional.is_some() {
            let (fraction, digits) = cursor.digits(15)?;
            while cursor.digits(15).is_some() {}
            self.fraction = fraction as f64 / 10_i64.pow(digits as u32) as f64;
            shape.digits = digits.min(9) as u8;
        }
        let (mut hour, minute, second) = match second {
            // Spreadsheets shorten a time with a fraction to minutes and seconds.
            None if fractional.is_some() && !dated => (0, hour, minute),
            None if fractional.is_some() => return None,
            _ => (hour, minute, second.map_or(0, |(second, _)| second)),
        };
        shape.clock_fields = if more || fractional.is_some() { 3 } else { 2 };
        shape.unpadded_hour = hour_digits == 1;
        if !cursor.0.is_empty() {
            cursor.spaces();
            half = half.or_else(|| cursor.any(&["AM", "PM", "a.m.", "p.m.", "a. m.", "p. m."]));
        }
        if let Some(half) = half {
            let afternoon = half.starts_with(['P', 'p', '下']);
            hour = (hour <= 12).then_some(hour % 12 + if afternoon { 12 } else { 0 })?;
            shape.meridiem = true;
        }
        self.whole_seconds = hour * 3600 + minute * 60 + second;
        (minute < 60 && second <= 60 && (hour <= 24 || !dated)).then_some(())
    }

    fn read_zone(&mut self, cursor: &mut Cursor<'_>) -> Option<()> {
        cursor.spaces();
        if cursor.any(&["Z", "UTC", "GMT"]).is_some() && cursor.0.is_empty() {
            self.shape.zone = Some((0, true));
            return Some(());
        }
        self.shape.marks?;
        let sign = if cursor.any(&["+", "-"])? == "+" { 1 } else { -1 };
        let (hours, _) = cursor.digits(2).filter(|&(hours, _)| hours < 24)?;
        cursor.eat(":");
        let minutes = cursor.digits(2).map_or(0, |(minutes, _)| minutes);
        // Go, and so InfluxDB, follows the offset with the zone's name.
        if cursor.eat(" ") && cursor.0.iter().all(u8::is_ascii_uppercase) {
            cursor.0 = &[];
        }
        self.shape.zone = Some((sign * (hours * 3600 + minutes * 60) as i32, false));
        Some(())
    }

    pub(crate) fn is_zoned(&self) -> bool {
        self.shape.zone.is_some()
    }

    /// Seconds since 1970, or since midnight if there is no date. `None` if there is no such day,
    /// or the date needs an order and has none.
    pub(crate) fn seconds(&self, order: Option<DateOrder>) -> Option<f64> {
        let mut whole = self.whole_seconds - self.shape.zone.map_or(0, |zone| i64::from(zone.0));
        if self.shape.is_dated() {
            let [first, second, third] = self.date;
            let (year, month, day) = match self.shape.order.or(order)? {
                DateOrder::DayFirst => (third, second, first),
                DateOrder::MonthFirst => (third, first, second),
                DateOrder::YearFirst => (first, second, third),
            };
            let century = if year < 69 { 2000 } else { 1900 };
            let year = if self.shape.short_year { year + century } else { year };
            let date = Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()?;
            whole += date.duration_since(Date::constant(1970, 1, 1)).as_secs();
        }
        Some(whole as f64 + self.fraction)
    }

    /// The orders in which dates written like this one are met, the usual one first.
    pub(crate) fn usual_orders(&self) -> &'static [DateOrder] {
        use DateOrder::{DayFirst, MonthFirst, YearFirst};
        match self.shape.marks {
            _ if self.shape.order.is_some() => &[],
            None => &[],
            Some(["." | ". ", ..]) if !self.shape.meridiem => &[DayFirst],
            Some(["-" | "年", ..]) if self.shape.short_year => &[DayFirst, MonthFirst, YearFirst],
            Some(_) => &[DayFirst, MonthFirst],
        }
    }
}

impl Shape {
    pub(crate) fn is_dated(&self) -> bool {
        self.marks.is_some()
    }

    /// The shape of a column that has stamps of both shapes.
    pub(crate) fn merge(self, other: Shape) -> Shape {
        let fuller = if other.clock_fields > self.clock_fields { other } else { self };
        Shape {
            unpadded_date: self.unpadded_date || other.unpadded_date,
            unpadded_hour: self.unpadded_hour || other.unpadded_hour,
            digits: self.digits.min(other.digits),
            ..fuller
        }
    }

    /// The notation that writes times in this shape.
    pub(crate) fn notation(&self, order: Option<DateOrder>) -> TimeNotation {
        let mut pattern = String::new();
        if let Some(marks) = self.marks {
            let year = if self.short_year { "%y" } else { "%Y" };
            let (month, day) = if self.unpadded_date { ("%-m", "%-d") } else { ("%m", "%d") };
            let month = if self.month_name { "%b" } else { month };
            let fields = match self.order.or(order) {
                Some(DateOrder::DayFirst) => [day, month, year],
                Some(DateOrder::MonthFirst) => [month, day, year],
                _ => [year, month, day],
            };
            pattern.extend(fields.into_iter().zip(marks).flat_map(<[&str; 2]>::from));
        }
        if self.clock_fields > 0 {
            let hour = [["%H", "%-H"], ["%I", "%-I"]][usize::from(self.meridiem)];
            let second = if self.clock_fields > 2 { ":%S" } else { "" };
            pattern.extend([self.joiner, hour[usize::from(self.unpadded_hour)], ":%M", second]);
        }
        let mut suffix = if self.meridiem { " %p" } else { "" }.to_owned();
        match self.zone {
            Some((_, true)) => suffix.push('Z'),
            Some((offset, false)) => {
                let (sign, minutes) = (if offset < 0 { '-' } else { '+' }, offset.abs() / 60);
                suffix += &format!("{sign}{:02}:{:02}", minutes / 60, minutes % 60);
            }
            None => {}
        }
        TimeNotation::spelled(Spelling {
            pattern,
            digits: self.digits.into(),
            suffix,
            order: order.filter(|_| self.order.is_none()),
            offset: self.zone.map(|zone| zone.0),
        })
    }
}
