//! TDMS files.

#![no_main]

use telemetry_prep::read::Reader;
use telemine_fuzz::laws::read_every_way;
use telemine_fuzz::options::file;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if input.starts_with(b"TDSm") {
        read_every_way(&Reader::default(), &file(input));
    }
});
