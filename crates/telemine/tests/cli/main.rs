//! The binary, run as users run it.

mod association;
mod mining;
mod preparation;
mod reports;
mod rules;
mod sandbox;
mod transfer;
mod writing;
