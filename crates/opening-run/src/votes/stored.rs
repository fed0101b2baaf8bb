//! Ballots as the store holds them.

use opening_data::{Battle, Model, Winner};
use rusqlite::{Connection, Params, Row, params};

use super::{Ballot, PollError, Review};
use crate::store::{Fallible, Store};

const MOST_TAGS: usize = 20;
const TAG_CHARS: usize = 80;
const FLAG_CHARS: usize = 2_000;

impl Review {
    /// Tags in one spelling, so that they can be counted, and everything within its limit.
    pub(super) fn tidied(mut self) -> Result<Self, PollError> {
        for tags in [&mut self.a_tags, &mut self.b_tags] {
            if tags.len() > MOST_TAGS {
                return Err(PollError::Invalid(format!("an answer takes up to {MOST_TAGS} tags")));
            }
            for tag in tags.iter_mut() {
                let words = Vec::from_iter(tag.split_whitespace());
                *tag = within("a tag", &words.join(" "), TAG_CHARS)?.to_lowercase();
            }
            tags.sort();
            tags.dedup();
        }
        if let Some(reason) = &mut self.flag {
            *reason = within("a flag's reason", reason, FLAG_CHARS)?.into();
        }
        Ok(self)
    }
}

/// The trimmed text, unless it is blank or too long.
pub(super) fn within<'a>(what: &str, text: &'a str, most: usize) -> Result<&'a str, PollError> {
    let text = text.trim();
    if (1..=most).contains(&text.chars().count()) {
        return Ok(text);
    }
    Err(PollError::Invalid(format!("{what} must have 1 to {most} characters")))
}

impl Store {
    pub(crate) fn reviewed_ballots(&self) -> crate::Result<Vec<Ballot>> {
        self.with(|db| select(db, "reviewed_at IS NOT NULL ORDER BY rater, number", []))
    }
}

/// The ballots that meet `condition`, which is SQL.
pub(super) fn select(
    db: &Connection,
    condition: &'static str,
    params: impl Params,
) -> Fallible<Vec<Ballot>> {
    let mut query = db.prepare_cached(&format!("SELECT * FROM ballots WHERE {condition}"))?;
    query.query_and_then(params, from_row)?.collect()
}

pub(super) fn find(db: &Connection, rater: &str, number: u32) -> Fallible<Option<Ballot>> {
    Ok(select(db, "rater = ?1 AND number = ?2", params![rater, number])?.pop())
}

pub(super) fn from_row(row: &Row<'_>) -> Fallible<Ballot> {
    let text = |column| row.get::<_, String>(column);
    let battle = Battle::new(
        text("instance")?,
        Model::new(text("a_id")?, text("a_name")?),
        Model::new(text("b_id")?, text("b_name")?),
    );
    let winner = |label: String| {
        Winner::from_label(&label).ok_or_else(|| format!("a vote on {battle} is {label:?}"))
    };
    let review = Review {
        winner: row.get::<_, Option<String>>("winner")?.map(winner).transpose()?,
        a_tags: serde_json::from_str(&text("a_tags")?)?,
        b_tags: serde_json::from_str(&text("b_tags")?)?,
        flag: row.get("flag")?,
    };
    let (review, draft) = match row.get::<_, Option<f64>>("reviewed_at")? {
        Some(_) => (Some(review), Review::default()),
        None => (None, review),
    };
    // A store of version 1 that is only read is not migrated, and has no such column.
    let seen: Option<String> = match row.get("seen") {
        Err(rusqlite::Error::InvalidColumnName(_)) => None,
        seen => seen?,
    };
    let seen = seen.map(|hex| serde_json::from_value(hex.into())).transpose()?;
    Ok(Ballot { rater: text("rater")?, number: row.get("number")?, battle, seen, review, draft })
}
