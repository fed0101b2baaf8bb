use opening_data::OVERALL;

use super::BuiltinJudge;
use crate::{Identity, Judge, JudgeError, Marks, Scorer, Submission};

/// The built-in judge's signals as scores: a baseline in the manner of CLIPScore.
///
/// They are on different scales, so its own total is the [`OVERALL`] score, not their mean.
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

    fn score(&self, submissions: &[Submission<'_>]) -> Vec<Result<Marks, JudgeError>> {
        let marks = |submission: &Submission<'_>| {
            let mut signals = self.0.signals(submission.input, submission.answer)?;
            let total = signals.remove("score").map(|total| (OVERALL.into(), total));
            Ok(signals.into_iter().chain(total).collect())
        };
        submissions.iter().map(marks).collect()
    }
}
