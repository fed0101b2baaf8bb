//! Work whose results are stored batch by batch, so that a killed run resumes.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, PoisonError};

use opening_data::{Digest, OnProgress, Phase, Progress};
use opening_judge::internal::in_batches;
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
        let (identity, store) = (work.identity(), self.store.as_ref());
        let worker = identity.digest();
        store.map(|store| store.register(&identity)).transpose()?;
        let keys: Vec<Digest> = items.iter().map(|item| work.key(item)).collect();
        let (mut outcomes, mut pending, mut seen) = (HashMap::new(), Vec::new(), HashSet::new());
        for (&key, &item) in keys.iter().zip(items).filter(|&(&key, _)| seen.insert(key)) {
            let stored = store.map_or(Ok(None), |store| store.result(worker, key))?;
            match stored.filter(|stored| work.is_intact(stored)) {
                Some(output) => _ = outcomes.insert(key, Outcome::Done { output, reused: true }),
                None => pending.push((key, item)),
            }
        }

        let so_far = Progress::new(W::PHASE, 0, pending.len());
        progress(so_far);
        let so_far = Mutex::new(so_far);
        let perform = |batch: &[(Digest, &W::Item)]| {
            work.perform(&Vec::from_iter(batch.iter().map(|&(_, item)| item)))
        };
        let results = in_batches(work.capacity(), &pending, perform, |batch, results| {
            let keyed = batch.iter().map(|&(key, _)| key).zip(results.iter().cloned());
            let settled = Vec::from_iter(keyed.filter(|(_, result)| !is_deferred(result)));
            store.map(|store| store.commit(worker, &settled)).transpose()?;
            let mut so_far = so_far.lock().unwrap_or_else(PoisonError::into_inner);
            so_far.done += batch.len();
            so_far.failed += settled.iter().filter(|(_, result)| result.is_err()).count();
            progress(*so_far);
            Result::<()>::Ok(())
        })?;
        for (&(key, _), result) in pending.iter().zip(results) {
            let outcome = match result.filter(|result| !is_deferred(result)) {
                Some(Ok(output)) => Outcome::Done { output, reused: false },
                Some(Err(error)) => Outcome::Failed(error),
                None => Outcome::NotReached,
            };
            outcomes.insert(key, outcome);
        }
        Ok(keys.iter().map(|key| outcomes[key].clone()).collect())
    }
}

fn is_deferred<T>(result: &Result<T, JudgeError>) -> bool {
    result.as_ref().is_err_and(|error| error.kind == ErrorKind::Deferred)
}
