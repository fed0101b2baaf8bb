//! Judges pairs that are no battles between models, such as those of an exam.

use opening_data::{Digest, Hasher, OnProgress, Phase};
use opening_judge::{Capacity, Identity, Judge, JudgeError, Judgement, Pair};

use crate::work::Stored;
use crate::{Cost, Outcome, Result, Run, Work};

/// What became of one pair in [`Run::judge_pairs`].
#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::exhaustive_enums, reason = "a caller must account for every pair")]
pub enum PairOutcome {
    /// The judge decided it now.
    Judged(Judgement),
    /// The store held its judgement.
    Reused(Judgement),
    /// It failed. Unless that was [paid for](JudgeError::is_paid_for), it is tried again next time.
    Failed(JudgeError),
    /// A fatal error stopped the work first, or its request was deferred.
    NotReached,
}

impl Run {
    /// One outcome for each pair, in order. Judgements are kept in the store and reused as those
    /// of battles are, but no file of results is written. What hosted models count is added to
    /// `cost`.
    ///
    /// # Errors
    ///
    /// Fails where the store cannot be read or written.
    pub fn judge_pairs(
        &self,
        judge: &dyn Judge,
        pairs: &[Pair<'_>],
        cost: &mut Cost,
        progress: OnProgress<'_>,
    ) -> Result<Vec<PairOutcome>> {
        let hashed =
            Vec::from_iter(pairs.iter().map(|&pair| pair.digest().map(|hash| (pair, hash))));
        let readable = Vec::from_iter(hashed.iter().flatten());
        let mut outcomes =
            self.perform_at_cost(&JudgingPairs(judge), &readable, |j| &j.usage, cost, progress)?;
        let outcome_of =
            |hashed: Result<_, opening_data::Error>| match hashed.map(|_| outcomes.next()) {
                Ok(Some(Outcome::Done { output, reused: false })) => PairOutcome::Judged(output),
                Ok(Some(Outcome::Done { output, reused: true })) => PairOutcome::Reused(output),
                Ok(Some(Outcome::Failed(error))) => PairOutcome::Failed(error),
                Ok(Some(Outcome::NotReached) | None) => PairOutcome::NotReached,
                Err(unreadable) => PairOutcome::Failed(unreadable.into()),
            };
        Ok(hashed.into_iter().map(outcome_of).collect())
    }
}

/// What a pair's judgement is stored under, given the pair's hash.
pub(crate) fn stored_key(judge: &dyn Judge, pair: Pair<'_>, digest: Digest) -> Digest {
    match judge.revision(pair) {
        0 => digest,
        revision => Hasher::new("revised").part(digest).part(revision.to_le_bytes()).finish(),
    }
}

struct JudgingPairs<'a>(&'a dyn Judge);

impl<'a> Work for JudgingPairs<'a> {
    const PHASE: Phase = Phase::Judging;
    type Item = (Pair<'a>, Digest);
    type Output = Judgement;

    fn identity(&self) -> Identity {
        self.0.identity()
    }

    fn capacity(&self) -> Capacity {
        self.0.capacity()
    }

    fn key(&self, &(pair, digest): &Self::Item) -> Digest {
        stored_key(self.0, pair, digest)
    }

    fn perform(&self, items: &[&Self::Item]) -> Vec<Result<Judgement, JudgeError>> {
        self.0.judge(&Vec::from_iter(items.iter().map(|(pair, _)| *pair)))
    }

    fn review(
        &self,
        &(pair, _): &Self::Item,
        stored: Stored<Judgement>,
    ) -> Option<Stored<Judgement>> {
        self.0.review(pair, stored)
    }
}
