//! Records as people write them for themselves: an id with a prompt, an answer, or both answers.

use serde_json::Value;

use super::steps::{IMAGE_FIELDS, Steps, answer_in, image_paths, prompt_in};
use super::{AnswerRecord, Layout, PairRecord, Recognised, Unread};
use crate::fields::{Fields, letters, list, missing};
use crate::records::sheet::Columns;
use crate::{Instance, StepRecord, Winner};

// In each list, the first field that is filled counts.
pub(crate) const ID: [&str; 6] =
    ["total_uid", "id", "instance_id", "question_id", "prompt_id", "uid"];
const PROMPT: [&str; 5] = ["prompt", "question", "instruction", "query", "input"];
const CATEGORY: [&str; 3] = ["category", "task", "topic"];
const GOLD: [&str; 5] = ["gold", "gold_answer", "reference", "reference_answer", "answer"];
const ANSWER: [&str; 7] =
    ["steps", "output", "response", "completion", "answer", "content", "text"];

/// The fields in which an answer's record repeats its question.
pub(super) const ECHOED: [&str; 7] =
    ["prompt", "question", "instruction", "query", "input", "gold", "reference"];

/// A table of questions.
pub(crate) const COLUMNS: Columns = Columns {
    field: |heading| {
        let heading = letters(heading);
        let known: [&[&'static str]; 5] = [&ID[1..], &PROMPT, &CATEGORY, &GOLD, &IMAGE_FIELDS];
        known.into_iter().flatten().copied().find(|field| letters(field) == heading)
    },
    is_header: |fields| fields.iter().any(|field| PROMPT.contains(field)),
    is_id: |field| ID.contains(&field),
    is_prose: |field| !ID.contains(&field) && !CATEGORY.contains(&field),
    keeps_others: true,
    expected: "a column `prompt`, as in `id,prompt,category`",
};

pub(super) struct Plain;

impl Layout for Plain {
    fn name(&self) -> &'static str {
        "plain records"
    }

    fn question(&self, record: Fields<'_>, unread: &mut Unread) -> Recognised<Instance> {
        let Some((prompt, _)) = record.first(&PROMPT) else { return Ok(None) };
        let (images, paths) = record.first(&IMAGE_FIELDS).unwrap_or(("image", &Value::Null));
        let gold = record.first(&GOLD).map_or("gold", |(name, _)| name);
        unread.others(record, &[&[prompt, images, gold]]);
        let input = prompt_in(record, prompt, listed_paths(paths)?, unread)?;
        let gold = match record.get(gold) {
            Some(Value::Number(number)) => vec![StepRecord::new(number.to_string(), None)],
            _ => answer_in(record, gold, unread)?.unwrap_or_default(),
        };
        instance(record, input, gold).map(Some)
    }

    fn answer(&self, record: Fields<'_>, unread: &mut Unread) -> Recognised<AnswerRecord> {
        let Some((name, answer)) = record.first(&ANSWER) else { return Ok(None) };
        let (images, paths) = record.first(&IMAGE_FIELDS).unwrap_or(("image", &Value::Null));
        unread.others(record, &[&[name, images], &ECHOED]);
        let paths = image_paths(paths)?;
        let is_null = answer.is_null() && paths.is_empty();
        let mut steps = Steps::default();
        steps.answer(answer, paths, name, unread)?;
        AnswerRecord::new(record, Some(steps.finish(name)?).filter(|_| !is_null)).map(Some)
    }

    fn pair(&self, record: Fields<'_>, unread: &mut Unread) -> Recognised<PairRecord> {
        let prompt =
            record.first(&PROMPT).filter(|_| record.raw("a").or(record.raw("b")).is_some());
        let Some((prompt, _)) = prompt else { return Ok(None) };
        unread.others(record, &[&[prompt, "a", "b"]]);
        let input = prompt_in(record, prompt, Vec::new(), unread)?;
        let mut side = |name: &str| {
            let model = record.label(&format!("model_{name}"))?.unwrap_or_else(|| name.into());
            Ok::<_, String>((model, answer_in(record, name, unread)?.ok_or_else(|| missing(name))?))
        };
        let id = record.first_label(&["id", "pair_id"])?.unwrap_or_default();
        Ok(Some(PairRecord {
            answers: [side("a")?, side("b")?],
            instance: Instance::in_category(id, record.first_label(&CATEGORY)?, input, Vec::new()),
            question: record.label("question_id")?,
            votes: votes(record.get("votes").map_or(Ok(&[][..]), |votes| list(votes, "`votes`"))?)?,
        }))
    }
}

pub(crate) fn id(record: Fields<'_>) -> Result<Option<String>, String> {
    record.first_label(&ID)
}

/// An instance with the record's id and category.
pub(super) fn instance(
    record: Fields<'_>,
    input: Vec<StepRecord>,
    gold: Vec<StepRecord>,
) -> Result<Instance, String> {
    let id = id(record)?.unwrap_or_default();
    Ok(Instance::in_category(id, record.first_label(&CATEGORY)?, input, gold))
}

pub(super) fn votes(labels: &[Value]) -> Result<Vec<Option<Winner>>, String> {
    let vote = |label: &Value| match label.as_str().and_then(Winner::from_label) {
        None if !label.is_null() => {
            Err(format!("the vote {:.40} is none of A, B, Tie, Tie(A), Tie(B)", label.to_string()))
        }
        winner => Ok(winner),
    };
    labels.iter().map(vote).collect()
}

/// A table's cell lists its images with separators, or as a data frame prints a list.
fn listed_paths(value: &Value) -> Result<Vec<String>, String> {
    let Some(cell) = value.as_str().filter(|cell| !cell.trim_start().starts_with("data:")) else {
        return image_paths(value);
    };
    let is_wrapping = |c: char| c.is_whitespace() || "[]'\"".contains(c);
    let paths = cell.split([';', ',', '|', '\n']).map(|path| path.trim_matches(is_wrapping));
    Ok(paths.filter(|path| !path.is_empty()).map(String::from).collect())
}
