use opening_data::Instance;
use serde::Deserialize;

const NAME_CHARS: usize = 200;

/// One of the two levels that instances are grouped by.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Level {
    Topic,
    Task,
}

impl Level {
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Topic => "topic",
            Self::Task => "task",
        }
    }

    pub(super) fn check(self, name: &str) -> Result<(), String> {
        match name.trim().chars().count() {
            1..=NAME_CHARS => Ok(()),
            _ => Err(format!("the {} needs a name of 1 to {NAME_CHARS} characters", self.word())),
        }
    }

    pub(super) fn of(self, instance: &Instance) -> (u32, &str) {
        match self {
            Self::Topic => (instance.task.topic, &instance.topic_name),
            Self::Task => (instance.task.task, &instance.task_name),
        }
    }
}
