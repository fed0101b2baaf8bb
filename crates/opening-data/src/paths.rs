//! Finds the files that data names, and keeps those names inside their folder.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::{Error, Result};

/// A folder's names by their lower case; `None` where several share it.
type Spellings = HashMap<OsString, Option<OsString>>;

/// Looks files up in any letter case. It lists a folder once, however many files are missing there.
#[derive(Clone, Debug, Default)]
pub(crate) struct Finder(Arc<Mutex<HashMap<PathBuf, Spellings>>>);

impl Finder {
    /// The path as it is on disk, where a part of it differs only in letter case.
    pub(crate) fn match_case(&self, path: &Path) -> PathBuf {
        let (Some(parent), Some(name), false) = (path.parent(), path.file_name(), path.exists())
        else {
            return path.into();
        };
        let parent = self.match_case(parent);
        let exact = parent.join(name);
        if exact.exists() {
            return exact;
        }
        self.only_twin(&parent, name).map_or(exact, |twin| parent.join(twin))
    }

    fn only_twin(&self, folder: &Path, name: &OsStr) -> Option<OsString> {
        let mut listed = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !listed.contains_key(folder) {
            let mut spellings = Spellings::new();
            for entry in std::fs::read_dir(or_current(folder)).ok()?.flatten() {
                let name = entry.file_name();
                let slot = spellings.entry(name.to_ascii_lowercase());
                slot.and_modify(|only| *only = None).or_insert(Some(name));
            }
            listed.insert(folder.into(), spellings);
        }
        listed[folder].get(&name.to_ascii_lowercase())?.clone()
    }

    /// The file that `written` names under `folder`, or `None` where there is none.
    pub(crate) fn find_inside(&self, folder: &Path, written: &str) -> Result<Option<PathBuf>> {
        let escapes = || Error::PathEscapes { written: written.into(), folder: folder.into() };
        let has_drive = written.as_bytes().get(1) == Some(&b':');
        if has_drive || written.starts_with(['/', '\\']) {
            return Err(escapes());
        }
        let mut parts = Vec::new();
        for part in written.split(['/', '\\']) {
            match part {
                "" | "." => {}
                ".." => _ = parts.pop().ok_or_else(escapes)?,
                name => parts.push(name),
            }
        }
        // No real path is this deep, and `match_case` recurses once a part.
        if parts.len() > 256 {
            return Ok(None);
        }
        let path = self.match_case(&folder.join(parts.join("/")));
        if !path.is_file() {
            return Ok(None);
        }
        let real = path.canonicalize().map_err(Error::io(&path))?;
        let root = or_current(folder).canonicalize().map_err(Error::io(folder))?;
        if real.starts_with(root) { Ok(Some(path)) } else { Err(escapes()) }
    }
}

pub(crate) fn or_current(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

/// The last part of a path written on any system.
pub(crate) fn base_name(written: &str) -> &str {
    written.rsplit(['/', '\\']).next().unwrap_or(written)
}

/// The entries of a folder in name order, without hidden ones.
pub(crate) fn entries(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let mut entries = Vec::new();
    for entry in std::fs::read_dir(folder).map_err(Error::io(folder))? {
        let entry = entry.map_err(Error::io(folder))?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') {
            entries.push((name, entry.path()));
        }
    }
    entries.sort();
    Ok(entries)
}
