//! All that some loaded results leave out.

use std::collections::BTreeSet;
use std::path::PathBuf;

use opening_data::Table;
use serde::Serialize;

use super::{Decider, RunCounts};
use crate::RunFolder;
use crate::results_file::ResultsFile;

/// What is not among some verdicts or scores, and would change their figures if it were.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Omissions {
    /// Records with no winner, and battles that a rater skipped.
    pub undecided: usize,
    /// Votes by raters who knew the models' names.
    pub not_anonymous: usize,
    /// Votes on answers that have changed since.
    pub stale_votes: usize,
    /// Votes that count although they could not be held against the answers.
    pub unchecked_votes: usize,
    /// Records with no usable score.
    pub unusable_scores: usize,
    /// What runs hold besides what was read from them.
    pub set_aside: Vec<SetAside>,
    /// The counts of each run whose judge's results were read.
    pub runs: Vec<RunCounts>,
    /// Runs that have no summary of their results, so that their failures are unknown.
    pub runs_without_counts: Vec<PathBuf>,
    /// Pooled files that are not known to be of one judge, where their records do not say.
    pub pooled_unknown: Vec<String>,
}

/// A run's verdicts or votes, where the others were read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SetAside {
    /// The run's folder.
    pub run: PathBuf,
    /// Whose they are.
    pub decider: Decider,
    /// How many they are.
    pub verdicts: usize,
}

impl Omissions {
    pub(super) fn count_run(&mut self, run: &RunFolder, file: ResultsFile, records: usize) {
        match RunCounts::read(run, file, records) {
            Some(counts) => self.runs.push(counts),
            None => self.runs_without_counts.push(run.path().into()),
        }
    }

    /// Adds those of other results.
    pub fn add(&mut self, other: Self) {
        self.undecided += other.undecided;
        self.not_anonymous += other.not_anonymous;
        self.stale_votes += other.stale_votes;
        self.unchecked_votes += other.unchecked_votes;
        self.unusable_scores += other.unusable_scores;
        self.set_aside.extend(other.set_aside);
        self.runs.extend(other.runs);
        self.runs_without_counts.extend(other.runs_without_counts);
        self.pooled_unknown.extend(other.pooled_unknown);
    }

    /// Shards that were pooled with all their siblings are not alone.
    pub(super) fn join_shards(&mut self) {
        let shards = Vec::from_iter(self.runs.iter().filter_map(|run| run.lone_shard));
        let is_whole = |count: usize| {
            let parts = shards.iter().filter(|shard| shard.count == count);
            BTreeSet::from_iter(parts.map(|shard| shard.index)).len() == count
        };
        for run in &mut self.runs {
            run.lone_shard = run.lone_shard.filter(|shard| !is_whole(shard.count));
        }
    }

    /// Each run's counts per model, where it has any.
    pub fn tables(&self) -> Vec<Table> {
        self.runs.iter().filter_map(RunCounts::table).collect()
    }

    /// What was left out or taken on trust, with how many, where that is not zero.
    pub fn counts(&self) -> Vec<(&'static str, usize)> {
        let counts = [
            ("Left out, as they have no winner", self.undecided),
            ("Left out, as the rater knew the models", self.not_anonymous),
            ("Votes left out, as the answers have changed since", self.stale_votes),
            (
                "Votes that count, though the answers that they saw cannot be checked",
                self.unchecked_votes,
            ),
            ("Left out, as they have no usable score", self.unusable_scores),
        ];
        counts.into_iter().filter(|&(_, count)| count > 0).collect()
    }

    /// Reasons to doubt the figures, a sentence each.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::from_iter(self.runs.iter().flat_map(RunCounts::warnings));
        warnings.extend(self.runs_without_counts.iter().map(|run| {
            format!("{} has no summary of its results, so what failed is unknown", run.display())
        }));
        if !self.pooled_unknown.is_empty() {
            let files = self.pooled_unknown.join(", ");
            warnings
                .push(format!("these figures pool files that may be of different judges: {files}"));
        }
        warnings
    }
}

impl<'a> std::iter::Sum<&'a Omissions> for Omissions {
    fn sum<I: Iterator<Item = &'a Omissions>>(parts: I) -> Self {
        let mut total = Self::default();
        parts.for_each(|part| total.add(part.clone()));
        total
    }
}
