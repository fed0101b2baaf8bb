//! Records of InterleavedBench (Liu et al., arXiv 2406.14643) as instances.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::steps::IMAGE_PLACEHOLDER;
use super::{Layout, Recognised, Unread};
use crate::fields::{Fields, list, missing, wrong_kind};
use crate::ids::id_field;
use crate::{Instance, StepRecord, TaskId, limits};

/// The names of topics 1 and 2.
pub(crate) const TOPICS: [&str; 2] = ["With a given context", "Without a given context"];

pub(crate) const NAME: &str = "InterleavedBench";

pub(super) struct InterleavedBench;

impl Layout for InterleavedBench {
    fn name(&self) -> &'static str {
        NAME
    }

    fn question(&self, record: Fields<'_>, unread: &mut Unread) -> Recognised<Instance> {
        if !holds(record) {
            return Ok(None);
        }
        unread.others(record, &[&["conversations", "image"]]);
        parse(record).map(Some)
    }
}

/// Whether the record's turns are `{value}`, where OpenING's are `{input}` and `{output}`.
fn holds(fields: Fields<'_>) -> bool {
    let first = fields.get("conversations").and_then(|turns| turns.get(0));
    first.and_then(|turn| Fields::of(turn, "").ok()).is_some_and(|turn| turn.raw("value").is_some())
}

/// The instance, whose task has no number until [`number_tasks`] has seen the whole file.
fn parse(fields: Fields<'_>) -> Result<Instance, String> {
    let paths = match fields.get("image") {
        None => &[],
        Some(Value::Array(paths)) => paths.as_slice(),
        Some(one) => std::slice::from_ref(one),
    };
    let paths = paths.iter().map(|path| text(path, "a path of `image`"));
    let mut paths = paths.collect::<Result<Vec<_>, _>>()?.into_iter();
    let mut steps_of = |turn: &Value| {
        let value = Fields::of(turn, "a turn of `conversations`")?.get("value");
        steps(value.map_or(Ok(""), |value| text(value, "`value`"))?, &mut paths)
    };
    let (input, reference) = match list(fields.require("conversations")?, "`conversations`")? {
        [prompt] => (steps_of(prompt)?, None),
        [prompt, reference] => (steps_of(prompt)?, Some(steps_of(reference)?)),
        turns => return Err(format!("`conversations` has {} turns, not one or two", turns.len())),
    };
    if paths.len() > reference.as_ref().map_or(0, |_| limits::STEPS) {
        return Err(format!(
            "`image` has {} more paths than there are {IMAGE_PLACEHOLDER} placeholders",
            paths.len()
        ));
    }
    let mut gold = reference.unwrap_or_default();
    gold.extend(paths.map(|path| StepRecord { text: String::new(), image: Some(path.into()) }));

    let without_context = input.iter().all(|step| step.image.is_none());
    Ok(Instance {
        id: id_field(fields, "id")?.ok_or_else(|| missing("id"))?,
        task: TaskId { topic: 1 + u32::from(without_context), task: 0 },
        topic_name: TOPICS[usize::from(without_context)].into(),
        task_name: fields.require_label("task_name")?,
        number: 0,
        numbered_by_name: false,
        input,
        gold,
    })
}

fn text<'a>(value: &'a Value, what: &str) -> Result<&'a str, String> {
    value.as_str().ok_or_else(|| wrong_kind(what, value, "text"))
}

fn steps<'a>(
    turn: &str,
    paths: &mut impl Iterator<Item = &'a str>,
) -> Result<Vec<StepRecord>, String> {
    if turn.matches(IMAGE_PLACEHOLDER).count() >= limits::STEPS {
        return Err(format!("a turn is over the limit of {} steps", limits::STEPS));
    }
    let step = |piece: &str| StepRecord {
        text: piece.trim().into(),
        // A placeholder with no path left is then reported like any other image that is not on
        // disk.
        image: (piece.ends_with(IMAGE_PLACEHOLDER))
            .then(|| paths.next().map_or("(a placeholder with no path)", str::trim).into()),
    };
    Ok(turn
        .split_inclusive(IMAGE_PLACEHOLDER)
        .filter(|piece| !piece.trim().is_empty())
        .map(step)
        .collect())
}

/// Numbers the tasks of the instances at `places` in name order, so file order does not matter.
pub(crate) fn number_tasks(instances: &mut [Instance], places: &[usize]) {
    let names = BTreeSet::from_iter(places.iter().map(|&at| instances[at].task_name.clone()));
    let numbers: BTreeMap<String, u32> = names.into_iter().zip(1..).collect();
    let mut counts: BTreeMap<TaskId, u32> = BTreeMap::new();
    for &at in places {
        let instance = &mut instances[at];
        instance.task.task = numbers[&instance.task_name];
        instance.number = *counts.entry(instance.task).and_modify(|n| *n += 1).or_insert(1);
    }
}
