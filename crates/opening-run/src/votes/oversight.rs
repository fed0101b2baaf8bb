//! What an organiser watches: the raters' pace, the battles that they hold, and their flags.

use std::time::Duration;

use rusqlite::params;

use super::{Ballot, Poll, PollError, stored};
use crate::Result;

/// The `dealt_at` of a released ballot, so long ago that every hold has run out.
const RELEASED: f64 = 0.0;

/// How long a rater takes from the dealing of a battle to their first answer on it. Skips are left
/// out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pace {
    /// The median time.
    pub median: Duration,
    /// The votes that took less than [`HASTY`](Self::HASTY).
    pub hasty_votes: usize,
}

impl Pace {
    /// Too little time to read two answers.
    pub const HASTY: Duration = Duration::from_secs(3);
}

/// An open ballot that keeps its battle from other raters.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hold {
    /// The ballot.
    pub ballot: Ballot,
    /// The time since it was dealt, or last opened.
    pub age: Duration,
}

impl Poll {
    /// A rater's pace, once they have voted.
    ///
    /// # Errors
    ///
    /// Fails where the store cannot be read.
    pub fn pace(&self, rater: &str) -> Result<Option<Pace>> {
        let times: Vec<Duration> = self.store.with(|db| {
            let mut query = db.prepare_cached(
                "SELECT reviewed_at - dealt_at FROM ballots
                 WHERE rater = ?1 AND winner IS NOT NULL AND dealt_at != ?2 ORDER BY 1",
            )?;
            let times = query.query_map(params![rater, RELEASED], |row| row.get(0).map(seconds))?;
            Ok(times.collect::<Result<_, _>>()?)
        })?;
        Ok(times.get(times.len() / 2).map(|&upper| Pace {
            median: (times[(times.len() - 1) / 2] + upper) / 2,
            hasty_votes: times.partition_point(|&time| time < Pace::HASTY),
        }))
    }

    /// The holds on the battles on offer, the oldest first.
    ///
    /// # Errors
    ///
    /// Fails where the store cannot be read.
    pub fn holds(&self) -> Result<Vec<Hold>> {
        let mut holds: Vec<Hold> = self.store.with(|db| {
            let mut query = db.prepare_cached(
                "SELECT *, unixepoch('subsec') - dealt_at AS age FROM live_ballots
                 WHERE reviewed_at IS NULL AND age < ?1 ORDER BY dealt_at",
            )?;
            let holds = query.query_and_then([self.options.hold.as_secs_f64()], |row| {
                Ok(Hold { ballot: stored::from_row(row)?, age: seconds(row.get("age")?) })
            })?;
            holds.collect()
        })?;
        holds.retain(|hold| self.offers(&hold.ballot.battle));
        Ok(holds)
    }

    /// Ends a hold, so that another rater can be dealt its battle. A vote on it still counts.
    ///
    /// # Errors
    ///
    /// Fails where the rater was never dealt this ballot, or the store cannot be written.
    pub fn release(&self, rater: &str, number: u32) -> Result<(), PollError> {
        self.ballot(rater, number)?;
        let update = "UPDATE ballots SET dealt_at = ?3
            WHERE rater = ?1 AND number = ?2 AND reviewed_at IS NULL";
        self.store.with(|db| Ok(db.execute(update, params![rater, number, RELEASED])?))?;
        Ok(())
    }

    /// The ballots that have a flag, those still open included, the latest first.
    ///
    /// # Errors
    ///
    /// Fails where the store cannot be read.
    pub fn flagged(&self) -> Result<Vec<Ballot>> {
        let condition = "flag IS NOT NULL ORDER BY coalesce(reviewed_at, dealt_at) DESC";
        self.store.with(|db| stored::select(db, condition, []))
    }
}

/// A clock that was set back gives no time.
fn seconds(count: f64) -> Duration {
    Duration::try_from_secs_f64(count).unwrap_or_default()
}
