//! Our side of `peers/preparation.py`: timings of the library, printed as JSON.

mod steps;

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use serde_json::json;
use telemine::telemetry_prep::discretise::{Discretiser, EqualFrequency};
use telemine::telemetry_prep::read::Reader;

/// The shortest of `repeats` runs, in seconds.
fn best_time<T>(repeats: usize, work: impl Fn() -> T) -> f64 {
    let time = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed().as_secs_f64()
    };
    (0..repeats).map(time).fold(f64::INFINITY, f64::min)
}

/// The most memory that this process has held, on Linux.
fn peak_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
    Some(kibibytes.parse::<u64>().ok()? * 1024)
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let result = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["read", path] => {
            let read = || Reader::default().recording(path);
            let start = Instant::now();
            let recording = read()?;
            let (first, peak) = (start.elapsed().as_secs_f64(), peak_bytes());
            let decoded = 8 * recording.frame_count() * (recording.channels().len() + 1);
            drop(recording);
            json!({"first": first, "seconds": best_time(5, read), "decoded": decoded, "peak": peak})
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
            json!(best_time(5, || table
                .columns()
                .iter()
                .map(|column| bin(column.values()))
                .collect::<Vec<_>>()))
        }
        ["steps", rows] => steps::steps(rows.parse()?)
            .iter()
            .map(|(name, step)| json!([name, best_time(2, step)]))
            .collect(),
        _ => return Err("usage: preparation (read FILE | bin FILE | steps ROWS)".into()),
    };
    println!("{result}");
    Ok(())
}
