//! The one resumable loop.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use opening_data::{Digest, OnProgress, Phase, Progress};
use opening_judge::internal::map_on_threads;
use opening_judge::{Capacity, ErrorKind, Identity, JudgeError};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Result, Run};

/// Costly work on items, whose results are worth keeping.
pub(crate) trait Work: Sync {
    const PHASE: Phase;
    /// What is worked on.
    type Item: Sync;
    /// What comes of it.
    type Output: Clone + Serialize + DeserializeOwned + Send;

    /// All that can change a result, besides the item.
    fn identity(&self) -> Identity;
    /// How to call [`perform`](Self::perform).
    fn capacity(&self) -> Capacity;
    /// The hash of all in the item that can change its result.
    fn key(&self, item: &Self::Item) -> Digest;
    /// One result per item, in order.
    fn perform(&self, items: &[&Self::Item]) -> Vec<Result<Self::Output, JudgeError>>;
    /// Whether a stored result can still be used, for one that names a file.
    fn is_intact(&self, _stored: &Self::Output) -> bool {
        true
    }
}

/// What became of one item.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Outcome<T> {
    /// It has a result.
    Done {
        /// The result.
        output: T,
        /// Whether the store held it already.
        reused: bool,
    },
    /// It failed, and will be tried again next time.
    Failed(JudgeError),
    /// A fatal error stopped the work first, or its request was deferred.
    NotReached,
}

impl<T> Outcome<T> {
    /// The outcome of something that needs both results. A failure beats not being reached.
    pub(crate) fn and<U, V>(self, other: Outcome<U>, join: impl FnOnce(T, U) -> V) -> Outcome<V> {
        match (self, other) {
            (Self::Done { output, reused }, Outcome::Done { output: more, reused: also }) => {
                Outcome::Done { output: join(output, more), reused: reused && also }
            }
            (_, Outcome::Failed(error)) if error.kind == ErrorKind::Fatal => Outcome::Failed(error),
            (Self::Failed(error), _) | (_, Outcome::Failed(error)) => Outcome::Failed(error),
            _ => Outcome::NotReached,
        }
    }
}

struct Shared<T> {
    outcomes: HashMap<Digest, Outcome<T>>,
    progress: Progress,
    stopped: bool,
}

impl Run {
    /// Works on the items that have no stored result, in order, and commits each batch before its
    /// thread takes another. Items with equal keys are worked on once. A fatal error stops the
    /// work, and keeps what is done.
    pub(crate) fn perform<W: Work>(
        &self,
        work: &W,
        items: &[&W::Item],
        progress: OnProgress<'_>,
    ) -> Result<Vec<Outcome<W::Output>>> {
        let worker = self.store.register(&work.identity())?;
        let keys: Vec<Digest> = items.iter().map(|item| work.key(item)).collect();
        let (mut outcomes, mut pending, mut seen) = (HashMap::new(), Vec::new(), HashSet::new());
        for (&key, &item) in keys.iter().zip(items).filter(|&(&key, _)| seen.insert(key)) {
            match self.store.result(worker, key)?.filter(|stored| work.is_intact(stored)) {
                Some(output) => _ = outcomes.insert(key, Outcome::Done { output, reused: true }),
                None => pending.push((key, item)),
            }
        }

        let capacity = work.capacity();
        let batches: Vec<_> = pending.chunks(capacity.batch.max(1)).collect();
        let start = Progress::new(W::PHASE, 0, pending.len());
        progress(start);
        let shared = Mutex::new(Shared { outcomes, progress: start, stopped: false });
        let commits = map_on_threads(capacity.concurrency, &batches, |batch| -> Result<()> {
            if lock(&shared).stopped {
                return Ok(());
            }
            let (keys, items): (Vec<Digest>, Vec<&W::Item>) = batch.iter().copied().unzip();
            let results = JudgeError::one_each(work.perform(&items), items.len());
            let deferred = |error: &JudgeError| error.kind == ErrorKind::Deferred;
            let mut results: Vec<_> = keys.into_iter().zip(results).collect();
            results.retain(|(_, result)| !result.as_ref().is_err_and(deferred));
            self.store.commit(worker, &results).inspect_err(|_| lock(&shared).stopped = true)?;
            progress(lock(&shared).record(batch.len(), results));
            Ok(())
        });
        commits.into_iter().collect::<Result<()>>()?;

        let outcomes = &lock(&shared).outcomes;
        Ok(keys
            .iter()
            .map(|key| outcomes.get(key).cloned().unwrap_or(Outcome::NotReached))
            .collect())
    }
}

impl<T> Shared<T> {
    fn record(&mut self, items: usize, results: Vec<(Digest, Result<T, JudgeError>)>) -> Progress {
        self.progress.done += items;
        for (key, result) in results {
            let outcome = match result {
                Ok(output) => Outcome::Done { output, reused: false },
                Err(error) => {
                    self.progress.failed += 1;
                    self.stopped |= error.kind == ErrorKind::Fatal;
                    Outcome::Failed(error)
                }
            };
            self.outcomes.insert(key, outcome);
        }
        self.progress
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
