use opening_data::{Benchmark, task_of};
use serde::Serialize;

use crate::breakdown::{Part, split};
use crate::titles::Titles;

/// The level at which instances are grouped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Grouping {
    /// By category, which is what OpenING calls a topic.
    Category,
    /// By topic.
    Topic,
    /// By task.
    #[default]
    Task,
}

impl Grouping {
    /// Every level.
    pub const ALL: &[Self] = &[Self::Category, Self::Topic, Self::Task];

    /// Its name on the command line and in Python.
    pub fn name(self) -> &'static str {
        match self {
            Self::Category => "category",
            Self::Topic => "topic",
            Self::Task => "task",
        }
    }

    /// The groups of some items, and how many items have no known task.
    pub(crate) fn split<'a, T>(
        self,
        items: &'a [T],
        benchmark: Option<&Benchmark>,
        instance: impl Fn(&T) -> &str,
    ) -> (Vec<Part<'a, T>>, usize) {
        let task = |item: &T| task_of(instance(item), benchmark);
        match self {
            Self::Task => split(items, &Titles::of_tasks(benchmark), task),
            Self::Category | Self::Topic => {
                split(items, &Titles::of_topics(benchmark), |item| Some(task(item)?.topic))
            }
        }
    }
}

/// A group's id, and its name where that says more.
pub(crate) fn title(id: &str, name: Option<&str>) -> String {
    name.filter(|&name| !name.is_empty() && name != id)
        .map_or(id.into(), |name| format!("{id} {name}"))
}
