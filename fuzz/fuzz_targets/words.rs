//! The little languages: numbers, time stamps, durations and the names that options take.

#![no_main]

use std::fmt::{Debug, Display};
use std::str::FromStr;

use telemetry_prep::read::{DecimalMark, Layout, Reader};
use telemetry_prep::{DateOrder, TimeUnit, parse_duration};
use telemine_fuzz::options::file;

fn round_trip<T: FromStr<Err: Debug> + Display + PartialEq + Debug>(text: &str) {
    if let Ok(value) = text.parse::<T>() {
        assert_eq!(value.to_string().parse::<T>().unwrap(), value);
    }
}

/// A number has the standard library's value, at either end of a file and between.
fn check_number(text: &str, expected: f64) {
    let table = format!("a,b\n{}", format!("{text},{text}\n").repeat(12));
    let table = Reader::default().with_header_line(1).table(file(table.as_bytes())).unwrap();
    let values = [table.numbers("a").unwrap(), table.numbers("b").unwrap()].concat();
    assert!(values.iter().all(|value| value.to_bits() == expected.to_bits()), "{values:?}");
}

/// A time that is printed in its own notation reads back as itself.
fn check_stamp(text: &str) -> Option<()> {
    let reader = Reader::default().with_header_line(1).with_delimiter('|').unwrap();
    let table = reader.table(file(format!("a\n{text}\n").as_bytes())).ok()?;
    let column = &table.columns()[0];
    let (notation, time) = (column.notation()?, column.present().next()?);
    let printed = notation.format(time);
    // A time of day is printed within its day, and a short year within its century.
    let shift = (notation.parse(&printed)? - time).abs();
    let beyond_days = (shift - (shift / 86_400.0).round() * 86_400.0).abs();
    assert!(beyond_days < 1e-4, "{text:?} is printed as {printed:?}");
    Some(())
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    match text.parse::<f64>() {
        Ok(number) if number.is_finite() => check_number(text, number),
        _ => drop(check_stamp(text)),
    }
    assert!(parse_duration(text).ok().is_none_or(|seconds| seconds > 0.0 && seconds.is_finite()));
    round_trip::<itemset_core::Shard>(text);
    round_trip::<rule_metrics::Metric>(text);
    round_trip::<transfer_detect::Label>(text);
    round_trip::<transfer_detect::Method>(text);
    round_trip::<transfer_detect::Window>(text);
    round_trip::<TimeUnit>(text);
    round_trip::<DateOrder>(text);
    round_trip::<DecimalMark>(text);
    round_trip::<Layout>(text);
});
