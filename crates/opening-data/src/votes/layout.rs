//! Which fields hold a vote's parts, and what each tool's labels mean.

use serde_json::Value;

use crate::fields::{Fields, letters, missing};
use crate::ids::id_field;
use crate::{Battle, Model, Probabilities, Winner, model_key};

/// The fields that may name the instance, and the rater. The first that is there counts.
const INSTANCE: [&str; 4] = ["data_id", "question_id", "instruction", "prompt"];
pub(super) const RATER: [&str; 4] = ["judge", "worker", "annotator", "rater"];

/// The Arena's Kaggle files mark the winner with a 1 in one of these columns.
const ONE_HOT: [(&str, Winner); 3] =
    [("winner_model_a", Winner::A), ("winner_model_b", Winner::B), ("winner_tie", Winner::Tie)];

/// What a file with no known fields is told.
pub(super) const EXPECTED: &str =
    "`model_A` and `model_B`, `left` and `right`, or `generator_1` and `generator_2`";

#[derive(Clone, Copy)]
pub(crate) enum Layout {
    /// OpenING, Chatbot Arena and MT-Bench.
    Arena,
    /// evalica and Crowd-Kit.
    LeftRight,
    AlpacaEval,
}

/// A winner, with the probabilities that the same field gave.
type Outcome = (Winner, Option<Probabilities>);

impl Layout {
    pub(super) const ALL: [Self; 3] = [Self::Arena, Self::LeftRight, Self::AlpacaEval];

    pub(super) fn models(self) -> [&'static str; 2] {
        match self {
            Self::Arena => ["model_A", "model_B"],
            Self::LeftRight => ["left", "right"],
            Self::AlpacaEval => ["generator_1", "generator_2"],
        }
    }

    /// Every field that some layout reads from a table.
    pub(super) fn fields() -> impl Iterator<Item = &'static str> {
        let models = Self::ALL.into_iter().flat_map(Self::models);
        let outcomes =
            ["winner", "label", "preference"].into_iter().chain(ONE_HOT.map(|(name, _)| name));
        models.chain(INSTANCE).chain(RATER).chain(outcomes).chain(["turn", "anony"])
    }

    pub(crate) fn of(fields: Fields<'_>) -> Result<Self, String> {
        let has = |name: &str| fields.raw(name).is_some();
        let with_both = Self::ALL.into_iter().find(|layout| layout.models().into_iter().all(has));
        let with_one = || Self::ALL.into_iter().find(|layout| layout.models().into_iter().any(has));
        with_both.or_else(with_one).ok_or_else(|| format!("names no models: it needs {EXPECTED}"))
    }

    /// The battle, with an empty instance id where the record has none.
    pub(crate) fn battle(self, fields: Fields<'_>) -> Result<Battle, String> {
        let instance = match first(fields, &INSTANCE) {
            // A prompt of several turns.
            Some((_, turns @ Value::Array(_))) => turns.to_string(),
            Some((name, _)) => id_field(fields, name)?.unwrap_or_default(),
            None => String::new(),
        };
        let number =
            |text: String| text.parse().map_err(|_| format!("`turn` is {text:?}, not a number"));
        let [a, b] = self.models().map(|name| Model::parse(fields, name));
        let turn = fields.label("turn")?.map(number).transpose()?;
        let has_own_id = first(fields, &["data_id"]).is_some();
        let question = fields.label("question_id").unwrap_or_default().filter(|_| has_own_id);
        Ok(Battle { instance, turn, question, a: a?, b: b? })
    }

    pub(crate) fn rater(fields: Fields<'_>) -> Result<Option<String>, String> {
        match first(fields, &RATER) {
            // MT-Bench names a model and its prompt.
            Some((_, Value::Array(parts))) => {
                let text =
                    |part: &Value| part.as_str().map_or_else(|| part.to_string(), Into::into);
                Ok((!parts.is_empty())
                    .then(|| parts.iter().map(text).collect::<Vec<_>>().join(" ")))
            }
            Some((name, _)) => fields.label(name),
            None => Ok(None),
        }
    }

    /// Whether the rater could not see the models' names. Only Arena logs say otherwise.
    pub(crate) fn is_anonymous(fields: Fields<'_>) -> Result<bool, String> {
        Ok(fields.flag("anony")?.unwrap_or(true))
    }

    /// `None` where the field is null or blank.
    pub(crate) fn outcome(
        self,
        fields: Fields<'_>,
        of: &Battle,
    ) -> Result<Option<Outcome>, String> {
        let names: &[&str] = match self {
            Self::Arena => &["winner"],
            Self::LeftRight => &["winner", "label"],
            Self::AlpacaEval => &["preference"],
        };
        let name = names.iter().find(|name| fields.raw(name).is_some());
        if name.is_none() && fields.raw(ONE_HOT[0].0).is_some() {
            return one_hot(fields);
        }
        let &name = name.ok_or_else(|| missing(names[0]) + "; is this a file of battles?")?;
        let Some(label) = fields.label(name)? else { return Ok(None) };
        let (winner, known) = match (self, name) {
            (Self::AlpacaEval, _) => return preference(&label),
            (Self::Arena, _) => (arena_label(&label), ARENA_LABELS),
            (_, "label") => (named_winner(&label, of), "the two models' names"),
            _ => (left_right_label(&label), "left, right, tie"),
        };
        let winner = winner.ok_or_else(|| format!("the {name} {label:?} is none of {known}"))?;
        Ok(Some((winner, None)))
    }
}

