use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::fields::{Fields, missing};
use crate::votes::{self, Layout};
use crate::{Content, Digest, Hasher, Model, Result, Side, instance_key};

/// Two models that meet on one instance.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Battle {
    /// The instance's id; `data_id` in files. It is empty in a vote that names no instance.
    #[serde(rename = "data_id")]
    pub instance: String,
    /// The turn of a conversation, where each turn is a battle of its own, as in MT-Bench.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<u32>,
    /// The question that it shares with battles on other instances, as ready-made pairs do;
    /// `question_id` beside `data_id` in files. Such battles are resampled together.
    #[serde(rename = "question_id", skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
    /// The model shown first.
    #[serde(rename = "model_A")]
    pub a: Model,
    /// The model shown second.
    #[serde(rename = "model_B")]
    pub b: Model,
}

/// What battles are compared by. Sides, letter case and an id's leading zeros make no difference.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct BattleKey {
    /// The [`instance_key`].
    pub instance: String,
    /// The turn.
    pub turn: Option<u32>,
    /// The two [`Model::key`]s, in alphabetical order.
    pub models: [String; 2],
}

impl Battle {
    /// A battle between two models, given as names or as [`Model`]s.
    pub fn new(instance: impl Into<String>, a: impl Into<Model>, b: impl Into<Model>) -> Self {
        Self { instance: instance.into(), turn: None, question: None, a: a.into(), b: b.into() }
    }

    /// The unit that a bootstrap draws it with: its question if it has one, or else its instance.
    pub fn cluster(&self) -> &str {
        self.question.as_deref().unwrap_or(&self.instance)
    }

    /// The model on one side.
    pub fn model(&self, side: Side) -> &Model {
        side.pick(&self.a, &self.b)
    }

    /// What tells it from other battles.
    pub fn key(&self) -> BattleKey {
        let mut models = [self.a.key(), self.b.key()];
        models.sort_unstable();
        BattleKey { instance: instance_key(&self.instance).into(), turn: self.turn, models }
    }

    /// Whether a model meets itself, which no win rate counts.
    pub fn is_self_battle(&self) -> bool {
        self.a.key() == self.b.key()
    }

    /// The same battle with the sides exchanged.
    #[must_use]
    pub fn swapped(self) -> Self {
        Self { a: self.b, b: self.a, ..self }
    }

    /// The hash of the input and of the answers of A and B, for
    /// [`Verdict::seen`](crate::Verdict::seen). It is the same with the sides exchanged.
    ///
    /// # Errors
    ///
    /// Fails where an image cannot be read.
    pub fn content_digest(&self, input: &Content, [a, b]: [&Content; 2]) -> Result<Digest> {
        let mut answers = [(self.a.key(), a.digest()?), (self.b.key(), b.digest()?)];
        answers.sort_unstable();
        let [(_, first), (_, second)] = answers;
        Ok(Hasher::new("battle content").part(input.digest()?).part(first).part(second).finish())
    }

    fn parse(fields: Fields<'_>) -> Result<Self, String> {
        let battle = Layout::of(fields)?.battle(fields)?;
        if battle.instance.is_empty() { Err(missing("data_id")) } else { Ok(battle) }
    }
}

impl std::fmt::Display for Battle {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {} against {}", self.instance, self.a.name, self.b.name)
    }
}

/// Reads a file of battles. Any file that [`Verdicts::read`](crate::Verdicts::read) takes serves
/// too, if it names the instances. [`write_json`](crate::write_json) writes one.
///
/// # Errors
///
/// Fails where the file cannot be read, or a record lacks its instance or a model.
pub fn read_battles(path: impl AsRef<Path>) -> Result<Vec<Battle>> {
    votes::read(path.as_ref(), Battle::parse)
}
