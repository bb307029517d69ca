//! A buffered writer that says which output failed.

use std::io::{self, BufWriter, Write};

use crate::progress;

struct Sink<W> {
    to: W,
    /// Whether the bytes may reach the terminal, perhaps through another program.
    seen: bool,
    failure: Option<io::Error>,
}

impl<W> Sink<W> {
    fn noting<T>(&mut self, result: io::Result<T>) -> io::Result<T> {
        result.map_err(|error| {
            let kind = error.kind();
            if kind != io::ErrorKind::Interrupted {
                self.failure.get_or_insert(error);
            }
            kind.into()
        })
    }
}

impl<W: Write> Write for Sink<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if std::mem::take(&mut self.seen) {
            progress::give_up_terminal();
        }
        let result = self.to.write(bytes);
        self.noting(result)
    }

    fn flush(&mut self) -> io::Result<()> {
        let result = self.to.flush();
        self.noting(result)
    }
}

/// Runs `write` against `to`. A failure of `to` is reported under its `name`, whatever `write` has
/// wrapped it in.
pub(super) fn fill<T>(
    to: impl Write,
    name: &str,
    seen: bool,
    write: impl FnOnce(&mut dyn Write) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let mut to = BufWriter::with_capacity(1 << 16, Sink { to, seen, failure: None });
    let result = write(&mut to).and_then(|result| Ok(to.flush().map(|()| result)?));
    // What a failed command left in the buffer, such as a lone header, is not written.
    match to.into_parts().0.failure {
        Some(failure) => Err(anyhow::Error::new(failure).context(format!("cannot write {name}"))),
        None => result,
    }
}
