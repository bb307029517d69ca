//! Work on threads where the `threads` feature is on, and in turn where it is not.

/// Applies `work` to each item. The results keep the items' order.
pub fn map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Send + Sync,
) -> Vec<R> {
    let items: Vec<T> = items.into_iter().collect();
    #[cfg(feature = "threads")]
    if items.len() > 1 && rayon::current_num_threads() > 1 {
        use rayon::prelude::*;
        // Items may differ widely in cost, so no thread is left holding a long stretch of them.
        let stretch = items.len().div_ceil(256 * rayon::current_num_threads());
        return items.into_par_iter().with_max_len(stretch).map(work).collect();
    }
    items.into_iter().map(work).collect()
}

/// As [`map`], for work that can fail.
///
/// # Errors
/// The first in the items' order, so that it does not depend on the threads.
pub fn try_map<T: Send, R: Send, E: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Result<R, E> + Send + Sync,
) -> Result<Vec<R>, E> {
    map(items, work).into_iter().collect()
}

/// Runs two jobs, side by side if a thread is free.
pub(crate) fn join<A: Send, B: Send>(
    one: impl FnOnce() -> A + Send,
    other: impl FnOnce() -> B + Send,
) -> (A, B) {
    cfg_select! {
        feature = "threads" => rayon::join(one, other),
        _ => (one(), other()),
    }
}

/// Runs a job that forks many times on one of the threads, which is quicker than waking them for
/// each fork.
pub(crate) fn enter<T: Send>(job: impl FnOnce() -> T + Send) -> T {
    cfg_select! {
        feature = "threads" => rayon::scope(|_| job()),
        _ => job(),
    }
}
