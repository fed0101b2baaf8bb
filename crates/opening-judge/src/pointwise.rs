use crate::{AnswerScores, JudgeError, Judgement, Submission};

/// The two halves of a judge that scores each answer by itself, and then compares the scores.
///
/// A judge that offers them through [`Judge::pointwise`](crate::Judge::pointwise) rewards a group
/// of N candidates at the cost of N answers, and can reward one answer alone.
pub trait Pointwise: Send + Sync {
    /// One result per submission, in order. A result must not depend on the rest of the batch.
    fn score_each(&self, submissions: &[Submission<'_>]) -> Vec<Result<AnswerScores, JudgeError>>;

    /// The winner and any probabilities that the judge gives answers with these scores.
    ///
    /// # Errors
    ///
    /// Fails where a score is not a finite number.
    fn compare_scores(&self, a: &AnswerScores, b: &AnswerScores) -> Result<Judgement, JudgeError>;
}
