//! What the benchmarks share.

use std::hint::black_box;
use std::time::Instant;

/// The shortest of up to 20 runs within a second, in seconds, and the last run's result.
pub fn best_time<T>(mut work: impl FnMut() -> T) -> (f64, T) {
    let (began, mut best, mut runs) = (Instant::now(), f64::INFINITY, 0);
    loop {
        let start = Instant::now();
        let result = black_box(work());
        best = best.min(start.elapsed().as_secs_f64());
        runs += 1;
        if runs == 20 || began.elapsed().as_secs() >= 1 {
            return (best, result);
        }
    }
}

/// A field of this process's status on Linux, such as `VmRSS` or its peak `VmHWM`.
pub fn megabytes(field: &str) -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let value = status.split_once(field)?.1.split_whitespace().nth(1)?;
    Some(value.parse::<f64>().ok()? / 1024.0)
}
