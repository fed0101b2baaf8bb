//! People's votes in the run store.
//!
//! A [`Poll`] deals battles to invited raters as [`Ballot`]s and commits their [`Review`]s.
//! [`read_votes`] gives the votes as verdicts. Neither takes the run's lock, so people can vote
//! and figures can be read while a judge works.
//!
//! ```
//! use opening_data::{Battle, Winner};
//! use opening_run::votes::{Poll, PollOptions, Review, read_votes};
//!
//! # let folder = tempfile::tempdir()?;
//! let battles = [Battle::new("0101001", "anole", "Emu2")];
//! let poll = Poll::open(folder.path(), &battles, PollOptions::default())?;
//! poll.invite("rater-1", "a long random secret")?;
//! let ballot = poll.deal("rater-1")?.ok_or("nothing to vote on")?;
//! poll.submit("rater-1", ballot.number, Review::vote(Winner::A))?;
//!
//! let verdicts = read_votes(folder.path())?.verdicts;
//! assert_eq!(verdicts[0].battle, ballot.battle);
//! assert_eq!(verdicts[0].judge.as_deref(), Some("rater-1"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod ballot;
mod poll;
mod raters;

use std::path::Path;

use opening_data::Verdicts;

pub use ballot::{Ballot, ERROR_TAGS, Review};
pub use poll::{Poll, PollOptions, Turnout};
pub use raters::Rater;

use crate::store::Store;
use crate::{Error, Result, RunFolder};

/// One row per rater and battle, so a vote sent twice or changed is still one vote. The models
/// are stored on the sides that the rater saw, so nothing is ever turned back.
pub(crate) const SCHEMA: &str = "
    CREATE TABLE raters (
        id TEXT PRIMARY KEY COLLATE NOCASE,
        token TEXT NOT NULL UNIQUE
    ) STRICT;
    CREATE TABLE ballots (
        rater TEXT NOT NULL COLLATE NOCASE REFERENCES raters,
        number INTEGER NOT NULL,
        battle TEXT NOT NULL,
        instance TEXT NOT NULL,
        a_id TEXT NOT NULL,
        a_name TEXT NOT NULL,
        b_id TEXT NOT NULL,
        b_name TEXT NOT NULL,
        dealt_at REAL NOT NULL,
        reviewed_at REAL,
        winner TEXT,
        a_tags TEXT NOT NULL DEFAULT '[]',
        b_tags TEXT NOT NULL DEFAULT '[]',
        flag TEXT,
        PRIMARY KEY (rater, number),
        UNIQUE (battle, rater)
    ) STRICT;
";

/// Why a poll did not do as asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PollError {
    /// The store failed.
    #[error(transparent)]
    Run(#[from] Error),
    /// A rater's id, a tag or a flag is blank or too long.
    #[error("{0}")]
    Invalid(String),
    /// Nobody of this id was invited.
    #[error("no rater is called {0:?}")]
    UnknownRater(String),
    /// The rater was never dealt a ballot of this number.
    #[error("ballot {0} has not been dealt")]
    UnknownBallot(u32),
}

/// Every ballot that a rater has voted on or skipped, by rater and then in the order dealt.
pub fn read_ballots(run_folder: impl AsRef<Path>) -> Result<Vec<Ballot>> {
    let run = RunFolder::new(run_folder.as_ref());
    // A run's results are often passed on without its store, which holds the raters' tokens.
    if !run.store().exists() && (run.verdicts().exists() || run.scores().exists()) {
        return Ok(Vec::new());
    }
    let store = Store::open_existing(run.store())?;
    store.with(|db| ballot::select(db, "reviewed_at IS NOT NULL ORDER BY rater, number", []))
}

/// Each rater's current vote on each battle, with the rater's id as its judge and the models on
/// the sides where that rater saw them. Skipped battles are counted as `undecided`.
///
/// A run with no votes gives no verdicts; a folder that is not a run's is an error.
pub fn read_votes(run_folder: impl AsRef<Path>) -> Result<Verdicts> {
    let ballots = read_ballots(run_folder)?;
    let mut votes = Verdicts::default();
    votes.verdicts = ballots.iter().filter_map(Ballot::verdict).collect();
    votes.undecided = ballots.len() - votes.verdicts.len();
    Ok(votes)
}
