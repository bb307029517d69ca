//! What a reader made of a file, and what it has to say about that.

use std::ops::{Deref, DerefMut};

use super::{ReadError, Source};

/// The content of a file, to which it dereferences, with notes on how it was understood.
#[derive(Debug, Clone, PartialEq)]
pub struct Loaded<T> {
    content: T,
    notes: Vec<String>,
}

impl<T> Loaded<T> {
    /// Runs `read` on a source that it may read several times.
    pub(super) fn from_source(
        source: impl Into<Source>,
        read: impl FnOnce(&Source, &mut Vec<String>) -> Result<T, ReadError>,
    ) -> Result<Self, ReadError> {
        let (source, mut notes) = (source.into().rewindable()?, Vec::new());
        let content = read(&source, &mut notes)?;
        let mut seen = hashbrown::HashSet::new();
        let notes = notes.iter().filter(|note| seen.insert(*note));
        Ok(Loaded {
            content,
            notes: notes.map(|note| format!("{}: {note}", source.name())).collect(),
        })
    }

    /// One sentence for each thing that was skipped, reordered or reinterpreted.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Takes the content out.
    pub fn into_inner(self) -> T {
        self.content
    }
}

impl<T> Deref for Loaded<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.content
    }
}

impl<T> DerefMut for Loaded<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.content
    }
}
