use std::cmp::Ordering;

use opening_data::{Battle, Explanation, Origin, Probabilities, Verdict, Winner};
use serde::{Deserialize, Serialize};

use crate::{Identity, Usage};

/// A judge's decision on one [`Pair`](crate::Pair).
///
/// Equality leaves out `reason`, which only words the rest and is lost when the sides are
/// exchanged.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Judgement {
    /// Which answer is better.
    pub winner: Winner,
    /// Measured probabilities. A judge that has none leaves them out; it never makes them up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub probabilities: Option<Probabilities>,
    /// Where the pair was judged in both orders, whether they took opposite sides.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flipped: Option<bool>,
    /// Where a panel judged the pair, whether its members took opposite sides.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub split: Option<bool>,
    /// Why.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Explanation>,
    /// Why, in a sentence, where the explanation is figures. It calls the answers A and B.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// What a reader should know, such as that the battle was shrunk to fit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// What it cost, if a hosted model gave it.
    #[serde(default, skip_serializing_if = "Usage::is_empty")]
    pub usage: Usage,
}

impl PartialEq for Judgement {
    fn eq(&self, other: &Self) -> bool {
        (self.winner, self.probabilities) == (other.winner, other.probabilities)
            && (self.flipped, self.split) == (other.flipped, other.split)
            && self.explanation == other.explanation
            && self.notes == other.notes
            && self.usage == other.usage
    }
}

impl Judgement {
    /// Adds an explanation.
    #[must_use]
    pub fn explained(self, explanation: Explanation) -> Self {
        Self { explanation: Some(explanation), ..self }
    }

    /// The same judgement with the sides exchanged.
    #[must_use]
    pub fn swapped(self) -> Self {
        Self {
            winner: self.winner.swapped(),
            probabilities: self.probabilities.map(Probabilities::swapped),
            explanation: self.explanation.and_then(Explanation::swapped),
            reason: None,
            ..self
        }
    }

    /// The record of this judgement on `battle`, by the judge called `judge`. Its origin is
    /// unknown; [`into_verdict_by`](Self::into_verdict_by) records that too.
    pub fn into_verdict(self, battle: Battle, judge: &str) -> Verdict {
        let mut verdict = Verdict::new(battle, self.winner);
        verdict.judge = Some(judge.into());
        verdict.probabilities = self.probabilities;
        verdict.explanation = self.explanation;
        verdict.reason = self.reason;
        verdict.flipped = self.flipped;
        verdict.split = self.split;
        verdict.notes = self.notes;
        verdict
    }

    /// The record of this judgement on `battle`, with the judge's name and identity.
    pub fn into_verdict_by(self, battle: Battle, judge: &Identity) -> Verdict {
        let name = judge.name_for(&self.usage);
        let mut verdict = self.into_verdict(battle, &name);
        verdict.origin = Origin::Judge(judge.digest());
        verdict
    }
}

impl From<Winner> for Judgement {
    fn from(winner: Winner) -> Self {
        Self {
            winner,
            probabilities: None,
            flipped: None,
            split: None,
            explanation: None,
            reason: None,
            notes: Vec::new(),
            usage: Usage::default(),
        }
    }
}

impl From<Probabilities> for Judgement {
    fn from(probabilities: Probabilities) -> Self {
        Self { probabilities: Some(probabilities), ..probabilities.winner().into() }
    }
}

/// How the first answer compares with the second: the greater one wins.
impl From<Ordering> for Judgement {
    fn from(ordering: Ordering) -> Self {
        Self::from(match ordering {
            Ordering::Greater => Winner::A,
            Ordering::Equal => Winner::Tie,
            Ordering::Less => Winner::B,
        })
    }
}
