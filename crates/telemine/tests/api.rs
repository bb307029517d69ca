//! What the API promises of its types. These are checked when the test is compiled.

use std::error::Error;
use std::fmt::Debug;

use telemine::{apriori_bitmatrix, fptree, itemset_core, rule_metrics};
use telemine::{telemetry_prep, transfer_detect, transition_assoc};

/// Fits in `Box<dyn Error + Send + Sync>` and `anyhow::Error`.
const fn error<E: Error + Send + Sync + 'static>() {}

/// Can be kept, copied and shared between threads.
const fn value<T: Debug + Clone + Send + Sync + 'static>() {}

const _: () = {
    error::<itemset_core::MineError>();
    error::<itemset_core::QueryError>();
    error::<itemset_core::TransactionsError>();
    error::<itemset_core::fimi::ReadError>();
    error::<rule_metrics::RuleError>();
    error::<telemetry_prep::PrepError>();
    error::<telemetry_prep::cube::CubeError>();
    error::<telemetry_prep::read::ReadError>();
    error::<transition_assoc::AssocError>();
    error::<transfer_detect::TransferError>();
    error::<telemine::FrameMiningError>();

    value::<itemset_core::Transactions>();
    value::<itemset_core::Query>();
    value::<itemset_core::Itemsets>();
    value::<fptree::FpTree>();
    value::<apriori_bitmatrix::BitMatrix>();
    value::<rule_metrics::RuleQuery>();
    value::<rule_metrics::RuleSet>();
    value::<rule_metrics::Ranking>();
    value::<telemetry_prep::Table>();
    value::<telemetry_prep::Recording>();
    value::<telemetry_prep::baskets::Itemiser>();
    value::<telemetry_prep::baskets::Coding>();
    value::<telemetry_prep::read::Reader>();
    value::<transition_assoc::Associator>();
    value::<transition_assoc::Association>();
    value::<transition_assoc::ResponseModel>();
    value::<transfer_detect::Task>();
    value::<transfer_detect::CurveModel>();
};
