//! Rewards for training a generator: one number from 0 to 1 for each candidate answer.
//!
//! A reward is the share of a win that a candidate can expect, over both orders, against the other
//! candidates or against a reference. A judgement that fails leaves a [`FailedReward`], never a low
//! reward.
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

use opening_data::{Content, Signals};
use serde::Serialize;

use crate::parallel::{fatal_error, result_for_each};
use crate::{
    AnswerScores, ErrorKind, Judge, JudgeError, Judgement, Pointwise, Scorer, Submission, Usage,
};
use crate::{judge_all, score_all};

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
    Gap(FailedReward),
    /// An answer's own score was asked of the judge of this name, which only compares.
    #[error(
        "{0} only compares answers; a reward for one answer alone needs builtin, a trained judge or scores:SCORER"
    )]
    NotPointwise(String),
}

/// A candidate that has no reward.
#[derive(Clone, Debug, PartialEq, Serialize, thiserror::Error)]
#[error("candidate {candidate} has no reward: {error}")]
#[non_exhaustive]
pub struct FailedReward {
    /// Its place in the group, from 0.
    pub candidate: usize,
    /// The failure of one of its comparisons.
    #[serde(flatten)]
    pub error: JudgeError,
}

/// The earlier name of [`FailedReward`].
#[deprecated(note = "it is now called `FailedReward`")]
pub type Gap = FailedReward;

/// What the candidates of one [`Group`] earned.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Rewards {
    /// One for each candidate, in order; `None` stands for a failed reward.
    pub rewards: Vec<Option<f64>>,
    /// The cause of each failed reward.
    pub gaps: Vec<FailedReward>,
    /// What a hosted judge counted, failures included.
    #[serde(skip_serializing_if = "Usage::is_empty")]
    pub usage: Usage,
    /// From a scorer or a pointwise judge, each candidate's signals or criteria, for logging.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub signals: Vec<Option<Signals>>,
}

impl Rewards {
    /// Every candidate's reward, or the first failure as an error.
    ///
    /// # Errors
    ///
    /// Fails where a candidate has no reward.
    pub fn values(&self) -> Result<Vec<f64>, RewardError> {
        match self.gaps.first() {
            Some(failed) => Err(RewardError::Gap(failed.clone())),
            None => Ok(self.rewards.iter().flatten().copied().collect()),
        }
    }

    /// Best-of-N: the first candidate with the highest reward. A failed reward is an error, since
    /// that candidate could be the best.
    ///
    /// # Errors
    ///
    /// Fails where a candidate has no reward.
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
///
/// # Errors
///
/// Fails where the group has a wrong size, or the judge can decide nothing more.
pub fn rewards(judge: &dyn Judge, group: Group<'_>) -> Result<Rewards, RewardError> {
    Ok(batch_rewards(judge, &[group])?.remove(0))
}

/// The rewards of several groups, whose comparisons share the judge's batches and threads. A
/// [pointwise](Judge::pointwise) judge looks at each answer once.
///
/// # Errors
///
/// Fails where a group has a wrong size, or the judge can decide nothing more.
pub fn batch_rewards(judge: &dyn Judge, groups: &[Group<'_>]) -> Result<Vec<Rewards>, RewardError> {
    groups.iter().try_for_each(Group::check)?;
    let Some(pointwise) = judge.pointwise() else {
        let pairs = Vec::from_iter(groups.iter().flat_map(Group::pairs));
        return from_judgements(groups, &judge_all(judge, &pairs));
    };
    let submissions = Vec::from_iter(groups.iter().flat_map(Group::submissions));
    let scored =
        result_for_each(judge.capacity(), &submissions, |batch| pointwise.score_each(batch));
    from_compared_scores(pointwise, groups, &scored)
}

/// `results` are those of each group's [`orders`](Group::orders).
pub(crate) fn from_judgements(
    groups: &[Group<'_>],
    mut results: &[Result<Judgement, JudgeError>],
) -> Result<Vec<Rewards>, RewardError> {
    refuse_fatal(results)?;
    let settle = |group: &Group<'_>| {
        group.settle(results.split_off(..group.judgements()).unwrap_or_default())
    };
    Ok(groups.iter().map(settle).collect())
}

/// `results` are those of each group's [`answers`](Group::answers).
pub(crate) fn from_compared_scores(
    judge: &dyn Pointwise,
    groups: &[Group<'_>],
    mut results: &[Result<AnswerScores, JudgeError>],
) -> Result<Vec<Rewards>, RewardError> {
    refuse_fatal(results)?;
    let settle = |group: &Group<'_>| {
        let scored = results.split_off(..group.answers().count()).unwrap_or_default();
        let compare = |[a, b]: [usize; 2]| match (&scored[a], &scored[b]) {
            (Ok(a), Ok(b)) => judge.compare_scores(a, b),
            (Err(error), _) | (_, Err(error)) => Err(error.clone()),
        };
        let judgements = Vec::from_iter(group.orders().into_iter().map(compare));
        let signals = scored[..group.size()].iter().map(signals_of).collect();
        Rewards { usage: scored.iter().map(usage_of).sum(), signals, ..group.settle(&judgements) }
    };
    Ok(groups.iter().map(settle).collect())
}

fn refuse_fatal<T>(results: &[Result<T, JudgeError>]) -> Result<(), RewardError> {
    results
        .iter()
        .find_map(fatal_error)
        .map_or(Ok(()), |error| Err(RewardError::Fatal(error.clone())))
}

fn usage_of(scored: &Result<AnswerScores, JudgeError>) -> &Usage {
    scored.as_ref().map_or_else(|error| &error.usage, |scores| &scores.usage)
}

fn signals_of(scored: &Result<AnswerScores, JudgeError>) -> Option<Signals> {
    scored.as_ref().ok().map(AnswerScores::values)
}

/// A scorer's [`overall`](crate::AnswerScores::overall) score of each candidate as its reward, on
/// the scorer's own scale. For rewards from 0 to 1, give [`rewards`] a
/// [`ScorerJudge`](crate::ScorerJudge).
///
/// # Errors
/// The scorer can score nothing more. Any other failure leaves a [`FailedReward`] for that
/// candidate.
pub fn scores(
    scorer: &dyn Scorer,
    input: &Content,
    candidates: &[Content],
) -> Result<Rewards, RewardError> {
    let submissions = Vec::from_iter(candidates.iter().map(|one| Submission::new(input, one)));
    from_scores(score_all(scorer, &submissions))
}

pub(crate) fn from_scores(
    results: impl IntoIterator<Item = Result<AnswerScores, JudgeError>>,
) -> Result<Rewards, RewardError> {
    let mut earned = Rewards {
        rewards: Vec::new(),
        gaps: Vec::new(),
        usage: Usage::default(),
        signals: Vec::new(),
    };
    for (candidate, result) in results.into_iter().enumerate() {
        earned.usage.add(usage_of(&result));
        earned.signals.push(signals_of(&result));
        let overall = result.and_then(|scores| scores.overall());
        earned.rewards.push(overall.as_ref().ok().copied());
        match overall {
            Err(error) if error.kind == ErrorKind::Fatal => return Err(RewardError::Fatal(error)),
            Err(error) => earned.gaps.push(FailedReward { candidate, error }),
            Ok(_) => {}
        }
    }
    Ok(earned)
}
