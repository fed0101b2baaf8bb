//! The ids of instances and tasks.

use serde::Serialize;
use serde_json::Value;

use crate::fields::Fields;

/// A task and the topic above it. Names vary in real files, so these numbers are the key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[expect(clippy::exhaustive_structs, reason = "the benchmark has two levels")]
pub struct TaskId {
    /// `meta_task_id` in files.
    pub topic: u32,
    /// `subtask_id` in files, counted within the topic.
    pub task: u32,
}

impl TaskId {
    /// Reads the task from an id of the form MMSSDDD, also without its leading zero.
    ///
    /// ```
    /// use opening_data::TaskId;
    ///
    /// assert_eq!(TaskId::of_instance("1502046"), Some(TaskId { topic: 15, task: 2 }));
    /// assert_eq!(TaskId::of_instance("q81"), None);
    /// ```
    pub fn of_instance(id: &str) -> Option<Self> {
        let shaped = matches!(id.len(), 6 | 7) && is_digits(id);
        let number: u32 = id.parse().ok().filter(|_| shaped)?;
        Some(Self { topic: number / 100_000, task: number / 1_000 % 100 })
    }

    /// The MMSSDDD id of this task's instance `number`.
    pub fn instance_id(self, number: u32) -> String {
        format!("{:02}{:02}{number:03}", self.topic, self.task)
    }
}

impl std::fmt::Display for TaskId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}.{}", self.topic, self.task)
    }
}

/// What instance ids are compared by: a number is the same with or without leading zeros.
pub fn instance_key(id: &str) -> &str {
    if is_digits(id) { &id[id.find(|c| c != '0').unwrap_or(id.len() - 1)..] } else { id }
}

pub(crate) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// An instance id from a field. A JSON number cannot keep the leading zero of MMSSDDD.
pub(crate) fn id_field(fields: Fields<'_>, name: &str) -> Result<Option<String>, String> {
    let was_number = fields.get(name).is_some_and(Value::is_number);
    Ok(fields
        .label(name)?
        .map(|id| if was_number && id.len() == 6 { format!("0{id}") } else { id }))
}
