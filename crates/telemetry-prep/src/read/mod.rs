//! Files as rigs and their software export them. Needs the `text` feature.
//!
//! A [`Reader`] needs no options for ordinary files. It tells the format from the content, and
//! reports in [`Loaded::notes`] whatever it skipped or reinterpreted.
//!
//! ```
//! use telemetry_prep::read::{Reader, Source};
//!
//! let export = "Bench 4\n\nZeit;Druck\n;bar\n31.01.2025 08:00:00;1,5\n31.01.2025 08:00:01;2,25\n";
//! let recording = Reader::default().recording(Source::bytes("bench.csv", export))?;
//! let pressure = &recording.channels()[0];
//! assert_eq!((pressure.values(), pressure.unit()), (&[1.5, 2.25][..], Some("bar")));
//! assert_eq!(recording.clock().format(recording.times()[1]), "31.01.2025 08:00:01");
//! assert_eq!(recording.notes().len(), 2);
//! # Ok::<(), telemetry_prep::read::ReadError>(())
//! ```

mod arff;
mod baskets;
mod commands;
mod delimited;
mod error;
mod events;
mod format;
mod influx;
mod loaded;
mod long;
mod lvm;
mod number;
mod options;
#[cfg(feature = "parquet")]
mod parquet;
mod recording;
mod records;
mod scan;
mod source;
mod spelling;
mod table;
#[cfg(feature = "tdms")]
mod tdms;
mod text;
mod time_column;
mod typing;
mod wincc;
#[cfg(feature = "xlsx")]
mod workbook;

pub use error::ReadError;
pub use events::EventColumns;
pub use loaded::Loaded;
pub use number::DecimalMark;
pub use options::{Layout, Reader};
pub use source::Source;
