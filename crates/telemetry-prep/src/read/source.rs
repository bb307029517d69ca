//! Where bytes come from.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::ReadError;
use super::format::Format;
use super::records::count_lines;
use super::text::{LongLine, ShortLines};

/// The format is told from this many bytes.
const HEAD: u64 = 1 << 14;

/// A file, standard input or bytes in memory. Any path converts into one, and `-` is standard
/// input.
#[derive(Debug, Clone)]
pub struct Source {
    name: String,
    place: Place,
}

#[derive(Debug, Clone)]
enum Place {
    Path(PathBuf),
    Memory(Arc<Vec<u8>>),
}

impl<P: AsRef<Path>> From<P> for Source {
    fn from(path: P) -> Self {
        let path = path.as_ref();
        let name = if path == Path::new("-") {
            "standard input".into()
        } else {
            path.display().to_string()
        };
        Source { name, place: Place::Path(path.into()) }
    }
}

impl Source {
    /// A file's content, with the name to call it in messages.
    pub fn bytes(name: impl Into<String>, content: impl Into<Vec<u8>>) -> Self {
        Source { name: name.into(), place: Place::Memory(Arc::new(content.into())) }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn has_extension(&self, extensions: &[&str]) -> bool {
        let own = Path::new(&self.name).extension().unwrap_or_default();
        extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension))
    }

    /// The size in bytes, or 0 if it is not known.
    pub(crate) fn size(&self) -> usize {
        match &self.place {
            Place::Memory(bytes) => bytes.len(),
            Place::Path(path) => path.metadata().map_or(0, |file| file.len() as usize),
        }
    }

    pub(crate) fn failed(&self, source: io::Error) -> ReadError {
        if source.get_ref().is_some_and(|cause| cause.is::<LongLine>())
            && let Some(line) = self.long_line()
        {
            return ReadError::line(&self.name, line, LongLine);
        }
        ReadError::Io { file: self.name.clone(), source }
    }

    /// The number of the line that is too long. Counting lines only now keeps reading fast.
    fn long_line(&self) -> Option<usize> {
        let (mut from, mut block) = (ShortLines::new(self.open().ok()?), vec![0; 1 << 16]);
        let (mut line, mut last) = (1, 0);
        while let Ok(read @ 1..) = from.read(&mut block) {
            line += count_lines(&block[..read]) - usize::from([last, block[0]] == *b"\r\n");
            last = block[read - 1];
        }
        Some(line)
    }

    /// A source that can be read more than once, which a pipe cannot.
    pub(crate) fn rewindable(self) -> Result<Source, ReadError> {
        if !matches!(&self.place, Place::Path(path) if path == Path::new("-") || !path.is_file()) {
            return Ok(self);
        }
        let (mut from, mut bytes) = (self.open()?, Vec::new());
        let read = from.by_ref().take(HEAD).read_to_end(&mut bytes).and_then(|_| {
            let head = io::Cursor::new(std::mem::take(&mut bytes));
            if Format::by_signature(head.get_ref()).is_some() {
                head.chain(from).read_to_end(&mut bytes)
            } else {
                ShortLines::new(head.chain(from)).read_to_end(&mut bytes)
            }
        });
        let source = Source::bytes(&self.name, bytes);
        read.map_err(|error| source.failed(error))?;
        Ok(source)
    }

    pub(crate) fn open(&self) -> Result<Box<dyn Read + Send + '_>, ReadError> {
        Ok(match &self.place {
            Place::Memory(bytes) => Box::new(bytes.as_slice()),
            Place::Path(path) if path == Path::new("-") => Box::new(io::stdin()),
            Place::Path(path) => Box::new(File::open(path).map_err(|error| self.failed(error))?),
        })
    }

    #[cfg(any(feature = "parquet", feature = "tdms", feature = "xlsx"))]
    pub(crate) fn whole(&self) -> Result<Arc<Vec<u8>>, ReadError> {
        if let Place::Memory(bytes) = &self.place {
            return Ok(bytes.clone());
        }
        let mut bytes = Vec::new();
        self.open()?.read_to_end(&mut bytes).map_err(|error| self.failed(error))?;
        Ok(Arc::new(bytes))
    }

    /// The first bytes, which tell the format.
    pub(crate) fn head(&self) -> Result<Vec<u8>, ReadError> {
        let mut bytes = Vec::with_capacity(HEAD as usize);
        self.open()?.take(HEAD).read_to_end(&mut bytes).map_err(|error| self.failed(error))?;
        Ok(bytes)
    }
}
