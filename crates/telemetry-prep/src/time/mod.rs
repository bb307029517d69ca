//! Times: seconds inside, the input's own notation outside.

mod clock;
mod grid;
mod notation;
mod stamp;
mod unit;

pub use clock::Clock;
pub(crate) use clock::check_finite;
pub(crate) use grid::Grid;
pub use notation::TimeNotation;
pub(crate) use notation::{Spelling, plain};
pub use stamp::DateOrder;
pub(crate) use stamp::{Shape, Stamp};
pub use unit::{TimeUnit, parse_duration};

/// The seconds in a day.
pub(crate) const DAY: f64 = 86_400.0;
