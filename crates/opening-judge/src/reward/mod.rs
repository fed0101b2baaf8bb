//! Rewards for training a generator: one number from 0 to 1 for each candidate answer.
//!
//! A reward is the share of a win that a candidate can expect, over both orders, against the other
//! candidates or against a reference. A judgement that fails leaves a [`Gap`], never a low reward.
//!
//! ```
//! use opening_data::{Content, Winner};
//! use opening_judge::FakeJudge;
//! use opening_judge::reward::{Group, rewards};
//!
//! let longer = FakeJudge::from_fn(|pair| {
//!     let a_wins = pair.a.steps[0].text.len() > pair.b.steps[0].text.len();
//!     Ok(if a_wins { Winner::A } else { Winner::B }.into())
//! });
//! let input = Content::text("How do I brew tea?");
//! let candidates = ["Steep it.", "Steep it for three minutes.", "No."].map(Content::text);
//!
//! let rewards = rewards(&longer, Group::new(&input, &candidates))?;
//! assert_eq!(rewards.values()?, [0.5, 1.0, 0.0]);
//! assert_eq!(rewards.best()?, 1);
//! # Ok::<(), opening_judge::reward::RewardError>(())
//! ```

mod group;

#[cfg(test)]
mod tests;

pub use group::Group;

use opening_data::Content;
use serde::Serialize;

use crate::{ErrorKind, Judge, JudgeError, Scorer, Submission, Usage, judge_all, score_all};

/// Why there are no rewards.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RewardError {
    /// A group has too few or too many candidates. Nothing was judged.
    #[error("a group needs {least} to {most} candidates {against}, and this one has {given}")]
    GroupSize {
        /// The candidates given.
        given: usize,
        /// The fewest allowed.
        least: usize,
        /// The most allowed.
        most: usize,
        /// `with a reference` or `without a reference`.
        against: &'static str,
    },
    /// The judge can decide nothing more.
    #[error(transparent)]
    Fatal(JudgeError),
    /// Every reward was asked for, and one is missing.
    #[error(transparent)]
    Gap(Gap),
}

/// A candidate that has no reward.
#[derive(Clone, Debug, PartialEq, Serialize, thiserror::Error)]
#[error("candidate {candidate} has no reward: {error}")]
#[non_exhaustive]
pub struct Gap {
    /// Its place in the group, from 0.
    pub candidate: usize,
    /// The failure of one of its comparisons.
    #[serde(flatten)]
    pub error: JudgeError,
}

/// What the candidates of one [`Group`] earned.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Rewards {
    /// One for each candidate, in order; `None` marks a gap.
    pub rewards: Vec<Option<f64>>,
    /// The cause of each gap.
    pub gaps: Vec<Gap>,
    /// What a hosted judge counted, failures included.
    #[serde(skip_serializing_if = "Usage::is_empty")]
    pub usage: Usage,
}

impl Rewards {
    /// Every candidate's reward, or the first gap as an error.
    pub fn values(&self) -> Result<Vec<f64>, RewardError> {
        match self.gaps.first() {
            Some(gap) => Err(RewardError::Gap(gap.clone())),
            None => Ok(self.rewards.iter().flatten().copied().collect()),
        }
    }

    /// Best-of-N: the first candidate with the highest reward. A gap is an error, since the best
    /// could be in it.
    pub fn best(&self) -> Result<usize, RewardError> {
        self.values().map(|_| self.best_rewarded().unwrap_or_default())
    }

    /// The best of the candidates that have a reward, if any has.
    pub fn best_rewarded(&self) -> Option<usize> {
        let rewarded = self.rewards.iter().enumerate().filter_map(|(at, r)| Some((at, (*r)?)));
        rewarded.min_by(|x, y| y.1.total_cmp(&x.1)).map(|(at, _)| at)
    }
}

/// The rewards of one group.
pub fn rewards(judge: &dyn Judge, group: Group<'_>) -> Result<Rewards, RewardError> {
    Ok(batch_rewards(judge, &[group])?.remove(0))
}

/// The rewards of several groups, whose comparisons share the judge's batches and threads.
pub fn batch_rewards(judge: &dyn Judge, groups: &[Group<'_>]) -> Result<Vec<Rewards>, RewardError> {
    groups.iter().try_for_each(Group::check)?;
    let results = judge_all(judge, &Vec::from_iter(groups.iter().flat_map(Group::pairs)));
    let mut errors = results.iter().filter_map(|result| result.as_ref().err());
    if let Some(fatal) = errors.find(|error| error.kind == ErrorKind::Fatal) {
        return Err(RewardError::Fatal(fatal.clone()));
    }
    let mut rest = &results[..];
    let settle = |group: &Group<'_>| {
        let own;
        (own, rest) = rest.split_at(group.judgements());
        group.settle(own)
    };
    Ok(groups.iter().map(settle).collect())
}

/// A scorer's [`overall`](crate::Marks::overall) score of each candidate as its reward, on the
/// scorer's own scale. For rewards from 0 to 1, give [`rewards`] a
/// [`ScorerJudge`](crate::ScorerJudge).
///
/// # Errors
/// The scorer can score nothing more. Any other failure leaves a [`Gap`] for that candidate.
pub fn scores(
    scorer: &dyn Scorer,
    input: &Content,
    candidates: &[Content],
) -> Result<Rewards, RewardError> {
    let submissions = Vec::from_iter(candidates.iter().map(|one| Submission::new(input, one)));
    let mut earned = Rewards { rewards: Vec::new(), gaps: Vec::new(), usage: Usage::default() };
    for (candidate, result) in score_all(scorer, &submissions).into_iter().enumerate() {
        earned.usage.add(result.as_ref().map_or_else(|error| &error.usage, |marks| &marks.usage));
        let overall = result.and_then(|marks| marks.overall());
        earned.rewards.push(overall.as_ref().ok().copied());
        match overall {
            Err(error) if error.kind == ErrorKind::Fatal => return Err(RewardError::Fatal(error)),
            Err(error) => earned.gaps.push(Gap { candidate, error }),
            Ok(_) => {}
        }
    }
    Ok(earned)
}
