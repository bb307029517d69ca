//! A file that is written beside its place, and moved there only when it is whole.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Context;
use tempfile::NamedTempFile;

use crate::paths::resolved;

/// Every draft made, for a signal to clear away.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Deletes the drafts when the process is about to end. It may be this very thread that holds the
/// list, so it does not wait for it.
pub(crate) fn clear_drafts() {
    if let Ok(drafts) = DRAFTS.try_lock() {
        drafts.iter().for_each(|draft| drop(fs::remove_file(draft)));
    }
}

/// Dropping it deletes the draft, and leaves whatever is in its place.
#[derive(Debug)]
pub(super) struct Draft {
    file: NamedTempFile,
    target: PathBuf,
}

impl Draft {
    pub(super) fn new(path: &Path) -> io::Result<Self> {
        let target = resolved(path)?;
        let mut drafts = drafts();
        #[cfg(unix)]
        if drafts.is_empty() {
            clear_away_on_interrupt()?;
        }
        let folder = target.parent().unwrap_or(&target);
        let file = tempfile::Builder::new()
            .prefix(".telemine")
            .make_in(folder, |path| File::create_new(path))?;
        drafts.push(file.path().to_owned());
        if let Ok(existing) = fs::metadata(&target) {
            // A rename would pass over the protection that stops any other way of writing.
            if existing.permissions().readonly() {
                return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
            }
            file.as_file().set_permissions(existing.permissions())?;
        }
        Ok(Draft { file, target })
    }

    pub(super) fn file(&self) -> &File {
        self.file.as_file()
    }

    pub(super) fn target(&self) -> &Path {
        &self.target
    }

    pub(super) fn commit(self) -> anyhow::Result<()> {
        let moved = self.file.persist(&self.target).map_err(|failure| failure.error);
        moved.map(drop).with_context(|| format!("cannot write {}", self.target.display()))
    }
}

/// Ctrl-C is how a long listing ends, and its hidden draft may hold gigabytes by then.
#[cfg(unix)]
fn clear_away_on_interrupt() -> io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    let clear_away = move || {
        for signal in &mut signals {
            let drafts = drafts();
            drafts.iter().for_each(|draft| drop(fs::remove_file(draft)));
            drop(signal_hook::low_level::emulate_default_handler(signal));
        }
    };
    std::thread::Builder::new().spawn(clear_away).map(drop)
}
