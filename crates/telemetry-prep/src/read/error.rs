//! What can be wrong with a file.

use crate::PrepError;

/// A file that cannot be read, or can be read in more than one way.
///
/// Messages name options as the `telemine` command spells them. `--date-order` is
/// [`Reader::with_date_order`](super::Reader::with_date_order), and so on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum ReadError {
    /// The file cannot be opened or read.
    #[error("cannot read {file}")]
    Io { file: String, source: std::io::Error },
    /// There is nothing in the file.
    #[error("{file} is empty; export it again")]
    Empty { file: String },
    /// A row is longer or shorter than the header.
    #[error(
        "{file}, line {line}: the row has {found} fields where {expected} are expected; \
         repair or delete it"
    )]
    Ragged { file: String, line: usize, found: usize, expected: usize },
    /// A line breaks the rules of the file's format.
    #[error("{file}, line {line}: {problem}")]
    Line { file: String, line: usize, problem: String },
    /// The file as a whole is damaged, or is not what the job needs.
    #[error("{file}: {problem}")]
    File { file: String, problem: String },
    /// The file was read, but a cell or a column cannot be used.
    #[error(transparent)]
    Data(#[from] PrepError),
}

impl ReadError {
    pub(crate) fn file(file: &str, problem: impl ToString) -> Self {
        ReadError::File { file: file.into(), problem: problem.to_string() }
    }

    /// Runs another crate's decoder, which may panic on a damaged file.
    #[cfg(any(feature = "parquet", feature = "xlsx"))]
    pub(crate) fn guard<T, E: ToString>(
        file: &str,
        decode: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, Self> {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(decode))
            .map_err(|_| ReadError::file(file, "it is damaged; write it again"))?
            .map_err(|error| ReadError::file(file, error))
    }

    pub(crate) fn line(file: &str, line: usize, problem: impl ToString) -> Self {
        ReadError::Line { file: file.into(), line, problem: problem.to_string() }
    }
}
