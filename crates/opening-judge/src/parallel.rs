use std::sync::{Mutex, OnceLock};

use crate::{ErrorKind, Judge, JudgeError, Judgement, Pair};

/// Judges pairs in the batches and on the threads that the judge's
/// [`Capacity`](crate::Capacity) asks for. There is one result for each pair, in order.
///
/// After a fatal error the judge is asked nothing more, and the remaining pairs get that error.
pub fn judge_all(judge: &dyn Judge, pairs: &[Pair<'_>]) -> Vec<Result<Judgement, JudgeError>> {
    let capacity = judge.capacity();
    let batches = Vec::from_iter(pairs.chunks(capacity.batch.max(1)));
    let fatal: OnceLock<JudgeError> = OnceLock::new();
    let results = map_on_threads(capacity.concurrency, &batches, |batch| {
        let results = match fatal.get() {
            Some(error) => vec![Err(error.clone()); batch.len()],
            None => JudgeError::one_each(judge.judge(batch), batch.len()),
        };
        let mut errors = results.iter().filter_map(|result| result.as_ref().err());
        if let Some(error) = errors.find(|error| error.kind == ErrorKind::Fatal) {
            fatal.get_or_init(|| JudgeError::fatal(&error.cause));
        }
        results
    });
    results.into_iter().flatten().collect()
}

/// Each item's result, in order. Up to `threads` threads take the items in turn; they mostly wait
/// for a server, so a pool of one thread a core would not do.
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
