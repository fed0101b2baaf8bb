//! The SQLite file that holds every result, failure and vote of a run.

mod reading;
mod results;

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use crate::{Error, FORMAT_VERSION, Result};

/// "OpNG", which tells a store from any other SQLite file.
const APPLICATION_ID: u32 = 0x4f70_4e47;

/// For another process's transaction: a judge and a voting server may share the store.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

pub(crate) type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

#[derive(Debug)]
pub(crate) struct Store {
    path: PathBuf,
    connection: Mutex<Connection>,
    /// The folder of the copy that stands in for a store which cannot be written.
    copy: Option<tempfile::TempDir>,
}

impl Store {
    pub(crate) fn open(path: PathBuf) -> Result<Self> {
        let store = Self::connect(path, OpenFlags::default(), create_or_migrate)?;
        // A commit then survives the process at once. A power cut can lose the last few, whole.
        store.with(|db| {
            Ok(db.execute_batch("PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL")?)
        })?;
        Ok(store)
    }

    fn connect(
        path: PathBuf,
        flags: OpenFlags,
        version: fn(&mut Connection) -> Fallible<u32>,
    ) -> Result<Self> {
        let connection = Connection::open_with_flags(&path, flags)
            .and_then(|db| db.busy_timeout(LONGEST_WAIT).map(|()| db))
            .map_err(|cause| Error::Store { path: path.clone(), cause: cause.to_string() })?;
        let store = Self { path, connection: Mutex::new(connection), copy: None };
        let found = store.with(version)?;
        if found > FORMAT_VERSION {
            return Err(Error::NewerFormat { path: store.path, found });
        }
        Ok(store)
    }

    pub(crate) fn with<T>(&self, action: impl FnOnce(&mut Connection) -> Fallible<T>) -> Result<T> {
        action(&mut self.connection.lock().unwrap_or_else(PoisonError::into_inner))
            .map_err(|cause| Error::Store { path: self.path.clone(), cause: cause.to_string() })
    }
}

/// Returns the format version. One transaction, so that a kill leaves a whole store or none, and
/// one of the old format or of the new.
fn create_or_migrate(db: &mut Connection) -> Fallible<u32> {
    let db = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    if pragma(&db, "schema_version")? == 0 {
        db.execute_batch(results::SCHEMA)?;
        db.execute_batch(&crate::votes::SCHEMA.concat())?;
        db.pragma_update(None, "application_id", APPLICATION_ID)?;
        db.pragma_update(None, "user_version", FORMAT_VERSION)?;
    }
    if format_version(&db)? == 1 {
        crate::votes::migrate_from_version_1(&db)?;
        db.pragma_update(None, "user_version", 2)?;
    }
    let version = format_version(&db)?;
    db.commit()?;
    Ok(version)
}

fn format_version(db: &Connection) -> Fallible<u32> {
    if pragma(db, "application_id")? != APPLICATION_ID {
        return Err("this SQLite file is not a run store".into());
    }
    Ok(pragma(db, "user_version")?)
}

fn pragma(db: &Connection, name: &str) -> rusqlite::Result<u32> {
    db.pragma_query_value(None, name, |row| row.get(0))
}
