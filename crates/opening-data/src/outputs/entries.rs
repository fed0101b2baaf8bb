//! A model's folder, in which each entry is one answer.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::source::{Held, Saved, Source, resolve_with};
use crate::paths::{self, Folder, base_name, is_url, strip_suffix};
use crate::{Error, Instance, Resolved, Result, instance_key, layouts};

impl Source {
    /// Lists the answers. None is read yet.
    pub(super) fn of_folder(model: &str, path: &Path) -> Result<Self> {
        let mut answers: BTreeMap<String, Vec<Held>> = BTreeMap::new();
        for (name, entry) in paths::entries(path)? {
            if let Some(id) = layouts::entry_id(&name, &entry) {
                answers.entry(instance_key(id).into()).or_default().push(Held::Entry(entry));
            }
        }
        Ok(Self::new(model, path.into(), Folder::new(path), answers))
    }

    pub(super) fn read_entry(&self, path: &Path, instance: &Instance) -> Result<Saved> {
        let gone = || Error::file(path, "no longer holds an answer");
        let saved = layouts::entry(path, &self.folder)?.ok_or_else(gone)?;
        match &saved.value.id {
            Some(other) if instance_key(other) != instance_key(&instance.id) => {
                let field = if saved.layout == layouts::opening::NAME { "total_uid" } else { "id" };
                Err(Error::file(path, format!("its `{field}` is {other}, not its name")))
            }
            _ => Ok(saved),
        }
    }

    /// OpenING's own files carry paths on the machine that wrote them, of which only the end still
    /// holds. So where the written path of a JSON entry names no file, its base name is tried.
    pub(super) fn resolve_entry(
        &self,
        path: &Path,
        saved: &Saved,
        instance: &Instance,
    ) -> Result<Resolved> {
        if saved.layout != layouts::opening::NAME {
            return self.resolve(saved);
        }
        let mut stand_ins = Vec::new();
        let resolved = resolve_with(saved, |written| {
            let as_written = self.folder.find(written);
            if matches!(as_written, Ok(Some(_))) || is_url(written) {
                return as_written;
            }
            let Some(found) = self.find_by_base_name(written, instance)? else {
                // A path from another machine is merely missing; one that exists here is refused.
                let exists =
                    path.with_file_name("").join(written.trim_start_matches("file://")).exists();
                return if exists { as_written } else { Ok(None) };
            };
            if !is_openings_path(written, instance) {
                stand_ins.push(written.to_owned());
            }
            Ok(Some(found))
        })?;
        Ok(Resolved { found_by_base_name: stand_ins, ..resolved })
    }

    fn find_by_base_name(&self, written: &str, instance: &Instance) -> Result<Option<PathBuf>> {
        let name = base_name(written);
        let is_shared = || {
            self.base_names.get_or_init(|| self.shared_base_names()).contains(&name.to_lowercase())
        };
        let found = self.folder.find(name)?;
        Ok(found.filter(|_| is_named_after(name, instance) || !is_shared()))
    }

    fn shared_base_names(&self) -> HashSet<String> {
        let (mut first_paths, mut shared) = (HashMap::new(), HashSet::new());
        for place in self.answers.values().flatten() {
            let Held::Entry(entry) = place else { continue };
            let steps = layouts::entry(entry, &self.folder)
                .ok()
                .flatten()
                .and_then(|saved| saved.value.steps);
            for written in steps.into_iter().flatten().filter_map(|step| step.image) {
                let name = base_name(&written).to_lowercase();
                if *first_paths.entry(name.clone()).or_insert_with(|| written.clone()) != written {
                    shared.insert(name);
                }
            }
        }
        shared
    }
}

/// Whether a file's name starts with the instance's whole id, as in `UID-o-N.jpg`.
fn is_named_after(name: &str, instance: &Instance) -> bool {
    name.strip_prefix(&instance.id).is_some_and(|rest| rest.starts_with("-o-"))
}

/// Whether the path is one such as `./Show-o_output/x.jpg`, whose folder is known to be stale.
fn is_openings_path(written: &str, instance: &Instance) -> bool {
    let mut parts = written.rsplit(['/', '\\']);
    is_named_after(parts.next().unwrap_or(written), instance)
        || parts.next().is_some_and(|folder| strip_suffix(folder, super::listing::SUFFIX).is_some())
}
