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
mod freshness;
#[cfg(feature = "sqlite")]
mod oversight;
#[cfg(feature = "sqlite")]
mod poll;
#[cfg(feature = "sqlite")]
mod raters;
#[cfg(feature = "sqlite")]
mod reviewing;
#[cfg(feature = "sqlite")]
mod schema;
#[cfg(feature = "sqlite")]
mod settings;
#[cfg(feature = "sqlite")]
mod stored;

use std::path::Path;

use opening_data::Verdicts;

pub use ballot::{Ballot, BallotState, ERROR_TAGS, Review};
pub use freshness::{CheckedBallots, check_ballots};
#[cfg(feature = "sqlite")]
pub use oversight::{Hold, Pace};
#[cfg(feature = "sqlite")]
pub use poll::{Poll, PollOptions, Turnout};
#[cfg(feature = "sqlite")]
pub use raters::Rater;
#[cfg(feature = "sqlite")]
pub(crate) use schema::{SCHEMA, migrate_from_version_1};
#[cfg(feature = "sqlite")]
pub use settings::PollSettings;

use crate::store::Store;
use crate::{Error, Result, RunFolder};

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
    /// The ballot is no longer as the rater last saw it, but in this state.
    #[error("the ballot has been changed elsewhere")]
    Changed(BallotState),
}

/// Every ballot that a rater has voted on or skipped, by rater and then in the order dealt.
/// [`check_ballots`] leaves out those on answers that have changed since.
///
/// # Errors
///
/// Fails where the run's store cannot be read.
pub fn read_ballots(run_folder: impl AsRef<Path>) -> Result<Vec<Ballot>> {
    let run = RunFolder::new(run_folder.as_ref());
    // A run's results are often passed on without its store, which holds the raters' tokens.
    if !run.store().exists() && (run.verdicts().exists() || run.scores().exists()) {
        return Ok(Vec::new());
    }
    Store::open_existing(run.store())?.reviewed_ballots()
}

/// Each rater's current vote on each battle, with the rater's id as its judge and the models on
/// the sides where that rater saw them. Skipped battles are counted as `undecided`, and votes on
/// answers that have changed since as `stale`.
///
/// A run with no votes gives no verdicts; a folder that is not a run's is an error.
///
/// # Errors
///
/// Fails where the run's store cannot be read.
pub fn read_votes(run_folder: impl AsRef<Path>) -> Result<Verdicts> {
    Ok(check_ballots(run_folder, None)?.votes())
}
