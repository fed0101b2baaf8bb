//! The commit of what a rater says.

use opening_data::Winner;
use rusqlite::{Connection, TransactionBehavior, params};

use super::{BallotState, Poll, PollError, Review, stored};
use crate::store::Fallible;

impl Poll {
    /// Records a review in place of any earlier one on that ballot, and returns it as stored.
    ///
    /// A vote is never turned away, so one that comes after its hold has run out, or that replaces
    /// a skip, can give a battle more votes than were asked for.
    ///
    /// # Errors
    ///
    /// Fails where the ballot is not the rater's, the review passes a limit, or the store cannot be
    /// written.
    pub fn submit(&self, rater: &str, number: u32, review: Review) -> Result<Review, PollError> {
        let state = BallotState::submitted(review.tidied()?);
        match self.store.with(|db| write(db, rater, number, &state))? {
            1 => Ok(state.review),
            _ => Err(PollError::UnknownBallot(number)),
        }
    }

    /// Changes a ballot from the state that the rater last saw, and returns it as stored. Making
    /// the same change twice is no error.
    ///
    /// # Errors
    ///
    /// Fails with [`PollError::Changed`], and writes nothing, where the ballot is in another state
    /// than `seen`, as after a vote on another device.
    pub fn revise(
        &self,
        rater: &str,
        number: u32,
        seen: &BallotState,
        mut wanted: BallotState,
    ) -> Result<BallotState, PollError> {
        wanted.review = wanted.review.tidied()?;
        if !wanted.is_submitted && (seen.is_submitted || wanted.review.winner.is_some()) {
            return Err(PollError::Invalid("a vote or a skip cannot be a draft".into()));
        }
        let found = self.store.with(|db| {
            let db = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let found = stored::find(&db, rater, number)?.map(|ballot| ballot.state());
            if found.as_ref() == Some(seen) {
                write(&db, rater, number, &wanted)?;
            }
            db.commit()?;
            Ok(found)
        })?;
        match found.ok_or(PollError::UnknownBallot(number))? {
            found if found == *seen || found == wanted => Ok(wanted),
            other => Err(PollError::Changed(other)),
        }
    }
}

/// A changed review keeps the time of the first, which the rater's pace is measured by.
fn write(db: &Connection, rater: &str, number: u32, state: &BallotState) -> Fallible<usize> {
    let Review { winner, a_tags, b_tags, flag } = &state.review;
    let a_tags = serde_json::to_string(a_tags)?;
    let b_tags = serde_json::to_string(b_tags)?;
    Ok(db.execute(
        "UPDATE ballots SET reviewed_at = coalesce(reviewed_at, iif(?3, unixepoch('subsec'), NULL)),
             winner = ?4, a_tags = ?5, b_tags = ?6, flag = ?7
         WHERE rater = ?1 AND number = ?2",
        params![rater, number, state.is_submitted, winner.map(Winner::label), a_tags, b_tags, flag],
    )?)
}
