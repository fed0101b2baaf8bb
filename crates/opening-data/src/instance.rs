use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::fields::{Fields, list, missing, wrong_kind};
use crate::ids::id_field;
use crate::{TaskId, instance_key, limits};

/// A step as data files hold it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct StepRecord {
    /// The text, which may hold the marks `<BEGIN>` and `<image>`.
    pub text: String,
    /// The image's path, relative to the data file.
    pub image: Option<String>,
}

impl StepRecord {
    /// Some text, and the path of the image after it.
    pub fn new(text: impl Into<String>, image: Option<String>) -> Self {
        Self { text: text.into(), image }
    }

    /// The text without the benchmark's marks or space around it.
    pub fn plain_text(&self) -> String {
        crate::content::without_marks(&self.text)
    }
}

/// One question of a benchmark, with its gold answer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Instance {
    /// `total_uid` in files.
    pub id: String,
    /// The task that it belongs to.
    pub task: TaskId,
    /// `meta_task_name` in files.
    pub topic_name: String,
    /// `subtask_name` in files.
    pub task_name: String,
    /// `data_id` in files, counted within the task.
    pub number: u32,
    /// The question.
    pub input: Vec<StepRecord>,
    /// The gold answer, which may be empty.
    pub gold: Vec<StepRecord>,
}

impl Instance {
    /// An instance with an MMSSDDD id, no names and no gold answer.
    pub fn new(task: TaskId, number: u32, input: Vec<StepRecord>) -> Self {
        Self { id: task.instance_id(number), task, number, input, ..Self::default() }
    }

    pub(crate) fn parse(fields: Fields<'_>) -> Result<Self, String> {
        let id = id_field(fields, "total_uid")?;
        let implied = id.as_deref().and_then(TaskId::of_instance);
        let number_of = |name: &str, implied: Option<u32>| match fields.label(name)? {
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
        Ok(Self {
            id: id.filter(|id| instance_key(id) != instance_key(&composed)).unwrap_or(composed),
            task,
            topic_name: fields.label("meta_task_name")?.unwrap_or_default(),
            task_name: fields.label("subtask_name")?.unwrap_or_default(),
            number,
            input: turn(fields, "input")?.ok_or("`conversations` has no `input`")?,
            gold: turn(fields, "output")?.unwrap_or_default(),
        })
    }
}

/// The steps of the one turn called `name` in `conversations`.
pub(crate) fn turn(fields: Fields<'_>, name: &str) -> Result<Option<Vec<StepRecord>>, String> {
    let mut found = None;
    for turn in list(fields.require("conversations")?, "`conversations`")? {
        if let Some(steps) = Fields::of(turn, "a turn of `conversations`")?.get(name)
            && found.replace(list(steps, &format!("`{name}`"))?).is_some()
        {
            return Err(format!("`conversations` has more than one `{name}`"));
        }
    }
    let Some(steps) = found else { return Ok(None) };
    if steps.len() > limits::STEPS {
        return Err(format!("`{name}` is over the limit of {} steps", limits::STEPS));
    }
    let parse = |(at, step)| parse_step(step).map_err(|e| format!("{name} step {}: {e}", at + 1));
    steps.iter().enumerate().map(parse).collect::<Result<_, _>>().map(Some)
}

fn parse_step(step: &Value) -> Result<StepRecord, String> {
    let fields = Fields::of(step, "the step")?;
    if fields.raw("text").is_none() && fields.raw("image").is_none() {
        return Err("has neither `text` nor `image`".into());
    }
    let text = match fields.get("text") {
        None => String::new(),
        Some(Value::String(text)) => text.clone(),
        Some(other) => return Err(wrong_kind("`text`", other, "text")),
    };
    Ok(StepRecord { text, image: fields.label("image")? })
}

impl Serialize for Instance {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        #[serde(rename_all = "lowercase")]
        enum Turn<'a> {
            Input(&'a [StepRecord]),
            Output(&'a [StepRecord]),
        }
        #[derive(Serialize)]
        struct Released<'a> {
            total_uid: &'a str,
            meta_task_id: String,
            meta_task_name: &'a str,
            subtask_id: String,
            subtask_name: &'a str,
            data_id: String,
            conversations: [Turn<'a>; 2],
        }
        Released {
            total_uid: &self.id,
            meta_task_id: self.task.topic.to_string(),
            meta_task_name: &self.topic_name,
            subtask_id: self.task.task.to_string(),
            subtask_name: &self.task_name,
            data_id: self.number.to_string(),
            conversations: [Turn::Input(&self.input), Turn::Output(&self.gold)],
        }
        .serialize(serializer)
    }
}
