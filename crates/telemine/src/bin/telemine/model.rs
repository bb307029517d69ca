//! Loading what `--save` wrote.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, ensure};

use crate::paths::is_standard;

const MOST_BYTES: u64 = 512_000_000;

/// Loads a saved model. `what` names it in errors, as in "response model".
pub(crate) fn load<T: serde::de::DeserializeOwned>(path: &Path, what: &str) -> anyhow::Result<T> {
    let name = if is_standard(path) { "standard input".into() } else { path.display().to_string() };
    let mut bytes = Vec::new();
    let read = if is_standard(path) {
        io::stdin().take(MOST_BYTES).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes))
    };
    ensure!(
        (read.with_context(|| format!("cannot read {name}"))? as u64) < MOST_BYTES,
        "{name} passes the limit of {} MB for a {what}; give a file that --save wrote",
        MOST_BYTES / 1_000_000
    );
    serde_json::from_slice(&bytes)
        .with_context(|| format!("{name} is not a whole {what}; write one with --save"))
}