fn first<'a>(fields: Fields<'a>, names: &[&'static str]) -> Option<(&'static str, &'a Value)> {
    let filled = |value: &&Value| value.as_str().is_none_or(|text| !text.trim().is_empty());
    names.iter().find_map(|&name| Some((name, fields.get(name).filter(filled)?)))
}

const ARENA_LABELS: &str = "A, B, Tie(A), Tie(B), Tie, model_a, model_b, tie (bothbad), \
                            tie (inconsistent), both_bad";

fn arena_label(label: &str) -> Option<Winner> {
    Winner::from_label(label).or_else(|| match letters(label).as_str() {
        "modela" => Some(Winner::A),
        "modelb" => Some(Winner::B),
        "tiebothbad" | "tieinconsistent" | "bothbad" => Some(Winner::Tie),
        _ => None,
    })
}

fn one_hot(fields: Fields<'_>) -> Result<Option<Outcome>, String> {
    let mut marked = Vec::new();
    for (name, winner) in ONE_HOT {
        if fields.flag(name)? == Some(true) {
            marked.push(winner);
        }
    }
    match marked[..] {
        [] => Ok(None),
        [winner] => Ok(Some((winner, None))),
        _ => {
            Err("more than one of `winner_model_a`, `winner_model_b` and `winner_tie` is 1".into())
        }
    }
}

fn left_right_label(label: &str) -> Option<Winner> {
    let known = [("left", Winner::A), ("right", Winner::B), ("tie", Winner::Tie)];
    known.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(label)).map(|(_, winner)| winner)
}

fn named_winner(label: &str, battle: &Battle) -> Option<Winner> {
    let sides = [(&battle.a, Winner::A), (&battle.b, Winner::B)];
    sides.into_iter().find(|(model, _)| model.key() == model_key(label)).map(|(_, winner)| winner)
}

/// A value between 1 and 2 is the judge's probability for the second answer, plus 1.
fn preference(label: &str) -> Result<Option<Outcome>, String> {
    let value = label.replacen(',', ".", 1).parse::<f64>().ok();
    Ok(Some(match value {
        Some(0.0 | 1.5) => (Winner::Tie, None),
        Some(1.0) => (Winner::A, None),
        Some(2.0) => (Winner::B, None),
        Some(value @ 1.0..=2.0) => (
            if value < 1.5 { Winner::A } else { Winner::B },
            Probabilities::from_weights([2.0 - value, value - 1.0, 0.0, 0.0]),
        ),
        _ if ["null", "nan"].contains(&letters(label).as_str()) => return Ok(None),
        _ => return Err(format!("the preference {label:?} is neither 0 nor from 1 to 2")),
    }))
}
