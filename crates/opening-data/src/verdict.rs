use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::fields::Fields;
use crate::origin::FORFEIT;
use crate::votes::{self, Layout};
use crate::{Battle, Digest, Origin, Probabilities, Result, Side, Winner};

/// Named measurements of one answer.
pub type Signals = BTreeMap<String, f64>;

/// Why a judge decided as it did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Explanation {
    /// The judge's own words.
    Text(String),
    /// What it measured in each answer.
    Signals {
        /// Answer A's.
        #[serde(rename = "A")]
        a: Signals,
        /// Answer B's.
        #[serde(rename = "B")]
        b: Signals,
    },
}

impl Explanation {
    /// The explanation for the sides exchanged. Words cannot be turned round, so they give none.
    pub fn swapped(self) -> Option<Self> {
        match self {
            Self::Text(_) => None,
            Self::Signals { a, b } => Some(Self::Signals { a: b, b: a }),
        }
    }
}

/// A decided battle. The reference scripts read `battle` and `winner`, and ignore the rest.
///
/// Equality leaves out `origin`, `seen`, `reason`, `flipped` and `split`, so a verdict from a file
/// that does not record them equals the same verdict from its run's store.
///
/// ```
/// use opening_data::{Battle, Verdict, Winner};
///
/// let verdict = Verdict::new(Battle::new("0101001", "anole", "Emu2"), Winner::TieA);
/// assert_eq!(verdict.swapped().winner, Winner::TieB);
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// Who met on what.
    #[serde(flatten)]
    pub battle: Battle,
    /// Who won.
    pub winner: Winner,
    /// Who decided: a judge's name or a rater's id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub judge: Option<String>,
    /// Whether that is a judge, a rater or nobody.
    #[serde(skip_serializing_if = "Origin::is_unknown")]
    pub origin: Origin,
    /// The [hash](Battle::content_digest) of what the judge or rater was shown. Two verdicts with
    /// different hashes are on different answers, and are not compared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seen: Option<Digest>,
    /// Where the battle was judged in both orders, whether they took opposite sides.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flipped: Option<bool>,
    /// Where a panel judged the battle, whether its members took opposite sides.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub split: Option<bool>,
    /// How sure the judge was, where it can say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probabilities: Option<Probabilities>,
    /// Why.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Explanation>,
    /// Why, in a sentence, where the explanation is figures. It calls the answers A and B.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// What a reader should know, such as images that the judge could not see.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

impl PartialEq for Verdict {
    fn eq(&self, other: &Self) -> bool {
        self.battle == other.battle
            && self.winner == other.winner
            && self.judge == other.judge
            && self.probabilities == other.probabilities
            && self.explanation == other.explanation
            && self.notes == other.notes
    }
}

impl Verdict {
    /// A verdict with nothing but its winner.
    pub fn new(battle: Battle, winner: Winner) -> Self {
        Self {
            battle,
            winner,
            judge: None,
            origin: Origin::Unknown,
            seen: None,
            flipped: None,
            split: None,
            probabilities: None,
            explanation: None,
            reason: None,
            notes: Vec::new(),
        }
    }

    /// A battle that one side loses without being judged, for this reason.
    pub fn forfeit(battle: Battle, loser: Side, reason: impl Into<String>) -> Self {
        Self {
            judge: Some(FORFEIT.into()),
            origin: Origin::Forfeit,
            notes: vec![reason.into()],
            ..Self::new(battle, loser.pick(Winner::B, Winner::A))
        }
    }

    /// Whether it is a forfeit, which is an outcome and nobody's opinion.
    ///
    /// Without an origin, as in format version 1 or a spreadsheet, the judge `forfeit` marks one.
    pub fn is_forfeit(&self) -> bool {
        match self.origin {
            Origin::Unknown => self.judge.as_deref() == Some(FORFEIT),
            origin => origin == Origin::Forfeit,
        }
    }

    /// The same verdict with the sides exchanged.
    #[must_use]
    pub fn swapped(self) -> Self {
        Self {
            battle: self.battle.swapped(),
            winner: self.winner.swapped(),
            probabilities: self.probabilities.map(Probabilities::swapped),
            explanation: self.explanation.and_then(Explanation::swapped),
            reason: None,
            ..self
        }
    }

    /// Notes the errors that a rater saw in the answer on one side.
    pub fn add_tags(&mut self, side: Side, tags: &[String]) {
        if !tags.is_empty() {
            self.notes.push(self.start_of_tags(side) + &tags.join(", "));
        }
    }

    /// The errors that a rater saw in the answer on one side.
    pub fn tags(&self, side: Side) -> impl Iterator<Item = &str> {
        let start = self.start_of_tags(side);
        let lists = self.notes.iter().filter_map(move |note| note.strip_prefix(&start));
        lists.flat_map(|list| list.split(", "))
    }

    fn start_of_tags(&self, side: Side) -> String {
        format!("errors of {}: ", self.battle.model(side).name)
    }

    /// `None` for a battle whose winner is null or blank.
    fn parse(fields: Fields<'_>) -> Result<Option<Self>, String> {
        let layout = Layout::of(fields)?;
        let battle = layout.battle(fields)?;
        let Some((winner, implied)) = layout.outcome(fields, &battle)? else { return Ok(None) };
        let mut verdict = Self {
            battle,
            winner,
            judge: Layout::rater(fields)?,
            origin: Origin::parse(fields),
            probabilities: fields.typed("probabilities")?.or(implied),
            // Other tools use these names for other shapes.
            seen: fields.typed("seen").unwrap_or_default(),
            flipped: fields.typed("flipped").unwrap_or_default(),
            split: fields.typed("split").unwrap_or_default(),
            explanation: fields.typed("explanation").unwrap_or_default(),
            reason: fields.typed("reason").unwrap_or_default(),
            notes: fields.typed("notes").unwrap_or_default().unwrap_or_default(),
        };
        if verdict.is_forfeit() {
            verdict.origin = Origin::Forfeit;
        }
        Ok(Some(verdict))
    }
}

/// The contents of a verdict file. [`write_json`](crate::write_json) writes one.
///
/// ```
/// use opening_data::Verdicts;
///
/// # let demo = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/demo");
/// # let file = demo.join("../votes/evalica.csv");
/// let votes = Verdicts::read(file)?;
/// assert!(!votes.verdicts.is_empty());
/// # Ok::<(), opening_data::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Verdicts {
    /// The decided battles, in file order.
    pub verdicts: Vec<Verdict>,
    /// How many records have a null or blank winner, and so are left out.
    pub undecided: usize,
    /// How many votes are left out because the rater knew the models: `anony` is false.
    pub not_anonymous: usize,
    /// How many of a run's votes are left out because the answers have changed since.
    pub stale: usize,
}

impl Verdicts {
    /// Reads the votes of OpenING, Chatbot Arena, MT-Bench, evalica, Crowd-Kit or AlpacaEval, as
    /// JSON, JSON Lines or CSV. An unknown winner is an error, never a tie.
    ///
    /// # Errors
    ///
    /// Fails where the file or one of its records cannot be read. The error names the record.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let mut not_anonymous = 0;
        let records = votes::read(path.as_ref(), |fields| {
            if Layout::is_anonymous(fields)? {
                return Verdict::parse(fields);
            }
            not_anonymous += 1;
            Ok(None)
        })?;
        let anonymous = records.len() - not_anonymous;
        let verdicts: Vec<Verdict> = records.into_iter().flatten().collect();
        Ok(Self { undecided: anonymous - verdicts.len(), not_anonymous, stale: 0, verdicts })
    }
}
