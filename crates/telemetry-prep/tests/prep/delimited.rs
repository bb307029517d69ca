//! Delimited text as people and programs save it.

use proptest::prelude::*;
use telemetry_prep::read::{DecimalMark, Reader};
use telemetry_prep::{ColumnKind, DateOrder};

use crate::{assert_refused, file, seeded, shown, wide};

const CLEAN: &str = "time,volts,mode\n0,1.5,idle\n0.5,-1200.25,run\n1,,run\n";

#[test]
fn ordinary_ways_of_saving_give_one_table() {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(bytes).collect()
    };
    let texts = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', ",\n"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " , "),
        CLEAN.replace(',', "|"),
        CLEAN.replace(',', ";").replace('.', ","),
        CLEAN.replace(",,", ",NaN,").replace(',', "   "),
        CLEAN.replace(",,", ",#DIV/0!,"),
        CLEAN.replace("-1200.25", "\"(1,200.25)\""),
        CLEAN.replace("1.5", "15e-1").replace("-1200", "\u{2212}1 200"),
        CLEAN.replace("mode\n", "mode\ns,V,\n"),
        CLEAN.replace("mode\n", "mode\n[s],[V],[-]\n"),
        CLEAN.replace("idle\n", "idle\n\n,,\n  \n# paused\nRESTART,,\ntime,volts,mode\n"),
        CLEAN.trim_end().into(),
        format!("\u{feff}{CLEAN}"),
        format!("sep=,\n{CLEAN}"),
        format!("Bench 4\nOperator,Li\nRate,1000\n\n{CLEAN}Total,-1198.75,\n"),
        format!("Clock,Supply,\n{CLEAN}"),
        "\"time\",\"volts\",\"mode\"\n\"0\",\"1,5\",\"idle\"\n\"0,5\",\"-1200,25\",\"run\"\n\"1\",\"\",\"run\"".into(),
    ];
    for bytes in texts
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
    {
        let expected = ["time: 0|0.5|1", "volts: 1.5|-1200.25|?", "mode: idle|run|run"];
        assert_eq!(shown(&wide(&*bytes)), expected, "{:?}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn legacy_encodings_are_recognised() {
    // 时间,温度,压力 in GBK.
    let table = wide(*b"\xca\xb1\xbc\xe4,\xce\xc2\xb6\xc8,\xd1\xb9\xc1\xa6\n0,1,2\n");
    assert_eq!(shown(&table), ["时间: 0", "温度: 1", "压力: 2"]);
    assert_eq!(table.notes(), ["rig.csv: read as GBK text"]);
    // The first byte that is not ASCII comes long after the first block.
    let late = [
        format!("time,note\n{}", "1,ok\n".repeat(300_000)).as_bytes(),
        b"2,\xd6l zu hei\xdf f\xfcr die Pr\xfcfung\n",
    ]
    .concat();
    assert_eq!(
        wide(late).column("note").unwrap().text(300_000).unwrap(),
        "Öl zu heiß für die Prüfung"
    );
}

#[test]
fn whatever_is_skipped_or_renamed_is_noted() {
    let table = wide("Bench 4\ntime,a,a\n0,1,inf\n-- restart --\n1,2,3\n");
    assert_eq!(shown(&table), ["time: 0|1", "a: 1|2", "a_2: ?|3"]);
    let notes = table.notes().join("\n");
    for word in ["Bench 4", "-- restart --", "line 4", "a_2", "inf"] {
        assert!(notes.contains(word), "{word} is not in {notes}");
    }
    assert!(wide(CLEAN).notes().is_empty());
}

#[test]
fn headers_are_told_from_data() {
    assert_eq!(shown(&wide("1, 2.5, \n2, 3.5, \n")), ["column1: 1|2", "column2: 2.5|3.5"]);
    assert_eq!(shown(&wide("time,1,2\n0,5,6\n1,7,8\n")), ["time: 0|1", "1: 5|7", "2: 6|8"]);
    assert_eq!(shown(&wide(",a\n0,5\n1,7\n")), ["column1: 0|1", "a: 5|7"]);
    assert_eq!(shown(&wide("volts\n1.5\n\"\"\n\n2\n")), ["volts: 1.5|?|2"]);
    assert_eq!(
        shown(&wide("Wiring\ncommand,channel\non,bus\noff,bus\n")),
        ["command: on|off", "channel: bus|bus"]
    );
    assert_eq!(shown(&wide("time,a\n")), ["time: ", "a: "]);
    let years = Reader::default().with_header_line(1).table(file("site,2020\nnorth,5\n")).unwrap();
    assert_eq!(shown(&years), ["site: north", "2020: 5"]);
}

#[test]
fn bad_rows_are_named_by_line_and_value() {
    let read = |text: &str| Reader::default().recording(file(text));
    assert_refused(read("time,a,b\n0,1,2\n\n1,2\n2,3,4\n"), &["rig.csv, line 4", "2 fields", "3"]);
    assert_refused(read("time,a\n0,1\n1,2,3\n2,3\n"), &["line 3", "3 fields"]);
    assert_refused(read("time,a\n0,1\n1,2\n2,3\n3"), &["line 5", "1 field"]);
    assert_refused(read("time,a\n0,oops\n1,2\n2,3\n"), &["line 2", "\"oops\"", "\"a\"", "--text"]);
    assert_refused(read("time,a\noops,1\n1,2\n2,3\n"), &["line 2", "\"oops\""]);
    assert_refused(read("time,a\n0,1\n,2\n2,3\n"), &["line 3", "not a time"]);
    assert_refused(read("time,a\n0,1\n1,\"2\n2,3\n"), &["line 3", "never closed"]);
    assert_refused(read("a,b\n1,2\nx,3\n2,4\n"), &["line 3", "\"x\""]);
    assert_refused(read("time,a\n"), &["no rows"]);
    assert_refused(read("\n\n"), &["rig.csv is empty"]);
    assert_refused(read("t\0i\0m\0e\0,\0a\0\n\0"), &["--encoding utf-16le"]);
    assert_refused(Reader::default().table("no such file.csv"), &["no such file.csv"]);
    let far = format!("time,a\n{}7,high\n", "1,2.5\n".repeat(400_000));
    assert_refused(read(&far), &["line 400002", "\"high\""]);
}

#[test]
fn ambiguous_spellings_name_their_option() {
    let dates = "time,a\n10/11/2025 08:00,1\n11/11/2025 08:00,2\n";
    assert_refused(Reader::default().recording(file(dates)), &["10/11/2025", "--date-order"]);
    let span = |order| {
        let recording = Reader::default().with_date_order(order).recording(file(dates)).unwrap();
        (recording.times()[1] - recording.times()[0]) / 86_400.0
    };
    assert_eq!([span(DateOrder::DayFirst), span(DateOrder::MonthFirst)], [1.0, 31.0]);

    let numbers = "time\ta\n0\t1,234\n1\t5,678\n";
    assert_refused(Reader::default().recording(file(numbers)), &["1,234", "--decimal"]);
    let first = |mark| {
        Reader::default().with_decimal(mark).table(file(numbers)).unwrap().numbers("a").unwrap()[0]
    };
    assert_eq!([first(DecimalMark::Comma), first(DecimalMark::Point)], [1.234, 1234.0]);
    assert_eq!(wide("time;a;b\n0;1.234;2,5\n").numbers("a").unwrap(), [1234.0]);
    assert_refused(Reader::default().table(file("volts\n1,5\n2,25\n")), &["--delimiter"]);
}

#[test]
fn a_late_date_settles_the_order() {
    let text = format!("time,a\n{}13/01/2025,2\n", "02/01/2025,1\n".repeat(500));
    assert_eq!(wide(text).times("time").unwrap()[0], 1_735_776_000.0);
}

#[test]
fn times_are_read_and_printed_in_their_own_notation() {
    // 2025-01-31 14:05:09 UTC.
    const MOMENT: f64 = 1_738_332_309.0;
    let spellings = [
        ("2025-01-31 14:05:09", 0.0),
        ("2025-01-31T14:05:09.250Z", 0.25),
        ("2025-01-31T15:05:09+01:00", 0.0),
        ("2025/1/31 14:05", -9.0),
        ("31.01.2025 14:05:09", 0.0),
        ("1/31/2025 2:05:09 PM", 0.0),
        ("31-Jan-25 14:05:09", 0.0),
        ("Jan 31, 2025 14:05:09", 0.0),
        ("2025年1月31日 14:05:09", 0.0),
        ("20250131T14:05:09", 0.0),
        ("2025-01-31", -50_709.0),
        ("20250131", -50_709.0),
        ("20250131140509", 0.0),
        ("14:05:09.5", 50_709.5 - MOMENT),
        ("1738332309000", 0.0),
        ("1738332309000000000", 0.0),
    ];
    for (text, offset) in spellings {
        let table = wide(format!("time;a\n{text};1\n"));
        assert_eq!(table.times("time").unwrap(), [MOMENT + offset], "{text}");
        assert_eq!(table.columns()[0].text(0).unwrap(), text);
    }
    for text in [
        "2025/1/31 下午 2:05:09",
        "31.01.2025 14:05:09,000",
        "2025-01-31 14:05:09 +0000 UTC",
        "45688.5869097222",
        "Friday, January 31, 2025 2:05:09 PM",
    ] {
        assert_eq!(wide(format!("time;a\n{text};1\n")).times("time").unwrap(), [MOMENT], "{text}");
    }
    assert_refused(
        Reader::default().recording(file("time,a\n2025-02-28,1\n2025-02-30,2\n2025-03-01,3\n")),
        &["line 3", "2025-02-30"],
    );
}

#[test]
fn options_keep_text_and_mark_missing_values() {
    let reader = Reader::default().with_text_columns(["Run"]).with_missing_texts(["-9999", "Bad"]);
    let table = reader.table(file("run,a\n007,-9999\n7,Bad\nNA,1\n")).unwrap();
    assert_eq!(shown(&table), ["run: 007|7|NA", "a: ?|?|1"]);
    assert_eq!(table.columns()[1].kind(), ColumnKind::Number);
}

#[test]
fn quoted_line_breaks_may_fall_anywhere_in_a_large_file() {
    let text = format!("time,note\n{}", "1,\"a,\n2,\"\"b\"\"\"\n".repeat(150_000));
    let table = wide(text);
    assert_eq!(
        (table.row_count(), table.columns()[1].labels().unwrap()),
        (150_000, &["a,\n2,\"b\"".to_owned()][..])
    );
    assert_eq!(table.place(149_999), "rig.csv, line 300000");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn numbers_survive_writing_and_reading(rows in prop::collection::vec((prop::num::f64::NORMAL, -1e6..1e6_f64), 1..40), comma: bool) {
        let text: String = rows.iter().map(|(a, b)| format!("{a:e};{b:.4}\n")).collect();
        let table = wide(format!("a;b\n{}", if comma { text.replace('.', ",") } else { text }));
        let rounded = |b: f64| format!("{b:.4}").parse::<f64>().unwrap();
        prop_assert_eq!(table.numbers("a")?, rows.iter().map(|row| row.0).collect::<Vec<_>>());
        prop_assert_eq!(table.numbers("b")?, rows.iter().map(|row| rounded(row.1)).collect::<Vec<_>>());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, ..seeded() })]

    #[test]
    fn no_text_causes_a_panic(text in r#"(time|tag|value|item|id|size|items|Total|_time|table|X_Value|Start|a|é|0|1|1|-2\.5|10:00|1/2/25|,|,|,|;|\t| |"|#|\?|\n|\n|\n|\r){0,40}"#, start in 0..8_usize) {
        let start = ["LabVIEW Measurement\n", "@relation r\n@attribute a real\n@data\n", "#group,a\n"].get(start).unwrap_or(&"");
        let (reader, source) = (Reader::default(), file(format!("{start}{text}")));
        if let Ok(recording) = reader.recording(source.clone()) {
            prop_assert!(recording.times().is_sorted());
            let _ = reader.commands(source.clone(), recording.clock());
        }
        let _ = reader.baskets(source.clone());
        let _ = reader.events(source, &Default::default(), Default::default());
    }
}

