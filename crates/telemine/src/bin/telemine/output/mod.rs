//! Everything that a command writes. Its files take their places together, once it has succeeded.

mod cell;
mod draft;
mod rows;
mod sink;

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, ensure};

pub(crate) use self::cell::Cell;
use self::draft::Draft;
pub(crate) use self::draft::clear_drafts;
pub(crate) use self::rows::{Format, Rows};
use crate::paths::{Destination, is_standard};
use crate::progress;

/// Where results go, and in what form.
#[derive(Debug, clap::Args)]
pub(crate) struct Output {
    /// Form of the results
    #[arg(long, global = true, value_enum, default_value = "table", display_order = 900)]
    pub(crate) format: Format,
    /// File to write the results to [default: standard output]
    #[arg(long, short, global = true, value_name = "FILE", display_order = 900)]
    #[arg(default_value = "-", hide_default_value = true)]
    output: Destination,
    #[arg(skip)]
    drafts: RefCell<Vec<Draft>>,
}

impl Output {
    /// Writes free-form results.
    pub(crate) fn raw<T>(
        &self,
        write: impl FnOnce(&mut dyn Write) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        self.write(&self.output, write)
    }

    /// Writes the rows that `fill` pushes, under these column names.
    pub(crate) fn rows<T>(
        &self,
        columns: &[&str],
        fill: impl FnOnce(&mut Rows<'_>) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        ensure!(
            self.format != Format::Fimi,
            "--format fimi does not fit these results; use table, csv or json"
        );
        self.raw(|to| Rows::write(to, self.format, columns, fill))
    }

    /// Writes these rows under these column names.
    pub(crate) fn table<'a>(
        &self,
        columns: &[&str],
        cells: impl IntoIterator<Item: AsRef<[Cell<'a>]>>,
    ) -> anyhow::Result<()> {
        let mut cells = cells.into_iter();
        self.rows(columns, |rows| Ok(cells.try_for_each(|row| rows.push(row.as_ref()))?))
    }

    /// Writes a file besides the results. Call it before writing those: they cannot be taken back
    /// if it fails, and their reader may close the pipe.
    pub(crate) fn file(
        &self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        match progress::during(format!("Writing {}", path.display()), || self.write(path, write)) {
            // The results are still to be written.
            Err(error) if is_closed_pipe(&error) => Ok(()),
            written => written,
        }
    }

    /// Saves a model as JSON, as a [`file`](Self::file).
    pub(crate) fn save(&self, path: &Path, model: &impl serde::Serialize) -> anyhow::Result<()> {
        self.file(path, |to| {
            serde_json::to_writer(&mut *to, model).map_err(io::Error::from)?;
            Ok(writeln!(to)?)
        })
    }

    fn write<T>(
        &self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        if is_standard(path) {
            let to_file = fs::metadata("/dev/stdout").is_ok_and(|stdout| stdout.is_file());
            return sink::fill(io::stdout().lock(), "standard output", !to_file, write);
        }
        let name = path.display().to_string();
        let failed = || format!("cannot write {name}");
        // A device or a named pipe cannot be replaced, only written to.
        if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
            let seen = path != Path::new("/dev/null");
            return sink::fill(File::create(path).with_context(failed)?, &name, seen, write);
        }
        let draft = Draft::new(path).with_context(failed)?;
        ensure!(
            self.drafts.borrow().iter().all(|other| other.target() != draft.target()),
            "two outputs would go to {name}; give one another name"
        );
        let result = sink::fill(draft.file(), &name, false, write)?;
        self.drafts.borrow_mut().push(draft);
        Ok(result)
    }

    /// Puts every file in its place. Without this call they are all discarded.
    pub(crate) fn commit(&self) -> anyhow::Result<()> {
        self.drafts.take().into_iter().try_for_each(Draft::commit)
    }

    /// Discards the files written so far.
    pub(crate) fn discard(&self) {
        self.drafts.take();
    }
}

/// Whether the reader of the results has seen enough, as `head` does. That is no failure.
pub(crate) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
