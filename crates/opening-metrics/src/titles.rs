//! What topics and tasks are called in results.

use std::collections::BTreeMap;

use opening_data::{Benchmark, TaskId};

/// The names of a benchmark's topics or of its tasks.
pub(crate) struct Titles<'a, K> {
    names: BTreeMap<K, &'a str>,
    /// A category's number depends on which others there are, so it is never shown.
    are_categories: bool,
}

impl<'a> Titles<'a, u32> {
    pub(crate) fn of_topics(benchmark: Option<&'a Benchmark>) -> Self {
        Self::new(benchmark, Benchmark::topic_names)
    }
}

impl<'a> Titles<'a, TaskId> {
    pub(crate) fn of_tasks(benchmark: Option<&'a Benchmark>) -> Self {
        Self::new(benchmark, Benchmark::task_names)
    }
}

impl<'a, K: Ord + ToString> Titles<'a, K> {
    fn new(
        benchmark: Option<&'a Benchmark>,
        names: fn(&'a Benchmark) -> BTreeMap<K, &'a str>,
    ) -> Self {
        Self {
            names: benchmark.map(names).unwrap_or_default(),
            are_categories: benchmark.is_some_and(Benchmark::has_named_categories),
        }
    }

    pub(crate) fn id(&self, key: &K) -> String {
        self.name(key).filter(|_| self.are_categories).unwrap_or_else(|| key.to_string())
    }

    pub(crate) fn name(&self, key: &K) -> Option<String> {
        self.names.get(key).map(|&name| name.into())
    }
}
