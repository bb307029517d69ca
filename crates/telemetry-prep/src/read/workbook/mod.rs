//! Spreadsheets: xlsx, and the xls, xlsb and ods that the same library reads.
//!
//! A sheet has the same titles, units and totals as its CSV export, so it is written out as
//! delimited text, a line for each row, and read as that.

mod archive;
mod cells;

use std::io::Cursor;

use calamine::{Cell, DataRef, Reader as _, SheetType, SheetVisible, Sheets, Xls, XlsOptions};

use self::cells::Cells;
use super::{ReadError, Reader, Source};
use crate::error::listed;
use crate::memory::Limit;
use crate::table::names;

/// The cells of xls and ods sheets, which calamine holds whole with their formulas.
const HELD_CELLS: Limit = Limit::new(calamine::MAX_CELLS as u64, 32);
const SMALLER: &str = "delete stray cells far from the table, or export it as CSV";

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;
type Failure = Box<dyn std::error::Error + Send + Sync>;

/// The chosen sheet as text, and the reader for that text.
pub(super) fn as_text(
    source: &Source,
    reader: &Reader,
    notes: &mut Vec<String>,
) -> Result<(Source, Reader), ReadError> {
    let (file, bytes) = (source.name(), source.whole()?);
    let text =
        ReadError::guard(file, || chosen_sheet(&mut open(&bytes)?, reader, notes)?.into_text())?;
    let reader =
        Reader { delimiter: Some(b'\t'), encoding: Some(encoding_rs::UTF_8), ..reader.clone() };
    Ok((Source::bytes(file, text), reader))
}

fn damaged(error: impl std::fmt::Display) -> Failure {
    format!("it is not a whole workbook, has a password or is too large ({error})").into()
}

fn open(bytes: &[u8]) -> Result<Workbook<'_>, Failure> {
    if bytes.starts_with(b"PK") {
        archive::check_size(bytes)?;
        return calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(damaged);
    }
    let mut options = XlsOptions::default();
    while !HELD_CELLS.has_room_for(options.max_cells as f64) {
        options.max_cells /= 2;
    }
    Xls::new_with_options(Cursor::new(bytes), options).map(Sheets::Xls).map_err(damaged)
}

/// The first wanted sheet that holds a table, or else the one with the most rows.
fn chosen_sheet(
    workbook: &mut Workbook<'_>,
    reader: &Reader,
    notes: &mut Vec<String>,
) -> Result<Cells, Failure> {
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let all = listed(sheets.iter().map(|sheet| format!("{:?}", sheet.name)), 20);
    let is_wanted = |sheet: &&calamine::Sheet| match &reader.sheet {
        Some(name) => names::same(name, &sheet.name),
        None => sheet.visible == SheetVisible::Visible,
    };
    let mut best: Option<(&str, Cells)> = None;
    for sheet in sheets.iter().filter(is_wanted) {
        let cells = cells_of(workbook, &sheet.name)?;
        let is_table = cells.is_table();
        if is_table || best.as_ref().is_none_or(|best| best.1.row_count() < cells.row_count()) {
            best = Some((&sheet.name, cells));
        }
        if is_table {
            break;
        }
    }
    let (name, cells) =
        best.ok_or_else(|| format!("there is no such sheet; give --sheet one of {all}"))?;
    if sheets.len() > 1 && reader.sheet.is_none() {
        notes.push(format!("read the sheet {name:?}; --sheet chooses among {all}"));
    }
    Ok(cells)
}

/// Streams the cells where the format allows, since a range has room for every empty one.
fn cells_of(workbook: &mut Workbook<'_>, name: &str) -> Result<Cells, Failure> {
    fn streamed<'a, E: std::fmt::Display>(
        mut next: impl FnMut() -> Result<Option<Cell<DataRef<'a>>>, E>,
    ) -> Result<Cells, Failure> {
        let placed =
            |cell: Cell<DataRef<'_>>| (cell.get_position(), cell.get_value().clone().into());
        Cells::gather(std::iter::from_fn(|| {
            next().map(|cell| cell.map(placed)).map_err(damaged).transpose()
        }))
    }
    match workbook {
        Sheets::Xlsx(workbook) => {
            let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
            streamed(|| cells.next_cell())
        }
        Sheets::Xlsb(workbook) => {
            let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
            streamed(|| cells.next_cell())
        }
        _ => {
            let range = workbook.worksheet_range(name).map_err(damaged)?;
            let (top, left) = range.start().unwrap_or_default();
            Cells::gather(range.used_cells().map(|(row, column, value)| {
                Ok(((top + row as u32, left + column as u32), value.clone()))
            }))
        }
    }
}
