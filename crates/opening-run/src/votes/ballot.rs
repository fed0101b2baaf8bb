use opening_data::{Battle, Digest, Origin, Side, Verdict, Winner};

use serde::{Deserialize, Serialize};

/// The errors that every rater is offered as tags. They may add their own.
pub const ERROR_TAGS: [&str; 4] =
    ["incoherent", "inconsistent between steps", "poor image", "missing text or image"];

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
    /// Until then, the tags and the flag that they have set.
    pub draft: Review,
}

/// All that a rater has put on a [`Ballot`]. The default is one that is untouched.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BallotState {
    /// Their vote, tags and flag.
    pub review: Review,
    /// Whether they have voted or skipped. Until then the review is a draft, and counts nowhere.
    pub is_submitted: bool,
}

impl BallotState {
    /// A vote or a skip.
    pub fn submitted(review: Review) -> Self {
        Self { review, is_submitted: true }
    }
}

impl Ballot {
    /// Its review, or else its draft.
    pub fn state(&self) -> BallotState {
        let draft = || BallotState { review: self.draft.clone(), is_submitted: false };
        self.review.clone().map_or_else(draft, BallotState::submitted)
    }

    /// The vote, with the rater as its judge and their tags and flag as its notes.
    pub fn verdict(&self) -> Option<Verdict> {
        let review = self.review.as_ref()?;
        let mut verdict = Verdict::new(self.battle.clone(), review.winner?);
        verdict.judge = Some(self.rater.clone());
        verdict.origin = Origin::Rater;
        verdict.seen = self.seen;
        Side::BOTH.into_iter().for_each(|side| verdict.add_tags(side, review.tags(side)));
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
}
