//! A source's text: decoded a block at a time, and refused if a line has no end in sight.

use std::io::{self, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, Encoding, UTF_8};

use super::{ReadError, Source};

/// Text is read this many bytes at a time, so that a file is never in memory whole.
const BLOCK: usize = 1 << 20;
/// The encoding is guessed from this many bytes of the lines that are not ASCII.
const GUESSED_FROM: usize = 1 << 14;
/// The most bytes in a line.
pub(super) const LONGEST_LINE: usize = 64_000_000;

/// The cause of the error with which [`ShortLines`] stops.
#[derive(Debug, thiserror::Error)]
#[error("it is longer than the limit of 64 MB; give a text file with one row on each line")]
pub(super) struct LongLine;

/// Passes bytes on until a line is too long.
pub(super) struct ShortLines<R> {
    from: R,
    /// The bytes since the last line end.
    length: usize,
}

impl<R> ShortLines<R> {
    pub(super) fn new(from: R) -> Self {
        ShortLines { from, length: 0 }
    }
}

impl<R: Read> Read for ShortLines<R> {
    fn read(&mut self, to: &mut [u8]) -> io::Result<usize> {
        // Stopping one byte past the limit makes it exact, however the bytes arrive.
        let most = to.len().min(LONGEST_LINE + 1 - self.length);
        let read = self.from.read(&mut to[..most])?;
        let end = memchr::memrchr2(b'\n', b'\r', &to[..read]);
        self.length = end.map_or(self.length + read, |end| read - end - 1);
        if self.length > LONGEST_LINE { Err(io::Error::other(LongLine)) } else { Ok(read) }
    }
}

/// A source's text, a block at a time.
pub(super) struct TextStream<'a> {
    source: &'a Source,
    from: ShortLines<Box<dyn Read + Send + 'a>>,
    bytes: Vec<u8>,
    /// Chosen at the first block that is not ASCII.
    decoder: Option<Decoder>,
    damaged: bool,
}

impl<'a> TextStream<'a> {
    pub(super) fn new(
        source: &'a Source,
        encoding: Option<&'static Encoding>,
    ) -> Result<Self, ReadError> {
        let (from, decoder) =
            (ShortLines::new(source.open()?), encoding.map(Encoding::new_decoder));
        Ok(TextStream { source, from, bytes: Vec::new(), decoder, damaged: false })
    }

    /// Adds a block to `text`, and tells whether there may be more.
    pub(super) fn read_into(&mut self, text: &mut String) -> Result<bool, ReadError> {
        self.bytes.clear();
        self.bytes.reserve(BLOCK);
        let read = self.from.by_ref().take(BLOCK as u64).read_to_end(&mut self.bytes);
        let more = read.map_err(|error| self.source.failed(error))? == BLOCK;
        if self.decoder.is_none() && !self.bytes.is_ascii() {
            self.decoder = Some(guess(&self.bytes).new_decoder());
        }
        let mut ascii = UTF_8.new_decoder();
        let decoder = self.decoder.as_mut().unwrap_or(&mut ascii);
        let mut rest = self.bytes.as_slice();
        loop {
            text.try_reserve(rest.len() + 16).map_err(|error| self.source.failed(error.into()))?;
            let (result, read, damaged) = decoder.decode_to_string(rest, text, !more);
            self.damaged |= damaged;
            rest = &rest[read..];
            if result == encoding_rs::CoderResult::InputEmpty {
                return Ok(more);
            }
        }
    }

    pub(super) fn read_all(mut self, notes: &mut Vec<String>) -> Result<String, ReadError> {
        let mut text = String::new();
        while self.read_into(&mut text)? {}
        notes.extend(self.note());
        Ok(text)
    }

    /// What a user should know about the decoding.
    pub(super) fn note(&self) -> Option<String> {
        let encoding = self.decoder.as_ref()?.encoding();
        let name = encoding.name();
        if self.damaged {
            Some(format!(
                "some bytes are not {name} and became \u{fffd}; --encoding sets another encoding"
            ))
        } else {
            (encoding != UTF_8).then(|| format!("read as {name} text"))
        }
    }
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let lines = bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.is_ascii());
    detector.feed(&lines.flatten().copied().take(GUESSED_FROM).collect::<Vec<u8>>(), false);
    detector.guess(None, Utf8Detection::Allow)
}
