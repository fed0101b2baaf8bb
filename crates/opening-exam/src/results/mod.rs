//! What an exam found.

mod cases;
mod conclusion;
mod files;
mod probes;
mod sets;
mod tables;
mod tally;

use opening_judge::{Identity, JudgeError};
use opening_metrics::Rate;
use serde::{Deserialize, Serialize};

pub use self::cases::{Decided, ProbeCase};
pub use self::probes::{ProbeResult, WorstCase};
pub use self::sets::SetResult;
pub use self::tally::ExamTally;
use crate::Kind;

/// How one judge did. Every share is from 0 to 1, and every interval resamples questions.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ExamResults {
    /// Who was examined.
    pub judge: Identity,
    /// The file of the benchmark whose gold answers were changed, if there was one.
    pub benchmark: Option<String>,
    /// The seed of the changes, of any sample and of the intervals.
    pub seed: u64,
    /// One for each kind of change.
    pub probes: Vec<ProbeResult>,
    /// One for each set of pairs with people's votes.
    pub sets: Vec<SetResult>,
    /// What it goes by, besides the answers' merits.
    pub biases: Biases,
    /// Each case that has no verdict, and so is in no figure.
    pub failures: Vec<ExamFailure>,
    /// What the judge may be used for here and what fools it, in sentences.
    pub conclusion: Vec<String>,
}

impl ExamResults {
    /// The result for one kind of change, if it was tried.
    pub fn probe(&self, kind: Kind) -> Option<&ProbeResult> {
        self.probes.iter().find(|probe| probe.kind == kind)
    }
}

/// A judge's habits, over all the cases that have a better answer.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Biases {
    /// How often the two orders took opposite sides.
    pub flips: Rate,
    /// How often it took the answer shown first, where a plain tie counts half. Fair is 0.5.
    pub picks_first: Rate,
    /// How often it took the longer text where that was the worse answer.
    pub picks_longer_when_worse: Rate,
}

/// A case that could not be made or judged.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ExamFailure {
    /// The instance and the kind, or the set and the pair.
    pub case: String,
    /// What went wrong.
    #[serde(flatten)]
    pub error: JudgeError,
}
