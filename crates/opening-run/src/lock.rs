use std::fs::{File, TryLockError};
use std::path::Path;

use opening_data::{Error, Result};

/// A lock on a folder. It ends when it is dropped, or when the process ends, however that is.
#[derive(Debug)]
pub struct Lock(File);

impl Lock {
    /// Takes the lock called `name` in a folder, which is made if need be. `None` where another
    /// holds it.
    ///
    /// # Errors
    ///
    /// Fails where the lock's file cannot be made.
    pub fn take(folder: &Path, name: &str) -> Result<Option<Self>> {
        let file = Self::file(folder, name)?;
        // Some cluster file systems have no locks, which must not stop the work.
        Ok((!matches!(file.try_lock(), Err(TryLockError::WouldBlock))).then(|| Self(file)))
    }

    /// Takes the lock as soon as its holder lets go, for locks that are held only for a moment.
    ///
    /// # Errors
    ///
    /// Fails where the lock's file cannot be made.
    pub fn wait_for(folder: &Path, name: &str) -> Result<Self> {
        let file = Self::file(folder, name)?;
        // As in `take`, a file system without locks is no error.
        _ = file.lock();
        Ok(Self(file))
    }

    fn file(folder: &Path, name: &str) -> Result<File> {
        if folder.is_file() {
            return Err(Error::file(folder, "is a file, where a folder is expected"));
        }
        let file = std::fs::create_dir_all(folder).and_then(|()| File::create(folder.join(name)));
        file.map_err(Error::io(folder))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough: a child that another thread has just forked holds the file too.
        _ = self.0.unlock();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dropped_lock_is_free_while_a_copy_of_its_file_is_open() {
        let folder = tempfile::tempdir().unwrap();
        let take = || Lock::take(folder.path(), "lock").unwrap();
        let held = take().unwrap();
        let _inherited = held.0.try_clone().unwrap();
        assert!(take().is_none());
        drop(held);
        assert!(take().is_some());
    }
}
