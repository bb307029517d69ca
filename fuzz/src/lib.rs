//! What the targets share: options for the reader, the laws of what it reads, and damage to models.

#![cfg(feature = "files")]
#![forbid(unsafe_code)]

pub mod damage;
pub mod laws;
pub mod options;
