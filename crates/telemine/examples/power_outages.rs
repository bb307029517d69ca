//! Paper 5: what causes major power outages, by region and season.
//!
//! `cargo run --example power_outages` invents a table. The path of one with the same three columns
//! may follow, such as Mukherjee, Nateghi and Hastak's outages in the United States (Purdue
//! University).

use std::error::Error;
use std::io::{self, Write};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use telemine::fptree::{FpGrowth, ItemOrder};
use telemine::itemset_core::{Miner, Query};
use telemine::rule_metrics::{Dimensionality, Ranker, RuleQuery, RuleSearch, Side, Significance};
use telemine::telemetry_prep::cube::Cube;
use telemine::telemetry_prep::read::{Reader, Source};

const SEASONS: [(&str, [u8; 3]); 4] =
    [("winter", [12, 1, 2]), ("spring", [3, 4, 5]), ("summer", [6, 7, 8]), ("autumn", [9, 10, 11])];

fn main() -> Result<(), Box<dyn Error>> {
    let mut out = io::stdout().lock();
    let source = std::env::args_os().nth(1).map_or_else(invented_outages, Source::from);
    let table = Reader::default().table(source)?;

    let cube = Cube::new(&table, ["CLIMATE.REGION", "MONTH", "CAUSE.CATEGORY"])?
        .with_level("MONTH", "season", SEASONS)?
        .roll_up("season")?;
    writeln!(out, "{} outages in {} cells", cube.total(), cube.len())?;

    // Each cell is one weighted row. A missing region or month is unknown, not another value.
    let cells = cube.to_transactions()?;
    let miner = FpGrowth::new().with_order(ItemOrder::Dimension);
    let itemsets = miner.collect(&cells, &Query::min_count(10)?)?;

    // A cause need not be the likeliest to be worth knowing, so the confidence is low, and the
    // other settings ask that it stand out: from its base rate, from any shorter rule, and from luck.
    let query = RuleQuery::min_confidence(0.1)?
        .with_dimensionality(Dimensionality::Inter)
        .with_consequent(Side::among(["CAUSE.CATEGORY"]))
        .with_min_improvement(0.1)?
        .with_significance(Significance::new(0.05)?);
    let ranker = Ranker::default().with_refinement_pruning(&cells).with_top(10);
    let ranking = RuleSearch::new(&cells, &itemsets, &query)?.rank(&ranker)?;

    writeln!(out, "\nscore  outages  confidence  lift  rule")?;
    for (rule, score) in ranking.iter() {
        let (count, confidence, lift) = (rule.count(), rule.confidence(), rule.lift());
        writeln!(out, "{score:5.3}  {count:7}  {confidence:10.2}  {lift:4.1}  {rule}")?;
    }
    writeln!(out, "\n{}", ranking.tally())?;
    for (measure, weight) in ranking.weights() {
        writeln!(out, "weight of {measure}: {weight:.3}")?;
    }
    Ok(())
}

/// 2,000 outages with causes at random, but for ice in the north's winter, and overloads in the
/// south's summer.
fn invented_outages() -> Source {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(5);
    let mut table = String::from("CLIMATE.REGION,MONTH,CAUSE.CATEGORY\n");
    for _ in 0..2000 {
        let region = ["North", "South", "East", "West"][random.random_range(0..4)];
        let month = random.random_range(1..=12);
        let cause = match (region, month, random.random_bool(0.6)) {
            ("North", 12 | 1 | 2, true) => "ice",
            ("South", 6..=8, true) => "overload",
            _ => ["storm", "equipment", "overload", "vandalism"][random.random_range(0..4)],
        };
        table += &format!("{region},{month},{cause}\n");
    }
    Source::bytes("outages.csv", table)
}
