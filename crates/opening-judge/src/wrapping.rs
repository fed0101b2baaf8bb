//! What a judge that wraps another needs in order to be pointwise where that one is.

use crate::reward::RewardError;
use crate::{AnswerScores, Judge, JudgeError, Pointwise, Submission};

pub(crate) fn pointwise_of(judge: &dyn Judge) -> Result<&dyn Pointwise, JudgeError> {
    let refusal = || JudgeError::fatal(RewardError::NotPointwise(judge.identity().name));
    judge.pointwise().ok_or_else(refusal)
}

pub(crate) fn score_each(
    judge: &dyn Judge,
    submissions: &[Submission<'_>],
) -> Vec<Result<AnswerScores, JudgeError>> {
    match pointwise_of(judge) {
        Ok(pointwise) => pointwise.score_each(submissions),
        Err(error) => vec![Err(error); submissions.len()],
    }
}
