use std::collections::BTreeMap;
use std::sync::Arc;

use opening_data::{Content, CriterionScore, Digest, Hasher, OVERALL, Signals};
use serde::{Deserialize, Serialize};

use crate::{Capacity, ErrorKind, Identity, JudgeError, Usage};

/// An input and one answer to it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Submission<'a> {
    /// The question.
    pub input: &'a Content,
    /// The answer.
    pub answer: &'a Content,
    /// The task's name, or nothing. A rubric may leave criteria out in some tasks.
    pub task: &'a str,
}

impl<'a> Submission<'a> {
    /// An answer in no particular task.
    pub fn new(input: &'a Content, answer: &'a Content) -> Self {
        Self { input, answer, task: "" }
    }

    /// The same answer in the task of this name.
    #[must_use]
    pub fn in_task(self, task: &'a str) -> Self {
        Self { task, ..self }
    }

    /// The hash of all that a scorer sees.
    ///
    /// # Errors
    ///
    /// Fails where an image cannot be read.
    pub fn digest(&self) -> Result<Digest, opening_data::Error> {
        let (input, answer) = (self.input.digest()?, self.answer.digest()?);
        Ok(Hasher::new("submission").part(input).part(answer).part(self.task).finish())
    }
}

/// What a scorer gave one [`Submission`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AnswerScores {
    /// The scores by criterion.
    pub criteria: BTreeMap<String, CriterionScore>,
    /// What a reader should know.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// What they cost, if a hosted model gave them.
    #[serde(default, skip_serializing_if = "Usage::is_empty")]
    pub usage: Usage,
}

/// The earlier name of [`AnswerScores`].
#[deprecated(note = "it is now called `AnswerScores`")]
pub type Marks = AnswerScores;

impl AnswerScores {
    /// The score on each criterion, without the justifications.
    pub fn values(&self) -> Signals {
        self.criteria.iter().map(|(name, score)| (name.clone(), score.value)).collect()
    }

    /// The answer's score as one number: the scorer's own [`OVERALL`] score where it gives one,
    /// and otherwise the mean over the criteria.
    ///
    /// # Errors
    /// There is no criterion, or the result is not a finite number.
    pub fn overall(&self) -> Result<f64, JudgeError> {
        let sum: f64 = self.criteria.values().map(|score| score.value).sum();
        let mean = sum / self.criteria.len() as f64;
        let overall = self.criteria.get(OVERALL).map_or(mean, |score| score.value);
        if overall.is_finite() {
            return Ok(overall);
        }
        let error = JudgeError::new(ErrorKind::Unparsable, "the scorer gave no finite score");
        Err(JudgeError { usage: self.usage.clone(), ..error })
    }
}

/// One number, as the [`OVERALL`] score.
impl From<f64> for AnswerScores {
    fn from(overall: f64) -> Self {
        Self::from_iter([(OVERALL, overall)])
    }
}

/// Scores with no justification.
impl<S: Into<String>> FromIterator<(S, f64)> for AnswerScores {
    fn from_iter<I: IntoIterator<Item = (S, f64)>>(scores: I) -> Self {
        let score = |(name, value): (S, f64)| (name.into(), CriterionScore::new(value, ""));
        Self { criteria: scores.into_iter().map(score).collect(), ..Self::default() }
    }
}

/// Scores one answer at a time, where a [`Judge`](crate::Judge) compares two.
///
/// ```
/// use opening_judge::{AnswerScores, Identity, JudgeError, Scorer, Submission};
///
/// struct Pictures;
///
/// impl Scorer for Pictures {
///     fn identity(&self) -> Identity {
///         Identity::new("picture counter")
///     }
///
///     fn rubric(&self) -> &str {
///         "pictures"
///     }
///
///     fn score(&self, submissions: &[Submission<'_>]) -> Vec<Result<AnswerScores, JudgeError>> {
///         let count = |s: &Submission<'_>| s.answer.images().count() as f64;
///         submissions.iter().map(|s| Ok(AnswerScores::from_iter([("Images", count(s))]))).collect()
///     }
/// }
/// ```
pub trait Scorer: Send + Sync {
    /// All that can change this scorer's results, its rubric included.
    fn identity(&self) -> Identity;

    /// The name of the rubric. Scores on different rubrics are never averaged together.
    fn rubric(&self) -> &str;

    /// One result per submission, in order. A result must not depend on the rest of the batch.
    fn score(&self, submissions: &[Submission<'_>]) -> Vec<Result<AnswerScores, JudgeError>>;

    /// As [`Judge::review`](crate::Judge::review), for scores.
    fn review(
        &self,
        _submission: Submission<'_>,
        stored: Result<AnswerScores, JudgeError>,
    ) -> Option<Result<AnswerScores, JudgeError>> {
        Some(stored)
    }

    /// How to call [`score`](Self::score) for the best throughput.
    fn capacity(&self) -> Capacity {
        Capacity::default()
    }

    /// Scores a single submission.
    ///
    /// # Errors
    ///
    /// Fails where the scorer gives it no scores.
    fn score_one(&self, submission: Submission<'_>) -> Result<AnswerScores, JudgeError> {
        JudgeError::one_each(self.score(&[submission]), 1).remove(0)
    }
}

impl std::fmt::Debug for dyn Scorer + '_ {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Scorer").field(&self.identity().name).finish()
    }
}

// A released program may have implemented `Scorer` for a reference to, or a box of, its own type,
// which a blanket implementation would overlap.
macro_rules! forward_scorer {
    ($($pointer:ty),*) => {$(
        impl Scorer for $pointer {
            fn identity(&self) -> Identity {
                (**self).identity()
            }

            fn rubric(&self) -> &str {
                (**self).rubric()
            }

            fn score(&self, submissions: &[Submission<'_>]) -> Vec<Result<AnswerScores, JudgeError>> {
                (**self).score(submissions)
            }

            fn review(
                &self,
                submission: Submission<'_>,
                stored: Result<AnswerScores, JudgeError>,
            ) -> Option<Result<AnswerScores, JudgeError>> {
                (**self).review(submission, stored)
            }

            fn capacity(&self) -> Capacity {
                (**self).capacity()
            }
        }
    )*};
}

forward_scorer!(&(dyn Scorer + '_), Box<dyn Scorer + '_>, Arc<dyn Scorer + '_>);
