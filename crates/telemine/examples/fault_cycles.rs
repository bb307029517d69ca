//! Paper 3: fault rules ranked by entropy weights, from maintenance cycles and from the calendar.
//!
//! `cargo run --example fault_cycles` simulates the overhead lines of a railway. The paths of a
//! maintenance log and of fault logs may follow.

use std::error::Error;
use std::io::{self, Write};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use telemine::apriori_bitmatrix::Apriori;
use telemine::itemset_core::{Miner, Query};
use telemine::rule_metrics::{Ranker, RuleQuery, RuleSearch};
use telemine::telemetry_prep::events::{EventLog, Grouping, Period};
use telemine::telemetry_prep::read::{EventColumns, Reader};
use telemine::telemetry_prep::{PrepError, TimeNotation};

fn main() -> Result<(), Box<dyn Error>> {
    let mut out = io::stdout().lock();
    let mut paths = std::env::args_os().skip(1);
    let log = match paths.next() {
        None => simulated_lines()?,
        Some(maintenance) => {
            let (reader, columns) = (Reader::default(), EventColumns::default());
            let mut log = EventLog::default();
            for path in paths {
                log = reader.events(path, &columns, log)?.into_inner();
            }
            reader.maintenance(maintenance, &columns, log)?.into_inner()
        }
    };

    // Alarms come in floods, in which every long combination is frequent.
    let itemset_query = Query::min_support(0.02)?.with_max_len(4)?;
    let query =
        RuleQuery::min_confidence(0.3)?.with_positive_only(true).with_redundancy_pruning(true);
    let ranker = Ranker::default().with_top(5);
    for (name, grouping) in
        [("By cycle", Grouping::cycles()), ("By month", Grouping::calendar(Period::Month))]
    {
        let baskets = grouping.apply(&log)?.into_transactions();
        let itemsets = Apriori::new().collect(&baskets, &itemset_query)?;
        let ranking = RuleSearch::new(&baskets, &itemsets, &query)?.rank(&ranker)?;

        writeln!(out, "{name}: {} baskets, {} rules", baskets.len(), ranking.tally().found())?;
        let weights: Vec<String> =
            ranking.weights().map(|(measure, weight)| format!("{measure} {weight:.2}")).collect();
        writeln!(out, "weights: {}", weights.join(", "))?;
        writeln!(out, "score  support  confidence   lift  rule")?;
        for (rule, score) in ranking.iter() {
            let (support, confidence, lift) = (rule.support(), rule.confidence(), rule.lift());
            writeln!(out, "{score:.3}  {support:7.3}  {confidence:10.3}  {lift:5.2}  {rule}")?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// Twenty lines, each maintained 30 times. Until it is repaired, a fault mostly brings on the next
/// of its chain, often in another month.
fn simulated_lines() -> Result<EventLog, PrepError> {
    const DAY: f64 = 86_400.0;
    const CHAINS: [&[&str]; 4] = [
        &["loose dropper", "worn wire", "arcing"],
        &["dirty insulator", "flashover"],
        &["bird nest"],
        &["rusty bolt"],
    ];
    let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
    let (mut faults, mut maintenance) = (Vec::new(), Vec::new());
    for line in (1..=20).map(|number| format!("line {number}")) {
        let mut start = 0.0;
        for _ in 0..30 {
            let end = start + random.random_range(30.0..90.0) * DAY;
            for chain in CHAINS {
                let (mut time, mut chance) = (start, 0.3);
                for &fault in chain {
                    if !random.random_bool(chance) {
                        break;
                    }
                    (time, chance) = (random.random_range(time..end), 0.9);
                    faults.push((time, line.clone(), fault));
                }
            }
            maintenance.push((end, line.clone()));
            start = end;
        }
    }
    Ok(EventLog::new(faults)?
        .with_maintenance(maintenance)?
        .with_notation(TimeNotation::calendar()))
}
