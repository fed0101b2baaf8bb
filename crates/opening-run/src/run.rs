use std::num::NonZeroUsize;
use std::path::Path;

use opening_judge::{Identity, Price};
use serde::Serialize;

use crate::lock::Lock;
use crate::store::Store;
use crate::{Error, Result, RunFolder, Schedule, Shard};

/// A run's folder, held by one process at a time.
///
/// The [crate](crate)'s documentation has an example.
#[derive(Debug)]
pub struct Run {
    folder: RunFolder,
    /// `None` in a run that is only in memory.
    pub(crate) store: Option<Store>,
    pub(crate) shard: Option<Shard>,
    limit: Option<NonZeroUsize>,
    pub(crate) replaces: bool,
    pub(crate) retries_failed: bool,
    pub(crate) price: Option<Price>,
    is_dry_run: bool,
    _lock: Option<Lock>,
}

impl Run {
    /// Opens the folder and its store, making them if need be.
    ///
    /// # Errors
    ///
    /// Fails where another process has the run open, or its store is damaged or of a later release.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = RunFolder::new(folder.as_ref());
        let lock = Lock::take(folder.path(), "lock")?;
        let lock = lock.ok_or_else(|| Error::InUse(folder.path().into()))?;
        let store = Store::open(folder.store())?;
        Ok(Self::new(folder, Some(store), Some(lock)))
    }

    /// A run with no folder and no store, which reads and writes nothing and so cannot resume.
    /// It needs no SQLite.
    pub fn in_memory() -> Self {
        Self::new(RunFolder::new(""), None, None)
    }

    /// Whether it comes from [`in_memory`](Self::in_memory).
    pub fn is_in_memory(&self) -> bool {
        self.store.is_none() && !self.is_dry_run
    }

    pub(crate) fn writes_files(&self) -> bool {
        !self.is_dry_run && self.store.is_some()
    }

    fn new(folder: RunFolder, store: Option<Store>, lock: Option<Lock>) -> Self {
        Self {
            folder,
            store,
            shard: None,
            limit: None,
            replaces: false,
            retries_failed: false,
            price: None,
            is_dry_run: false,
            _lock: lock,
        }
    }

    /// Opens it for a dry run, which knows what any store there holds, but makes no folder and
    /// writes no file of results. It is for finding out what is left to do.
    ///
    /// # Errors
    ///
    /// Fails where there is a store, and [`open`](Self::open) fails on it.
    pub fn open_dry(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = RunFolder::new(folder.as_ref());
        if folder.store().exists() {
            return Ok(Self { is_dry_run: true, ..Self::open(folder)? });
        }

        Ok(Self { is_dry_run: true, ..Self::new(folder, None, None) })
    }

    /// Makes the run judge or score only the first so many items of whatever it is given, for a
    /// trial. Its summary counts the rest.
    #[must_use]
    pub fn with_limit(self, limit: Option<NonZeroUsize>) -> Self {
        Self { limit, ..self }
    }

    /// Sets whether results take the place of fuller ones, which are then set aside. By default
    /// it is the narrower ones that are [set aside](crate::Saved::Aside).
    #[must_use]
    pub fn with_replacing(self, replaces: bool) -> Self {
        Self { replaces, ..self }
    }

    /// Sets whether failures that were [paid for](opening_judge::JudgeError::is_paid_for) are tried
    /// again. By default they are kept and counted, and only other failures are.
    #[must_use]
    pub fn with_retry_of_failed(self, retries_failed: bool) -> Self {
        Self { retries_failed, ..self }
    }

    /// Sets the price of tokens, so that each [`Cost`](crate::Cost) has dollars.
    #[must_use]
    pub fn with_price(self, price: Option<Price>) -> Self {
        Self { price, ..self }
    }

    /// The items within the limit, and how many it cuts off.
    pub(crate) fn within_limit<'a, T>(&self, items: &'a [T]) -> (&'a [T], usize) {
        let kept = self.limit.map_or(items.len(), |limit| limit.get().min(items.len()));
        (&items[..kept], items.len() - kept)
    }

    /// Whether it comes from [`open_dry`](Self::open_dry).
    pub fn is_dry_run(&self) -> bool {
        self.is_dry_run
    }

    /// The earlier name of [`open_dry`](Self::open_dry).
    ///
    /// # Errors
    ///
    /// Fails as that does.
    #[deprecated(note = "it is now called `open_dry`")]
    pub fn rehearse(folder: impl AsRef<Path>) -> Result<Self> {
        Self::open_dry(folder)
    }

    /// The earlier name of [`is_dry_run`](Self::is_dry_run).
    #[deprecated(note = "it is now called `is_dry_run`")]
    pub fn is_rehearsal(&self) -> bool {
        self.is_dry_run
    }

    /// The judges, scorers and generators whose results its store holds.
    ///
    /// # Errors
    ///
    /// Fails where the store cannot be read.
    pub fn workers(&self) -> Result<Vec<Identity>> {
        self.store.as_ref().map_or(Ok(Vec::new()), Store::workers)
    }

    /// The part of the work that it does, unless it does all.
    pub fn shard(&self) -> Option<Shard> {
        self.shard
    }

    /// Where its files are.
    pub fn folder(&self) -> &RunFolder {
        &self.folder
    }

    /// Writes `battles.json`, and `plan.json` with how they were drawn, in place of any that are
    /// there. [`judge_schedule`](Self::judge_schedule) keeps them with their verdicts instead.
    ///
    /// # Errors
    ///
    /// Fails where a file cannot be written.
    pub fn save_schedule(&self, schedule: &Schedule) -> Result<()> {
        self.save_schedule_in(&self.folder, schedule)
    }

    pub(crate) fn save_schedule_in(&self, folder: &RunFolder, schedule: &Schedule) -> Result<()> {
        self.save(&folder.battles(), &schedule.battles)?;
        self.save(&folder.plan(), schedule)
    }

    pub(crate) fn save(&self, path: &Path, value: &impl Serialize) -> Result<()> {
        if self.writes_files() {
            opening_data::write_json(path, value)?;
        }
        Ok(())
    }
}
