//! How large a zipped workbook becomes, found before it is unpacked.

use std::io::{BufRead, BufReader, Cursor};

use quick_xml::events::{BytesStart, Event};

use super::{Failure, HELD_CELLS, SMALLER, damaged};
use crate::memory::Limit;

pub(super) fn check_size(bytes: &[u8]) -> Result<(), Failure> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let sizes = (0..archive.len()).filter_map(|part| Some(archive.by_index_raw(part).ok()?.size()));
    Limit::BYTES.admit(
        "the bytes in its largest part",
        sizes.max().unwrap_or(0) as f64,
        SMALLER,
    )?;
    if let Ok(content) = archive.by_name("content.xml") {
        let (cells, bytes) = ods_size(BufReader::new(content)).map_err(damaged)?;
        HELD_CELLS.admit("the workbook's cells", cells, SMALLER)?;
        Limit::BYTES.admit("the bytes in its cells", bytes, SMALLER)?;
    }
    Ok(())
}

/// The cells up to the last used row and column of each sheet, and a bound on their text. In an ods
/// file one attribute can repeat a cell or a row a million times.
fn ods_size(content: impl BufRead) -> quick_xml::Result<(f64, f64)> {
    let repeats = |tag: &BytesStart<'_>, name| {
        let given = tag.try_get_attribute(name).ok().flatten();
        given.and_then(|given| given.value.parse::<u64>().ok()).unwrap_or(1) as f64
    };
    let (mut xml, mut buffer) = (quick_xml::Reader::from_reader(content), Vec::new());
    let (mut cells, mut bytes, mut sheet) = (0.0, 0.0, 0.0);
    let (mut row, mut column, mut width) = (0.0, 0.0, 0.0_f64);
    // How often the current row and the current cell come.
    let (mut rows, mut columns) = (1.0, 1.0);
    loop {
        buffer.clear();
        match xml.read_event_into(&mut buffer)? {
            Event::Eof => return Ok((cells + sheet, bytes)),
            Event::Text(text) if !text.trim().is_empty() => {
                bytes += rows * columns * text.len() as f64
            }
            Event::Start(tag) | Event::Empty(tag) => match tag.name().into_inner() {
                "table:table" => (cells, sheet, row, width) = (cells + sheet, 0.0, 0.0, 0.0),
                "table:table-row" => {
                    rows = repeats(&tag, "table:number-rows-repeated");
                    (row, column) = (row + rows, 0.0);
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    columns = repeats(&tag, "table:number-columns-repeated");
                    column += columns;
                    let attributes = tag.attributes_raw();
                    if attributes.contains("value") || attributes.contains("formula") {
                        width = width.max(column);
                        sheet = row * width;
                        bytes += rows * columns * attributes.len() as f64;
                    }
                }
                _ => {}
            },
            _ => {}
        }
    }
}
