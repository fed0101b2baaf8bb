//! Opens a store that is only to be read, perhaps in a folder that cannot be written.

use std::path::{Path, PathBuf};

use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags};

use super::{Store, format_version, pragma};
use crate::{Error, Result};

impl Store {
    /// Makes no file in the run, migrates nothing, and does not wait for another's transaction.
    pub(crate) fn open_existing(path: PathBuf) -> Result<Self> {
        if !path.is_file() {
            return Err(Error::Store { path, cause: "not found; is this a run's folder?".into() });
        }
        let flags = OpenFlags::default() - OpenFlags::SQLITE_OPEN_CREATE;
        if !needs_copy(&path, flags) {
            return Self::connect(path, flags, |db| format_version(db));
        }
        let folder = tempfile::tempdir().map_err(opening_data::Error::io(&std::env::temp_dir()))?;
        let copy = folder.path().join("store.sqlite");
        for suffix in ["", "-wal"].into_iter().filter(|end| with_suffix(&path, end).exists()) {
            copy_content(&with_suffix(&path, suffix), &with_suffix(&copy, suffix))?;
        }
        let store =
            Self::connect(copy, flags, |db| format_version(db)).map_err(|error| match error {
                Error::Store { cause, .. } => Error::Store { path: path.clone(), cause },
                Error::NewerFormat { found, .. } => {
                    Error::NewerFormat { path: path.clone(), found }
                }
                other => other,
            })?;
        Ok(Self { path, copy: Some(folder), ..store })
    }

    /// The file that the connection reads.
    pub(super) fn file(&self) -> PathBuf {
        self.copy
            .as_ref()
            .map_or_else(|| self.path.clone(), |copy| copy.path().join("store.sqlite"))
    }
}

/// Even to read in WAL mode, SQLite needs an index file beside the store. Where a process at work
/// has not made one already, a reader must be able to make it and to remove it again.
fn needs_copy(path: &Path, flags: OpenFlags) -> bool {
    let Ok(db) = Connection::open_with_flags(path, flags) else { return false };
    if db.is_readonly(MAIN_DB) == Ok(true) && !with_suffix(path, "-shm").exists() {
        return true;
    }
    let refusal = pragma(&db, "schema_version").err().and_then(|error| error.sqlite_error_code());
    matches!(refusal, Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen))
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// `fs::copy` would carry the lack of write permission over.
fn copy_content(from: &Path, to: &Path) -> Result<()> {
    let mut source = std::fs::File::open(from).map_err(opening_data::Error::io(from))?;
    let copied =
        std::fs::File::create(to).and_then(|mut copy| std::io::copy(&mut source, &mut copy));
    Ok(copied.map(drop).map_err(opening_data::Error::io(to))?)
}
