use opening_data::{Battle, Digest, Model, Origin, Side, Verdict, Winner};
use rusqlite::{Connection, Params, Row};
use serde::{Deserialize, Serialize};

use super::PollError;
use crate::store::Fallible;

/// The errors that every rater is offered as tags. They may add their own.
pub const ERROR_TAGS: [&str; 4] =
    ["incoherent", "inconsistent between steps", "poor image", "missing text or image"];

const MOST_TAGS: usize = 20;
const TAG_CHARS: usize = 80;
const FLAG_CHARS: usize = 2_000;

/// A battle as one rater was shown it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ballot {
    /// The rater's id.
    pub rater: String,
    /// Its place among that rater's ballots, from 1.
    pub number: u32,
    /// The models on the sides where the rater saw them.
    pub battle: Battle,
    /// The [hash](Battle::content_digest) of what they were shown, where it was recorded.
    pub seen: Option<Digest>,
    /// What the rater made of it, once they have voted or skipped.
    pub review: Option<Review>,
}

impl Ballot {
    /// The vote, with the rater as its judge and their tags and flag as its notes.
    pub fn verdict(&self) -> Option<Verdict> {
        let review = self.review.as_ref()?;
        let mut verdict = Verdict::new(self.battle.clone(), review.winner?);
        verdict.judge = Some(self.rater.clone());
        verdict.origin = Origin::Rater;
        verdict.seen = self.seen;
        for side in Side::BOTH.into_iter().filter(|&side| !review.tags(side).is_empty()) {
            let (model, tags) = (&self.battle.model(side).name, review.tags(side).join(", "));
            verdict.notes.push(format!("errors of {model}: {tags}"));
        }
        verdict.notes.extend(review.flag.iter().map(|reason| format!("flagged: {reason}")));
        Some(verdict)
    }
}

/// What a rater says of a [`Ballot`], in terms of the sides that they saw. The default is a skip.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Review {
    /// The vote, or `None` for a skip.
    pub winner: Option<Winner>,
    /// The errors seen in answer A.
    pub a_tags: Vec<String>,
    /// The errors seen in answer B.
    pub b_tags: Vec<String>,
    /// Why the organiser should look at this battle. A flagged vote still counts.
    pub flag: Option<String>,
}

impl Review {
    /// A vote with no tags and no flag.
    pub fn vote(winner: Winner) -> Self {
        Self { winner: Some(winner), ..Self::default() }
    }

    /// The errors seen on one side.
    pub fn tags(&self, side: Side) -> &[String] {
        side.pick(&self.a_tags, &self.b_tags)
    }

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

/// The ballots that meet `condition`, which is SQL.
pub(super) fn select(
    db: &Connection,
    condition: &'static str,
    params: impl Params,
) -> Fallible<Vec<Ballot>> {
    let mut query = db.prepare_cached(&format!("SELECT * FROM ballots WHERE {condition}"))?;
    query.query_and_then(params, from_row)?.collect()
}

fn from_row(row: &Row<'_>) -> Fallible<Ballot> {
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
    let review = row.get::<_, Option<f64>>("reviewed_at")?.map(|_| review);
    // A store of version 1 that is only read is not migrated, and has no such column.
    let seen: Option<String> = match row.get("seen") {
        Err(rusqlite::Error::InvalidColumnName(_)) => None,
        seen => seen?,
    };
    let seen = seen.map(|hex| serde_json::from_value(hex.into())).transpose()?;
    Ok(Ballot { rater: text("rater")?, number: row.get("number")?, battle, seen, review })
}
