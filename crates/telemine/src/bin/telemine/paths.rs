//! The files that a command line names, and whether they can be used together.
//!
//! An argument of type [`Destination`] is written, and any `PathBuf` is read. So a new option is
//! checked with no further code.

use std::ffi::OsString;
use std::io;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use clap::{ArgMatches, Command};

/// A file to write, or `-` for standard output.
#[derive(Debug, Clone)]
pub(crate) struct Destination(PathBuf);

impl From<OsString> for Destination {
    fn from(path: OsString) -> Self {
        Destination(path.into())
    }
}

impl Deref for Destination {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.0
    }
}

/// Whether `path` stands for standard input or output.
pub(crate) fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// The one spelling of a file that may not exist yet, with links followed.
pub(crate) fn resolved(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|error| {
        let path = std::path::absolute(path)?;
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(error)?;
        Ok(folder.canonicalize()?.join(name))
    })
}

/// Each value of type `T`, with the name of its argument as `--help` shows it.
fn named<'a, T: Clone + Send + Sync + 'static>(
    command: &Command,
    matches: &'a ArgMatches,
) -> Vec<(String, &'a T)> {
    if let Some((name, matches)) = matches.subcommand() {
        return command.find_subcommand(name).map_or(Vec::new(), |inner| named(inner, matches));
    }
    let mut found = Vec::new();
    for argument in command.get_arguments() {
        let id = argument.get_id().as_str();
        let name = argument.get_long().map_or(id.to_uppercase(), |long| format!("--{long}"));
        let values = matches.try_get_many::<T>(id).into_iter().flatten().flatten();
        found.extend(values.map(|value| (name.clone(), value)));
    }
    found
}

/// The ordinary file that `path` is, or that the shell has put behind `stream` if it is `-`.
fn file(path: &Path, stream: &str) -> Option<PathBuf> {
    let file = if is_standard(path) { Path::new(stream).canonicalize() } else { resolved(path) };
    file.ok().filter(|file| file.is_file() || !file.exists())
}

/// Refuses, before any work is done, outputs that cannot be written or would destroy a file in use.
pub(crate) fn check(command: &Command, matches: &ArgMatches) -> anyhow::Result<()> {
    let inputs = named::<PathBuf>(command, matches);
    let outputs = named::<Destination>(command, matches);
    let mut piped = inputs.iter().filter(|(_, path)| is_standard(path));
    if let (Some((first, _)), Some((second, _))) = (piped.next(), piped.next()) {
        bail!("{first} and {second} are both -, but standard input is one file; name the other");
    }
    for (index, (option, path)) in outputs.iter().enumerate() {
        let shown = path.display();
        ensure!(!path.is_dir(), "{option} {shown} is a folder; give the name of a file");
        // `demo` makes its own folder, which may be where the others go.
        if !is_standard(path) && matches.subcommand_name() != Some("demo") {
            resolved(path).with_context(|| format!("cannot write {shown} in that folder"))?;
        }
        let own = file(path, "/dev/stdout");
        let is_own = |other: &Path, stream| own.is_some() && file(other, stream) == own;
        if let Some((input, _)) = inputs.iter().find(|(_, input)| is_own(input, "/dev/stdin")) {
            bail!("{option} {shown} would overwrite the input {input}; give another name");
        }
        for (other, its_path) in &outputs[..index] {
            ensure!(
                !(is_standard(path) && is_standard(its_path)),
                "{other} and {option} would both go to standard output; give one a file"
            );
            ensure!(
                !is_own(its_path, "/dev/stdout"),
                "{other} and {option} would go to the same file; give one another name"
            );
        }
    }
    Ok(())
}
