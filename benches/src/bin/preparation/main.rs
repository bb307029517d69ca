//! Our side of `peers/preparation.py`: timings of the library, printed as JSON.

mod steps;

use std::error::Error;
use std::time::Instant;

use serde_json::json;
use telemine::telemetry_prep::discretise::{Discretiser, EqualFrequency};
use telemine::telemetry_prep::read::Reader;
use telemine_benches::{best_time, megabytes};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let result = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["read", path] => {
            let read = || Reader::default().recording(path);
            let start = Instant::now();
            let recording = read()?;
            let (first, peak) = (start.elapsed().as_secs_f64(), megabytes("VmHWM"));
            let values = recording.frame_count() * (recording.channels().len() + 1);
            let decoded = (8 * values) as f64 / f64::from(1 << 20);
            drop(recording);
            json!({"first": first, "seconds": best_time(read).0, "decoded": decoded, "peak": peak})
        }
        ["bin", path] => {
            let table = Reader::default().table(path)?;
            let bin = |values: &[f64]| -> Vec<u32> {
                let bins = EqualFrequency::default().fit(values);
                values
                    .iter()
                    .map(|&value| bins.index(value).map_or(u32::MAX, |bin| bin as u32))
                    .collect()
            };
            let columns = table.columns().iter().map(|column| bin(column.values()));
            json!(best_time(|| columns.clone().collect::<Vec<_>>()).0)
        }
        ["steps", rows] => steps::steps(rows.parse()?)
            .iter()
            .map(|(name, step)| json!([name, best_time(step).0]))
            .collect(),
        _ => return Err("usage: preparation (read FILE | bin FILE | steps ROWS)".into()),
    };
    println!("{result}");
    Ok(())
}
