use super::BuiltinJudge;
use crate::{AnswerScores, Capacity, Identity, Judge, JudgeError, Pointwise, Scorer, Submission};

/// The built-in judge's signals as scores: a baseline in the manner of CLIPScore.
///
/// They are on different scales, so its own total is the [`OVERALL`](opening_data::OVERALL) score,
/// not their mean.
#[derive(Debug)]
pub struct SignalScorer(BuiltinJudge);

impl SignalScorer {
    /// Wraps the judge.
    pub fn new(judge: BuiltinJudge) -> Self {
        Self(judge)
    }
}

impl Scorer for SignalScorer {
    fn identity(&self) -> Identity {
        self.0.identity()
    }

    fn rubric(&self) -> &str {
        "built-in signals"
    }

    fn score(&self, submissions: &[Submission<'_>]) -> Vec<Result<AnswerScores, JudgeError>> {
        self.0.score_each(submissions)
    }

    fn capacity(&self) -> Capacity {
        self.0.capacity()
    }
}
