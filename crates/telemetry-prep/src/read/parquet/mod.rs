//! Parquet files with flat columns, read a column at a time and without Arrow.

mod pages;

use parquet::basic::{ConvertedType, LogicalType, TimeUnit};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::DataType;
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::{ColumnDescPtr, ColumnDescriptor};

use self::pages::{CheckedFile, CheckedPages};
use super::{ReadError, Reader, Source};
use crate::error::listed;
use crate::memory::Limit;
use crate::states::Texts;
use crate::table::Origin;
use crate::time::{DAY, Stamp};
use crate::{Column, Table, parallel};

/// What a column's stored values stand for.
enum Meaning {
    /// A number, after division by this.
    Number(f64),
    Unsigned,
    Half,
    Text,
    /// Ticks, so many to the second, printed like this example.
    Time {
        per_second: f64,
        like: &'static str,
    },
}

impl Meaning {
    fn of(column: &ColumnDescriptor) -> Meaning {
        use parquet::basic::Type::{BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY, INT96};
        const LOCAL: &str = "2000-01-01 00:00:00";
        const UTC: &str = "2000-01-01T00:00:00Z";
        let ticks = |unit: &TimeUnit| match unit {
            TimeUnit::MILLIS => 1e3,
            TimeUnit::MICROS => 1e6,
            TimeUnit::NANOS => 1e9,
        };
        let time = |per_second, like| Meaning::Time { per_second, like };
        match (column.logical_type_ref(), column.converted_type(), column.physical_type()) {
            (Some(LogicalType::Timestamp(stamp)), ..) => {
                time(ticks(&stamp.unit), if stamp.is_adjusted_to_u_t_c { UTC } else { LOCAL })
            }
            (Some(LogicalType::Time(clock)), ..) => time(ticks(&clock.unit), "00:00:00"),
            (Some(LogicalType::Float16), ..) => Meaning::Half,
            (_, ConvertedType::TIMESTAMP_MILLIS, _) => time(1e3, UTC),
            (_, ConvertedType::TIMESTAMP_MICROS, _) => time(1e6, UTC),
            (_, ConvertedType::DATE, _) => time(DAY.recip(), "2000-01-01"),
            (_, ConvertedType::DECIMAL, _) => Meaning::Number(10_f64.powi(column.type_scale())),
            (_, ConvertedType::UINT_32 | ConvertedType::UINT_64, _) => Meaning::Unsigned,
            (.., INT96) => time(1e6, LOCAL),
            (.., BYTE_ARRAY | FIXED_LEN_BYTE_ARRAY) => Meaning::Text,
            _ => Meaning::Number(1.0),
        }
    }

    /// `unsigned` is the same bits read without a sign.
    fn integer(&self, signed: i64, unsigned: u64) -> f64 {
        match *self {
            Meaning::Unsigned => unsigned as f64,
            Meaning::Number(divisor) => signed as f64 / divisor,
            Meaning::Time { per_second, .. } if per_second < 1.0 => signed as f64 * DAY,
            // Nanoseconds since 1970 do not fit an f64, so whole seconds are split off first.
            Meaning::Time { per_second, .. } => {
                signed.div_euclid(per_second as i64) as f64
                    + signed.rem_euclid(per_second as i64) as f64 / per_second
            }
            Meaning::Half | Meaning::Text => f64::NAN,
        }
    }

    fn bytes(&self, bytes: &[u8], cells: &mut crate::states::Dictionary) -> f64 {
        match (self, bytes) {
            (Meaning::Number(divisor), [first, rest @ ..]) => {
                rest.iter().fold(i128::from(*first as i8), |sum, &byte| sum << 8 | i128::from(byte))
                    as f64
                    / divisor
            }
            (Meaning::Half, &[low, high]) => {
                let (exponent, fraction) =
                    (i32::from(high >> 2 & 31), f64::from(u16::from_le_bytes([low, high & 3])));
                let size = if exponent == 0 {
                    fraction * 2_f64.powi(-24)
                } else {
                    (fraction + 1024.0) * 2_f64.powi(exponent - 25)
                };
                if exponent == 31 { f64::NAN } else { size.copysign(f64::from(high as i8)) }
            }
            (_, []) => f64::NAN,
            _ => cells.code(&String::from_utf8_lossy(bytes)) as f64,
        }
    }
}

