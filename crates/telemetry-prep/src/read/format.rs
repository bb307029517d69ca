//! Telling a file's format.

use super::{ReadError, Reader, Source, influx, records};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Delimited,
    Influx,
    Arff,
    Lvm,
    Tdms,
    Workbook,
    Parquet,
}

impl Format {
    /// The format of a file that is not text, by its first bytes.
    pub(super) fn by_signature(head: &[u8]) -> Option<Format> {
        match head {
            [b'T', b'D', b'S', b'm', ..] => Some(Format::Tdms),
            [b'P', b'A', b'R', b'1', 0..=0x1f, ..] => Some(Format::Parquet),
            [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => Some(Format::Workbook),
            _ => None,
        }
    }

    /// Goes by the content, since standard input has no name and extensions mislead.
    pub(super) fn of(source: &Source, reader: &Reader) -> Result<Format, ReadError> {
        let bytes = source.head()?;
        let text = reader.encoding.unwrap_or(encoding_rs::UTF_8).decode(&bytes).0;
        let mut lines =
            records::lines(&text).map(|line| line.1.trim()).filter(|line| !line.is_empty());
        let first = lines.find(|line| !line.starts_with('%')).unwrap_or("");
        let refused = |problem| Err(ReadError::file(source.name(), problem));
        if let Some(format) = Format::by_signature(&bytes) {
            return Ok(format);
        }
        Ok(match bytes.as_slice() {
            [b'T', b'D', b'S', b'h', ..] => {
                return refused("this is the index of a TDMS file; give the .tdms file");
            }
            [0x1f, 0x8b, ..] => {
                return refused("it is compressed with gzip; unpack it, or pipe it in from zcat");
            }
            _ if first.matches('\0').count() > 1 + first.len() / 4 => {
                return refused(
                    "it is neither text nor a known format; for UTF-16 with no byte-order mark, \
                        give --encoding utf-16le",
                );
            }
            _ if first.starts_with("LabVIEW Measurement") => Format::Lvm,
            _ if first.to_lowercase().starts_with("@relation")
                || (first.is_empty() && source.has_extension(&["arff"])) =>
            {
                Format::Arff
            }
            _ if records::lines(&text).take(12).any(|line| influx::is_header(line.1)) => {
                Format::Influx
            }
            _ => Format::Delimited,
        })
    }
}
