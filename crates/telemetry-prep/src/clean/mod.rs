//! Missing values and spikes.
//!
//! ```
//! use telemetry_prep::clean::{Fill, Spikes};
//!
//! let mut volts = [10.0, 11.0, f64::NAN, 90.0, 10.0, 12.0, 11.0];
//! assert_eq!(Spikes::default().remove(&mut volts), [3]);
//! assert_eq!(Fill::interpolate().apply(&mut volts), 1);
//! assert_eq!(volts, [10.0, 11.0, 10.75, 10.5, 10.0, 12.0, 11.0]);
//! ```

mod missing;
mod paper_spikes;
mod spikes;

pub use missing::Fill;
pub use paper_spikes::PaperSpikes;
pub use spikes::Spikes;
