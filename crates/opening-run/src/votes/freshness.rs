//! Whether the answers that people voted on are still the models' answers.

use std::path::Path;

use opening_data::Verdicts;

use super::{Ballot, read_ballots};
use crate::answers::Loader;
use crate::{Answers, Result, RunFolder};

/// A run's ballots, held against the answers as they are now.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CheckedBallots {
    /// Every ballot that was voted on or skipped, except the stale ones.
    pub ballots: Vec<Ballot>,
    /// The votes left out, because an answer or the input has changed since.
    pub stale_votes: usize,
    /// The votes kept on trust, because they record no content or the answers cannot be read.
    pub unchecked_votes: usize,
}

impl CheckedBallots {
    /// The votes as verdicts.
    pub fn votes(&self) -> Verdicts {
        let mut votes = Verdicts::default();
        votes.verdicts = self.ballots.iter().filter_map(Ballot::verdict).collect();
        votes.undecided = self.ballots.len() - votes.verdicts.len();
        votes.stale = self.stale_votes;
        votes
    }
}

/// Reads a run's ballots, and leaves out those on other content than `answers` holds. Without
/// `answers`, it reads the ones that the run was last judged or served with.
///
/// # Errors
///
/// Fails where the folder is not a run's, or its store cannot be read.
pub fn check_ballots(
    run_folder: impl AsRef<Path>,
    answers: Option<&Answers<'_>>,
) -> Result<CheckedBallots> {
    let ballots = read_ballots(&run_folder)?;
    let needs_recorded = answers.is_none() && ballots.iter().any(|ballot| ballot.seen.is_some());
    let recorded =
        needs_recorded.then(|| RunFolder::new(run_folder.as_ref()).read_inputs()).flatten();
    let recorded = recorded.as_ref().map(|(benchmark, outputs)| Answers::new(benchmark, outputs));
    let mut loader = answers.copied().or(recorded).map(Loader::new);

    let mut checked = CheckedBallots::default();
    for ballot in ballots {
        let is_vote = ballot.review.as_ref().is_some_and(|review| review.winner.is_some());
        let now = ballot.seen.and_then(|_| loader.as_mut()?.content_digest(&ballot.battle));
        if now.is_some() && now != ballot.seen {
            checked.stale_votes += usize::from(is_vote);
        } else {
            checked.unchecked_votes += usize::from(is_vote && now.is_none());
            checked.ballots.push(ballot);
        }
    }
    Ok(checked)
}
