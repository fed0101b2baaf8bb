//! Collects instances, and gives numbers to the rows and the categories that have none.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Benchmark, Questions};
use crate::layouts::{Read, interleaved_bench};
use crate::paths::Folder;
use crate::{Content, Instance, StepRecord, TaskId, instance_key, model_key};

#[derive(Default)]
pub(crate) struct Builder {
    questions: Questions,
    /// The places of InterleavedBench's instances, whose tasks are numbered at the end.
    unnumbered_tasks: Vec<usize>,
}

impl Builder {
    /// Adds an instance. One with an empty id gets its row's number.
    pub(super) fn push(&mut self, mut instance: Instance) -> Result<(), String> {
        let Questions { instances, by_key, numbered_by_row, .. } = &mut self.questions;
        if instances.is_empty() {
            *numbered_by_row = instance.id.is_empty();
        }
        match (instance.id.is_empty(), *numbered_by_row) {
            (true, true) => instance.id = (instances.len() + 1).to_string(),
            (true, false) => return Err("has no id, and the questions before it have".into()),
            (false, true) => return Err("has an id, and the questions before it have none".into()),
            (false, false) => {}
        }
        if by_key.contains_key(instance_key(&instance.id)) {
            return Err(format!("the id {} is used twice", instance.id));
        }
        by_key.insert(instance_key(&instance.id).into(), instances.len());
        instances.push(instance);
        Ok(())
    }

    pub(crate) fn push_read(&mut self, read: Read<Instance>) -> Result<(), String> {
        self.push(read.value)?;
        if read.layout == interleaved_bench::NAME {
            self.unnumbered_tasks.push(self.questions.instances.len() - 1);
        }
        self.questions.layouts.insert(read.layout);
        for what in read.unread.iter() {
            *self.questions.unread.entry(what.clone()).or_default() += 1;
        }
        Ok(())
    }

    /// The steps of content in memory, whose images the benchmark keeps under names of its own.
    pub(super) fn hold(&mut self, content: Content) -> Vec<StepRecord> {
        let held = &mut self.questions.held_images;
        let mut steps = Vec::new();
        for step in content.steps {
            let name = step.image.map(|image| {
                let name = format!("image {} in memory", held.len() + 1);
                held.insert(name.clone(), image);
                name
            });
            steps.push(StepRecord::new(step.text, name));
        }
        steps
    }

    pub(crate) fn finish(mut self, path: PathBuf) -> Benchmark {
        interleaved_bench::number_tasks(&mut self.questions.instances, &self.unnumbered_tasks);
        number_categories(&mut self.questions.instances);
        Benchmark { folder: Folder::around(&path), path, questions: Arc::new(self.questions) }
    }
}

/// Makes each category a topic with one task, in name order, so that file order does not matter.
/// Names that differ in letter case are one category, spelt as its first instance has it.
fn number_categories(instances: &mut [Instance]) {
    let numbered = instances.iter().filter(|instance| !instance.numbered_by_name);
    let mut topic = numbered.map(|instance| instance.task.topic).max().unwrap_or(0);
    let mut categories: BTreeMap<String, Vec<&mut Instance>> = BTreeMap::new();
    for instance in instances.iter_mut().filter(|instance| instance.numbered_by_name) {
        categories.entry(model_key(&instance.topic_name)).or_default().push(instance);
    }
    for members in categories.into_values() {
        topic = topic.saturating_add(1);
        let name = members[0].topic_name.clone();
        for (instance, number) in members.into_iter().zip(1..) {
            instance.task = TaskId { topic, task: 1 };
            instance.number = number;
            instance.topic_name = name.clone();
            instance.task_name = name.clone();
        }
    }
}
