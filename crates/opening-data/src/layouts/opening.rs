//! OpenING's own records, whose `conversations` hold an `input` and an `output`.

use std::path::Path;

use super::steps::Steps;
use super::{AnswerRecord, Layout, Read, Recognised, Unread};
use crate::fields::{Fields, list, missing};
use crate::ids::id_field;
use crate::paths::{Folder, strip_suffix};
use crate::{Instance, Result, StepRecord, TaskId, instance_key, records};

pub(crate) const NAME: &str = "OpenING";

pub(super) struct OpenIng;

impl Layout for OpenIng {
    fn name(&self) -> &'static str {
        NAME
    }

    fn question(&self, record: Fields<'_>, unread: &mut Unread) -> Recognised<Instance> {
        if record.raw("conversations").is_none() {
            return Ok(None);
        }
        let id = id_field(record, "total_uid")?;
        let implied = id.as_deref().and_then(TaskId::of_instance);
        let number_of = |name: &str, implied: Option<u32>| match record.label(name)? {
            Some(text) => text.parse().map_err(|_| format!("`{name}` is {text:?}, not a number")),
            None => implied.ok_or_else(|| missing(name)),
        };
        let task = TaskId {
            topic: number_of("meta_task_id", implied.map(|id| id.topic))?,
            task: number_of("subtask_id", implied.map(|id| id.task))?,
        };
        let implied_number = id.as_deref().map(|id| id.parse::<u32>().map_or(0, |id| id % 1_000));
        let number = number_of("data_id", implied_number)?;
        let composed = task.instance_id(number);

        Ok(Some(Instance {
            id: id.filter(|id| instance_key(id) != instance_key(&composed)).unwrap_or(composed),
            task,
            topic_name: record.label("meta_task_name")?.unwrap_or_default(),
            task_name: record.label("subtask_name")?.unwrap_or_default(),
            number,
            numbered_by_name: record.flag("numbered_by_name")?.unwrap_or(false),
            input: turn(record, "input", unread)?.ok_or("`conversations` has no `input`")?,
            gold: turn(record, "output", unread)?.unwrap_or_default(),
        }))
    }

    fn answer(&self, record: Fields<'_>, unread: &mut Unread) -> Recognised<AnswerRecord> {
        if record.raw("conversations").is_none() {
            return Ok(None);
        }
        let steps = turn(record, "output", unread)?.ok_or("`conversations` has no `output`")?;
        let id = id_field(record, "total_uid")?;
        Ok(Some(AnswerRecord { id, steps: Some(steps), image_folder: None }))
    }

    /// The file may hold its one record in any layout.
    fn entry_id<'a>(&self, name: &'a str, _path: &Path) -> Option<&'a str> {
        strip_suffix(name, ".json").or(strip_suffix(name, ".jsonl"))
    }

    fn entry(&self, path: &Path, _folder: &Folder) -> Result<Option<Read<AnswerRecord>>> {
        records::read_answer(path, super::answer).map(Some)
    }
}

/// The steps of the one turn called `name` in `conversations`.
fn turn(record: Fields<'_>, name: &str, unread: &mut Unread) -> Recognised<Vec<StepRecord>> {
    unread.others(record, &[&["conversations"]]);
    let mut found = None;
    for turn in list(record.require("conversations")?, "`conversations`")? {
        let turn = Fields::of(turn, "a turn of `conversations`")?;
        unread.others(turn, &[&["input", "output"]]);
        if let Some(steps) = turn.get(name)
            && found.replace(steps).is_some()
        {
            return Err(format!("`conversations` has more than one `{name}`"));
        }
    }
    let Some(found) = found else { return Ok(None) };
    let mut steps = Steps::default();
    steps.list(found, name, unread)?;
    steps.finish(name).map(Some)
}
