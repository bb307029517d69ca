//! Input past the limits is refused by name, and input that is merely large is read.

use telemetry_prep::align::Resampler;
use telemetry_prep::baskets::Itemiser;
use telemetry_prep::events::{EventLog, Grouping};
use telemetry_prep::read::{Reader, Source};

use crate::{assert_refused, file, wide};

#[test]
fn a_line_may_have_64_megabytes() {
    let source = |above: &str| file([above.as_bytes(), &vec![b' '; 64_000_001]].concat());
    assert_refused(Reader::default().table(source("a,b\r\n1,2\r\n")), &["line 3", "64 MB"]);
    let fimi = Source::bytes("rig.dat", [&b"1\n"[..], &vec![b' '; 64_000_001]].concat());
    assert_refused(Reader::default().baskets(fimi), &["rig.dat, line 2", "64 MB"]);
}

#[test]
fn a_row_may_have_a_million_fields() {
    let row = "7,".repeat(1_000_001);
    for above in ["a,b\n1,2\n", "@relation r\n@data\n", "LabVIEW Measurement\nSeparator,\n"] {
        let refused =
            Reader::default().with_delimiter(',').unwrap().table(file(above.to_owned() + &row));
        assert_refused(refused, &["line 3", "1000000 fields"]);
    }
}

#[test]
fn thirty_thousand_columns_become_items() {
    let row = |cell: &dyn Fn(usize) -> String| (0..30_000).map(cell).collect::<Vec<_>>().join(",");
    let rows = [row(&|at| format!("c{at}")), row(&|at| at.to_string()), row(&|_| "-1".into())];
    let table = wide(rows.join("\n"));
    let baskets = Itemiser::default().fit(&table).unwrap().apply(&table).unwrap();
    assert_eq!((baskets.len(), baskets.catalogue().len()), (2, 60_000));
}

#[test]
fn a_small_input_cannot_ask_for_a_vast_result() {
    let long: String = (0..25_000).map(|row| format!("t{row},{row},1\n")).collect();
    let refused = Reader::default().recording(file(format!("tag,time,value\n{long}")));
    assert_refused(refused, &["625000000", "limit", "too few times in common"]);

    let attributes: String = (0..25_000).map(|at| format!("@attribute a{at} real\n")).collect();
    let sparse = format!("@relation r\n{attributes}@data\n{}", "{}\n".repeat(25_000));
    assert_refused(Reader::default().table(file(sparse)), &["625000000", "limit"]);

    let recording = Reader::default().recording(file("time,a\n0,1\n1000,2\n")).unwrap();
    let resampled = |period| Resampler::new(period).unwrap().resample(&recording);
    assert_refused(resampled(1e-6), &["limit", "longer period"]);
    assert_refused(resampled(1e-300), &["period"]);

    let log = EventLog::new((0..5000).map(|asset| (f64::from(asset), asset.to_string(), "arc")));
    let log = log.unwrap().with_maintenance((0..5000).map(|time| (f64::from(time), ""))).unwrap();
    assert_refused(Grouping::cycles().apply(&log), &["25000000", "limit"]);
    assert_refused(Grouping::windows(1e-3, 1e-3).unwrap().apply(&log), &["limit", "longer"]);
}
