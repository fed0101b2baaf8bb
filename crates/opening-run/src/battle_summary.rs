use std::collections::BTreeMap;

use opening_data::Battle;
use opening_judge::{Identity, JudgeError};
use serde::{Deserialize, Serialize};

use crate::{Cost, Policy, ReadingDoubts};

/// What became of every battle of a run, and how it was judged.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BattleSummary {
    /// The judge.
    pub judge: Identity,
    /// The policy for what is missing.
    pub policy: Policy,
    /// The battles by outcome.
    pub counts: BattleCounts,
    /// What hosted models counted.
    #[serde(default, skip_serializing_if = "Cost::is_empty")]
    pub cost: Cost,
    /// What the battles needed of each model and did not find.
    pub models: Vec<MissingByModel>,
    /// Input images that are not on disk, as the benchmark writes them.
    pub missing_input_images: Vec<String>,
    /// What was not read, or was found by a guess.
    #[serde(default, skip_serializing_if = "ReadingDoubts::is_empty")]
    pub reading: ReadingDoubts,
    /// The battles that failed. The next run tries them again.
    pub failures: Vec<Failure>,
    /// The battles left out by policy.
    pub skipped: Vec<Skipped>,
    /// How many of each model's battles were not reached.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub not_reached: BTreeMap<String, usize>,
    /// The battles that a [limit](crate::Run::with_limit) cut off. They are not among the counts.
    #[serde(default)]
    pub beyond_limit: usize,
}

impl BattleSummary {
    /// Adds the summary of another shard of the same work.
    pub(crate) fn absorb(&mut self, other: Self) {
        let (ours, theirs) = (&mut self.counts, other.counts);
        ours.battles += theirs.battles;
        ours.judged += theirs.judged;
        ours.reused += theirs.reused;
        ours.forfeited += theirs.forfeited;
        ours.skipped += theirs.skipped;
        ours.failed += theirs.failed;
        ours.not_reached += theirs.not_reached;
        self.cost.add(&other.cost);
        for theirs in other.models {
            let Some(ours) = self.models.iter_mut().find(|ours| ours.name == theirs.name) else {
                self.models.push(theirs);
                continue;
            };
            ours.answers_needed += theirs.answers_needed;
            ours.missing_answers += theirs.missing_answers;
            ours.empty_answers += theirs.empty_answers;
            ours.missing_images += theirs.missing_images;
        }
        self.missing_input_images.extend(other.missing_input_images);
        self.reading.absorb(other.reading);
        self.failures.extend(other.failures);
        self.skipped.extend(other.skipped);
        for (model, count) in other.not_reached {
            *self.not_reached.entry(model).or_default() += count;
        }
    }
}

/// How many battles ended each way. The other fields add up to `battles`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BattleCounts {
    /// All that were asked for.
    pub battles: usize,
    /// Judged in this call.
    pub judged: usize,
    /// Found in the store.
    pub reused: usize,
    /// Lost by forfeit, without a judge.
    pub forfeited: usize,
    /// Left out by policy.
    pub skipped: usize,
    /// Failed.
    pub failed: usize,
    /// Not tried, because a fatal error came first or the request was deferred.
    pub not_reached: usize,
}

impl BattleCounts {
    /// The battles that should have a verdict and do not.
    pub fn unfinished(&self) -> usize {
        self.failed + self.not_reached
    }
}

/// What is missing from one model's answers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MissingByModel {
    /// The model.
    pub name: String,
    /// The answers that its battles needed, not counting unreadable ones.
    pub answers_needed: usize,
    /// Those that have no file.
    pub missing_answers: usize,
    /// Those that have neither text nor image.
    pub empty_answers: usize,
    /// Images that its answers name and the disk lacks.
    pub missing_images: usize,
}

impl MissingByModel {
    pub(crate) fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Whether nothing is missing or empty.
    pub fn is_whole(&self) -> bool {
        self.missing_answers + self.empty_answers + self.missing_images == 0
    }
}

/// A battle that got no verdict.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Failure {
    /// The battle.
    #[serde(flatten)]
    pub battle: Battle,
    /// Why.
    #[serde(flatten)]
    pub error: JudgeError,
}

/// A battle that is left out.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Skipped {
    /// The battle.
    #[serde(flatten)]
    pub battle: Battle,
    /// Why.
    pub reason: String,
}

impl Skipped {
    /// A battle, and why it is left out.
    pub fn new(battle: Battle, reason: impl ToString) -> Self {
        Self { battle, reason: reason.to_string() }
    }
}
