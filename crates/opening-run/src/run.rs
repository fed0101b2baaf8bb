use std::path::Path;

use opening_data::internal::Lock;
use serde::Serialize;

use crate::store::Store;
use crate::{Error, Result, RunFolder, Schedule, Shard};

/// A run's folder, held by one process at a time.
#[derive(Debug)]
pub struct Run {
    folder: RunFolder,
    pub(crate) store: Store,
    pub(crate) shard: Option<Shard>,
    rehearsal: bool,
    _lock: Option<Lock>,
}

impl Run {
    /// Opens the folder and its store, making them if need be.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = RunFolder::new(folder.as_ref());
        let lock = Lock::take(folder.path(), "lock")?;
        let lock = lock.ok_or_else(|| Error::InUse(folder.path().into()))?;
        let store = Store::open(folder.store())?;
        Ok(Self { folder, store, shard: None, rehearsal: false, _lock: Some(lock) })
    }

    /// A run that knows what the folder's store holds, if there is one, but makes no folder and
    /// writes no file of results. It is for finding out what is left to do.
    pub fn rehearse(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = RunFolder::new(folder.as_ref());
        if folder.store().exists() {
            return Ok(Self { rehearsal: true, ..Self::open(folder)? });
        }
        let store = Store::open(":memory:".into())?;
        Ok(Self { folder, store, shard: None, rehearsal: true, _lock: None })
    }

    /// Whether it comes from [`rehearse`](Self::rehearse).
    pub fn is_rehearsal(&self) -> bool {
        self.rehearsal
    }

    /// The part of the work that it does, unless it does all.
    pub fn shard(&self) -> Option<Shard> {
        self.shard
    }

    /// Where its files are.
    pub fn folder(&self) -> &RunFolder {
        &self.folder
    }

    /// Writes `battles.json`, and `plan.json` with how they were drawn.
    pub fn save_schedule(&self, schedule: &Schedule) -> Result<()> {
        self.save(&self.folder.battles(), &schedule.battles)?;
        self.save(&self.folder.plan(), schedule)
    }

    pub(crate) fn save(&self, path: &Path, value: &impl Serialize) -> Result<()> {
        if self.rehearsal { Ok(()) } else { Ok(opening_data::write_json(path, value)?) }
    }
}
