use std::collections::BTreeMap;

use opening_data::{Content, Digest, Hasher, Mark};
use serde::{Deserialize, Serialize};

use crate::{Capacity, Identity, JudgeError, Usage};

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
    pub fn digest(&self) -> Result<Digest, opening_data::Error> {
        let (input, answer) = (self.input.digest()?, self.answer.digest()?);
        Ok(Hasher::new("submission").part(input).part(answer).part(self.task).finish())
    }
}

/// A scorer's marks for one [`Submission`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Marks {
    /// The marks by criterion.
    pub criteria: BTreeMap<String, Mark>,
    /// What a reader should know.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// What they cost, if a hosted model gave them.
    #[serde(default, skip_serializing_if = "Usage::is_empty")]
    pub usage: Usage,
}

/// Marks with no justification.
impl<S: Into<String>> FromIterator<(S, f64)> for Marks {
    fn from_iter<I: IntoIterator<Item = (S, f64)>>(marks: I) -> Self {
        let mark = |(name, value): (S, f64)| (name.into(), Mark::new(value, ""));
        Self { criteria: marks.into_iter().map(mark).collect(), ..Self::default() }
    }
}

/// Marks one answer at a time, where a [`Judge`](crate::Judge) compares two.
///
/// ```
/// use opening_judge::{Identity, JudgeError, Marks, Scorer, Submission};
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
///     fn score(&self, submissions: &[Submission<'_>]) -> Vec<Result<Marks, JudgeError>> {
///         let count = |s: &Submission<'_>| s.answer.images().count() as f64;
///         submissions.iter().map(|s| Ok(Marks::from_iter([("Images", count(s))]))).collect()
///     }
/// }
/// ```
pub trait Scorer: Send + Sync {
    /// All that can change this scorer's marks, its rubric included.
    fn identity(&self) -> Identity;

    /// The name of the rubric. Marks on different rubrics are never averaged together.
    fn rubric(&self) -> &str;

    /// One result per submission, in order. A result must not depend on the rest of the batch.
    fn score(&self, submissions: &[Submission<'_>]) -> Vec<Result<Marks, JudgeError>>;

    /// How to call [`score`](Self::score) for the best throughput.
    fn capacity(&self) -> Capacity {
        Capacity::default()
    }

    /// Scores a single submission.
    fn score_one(&self, submission: Submission<'_>) -> Result<Marks, JudgeError> {
        JudgeError::one_each(self.score(&[submission]), 1).remove(0)
    }
}
