//! A file and the options to read it with, from one input.

use telemetry_prep::read::{DecimalMark, Layout, Reader, Source};
use telemetry_prep::{DateOrder, TimeUnit};

/// The reader and the text. Each byte after the input's last 0x01 sets an option, so any ordinary
/// file is a seed.
pub fn split(input: &[u8]) -> (Reader, &[u8]) {
    match input.iter().rposition(|&byte| byte == 1) {
        Some(at) => (input[at + 1..].iter().take(4).fold(Reader::default(), set), &input[..at]),
        None => (Reader::default(), input),
    }
}

/// Bytes as a file whose name says nothing.
pub fn file(content: &[u8]) -> Source {
    Source::bytes("input", content)
}

fn set(reader: Reader, &byte: &u8) -> Reader {
    fn pick<T: Copy>(byte: u8, among: &[T]) -> T {
        among[usize::from(byte >> 4) % among.len()]
    }
    use Layout::{Fimi, Lists, Long, OneHot, Pairs, Wide};
    use TimeUnit::{Days, Nanoseconds, SerialDate};
    let column = pick(byte, &["time", "a", "tag", "value", "column1", "column2"]);
    match byte % 16 {
        0 => reader.with_delimiter(pick(byte, &[',', ';', '\t', ' ', '|', ':'])).unwrap(),
        1 => reader.with_decimal(pick(byte, &[DecimalMark::Point, DecimalMark::Comma])),
        2 => reader.with_date_order(pick(byte, &[DateOrder::MonthFirst, DateOrder::YearFirst])),
        3 => reader.with_encoding(pick(byte, &["gbk", "utf-16le", "windows-1252"])).unwrap(),
        4 => reader.with_header_line(usize::from(byte >> 4)),
        5 => reader.with_text_columns([column]),
        6 => reader.with_missing_texts([pick(byte, &["0", "-9999", "a"])]),
        7 => reader.with_layout(pick(byte, &[Wide, Long, Lists, Pairs, OneHot, Fimi])),
        8 => reader.with_time_column(column),
        9 => reader.with_time_unit(pick(byte, &[Nanoseconds, Days, SerialDate])),
        10 => reader.with_tag_columns([column]),
        11 => reader.with_value_columns([column]),
        12 => reader.with_longest_interval(pick(byte, &[1e-9, 2.0, f64::INFINITY])).unwrap(),
        _ => reader,
    }
}
