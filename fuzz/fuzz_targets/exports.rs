//! The text formats with a grammar of their own: ARFF, LabVIEW's lvm and InfluxDB's CSV.

#![no_main]

use telemine_fuzz::laws::read_every_way;
use telemine_fuzz::options::{file, split};

const OPENINGS: [&str; 3] = ["@relation", "LabVIEW Measurement", ",table,_time"];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (reader, text) = split(input);
    // Anything else is delimited text, which has its own target.
    if OPENINGS.iter().any(|opening| String::from_utf8_lossy(text).contains(opening)) {
        read_every_way(&reader, &file(text));
    }
});
