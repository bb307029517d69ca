//! The Rust blocks of the manual, as doc tests. They are here because no published crate may
//! include a file from outside its own folder.

#[doc = include_str!("../../../README.md")]
mod readme {}
#[doc = include_str!("../../../docs/architecture.md")]
mod architecture {}
#[doc = include_str!("../../../docs/association.md")]
mod association {}
#[doc = include_str!("../../../docs/benchmarks.md")]
mod benchmarks {}
#[doc = include_str!("../../../docs/formats.md")]
mod formats {}
#[doc = include_str!("../../../docs/measures.md")]
mod measures {}
#[doc = include_str!("../../../docs/mining.md")]
mod mining {}
#[doc = include_str!("../../../docs/papers.md")]
mod papers {}
#[doc = include_str!("../../../docs/preparation.md")]
mod preparation {}
#[doc = include_str!("../../../docs/reports.md")]
mod reports {}
#[doc = include_str!("../../../docs/rules.md")]
mod rules {}
#[doc = include_str!("../../../docs/transfer.md")]
mod transfer {}
