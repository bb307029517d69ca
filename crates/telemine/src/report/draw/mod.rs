//! What every plot is drawn with.
//!
//! maud writes and escapes the SVG, and plotters supplies the scales and ticks. plotters' own
//! drawing is not used: it measures text in bytes, rounds to whole pixels, and has no tooltips.

mod axis;
mod canvas;
pub(super) mod colour;
mod legend;
mod shape;
pub(super) mod text;
mod time_axis;
mod trace;

pub(super) use axis::{Scale, ValueAxis, extent};
pub(super) use canvas::{Area, Canvas, Font, Pen, WIDTH};
pub(super) use legend::Key;
pub(super) use shape::{Mark, Path, Symbol};
pub(super) use time_axis::TimeAxis;
pub(super) use trace::Trace;
