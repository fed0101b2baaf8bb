//! Finds the files that data names, and keeps those names inside their folder.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::text::read_text_within;
use crate::{Error, Result, limits};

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
}

/// A folder whose files name images, and which those names must not lead out of.
#[derive(Clone, Debug)]
pub(crate) struct Folder {
    pub(crate) path: PathBuf,
    pub(crate) allows_outside: bool,
    finder: Finder,
}

impl Folder {
    pub(crate) fn new(path: &Path) -> Self {
        Self { path: or_current(path).into(), allows_outside: false, finder: Finder::default() }
    }

    /// The folder that holds `file`.
    pub(crate) fn around(file: &Path) -> Self {
        Self::new(file.parent().unwrap_or(Path::new("")))
    }

    /// The file that `written` names, or `None` where there is none. A URL names none.
    pub(crate) fn find(&self, written: &str) -> Result<Option<PathBuf>> {
        let local = written.strip_prefix("file://").unwrap_or(written);
        if is_url(local) {
            return Ok(None);
        }
        let Some(parts) = parts_inside(local) else {
            let outside = self.path.join(local.replace('\\', "/"));
            // An absolute path may well name a file of this folder.
            if self.allows_outside || outside.canonicalize().is_ok_and(|real| self.holds(&real)) {
                return Ok(outside.is_file().then_some(outside));
            }
            return Err(self.escape(written));
        };
        // No real path is this deep, and `match_case` recurses once a part.
        if parts.len() > 256 {
            return Ok(None);
        }
        let path = self.finder.match_case(&self.path.join(parts.join("/")));
        if !path.is_file() {
            return Ok(None);
        }
        self.refuse_link_out(&path, written).map(|()| Some(path))
    }

    /// [`find`](Self::find), and failing that the same under `subfolder`.
    pub(crate) fn find_also_in(
        &self,
        subfolder: Option<&str>,
        written: &str,
    ) -> Result<Option<PathBuf>> {
        match (self.find(written)?, subfolder) {
            (None, Some(subfolder)) if !is_url(written) => {
                self.find(&format!("{subfolder}/{written}"))
            }
            (found, _) => Ok(found),
        }
    }

    /// Reads a file of this folder that is an answer's text, with its line breaks as `\n`.
    pub(crate) fn read_prose(&self, file: &Path) -> Result<String> {
        self.refuse_link_out(file, &file.to_string_lossy())?;
        Ok(read_text_within(file, limits::ANSWER_BYTES as u64)?
            .replace("\r\n", "\n")
            .replace('\r', "\n"))
    }

    fn refuse_link_out(&self, file: &Path, written: &str) -> Result<()> {
        let real = file.canonicalize().map_err(Error::io(file))?;
        if self.allows_outside || self.holds(&real) { Ok(()) } else { Err(self.escape(written)) }
    }

    /// Whether a canonical path is in this folder. In a snapshot of the Hugging Face cache, every
    /// file is a link into the `blobs` beside `snapshots`, so those count too.
    fn holds(&self, real: &Path) -> bool {
        let Ok(root) = self.path.canonicalize() else { return false };
        let mut snapshots = root.ancestors().skip(1).filter(|folder| folder.ends_with("snapshots"));
        real.starts_with(&root)
            || snapshots.any(|folder| real.parent() == Some(&folder.with_file_name("blobs")))
    }

    fn escape(&self, written: &str) -> Error {
        Error::PathEscapes { written: written.into(), folder: self.path.clone() }
    }
}

/// The parts of a relative path written on any system, or `None` where it leaves its folder.
fn parts_inside(written: &str) -> Option<Vec<&str>> {
    let has_drive = written.as_bytes().get(1) == Some(&b':');
    if has_drive || written.starts_with(['/', '\\']) {
        return None;
    }
    let mut parts = Vec::new();
    for part in written.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            name => parts.push(name),
        }
    }
    Some(parts)
}

pub(crate) fn is_url(written: &str) -> bool {
    written.split_once("://").is_some_and(|(scheme, _)| {
        scheme.len() > 1
            && scheme != "file"
            && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric())
    })
}

/// The name without this ending, which may be in any letter case.
pub(crate) fn strip_suffix<'a>(name: &'a str, suffix: &str) -> Option<&'a str> {
    let (stem, end) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
    (end.eq_ignore_ascii_case(suffix) && !stem.is_empty()).then_some(stem)
}

pub(crate) fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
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
