//! Collects the itemsets of `FILE` at `MIN_COUNT` on one thread, and prints what that took as JSON.

use std::error::Error;
use std::fs::File;
use std::time::Instant;

use telemine::Auto;
use telemine::itemset_core::{Miner, Query, fimi};
use telemine_benches::megabytes;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, file, min_count] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: mining FILE MIN_COUNT".into());
    };
    let data = fimi::read(File::open(file)?)?;
    let query = Query::min_count(min_count.parse()?)?.with_threads(1)?;
    let (before, start) = (megabytes("VmRSS"), Instant::now());
    let found = Auto::new().collect(&data, &query)?;
    let seconds = start.elapsed().as_secs_f64();
    let grown = megabytes("VmHWM").zip(before).map(|(peak, before)| peak - before);
    println!("{}", serde_json::json!({ "seconds": seconds, "count": found.len(), "grown": grown }));
    Ok(())
}
