use serde::{Serialize, Serializer};

use crate::TaskId;

const NO_CATEGORY: &str = "(no category)";

/// A step as data files hold it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct StepRecord {
    /// The text, which may hold the placeholders `<BEGIN>` and `<image>`.
    pub text: String,
    /// The image's path, relative to the data file, or a data URL.
    pub image: Option<String>,
}

impl StepRecord {
    /// Some text, and the path of the image after it.
    pub fn new(text: impl Into<String>, image: Option<String>) -> Self {
        Self { text: text.into(), image }
    }

    /// The text without the benchmark's placeholders or space around it.
    pub fn plain_text(&self) -> String {
        crate::content::without_placeholders(&self.text)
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
    /// Whether the topic and the task are a category's name. Their numbers then follow from the
    /// names in the benchmark, and mean nothing to a reader.
    pub numbered_by_name: bool,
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

    /// An instance that is known by its id and its category's name. A
    /// [`Benchmark`](crate::Benchmark) gives the category its number.
    pub fn in_category(
        id: impl Into<String>,
        category: Option<String>,
        input: Vec<StepRecord>,
        gold: Vec<StepRecord>,
    ) -> Self {
        let category = category.unwrap_or_else(|| NO_CATEGORY.into());
        Self {
            id: id.into(),
            topic_name: category.clone(),
            task_name: category,
            numbered_by_name: true,
            input,
            gold,
            ..Self::default()
        }
    }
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
            #[serde(skip_serializing_if = "std::ops::Not::not")]
            numbered_by_name: bool,
            conversations: [Turn<'a>; 2],
        }
        Released {
            total_uid: &self.id,
            meta_task_id: self.task.topic.to_string(),
            meta_task_name: &self.topic_name,
            subtask_id: self.task.task.to_string(),
            subtask_name: &self.task_name,
            data_id: self.number.to_string(),
            numbered_by_name: self.numbered_by_name,
            conversations: [Turn::Input(&self.input), Turn::Output(&self.gold)],
        }
        .serialize(serializer)
    }
}