#[test]
fn a_category_has_one_spelling() {
    let text = "cause,n\nsevere weather,1\nSevere  Weather,2\nsevere weather,3\nice,4\n";
    let table = Reader::default().table(file(text)).unwrap();
    assert_eq!(table.columns()[0].labels().unwrap(), ["ice", "severe weather"]);
    assert!(table.notes()[0].contains("\"Severe  Weather\" as \"severe weather\""));
    let exact = Reader::default().with_text_columns(["cause"]).table(file(text)).unwrap();
    assert_eq!(exact.columns()[0].labels().unwrap().len(), 3);
}

#[test]
fn chosen_columns_are_those_of_the_whole_table() {
    let rows = "-1,\"a,\nb\",idle,2\n2,c,run,NA\nn,note,mode,volts\n3,\"d\",run,4\n".repeat(9);
    let text = format!("n,note,mode,volts\n{rows}Total,,,54\n");
    let whole = Reader::default().table(file(&*text)).unwrap().select(&["volts", "mode"]).unwrap();
    let chosen = Reader::default().columns(file(&*text), ["Volts", "mode"]).unwrap();
    assert_eq!((shown(&chosen), chosen.row_count()), (shown(&whole), 27));
    assert_refused(Reader::default().columns(file(text), ["amps"]), &["n, note, mode, volts"]);
}
