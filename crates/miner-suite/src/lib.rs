//! A brute-force oracle, and the suite that every miner passes.
//!
//! A test file calls [`suite!`] with an expression that makes the miner.
#![forbid(unsafe_code)]

pub mod cases;
pub mod laws;
#[cfg(doctest)]
mod manual;
pub mod oracle;
pub mod published;
pub mod samples;

/// Defines the suite's tests for one miner. Published results with more than `most` itemsets are
/// skipped, and then so are the closed and maximal ones, which stand for far more.
#[macro_export]
macro_rules! suite {
    ($miner:expr, most = $most:expr) => {
        $crate::suite!(@each $miner, laws: small_data, dense_data, sparse_data, wide_data);
        $crate::suite!(@each $miner, cases:
            threshold_rounding, repeats_in_a_row, empty_rows, single_path, alarm_flood, deep_rows,
            wide_ids, hidden_limits, closed_and_maximal, top_k_ties, counts_past_64_bits, heavy_rows,
            unknown_items, stopping, limits, cancelling, progress, failed_writes, endless_family);

        #[test]
        #[ignore = "needs TELEMINE_DATA"]
        fn published_counts() {
            $crate::published::check(&$miner, $most);
        }
    };
    (@each $miner:expr, $module:ident: $($name:ident),*) => {
        $(
            #[test]
            fn $name() {
                $crate::$module::$name(&$miner);
            }
        )*
    };
}
