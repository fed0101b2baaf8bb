//! Stops a judge or a scorer from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::wrapping::{pointwise_of, score_each};
use crate::{AnswerScores, Capacity, Identity, Judge, JudgeError, Judgement, Pair};
use crate::{Pointwise, Scorer, Submission};

/// A switch that ends long work at the next batch, as Ctrl-C should. Its clones share one state.
///
/// ```
/// use opening_data::Content;
/// use opening_judge::{ErrorKind, Judge, Pair, RandomJudge, Stop};
///
/// let stop = Stop::default();
/// let judge = stop.guard(RandomJudge::new(0));
/// stop.request();
/// let empty = Content::default();
/// let result = judge.judge_one(Pair::new(&empty, &empty, &empty));
/// assert_eq!(result.unwrap_err().kind, ErrorKind::Fatal);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// Asks the work to stop. A batch that has begun is finished and kept.
    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// The same judge or scorer, which gives only fatal errors once a stop is requested.
    pub fn guard<T>(&self, inner: T) -> Stoppable<T> {
        Stoppable { inner, stop: self.clone() }
    }

    fn unless_requested<T>(
        &self,
        items: usize,
        work: impl FnOnce() -> Vec<Result<T, JudgeError>>,
    ) -> Vec<Result<T, JudgeError>> {
        if self.0.load(Ordering::Relaxed) {
            return (0..items).map(|_| Err(JudgeError::fatal("interrupted"))).collect();
        }
        work()
    }
}

/// A judge or a scorer that a [`Stop`] guards.
#[derive(Clone, Debug)]
pub struct Stoppable<T> {
    inner: T,
    stop: Stop,
}

impl<J: Judge> Judge for Stoppable<J> {
    fn identity(&self) -> Identity {
        self.inner.identity()
    }

    fn judge(&self, pairs: &[Pair<'_>]) -> Vec<Result<Judgement, JudgeError>> {
        self.stop.unless_requested(pairs.len(), || self.inner.judge(pairs))
    }

    fn revision(&self, pair: Pair<'_>) -> u32 {
        self.inner.revision(pair)
    }

    fn review(
        &self,
        pair: Pair<'_>,
        stored: Result<Judgement, JudgeError>,
    ) -> Option<Result<Judgement, JudgeError>> {
        self.inner.review(pair, stored)
    }

    fn capacity(&self) -> Capacity {
        self.inner.capacity()
    }

    fn pointwise(&self) -> Option<&dyn Pointwise> {
        self.inner.pointwise().and(Some(self))
    }
}

impl<J: Judge> Pointwise for Stoppable<J> {
    fn score_each(&self, submissions: &[Submission<'_>]) -> Vec<Result<AnswerScores, JudgeError>> {
        self.stop.unless_requested(submissions.len(), || score_each(&self.inner, submissions))
    }

    fn compare_scores(&self, a: &AnswerScores, b: &AnswerScores) -> Result<Judgement, JudgeError> {
        pointwise_of(&self.inner)?.compare_scores(a, b)
    }
}

impl<S: Scorer> Scorer for Stoppable<S> {
    fn identity(&self) -> Identity {
        self.inner.identity()
    }

    fn rubric(&self) -> &str {
        self.inner.rubric()
    }

    fn score(&self, submissions: &[Submission<'_>]) -> Vec<Result<AnswerScores, JudgeError>> {
        self.stop.unless_requested(submissions.len(), || self.inner.score(submissions))
    }

    fn review(
        &self,
        submission: Submission<'_>,
        stored: Result<AnswerScores, JudgeError>,
    ) -> Option<Result<AnswerScores, JudgeError>> {
        self.inner.review(submission, stored)
    }

    fn capacity(&self) -> Capacity {
        self.inner.capacity()
    }
}
