//! Parquet files and workbooks, which other crates decode for us.

#![no_main]

use std::io::{Cursor, Write};

use telemetry_prep::read::Reader;
use telemine_fuzz::laws::check_table;
use telemine_fuzz::options::file;
use zip::write::{SimpleFileOptions, ZipWriter};

/// An archive of parts written as `NAME`, a line feed and the content, between form feeds. A change
/// to a real archive would only break its checksums.
fn zipped(parts: &[u8]) -> Option<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for part in parts.split(|&byte| byte == 0x0c) {
        let (name, content) = part.split_at(part.iter().position(|&byte| byte == b'\n')?);
        archive.start_file(String::from_utf8_lossy(name), SimpleFileOptions::default()).ok()?;
        archive.write_all(&content[1..]).ok()?;
    }
    Some(archive.finish().ok()?.into_inner())
}

libfuzzer_sys::fuzz_target!(
    // The reader turns a decoder's panic into an error. Only one that escapes is a finding.
    init: std::panic::set_hook(Box::new(|panic| eprintln!("{panic}"))),
    |input: &[u8]| {
        let bytes = match input {
            [b'P', b'A', b'R', b'1', ..] | [b'P', b'K', ..] | [0xd0, 0xcf, ..] => input.to_vec(),
            _ => zipped(input).unwrap_or_default(),
        };
        if let Ok(table) = Reader::default().table(file(&bytes)) {
            check_table(&table);
        }
    }
);
