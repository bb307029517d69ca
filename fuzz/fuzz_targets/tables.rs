//! Delimited text as a table and a recording: dialects, headers, numbers, times, long tables, WinCC
//! and oscilloscopes. What is read then goes through the steps that make baskets.

#![no_main]

use telemetry_prep::align::Resampler;
use telemetry_prep::baskets::Itemiser;
use telemetry_prep::clean::Fill;
use telemetry_prep::select::Selector;
use telemine_fuzz::laws::{check_baskets, read_every_way};
use telemine_fuzz::options::{file, split};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (reader, text) = split(input);
    let Some(mut recording) = read_every_way(&reader, &file(text)) else { return };

    // The kind of line end makes no difference, unless it is inside quotes or a wide character.
    if text == input && text.is_ascii() && !text.iter().any(|byte| b"\r\"\0".contains(byte)) {
        let windows = String::from_utf8_lossy(text).replace('\n', "\r\n");
        let again = reader.recording(file(windows.as_bytes())).unwrap().into_inner();
        assert_eq!(format!("{again:?}"), format!("{recording:?}"));
    }

    // No trimmed cell equals this mark, but its digit sends every cell the careful way.
    let careful = reader.with_missing_texts([" 0"]).recording(file(text)).unwrap().into_inner();
    assert_eq!(format!("{careful:?}"), format!("{recording:?}"));

    let (start, end) = recording.clock().span().unwrap();
    if let Ok(resampled) =
        Resampler::new((end - start) / 7.0).and_then(|to| to.resample(&recording))
    {
        assert!(resampled.frame_count() <= 12);
    }
    Fill::interpolate().apply_to_recording(&mut recording);
    let table = recording.into_table();
    Selector::default().review(&table);
    let baskets = Itemiser::default().fit(&table).unwrap().apply(&table).unwrap();
    check_baskets(&baskets);
    assert_eq!(baskets.len(), table.row_count());
});
