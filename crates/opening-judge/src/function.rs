//! Judges and scorers that are closures.

use std::fmt;

use crate::{AnswerScores, Capacity, ErrorKind, Identity, Judge, JudgeError, Judgement, Pair};
use crate::{Scorer, Submission};

type Decide<'f> = dyn Fn(Pair<'_>) -> Result<Judgement, JudgeError> + Send + Sync + 'f;
type Grade<'f> = dyn Fn(Submission<'_>) -> Result<AnswerScores, JudgeError> + Send + Sync + 'f;

/// A closure as a [`Judge`].
///
/// A run's folder reuses verdicts that it holds under the same [`Identity`], and it cannot see the
/// closure's code. Change the name, or a setting such as a version, whenever the code changes.
///
/// ```
/// use opening_data::{Content, Winner};
/// use opening_judge::{FnJudge, Judge, Pair};
///
/// let judge = FnJudge::new("more steps", |pair| pair.a.steps.len().cmp(&pair.b.steps.len()));
/// let (input, a, b) = (Content::text("Make tea."), Content::default(), Content::text("Boil."));
/// assert_eq!(judge.judge_one(Pair::new(&input, &a, &b))?.winner, Winner::B);
/// # Ok::<(), opening_judge::JudgeError>(())
/// ```
pub struct FnJudge<'f> {
    decide: Box<Decide<'f>>,
    identity: Identity,
    capacity: Capacity,
}

impl<'f> FnJudge<'f> {
    /// A judge from a closure that returns a winner, probabilities, a whole [`Judgement`], or the
    /// [`Ordering`](std::cmp::Ordering) of the first answer against the second.
    pub fn new<J: Into<Judgement>>(
        identity: impl Into<Identity>,
        decide: impl Fn(Pair<'_>) -> J + Send + Sync + 'f,
    ) -> Self {
        Self::fallible(identity, move |pair| Ok(decide(pair).into()))
    }

    /// A judge from a closure that can fail. The failure is recorded for that pair.
    pub fn fallible(
        identity: impl Into<Identity>,
        decide: impl Fn(Pair<'_>) -> Result<Judgement, JudgeError> + Send + Sync + 'f,
    ) -> Self {
        Self { decide: Box::new(decide), identity: identity.into(), capacity: Capacity::default() }
    }

    /// Lets several threads call the closure at once. By default one does.
    #[must_use]
    pub fn with_capacity(self, capacity: Capacity) -> Self {
        Self { capacity, ..self }
    }
}

impl Judge for FnJudge<'_> {
    fn identity(&self) -> Identity {
        self.identity.clone()
    }

    fn judge(&self, pairs: &[Pair<'_>]) -> Vec<Result<Judgement, JudgeError>> {
        pairs.iter().map(|&pair| (self.decide)(pair)).collect()
    }

    fn capacity(&self) -> Capacity {
        self.capacity
    }
}

impl fmt::Debug for FnJudge<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self as &dyn Judge).fmt(f)
    }
}

/// A closure as a [`Scorer`], whose rubric has the scorer's name. As with [`FnJudge`], change the
/// identity whenever the code changes.
///
/// ```
/// use opening_data::Content;
/// use opening_judge::{FnScorer, Scorer, Submission};
///
/// let scorer = FnScorer::new("steps", |submission| submission.answer.steps.len() as f64);
/// let (input, answer) = (Content::text("Make tea."), Content::text("Boil."));
/// assert_eq!(scorer.score_one(Submission::new(&input, &answer))?.overall()?, 1.0);
/// # Ok::<(), opening_judge::JudgeError>(())
/// ```
pub struct FnScorer<'f> {
    grade: Box<Grade<'f>>,
    identity: Identity,
    capacity: Capacity,
}

impl<'f> FnScorer<'f> {
    /// A scorer from a closure that returns one number, or [`AnswerScores`] on several criteria.
    pub fn new<M: Into<AnswerScores>>(
        identity: impl Into<Identity>,
        grade: impl Fn(Submission<'_>) -> M + Send + Sync + 'f,
    ) -> Self {
        Self::fallible(identity, move |submission| Ok(grade(submission).into()))
    }

    /// A scorer from a closure that can fail. The failure is recorded for that answer.
    pub fn fallible(
        identity: impl Into<Identity>,
        grade: impl Fn(Submission<'_>) -> Result<AnswerScores, JudgeError> + Send + Sync + 'f,
    ) -> Self {
        Self { grade: Box::new(grade), identity: identity.into(), capacity: Capacity::default() }
    }

    /// Lets several threads call the closure at once. By default one does.
    #[must_use]
    pub fn with_capacity(self, capacity: Capacity) -> Self {
        Self { capacity, ..self }
    }

    fn checked_scores(&self, submission: Submission<'_>) -> Result<AnswerScores, JudgeError> {
        let scores = (self.grade)(submission)?;
        if let Some((name, score)) =
            scores.criteria.iter().find(|(_, score)| !score.value.is_finite())
        {
            let cause = format!("the score for {name:?} is {}", score.value);
            return Err(JudgeError::new(ErrorKind::Unparsable, cause));
        }
        scores.overall()?;
        Ok(scores)
    }
}

impl Scorer for FnScorer<'_> {
    fn identity(&self) -> Identity {
        self.identity.clone()
    }

    fn rubric(&self) -> &str {
        &self.identity.name
    }

    fn score(&self, submissions: &[Submission<'_>]) -> Vec<Result<AnswerScores, JudgeError>> {
        submissions.iter().map(|&submission| self.checked_scores(submission)).collect()
    }

    fn capacity(&self) -> Capacity {
        self.capacity
    }
}

impl fmt::Debug for FnScorer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self as &dyn Scorer).fmt(f)
    }
}