/// Adds a column chunk's values to `to`, with NaN for the nulls.
fn decode<T: DataType>(
    mut reader: ColumnReaderImpl<T>,
    present_level: i16,
    to: &mut Vec<f64>,
    mut convert: impl FnMut(&T::T) -> f64,
) -> Result<(), ParquetError> {
    let (mut levels, mut stored) = (Vec::new(), Vec::new());
    while reader.read_records(1 << 13, Some(&mut levels), None, &mut stored)?.0 > 0 {
        let mut values = stored
            .iter()
            .map(&mut convert)
            .map(|value| if value.is_finite() { value } else { f64::NAN });
        if levels.len() <= stored.len() {
            to.extend(values);
        } else {
            to.extend(levels.iter().map(|&level| {
                if level == present_level { values.next().unwrap_or(f64::NAN) } else { f64::NAN }
            }));
        }
        levels.clear();
        stored.clear();
    }
    Ok(())
}

fn read_column(
    file: &impl FileReader,
    index: usize,
    column: &ColumnDescPtr,
) -> Result<Column, ParquetError> {
    let (meaning, level) = (Meaning::of(column), column.max_def_level());
    let mut cells = Texts::default();
    let Texts { dictionary, codes: to } = &mut cells;
    let rows = file.metadata().file_metadata().num_rows().max(0) as u64;
    for group in 0..file.num_row_groups() {
        let pages = file.get_row_group(group)?.get_column_page_reader(index)?;
        let rows_left = rows.saturating_sub(to.len() as u64);
        let pages = CheckedPages { pages, rows_left, has_nulls: level > 0 };
        match get_column_reader(column.clone(), Box::new(pages)) {
            ColumnReader::BoolColumnReader(reader) => {
                decode(reader, level, to, |&flag| f64::from(flag))
            }
            ColumnReader::Int32ColumnReader(reader) => decode(reader, level, to, |&whole| {
                meaning.integer(whole.into(), (whole as u32).into())
            }),
            ColumnReader::Int64ColumnReader(reader) => {
                decode(reader, level, to, |&whole| meaning.integer(whole, whole as u64))
            }
            ColumnReader::Int96ColumnReader(reader) => {
                decode(reader, level, to, |stamp| meaning.integer(stamp.to_micros(), 0))
            }
            ColumnReader::FloatColumnReader(reader) => {
                decode(reader, level, to, |&single| single.into())
            }
            ColumnReader::DoubleColumnReader(reader) => decode(reader, level, to, |&double| double),
            ColumnReader::ByteArrayColumnReader(reader) => {
                decode(reader, level, to, |bytes| meaning.bytes(bytes.data(), dictionary))
            }
            ColumnReader::FixedLenByteArrayColumnReader(reader) => {
                decode(reader, level, to, |bytes| meaning.bytes(bytes.data(), dictionary))
            }
        }?;
    }
    let name = column.path().string();
    Ok(match meaning {
        Meaning::Text => cells.into_column(name),
        Meaning::Time { like, .. } => Column::from_times(
            name,
            cells.codes,
            Stamp::parse(like).map(|stamp| stamp.shape.notation(None)).unwrap_or_default(),
        ),
        _ => Column::from_numbers(name, cells.codes),
    })
}

pub(super) fn read(
    source: &Source,
    reader: &Reader,
    notes: &mut Vec<String>,
) -> Result<Table, ReadError> {
    let name = source.name();
    let damaged = |error: ParquetError| {
        format!("{error}; write it again, with snappy, zstd, gzip, lz4 or no compression")
    };
    let bytes = CheckedFile(std::sync::Arc::unwrap_or_clone(source.whole()?).into());
    let file = ReadError::guard(name, || SerializedFileReader::new(bytes).map_err(damaged))?;
    let metadata = file.metadata().file_metadata();
    let (flat, nested): (Vec<_>, Vec<_>) = metadata
        .schema_descr()
        .columns()
        .iter()
        .enumerate()
        .partition(|column| column.1.max_rep_level() == 0);
    let cells = metadata.num_rows() as f64 * flat.len() as f64;
    let admitted = Limit::VALUES.admit("the table's cells", cells, "export fewer rows or columns");
    admitted.map_err(|error| ReadError::file(name, error))?;
    if !nested.is_empty() {
        notes.push(format!(
            "columns of lists are left out: {}",
            listed(nested.iter().map(|column| &column.1.path().parts()[0]), 8)
        ));
    }
    let columns = ReadError::guard(name, || {
        let columns = parallel::map(flat, |(index, column)| read_column(&file, index, column));
        columns.into_iter().collect::<Result<Vec<_>, _>>().map_err(damaged)
    })?;
    if columns.iter().any(|column| column.values.len() as i64 != metadata.num_rows()) {
        return Err(ReadError::file(
            name,
            "its columns differ in length, so it is damaged; write it again",
        ));
    }
    let mut table = Table { columns, origin: Origin::named(name) };
    reader.settle_typed(&mut table, notes);
    Ok(table)
}
