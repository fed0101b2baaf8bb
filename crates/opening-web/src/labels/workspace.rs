//! A folder of labels that several editors change at once.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use opening_data::{Hasher, Instance};
use opening_run::internal::Lock;
use serde::{Deserialize, Serialize};

use super::Level;
use super::export::{ExportOptions, Exported, export_instances};
use super::folder::{Folder, Instances};
use super::groups::{self, Renaming};
use super::{Draft, Entry, listing, warnings};
use crate::{Error, Result};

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
    missing_images: BTreeSet<String>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Outcome {
    Saved(Saved),
    /// Nothing was saved: the editor has not accepted all of these.
    Warnings(Vec<String>),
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

    pub(crate) fn list(&self, filter: &str) -> Vec<Entry> {
        listing::list(&self.folder, self.instances().values(), filter)
    }

    pub(crate) fn get(&self, id: &str) -> Result<Saved> {
        Ok(self.saved(&self.folder.read(id)?))
    }

    /// Saves a new instance, or replaces `base` unless it has changed since. An id spells its
    /// task, so an instance that moves to another task gets a new one.
    pub(crate) fn save(
        &self,
        base: Option<&Version>,
        draft: &Draft,
        accepted_warnings: &[String],
    ) -> Result<Outcome> {
        let mut instances = self.instances();
        let before = base.map(|base| self.unchanged(base)).transpose()?;
        let known_missing = before.as_ref().map(|old| self.folder.missing_images(old));
        draft.validate(&self.folder, &known_missing.unwrap_or_default())?;
        let mut instance = match &before {
            Some(old) if groups::is_in(old, &draft.topic, &draft.task) => old.clone(),
            _ => {
                let deleted = self.folder.read_deleted()?;
                groups::place(
                    &self.folder,
                    &Vec::from_iter(instances.values().chain(&deleted)),
                    draft,
                )?
            }
        };
        (instance.input, instance.gold) = draft.steps(before.as_ref());

        let others =
            || instances.values().filter(|other| base.is_none_or(|base| base.id != other.id));
        let mut warnings = Vec::new();
        if before.as_ref() != Some(&instance) {
            // What the stored version would be warned of has been accepted, or was imported so.
            let standing =
                Vec::from_iter(before.iter().flat_map(|old| warnings::about(old, others())));
            warnings = warnings::about(&instance, others());
            warnings.retain(|warning| !standing.contains(warning));
        }
        if !warnings.iter().all(|warning| accepted_warnings.contains(warning)) {
            return Ok(Outcome::Warnings(warnings));
        }
        self.folder.write(&instance)?;
        // Reading numbers a category, and a revision is of what is read.
        let instance = self.folder.read(&instance.id)?;
        instances.insert(instance.id.clone(), instance.clone());
        if let Some(moved) = before.filter(|old| old.id != instance.id) {
            self.folder.retire(&moved.id)?;
            instances.remove(&moved.id);
        }
        Ok(Outcome::Saved(self.saved(&instance)))
    }

    /// Renames the topic or the task of `base` in all its instances, deleted ones included. Ids
    /// stay.
    pub(crate) fn rename(&self, base: &Version, level: Level, name: &str) -> Result<Saved> {
        let mut instances = self.instances();
        let member = self.unchanged(base)?;
        let renaming = Renaming { member: &member, level, name };
        renaming.check(instances.values())?;
        for mut deleted in
            self.folder.read_deleted()?.into_iter().filter(|one| renaming.concerns(one))
        {
            renaming.apply(&mut deleted);
            self.folder.bin().write(&deleted)?;
        }
        // `base` goes last, so that a renaming that was cut short can be made again.
        let others = instances.values().filter(|one| one.id != member.id && renaming.concerns(one));
        for id in Vec::from_iter(others.chain([&member]).map(|one| one.id.clone())) {
            let mut instance = self.folder.read(&id)?;
            renaming.apply(&mut instance);
            self.folder.write(&instance)?;
            instances.insert(id, instance);
        }
        self.get(&member.id)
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

    fn saved(&self, instance: &Instance) -> Saved {
        Saved {
            version: Version { id: instance.id.clone(), revision: revision(instance) },
            draft: Draft::of(instance),
            missing_images: self.folder.missing_images(instance),
        }
    }
}

fn revision(instance: &Instance) -> String {
    Hasher::new("instance").part(serde_json::json!(instance).to_string()).finish().to_string()
}
