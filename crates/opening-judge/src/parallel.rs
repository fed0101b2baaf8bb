//! The batch loop that judging, scoring, rewards and resumable runs share.

use std::convert::Infallible;
use std::sync::atomic::{AtomicBool, Ordering};

use opening_data::internal::map_on_threads;

use crate::{
    AnswerScores, Capacity, ErrorKind, Judge, JudgeError, Judgement, Pair, Scorer, Submission,
};

/// Judges pairs in the batches and on the threads that the judge's [`Capacity`] asks for. There is
/// one result for each pair, in order.
///
/// After a fatal error the judge is asked nothing more, and the remaining pairs get that error.
pub fn judge_all(judge: &dyn Judge, pairs: &[Pair<'_>]) -> Vec<Result<Judgement, JudgeError>> {
    result_for_each(judge.capacity(), pairs, |batch| judge.judge(batch))
}

/// Scores answers as [`judge_all`] judges pairs.
pub fn score_all(
    scorer: &dyn Scorer,
    submissions: &[Submission<'_>],
) -> Vec<Result<AnswerScores, JudgeError>> {
    result_for_each(scorer.capacity(), submissions, |batch| scorer.score(batch))
}

pub(crate) fn result_for_each<T: Sync, R: Send>(
    capacity: Capacity,
    items: &[T],
    perform: impl Fn(&[T]) -> Vec<Result<R, JudgeError>> + Sync,
) -> Vec<Result<R, JudgeError>> {
    let Ok(results) = in_batches(capacity, items, perform, |_, _| Ok::<_, Infallible>(()));
    let fatal = results.iter().flatten().find_map(fatal_error);
    let not_reached = JudgeError::fatal(fatal.map_or("", |error| &error.cause));
    results.into_iter().map(|result| result.unwrap_or_else(|| Err(not_reached.clone()))).collect()
}

pub(crate) fn fatal_error<R>(result: &Result<R, JudgeError>) -> Option<&JudgeError> {
    result.as_ref().err().filter(|error| error.kind == ErrorKind::Fatal)
}

/// Gives `perform` the items a batch at a time, and `keep` each batch's results before that thread
/// takes another. No batch starts after a fatal result or an error from `keep`; the items that
/// were not reached have `None`.
///
/// # Errors
///
/// Fails where `keep` does.
pub fn in_batches<T: Sync, R: Send, E: Send>(
    capacity: Capacity,
    items: &[T],
    perform: impl Fn(&[T]) -> Vec<Result<R, JudgeError>> + Sync,
    keep: impl Fn(&[T], &[Result<R, JudgeError>]) -> Result<(), E> + Sync,
) -> Result<Vec<Option<Result<R, JudgeError>>>, E> {
    let batches = Vec::from_iter(items.chunks(capacity.batch.max(1)));
    let stopped = AtomicBool::new(false);
    let by_batch = map_on_threads(capacity.concurrency, &batches, |batch| {
        if stopped.load(Ordering::Relaxed) {
            return Ok(Vec::from_iter(batch.iter().map(|_| None)));
        }
        let results = JudgeError::one_each(perform(batch), batch.len());
        let is_fatal = results.iter().any(|result| fatal_error(result).is_some());
        stopped.fetch_or(is_fatal, Ordering::Relaxed);
        keep(batch, &results).inspect_err(|_| stopped.store(true, Ordering::Relaxed))?;
        Ok(Vec::from_iter(results.into_iter().map(Some)))
    });
    let by_batch = by_batch.into_iter().collect::<Result<Vec<_>, E>>()?;
    Ok(by_batch.into_iter().flatten().collect())
}
