//! The FIMI text format: one transaction per line, as whole numbers between spaces or tabs.
//!
//! A blank line is an empty transaction. Numbers may be as large as 4,294,967,295, and memory does
//! not depend on their size. [`Miner::write_fimi`](crate::Miner::write_fimi) writes results.
//!
//! ```
//! let baskets = itemset_core::fimi::read("7 3\n\n3 4000000000\n".as_bytes())?;
//! assert_eq!(baskets.len(), 3);
//!
//! let mut text = Vec::new();
//! itemset_core::fimi::write(&baskets, &mut text)?;
//! assert_eq!(text, b"3 7\n\n3 4000000000\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod read;
mod write;

pub use self::read::{ReadError, read};
pub(crate) use self::write::{Labels, Lines};
pub use self::write::{quote, write};
