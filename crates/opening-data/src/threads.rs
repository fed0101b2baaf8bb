//! Work on several threads that end with the call. A global pool would not survive the `fork` with
//! which Python starts its workers.

use std::sync::Mutex;

/// Each item's result, in order. Up to `threads` threads take the items in turn.
pub fn map_on_threads<T: Sync, R: Send>(
    threads: usize,
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let mut results = Vec::from_iter(items.iter().map(|_| None));
    let queue = Mutex::new(items.iter().zip(&mut results));
    let next = || queue.lock().ok()?.next();
    let drain = || std::iter::from_fn(next).for_each(|(item, slot)| *slot = Some(work(item)));
    std::thread::scope(|scope| {
        for _ in 1..threads.min(items.len()) {
            // Where a thread cannot start, the others do its share.
            _ = std::thread::Builder::new().spawn_scoped(scope, drain);
        }
        drain();
    });
    results.into_iter().flatten().collect()
}

/// [`map_on_threads`] with one thread a core.
pub fn map_on_cores<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    map_on_threads(std::thread::available_parallelism().map_or(1, usize::from), items, work)
}
