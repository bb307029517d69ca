//! Putting sources of different rates on one clock.
//!
//! [`merge`] keeps every sample at its own time. A [`Resampler`] gives every channel a value at
//! each tick of one period, which is what baskets need.
//!
//! ```
//! use telemetry_prep::align::Resampler;
//! use telemetry_prep::{Channel, Clock, Recording};
//!
//! let oil = Channel::new("oil", vec![61.0, 62.0]);
//! let hum = Channel::new("hum", vec![1.0, 3.0, 5.0, 9.0]);
//! let slow = Recording::new(Clock::regular(2, 1.0)?, vec![oil])?;
//! let fast = Recording::new(Clock::regular(4, 0.5)?, vec![hum])?;
//! let merged = Resampler::new(1.0)?.merge(&[slow, fast])?;
//! assert_eq!(merged.channel("hum").unwrap().values(), [2.0, 7.0]);
//! # Ok::<(), telemetry_prep::PrepError>(())
//! ```

mod join;
mod resample;

pub use join::merge;
pub(crate) use join::{Series, join, order_by_time};
pub use resample::{Resampler, Resampling};
