//! What became of the pairs that were not used.

use std::collections::BTreeMap;
use std::fmt;

use opening_data::Battle;
use serde::Serialize;

/// Why a pair was left out, where nothing failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LeftOut {
    /// The benchmark does not have its instance.
    UnknownInstance,
    /// One of its answers does not exist.
    MissingAnswer,
    /// One of its images is not on disk, and such pairs are skipped.
    MissingImage,
    /// Its two answers are the same.
    EqualAnswers,
    /// It is a tie that the format has no label for.
    Tie,
    /// It was lost by forfeit, which says nothing of the answers.
    Forfeit,
    /// Its answers have changed since the vote.
    StaleVote,
    /// It would be synthetic, and the change does not apply to the gold answer.
    Inapplicable,
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::UnknownInstance => "the benchmark lacks the instance",
            Self::MissingAnswer => "an answer is missing",
            Self::MissingImage => "an image is missing",
            Self::EqualAnswers => "the two answers are the same",
            Self::Tie => "the format has no label for that tie",
            Self::Forfeit => "it is a forfeit",
            Self::StaleVote => "the answers have changed since the vote",
            Self::Inapplicable => "the change does not apply to the gold answer",
        })
    }
}

/// A pair whose answers or images could not be read.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// The pair.
    #[serde(flatten)]
    pub battle: Battle,
    /// What went wrong.
    pub cause: String,
}

/// All that keeps the pairs used from being the pairs given.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Accounts {
    /// How many pairs were left out, by reason.
    pub left_out: BTreeMap<LeftOut, usize>,
    /// The pairs that failed.
    pub failures: Vec<Failure>,
    /// How many pairs were kept although an image of theirs is not on disk.
    pub missing_images: usize,
}

impl Accounts {
    pub(crate) fn leave_out(&mut self, reason: LeftOut) {
        *self.left_out.entry(reason).or_default() += 1;
    }

    pub(crate) fn fail(&mut self, battle: &Battle, cause: impl ToString) {
        self.failures.push(Failure { battle: battle.clone(), cause: cause.to_string() });
    }
}

/// Each reason with its count, after a semicolon.
impl fmt::Display for Accounts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.left_out.iter().try_for_each(|(reason, count)| write!(f, "; {reason}: {count}"))?;
        let Some(Failure { battle, cause }) = self.failures.first() else { return Ok(()) };
        write!(f, "; failed: {}, such as {battle} ({cause})", self.failures.len())
    }
}
