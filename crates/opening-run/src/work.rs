//! Work whose results are stored batch by batch, so that a killed run resumes.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, PoisonError};

use opening_data::{Digest, OnProgress, Phase, Progress};
use opening_judge::internal::in_batches;
use opening_judge::{Capacity, ErrorKind, Identity, JudgeError, Usage};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Result, Run};

pub(crate) type Stored<T> = Result<T, JudgeError>;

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
    /// What a stored result or paid failure is now. `None` has the item worked on again.
    fn review(
        &self,
        item: &Self::Item,
        stored: Stored<Self::Output>,
    ) -> Option<Stored<Self::Output>>;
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
    /// It failed, now or at a cost in an earlier run.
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
    /// Works on the items that have no stored result or paid failure, in order, and commits each
    /// batch before its thread takes another.
    /// Items with equal keys are worked on once. A fatal error stops the
    /// work, and keeps what is done.
    pub(crate) fn perform<W: Work>(
        &self,
        work: &W,
        items: &[&W::Item],
        progress: OnProgress<'_>,
    ) -> Result<Vec<Outcome<W::Output>>> {
        let (identity, store) = (work.identity(), self.store.as_ref());
        let worker = identity.digest();
        let workers = digests_in_store(&identity);
        store.map(|store| store.register(&identity)).transpose()?;
        let keys: Vec<Digest> = items.iter().map(|item| work.key(item)).collect();
        let mut outcomes = HashMap::new();
        let mut pending = Vec::new();
        let mut seen = HashSet::new();
        for (&key, &item) in keys.iter().zip(items).filter(|&(&key, _)| seen.insert(key)) {
            let stored = store.map_or(Ok(None), |store| store.outcome(&workers, key))?;
            match stored.and_then(|stored| work.review(item, stored)) {
                Some(Ok(output)) => {
                    _ = outcomes.insert(key, Outcome::Done { output, reused: true })
                }
                Some(Err(mut failure)) => {
                    // It is not paid for again.
                    failure.usage = Usage::default();
                    outcomes.insert(key, Outcome::Failed(failure));
                    pending.extend(self.retries_failed.then_some((key, item)));
                }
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
                // A failure that was to be retried stands until it has been.
                None if !self.is_dry_run() && outcomes.contains_key(&key) => continue,
                None => Outcome::NotReached,
            };
            outcomes.insert(key, outcome);
        }
        Ok(keys.iter().map(|key| outcomes[key].clone()).collect())
    }
}

/// What a worker's results may be stored under, the present way first.
pub(crate) fn digests_in_store(identity: &Identity) -> Vec<Digest> {
    let mut digests = vec![identity.digest(), identity.digest_with_nicknames()];
    digests.dedup();
    digests
}

fn is_deferred<T>(result: &Result<T, JudgeError>) -> bool {
    result.as_ref().is_err_and(|error| error.kind == ErrorKind::Deferred)
}
