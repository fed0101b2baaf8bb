//! Who may vote.

use rusqlite::{Connection, OptionalExtension};

use super::stored::within;
use super::{Poll, PollError};
use crate::Result;
use crate::store::Fallible;

const ID_CHARS: usize = 100;

/// An invited person.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rater {
    /// What their votes are recorded under. Letter case does not tell two ids apart.
    pub id: String,
    /// The secret in their invitation link.
    pub token: String,
    /// The ballots that they have been dealt, which are numbered up to this.
    pub dealt: u32,
    /// The battles that they have voted on.
    pub votes: u32,
    /// The battles that they have skipped.
    pub skipped: u32,
    /// The battles that they have flagged.
    pub flagged: u32,
}

impl Poll {
    /// Adds a rater with this token. One who is already there keeps the token that they have.
    ///
    /// # Errors
    ///
    /// Fails where the id cannot be used, or the store cannot be written.
    pub fn invite(&self, id: &str, token: &str) -> Result<Rater, PollError> {
        let id = within("a rater's id", id, ID_CHARS)?;
        self.store.with(|db| {
            let insert = "INSERT INTO raters VALUES (?1, ?2) ON CONFLICT (id) DO NOTHING";
            Ok(db.execute(insert, [id, token])?)
        })?;
        self.rater(id)
    }

    /// Gives a rater a new token. The old one stops working, and their votes stay.
    ///
    /// # Errors
    ///
    /// Fails where the rater is unknown, or the store cannot be written.
    pub fn replace_token(&self, id: &str, token: &str) -> Result<Rater, PollError> {
        let update = "UPDATE raters SET token = ?2 WHERE id = ?1";
        self.store.with(|db| Ok(db.execute(update, [id, token])?))?;
        self.rater(id)
    }

    /// The id of the rater who holds this token.
    ///
    /// # Errors
    ///
    /// Fails where the run's store cannot be read.
    pub fn holder_of(&self, token: &str) -> Result<Option<String>> {
        self.store.with(|db| {
            let mut query = db.prepare_cached("SELECT id FROM raters WHERE token = ?1")?;
            Ok(query.query_row([token], |row| row.get(0)).optional()?)
        })
    }

    /// One rater, with what they have done so far.
    ///
    /// # Errors
    ///
    /// Fails where the rater is unknown, or the run's store cannot be read.
    pub fn rater(&self, id: &str) -> Result<Rater, PollError> {
        let found = self.store.with(|db| select(db, Some(id)))?.pop();
        found.ok_or_else(|| PollError::UnknownRater(id.into()))
    }

    /// Every rater, in the order invited.
    ///
    /// # Errors
    ///
    /// Fails where the run's store cannot be read.
    pub fn raters(&self) -> Result<Vec<Rater>> {
        self.store.with(|db| select(db, None))
    }
}

fn select(db: &Connection, only: Option<&str>) -> Fallible<Vec<Rater>> {
    let mut query = db.prepare_cached(
        "SELECT id, token,
             count(number), count(winner), count(reviewed_at) - count(winner), count(flag)
         FROM raters LEFT JOIN ballots ON rater = id
         WHERE ?1 IS NULL OR id = ?1 GROUP BY raters.rowid ORDER BY raters.rowid",
    )?;
    let raters = query.query_map([only], |row| {
        let (id, token, dealt, votes, skipped, flagged) = row.try_into()?;
        Ok(Rater { id, token, dealt, votes, skipped, flagged })
    })?;
    Ok(raters.collect::<Result<_, _>>()?)
}
