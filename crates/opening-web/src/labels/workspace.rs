//! A folder of labels that several editors change at once.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use opening_data::{Hasher, Instance, TaskId};
use opening_run::internal::Lock;
use serde::{Deserialize, Serialize};

use super::export::{ExportOptions, Exported, export_instances};
use super::folder::{Folder, Instances};
use super::{Draft, warnings};
use crate::{Error, Result};

const PREVIEW_CHARS: usize = 120;
/// What the two and three digits of an MMSSDDD id can hold.
const MOST_GROUPS: u32 = 99;
const MOST_INSTANCES: u32 = 999;

#[derive(Debug)]
pub(crate) struct Workspace {
    pub(crate) folder: Folder,
    /// For lists and warnings; an edit is checked against the file. Held through each change.
    instances: Mutex<Instances>,
    /// A second server would not share that mutex.
    _lock: Lock,
}

/// An instance as it was when an editor opened it.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Version {
    id: String,
    revision: String,
}

#[derive(Debug, Serialize)]
pub(crate) struct Saved {
    version: Version,
    draft: Draft,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Outcome {
    Saved(Saved),
    /// Nothing was saved: the editor has not accepted all of these.
    Warnings(Vec<String>),
}

/// A line of the list of instances.
#[derive(Debug, Serialize)]
pub(crate) struct Entry {
    id: String,
    topic: String,
    task: String,
    preview: String,
}

impl Workspace {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let in_use = || Error::file(path, "another server is editing this folder");
        let lock = Lock::take(path, ".lock")?.ok_or_else(in_use)?;
        let folder = Folder(path.into());
        Ok(Self { instances: Mutex::new(folder.read_all()?), folder, _lock: lock })
    }

    pub(crate) fn token_file(&self) -> PathBuf {
        self.folder.0.join(".editor-token")
    }

    pub(crate) fn list(&self) -> Vec<Entry> {
        let entry = |instance: &Instance| Entry {
            id: instance.id.clone(),
            topic: instance.topic_name.clone(),
            task: instance.task_name.clone(),
            preview: warnings::plain_text(&instance.input).chars().take(PREVIEW_CHARS).collect(),
        };
        self.instances().values().map(entry).collect()
    }

    pub(crate) fn get(&self, id: &str) -> Result<Saved> {
        Ok(saved(&self.folder.read(id)?))
    }

    /// Saves a new instance, or replaces `base` unless it has changed since. An id spells its
    /// task, so an instance that moves to another task gets a new one.
    pub(crate) fn save(
        &self,
        base: Option<&Version>,
        draft: &Draft,
        accepted_warnings: &[String],
    ) -> Result<Outcome> {
        draft.validate(&self.folder)?;
        let mut instances = self.instances();
        let before = base.map(|base| self.unchanged(base)).transpose()?;
        let stays = |old: &&Instance| {
            same_name(&old.topic_name, &draft.topic) && same_name(&old.task_name, &draft.task)
        };
        let mut instance = match before.as_ref().filter(stays) {
            Some(old) => old.clone(),
            None => self.place(&instances, draft)?,
        };
        (instance.input, instance.gold) = draft.steps();

        let others = instances.values().filter(|other| base.is_none_or(|base| base.id != other.id));
        let warnings = warnings::about(&instance, others);
        if !warnings.iter().all(|warning| accepted_warnings.contains(warning)) {
            return Ok(Outcome::Warnings(warnings));
        }
        self.folder.write(&instance)?;
        instances.insert(instance.id.clone(), instance.clone());
        if let Some(moved) = before.filter(|old| old.id != instance.id) {
            self.folder.retire(&moved.id)?;
            instances.remove(&moved.id);
        }
        Ok(Outcome::Saved(saved(&instance)))
    }

    pub(crate) fn delete(&self, version: &Version) -> Result<()> {
        let mut instances = self.instances();
        self.unchanged(version)?;
        self.folder.retire(&version.id)?;
        instances.remove(&version.id);
        Ok(())
    }

    /// Exports to the first free `exports/N`, so that no earlier export is touched.
    pub(crate) fn export(&self, split: ExportOptions) -> Result<Exported> {
        let _no_edits = self.instances();
        let mut numbered = (1_u64..).map(|n| self.folder.0.join("exports").join(n.to_string()));
        let out = numbered.find(|path| !path.exists()).unwrap_or_default();
        export_instances(&self.folder, &out, split)
    }

    fn instances(&self) -> MutexGuard<'_, Instances> {
        self.instances.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn unchanged(&self, version: &Version) -> Result<Instance> {
        let instance = self.folder.read(&version.id)?;
        if revision(&instance) == version.revision {
            return Ok(instance);
        }
        Err(Error::Conflict(version.id.clone()))
    }

    /// An empty instance with the next id of the draft's task. A new name gets the next number.
    fn place(&self, instances: &Instances, draft: &Draft) -> Result<Instance> {
        let topics = instances.values().map(|other| (other.task.topic, &other.topic_name));
        let (topic, topic_name) = find_or_add("topics", topics, &draft.topic)?;
        let in_topic = instances.values().filter(|other| other.task.topic == topic);
        let tasks = in_topic.clone().map(|other| (other.task.task, &other.task_name));
        let (task, task_name) = find_or_add("tasks in a topic", tasks, &draft.task)?;
        let task = TaskId { topic, task };

        let last = in_topic.filter(|other| other.task == task).map(|other| other.number).max();
        let number = (last.unwrap_or(0).saturating_add(1)..=MOST_INSTANCES)
            .find(|&number| !self.folder.has_used(&task.instance_id(number)))
            .ok_or_else(|| full(MOST_INSTANCES, "instances in a task"))?;
        let mut instance = Instance::new(task, number, Vec::new());
        (instance.topic_name, instance.task_name) = (topic_name, task_name);
        Ok(instance)
    }
}

fn find_or_add<'a>(
    what: &str,
    known: impl Iterator<Item = (u32, &'a String)> + Clone,
    name: &str,
) -> Result<(u32, String)> {
    if let Some((id, spelling)) = known.clone().find(|(_, known)| same_name(known, name)) {
        return Ok((id, spelling.clone()));
    }
    match known.map(|(id, _)| id).max().unwrap_or(0) {
        last @ ..MOST_GROUPS => Ok((last + 1, name.trim().into())),
        _ => Err(full(MOST_GROUPS, what)),
    }
}

fn full(most: u32, what: &str) -> Error {
    Error::Invalid(format!("the benchmark's ids allow at most {most} {what}"))
}

fn same_name(one: &str, other: &str) -> bool {
    one.to_lowercase().split_whitespace().eq(other.to_lowercase().split_whitespace())
}

fn revision(instance: &Instance) -> String {
    Hasher::new("instance").part(serde_json::json!(instance).to_string()).finish().to_string()
}

fn saved(instance: &Instance) -> Saved {
    let version = Version { id: instance.id.clone(), revision: revision(instance) };
    Saved { version, draft: Draft::of(instance) }
}
