//! Workbooks and Parquet files, written by other programs and then damaged.

use std::io::{Cursor, Write};

use telemetry_prep::read::Reader;

use crate::{assert_refused, file, shown, wide};

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

const FIXTURE: [&str; 3] =
    ["time: 2025-01-31 08:00:00|2025-01-31 08:00:01.5", "oil: 61.5|?", "mode: idle|温度 \"high\""];

#[test]
fn workbooks_skip_cover_sheets_titles_and_units() {
    let bytes = fixture("rig.xlsx");
    let table = wide(&*bytes);
    assert_eq!(shown(&table), FIXTURE);
    assert_eq!((table.columns()[1].unit(), &*table.place(0)), (Some("°C"), "rig.csv, line 5"));
    assert_refused(
        Reader::default().with_sheet("Third").table(file(&*bytes)),
        &["\"Cover\", \"Data\""],
    );
    assert_refused(Reader::default().table(file(&bytes[..900])), &["not a whole workbook"]);
}

#[test]
fn parquet_keeps_its_types_and_nulls() {
    let bytes = fixture("rig.parquet");
    assert_eq!(shown(&wide(&*bytes)), FIXTURE);
    assert_refused(Reader::default().table(file(&bytes[..300])), &["rig.csv", "write it again"]);
}

#[test]
fn every_kind_of_workbook_and_encoding_gives_the_same_table() {
    for name in ["rig.xls", "rig.xlsb", "rig.ods", "deltas.parquet"] {
        assert_eq!(shown(&wide(fixture(name))), FIXTURE, "{name}");
    }
}

#[test]
fn a_damaged_byte_gives_an_error_or_a_table_of_the_same_size() {
    for whole in ["rig.parquet", "deltas.parquet"].map(fixture) {
        for (index, byte) in (5..whole.len()).flat_map(|index| [(index, 0), (index, 0xff)]) {
            let mut damaged = whole.clone();
            damaged[index] = byte;
            let table = Reader::default().table(file(damaged));
            assert!(table.ok().is_none_or(|table| table.row_count() <= 2), "byte {index}");
        }
    }
}

/// A workbook with one of its parts replaced.
fn with_part(name: &str, part: &str, content: &str) -> Vec<u8> {
    let mut old = zip::ZipArchive::new(Cursor::new(fixture(name))).unwrap();
    let mut new = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let replaced = old.index_for_name(part).unwrap();
    for index in (0..old.len()).filter(|&index| index != replaced) {
        new.raw_copy_file(old.by_index_raw(index).unwrap()).unwrap();
    }
    new.start_file(part, zip::write::SimpleFileOptions::default()).unwrap();
    new.write_all(content.as_bytes()).unwrap();
    new.finish().unwrap().into_inner()
}

fn ods(rows: &str) -> Vec<u8> {
    with_part(
        "rig.ods",
        "content.xml",
        &format!("<table:table table:name='a'>{rows}</table:table>"),
    )
}

#[test]
fn a_time_of_day_in_an_ods_file_is_a_time() {
    let cell = "<table:table-cell office:value-type='time' office:time-value='PT08H00M01.5S'/>";
    let table = wide(ods(&format!("<table:table-row>{cell}</table:table-row>")));
    assert_eq!(table.columns()[0].values(), [28_801.5]);
}

#[test]
fn a_few_bytes_cannot_ask_for_a_vast_sheet() {
    let repeated = "<table:table-row table:number-rows-repeated='1000000'><table:table-cell \
        table:number-columns-repeated='999' office:value-type='float' office:value='1'/>\
        </table:table-row>";
    assert_refused(Reader::default().table(file(ods(repeated))), &["999000000", "limit"]);

    let xlsx = |cells: &str| {
        let sheet = format!("<worksheet><sheetData><row>{cells}</row></sheetData></worksheet>");
        Reader::default().table(file(with_part("rig.xlsx", "xl/worksheets/sheet2.xml", &sheet)))
    };
    let cells = |places: &mut dyn Iterator<Item = String>| -> String {
        places.map(|place| format!("<c r='{place}'><v>1</v></c>")).collect()
    };
    let far_apart =
        xlsx(&cells(&mut ["A1", "CQ1", "A1000000", "CQ1000000"].map(String::from).into_iter()));
    assert_eq!(far_apart.unwrap().row_count(), 2);
    let mut tall = (1..40_000).map(|row| format!("A{row}")).chain(["XFD1".into()]);
    assert_refused(xlsx(&cells(&mut tall)), &["limit", "stray cells"]);
}
