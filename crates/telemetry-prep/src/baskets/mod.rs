//! Tables and recordings as baskets of items. For logs, see [`events`](crate::events).

mod coding;
mod frames;
mod itemiser;

pub use coding::Coding;
pub use frames::FrameBaskets;
pub use itemiser::Itemiser;

/// The level that marks an attribute as unknown when baskets are written as text: `oil_temp=?`.
pub const UNKNOWN: &str = "?";
