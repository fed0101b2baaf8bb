//! What became of the answers that a run scored or generated.

use std::collections::BTreeMap;

use opening_judge::{Identity, JudgeError};
use serde::{Deserialize, Serialize};

use crate::{Cost, Outcome, ReadingDoubts};

/// What became of every answer of a run that scores or generates.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AnswerSummary {
    /// The scorer, or the generator's language model and image model.
    pub workers: Vec<Identity>,
    /// The answers by outcome.
    pub counts: AnswerCounts,
    /// What hosted models counted.
    #[serde(default, skip_serializing_if = "Cost::is_empty")]
    pub cost: Cost,
    /// What was not read, or was found by a guess.
    #[serde(default, skip_serializing_if = "ReadingDoubts::is_empty")]
    pub reading: ReadingDoubts,
    /// The answers that failed. The next run tries those again that were not
    /// [paid for](JudgeError::is_paid_for).
    pub failures: Vec<AboutAnswer<JudgeError>>,
    /// The answers left out by policy.
    pub skipped: Vec<AboutAnswer<Remark>>,
    /// What was missing in answers that were worked on all the same.
    pub gaps: Vec<AboutAnswer<Remark>>,
    /// How many of each model's answers were not reached.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub not_reached: BTreeMap<String, usize>,
    /// The answers that a [limit](crate::Run::with_limit) cut off. They are not among the counts.
    #[serde(default)]
    pub beyond_limit: usize,
}

/// How many answers ended each way. The other fields add up to `answers`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AnswerCounts {
    /// All that were asked for.
    pub answers: usize,
    /// Finished in this call.
    pub done: usize,
    /// Found whole in the store.
    pub reused: usize,
    /// Left out by policy.
    pub skipped: usize,
    /// Failed.
    pub failed: usize,
    /// Not tried, because a fatal error came first or the request was deferred.
    pub not_reached: usize,
}

impl AnswerCounts {
    /// The answers that should have a result and do not.
    pub fn unfinished(&self) -> usize {
        self.failed + self.not_reached
    }
}

/// Something about one model's answer to one instance.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AboutAnswer<T> {
    /// The instance's id; `data_id` in files.
    #[serde(rename = "data_id")]
    pub instance: String,
    /// The model.
    pub model: String,
    /// What there is to say.
    #[serde(flatten)]
    pub what: T,
}

/// What is missing.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Remark {
    /// In words.
    pub reason: String,
}

/// An instance's id and a model's name.
pub(crate) type Whose<'a> = (&'a str, &'a str);

fn about<T>((instance, model): Whose<'_>, what: T) -> AboutAnswer<T> {
    AboutAnswer { instance: instance.into(), model: model.into(), what }
}

impl AnswerSummary {
    /// Counts an outcome, and passes its result on.
    pub(crate) fn record<T>(&mut self, whose: Whose<'_>, outcome: Outcome<T>) -> Option<T> {
        self.counts.answers += 1;
        match outcome {
            Outcome::Done { output, reused } => {
                *if reused { &mut self.counts.reused } else { &mut self.counts.done } += 1;
                return Some(output);
            }
            Outcome::Failed(error) => {
                self.counts.failed += 1;
                self.failures.push(about(whose, error));
            }
            Outcome::NotReached => {
                self.counts.not_reached += 1;
                *self.not_reached.entry(whose.1.into()).or_default() += 1;
            }
        }
        None
    }

    pub(crate) fn skip(&mut self, whose: Whose<'_>, reason: String) {
        self.counts.answers += 1;
        self.counts.skipped += 1;
        self.skipped.push(about(whose, Remark { reason }));
    }

    /// Adds the summary of another shard of the same work.
    pub(crate) fn absorb(&mut self, other: Self) {
        let (ours, theirs) = (&mut self.counts, other.counts);
        ours.answers += theirs.answers;
        ours.done += theirs.done;
        ours.reused += theirs.reused;
        ours.skipped += theirs.skipped;
        ours.failed += theirs.failed;
        ours.not_reached += theirs.not_reached;
        self.cost.add(&other.cost);
        self.reading.absorb(other.reading);
        self.failures.extend(other.failures);
        self.skipped.extend(other.skipped);
        self.gaps.extend(other.gaps);
        for (model, count) in other.not_reached {
            *self.not_reached.entry(model).or_default() += count;
        }
    }

    pub(crate) fn note_missing(&mut self, whose: Whose<'_>, reasons: &[String]) {
        let remarks = reasons.iter().map(|reason| Remark { reason: reason.clone() });
        self.gaps.extend(remarks.map(|remark| about(whose, remark)));
    }
}
