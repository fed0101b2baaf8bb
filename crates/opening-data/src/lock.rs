use std::fs::{File, TryLockError};
use std::path::Path;

use crate::{Error, Result};

/// Takes the lock called `name` in a folder, which is made if need be. `None` where another process
/// holds it. The system releases it when the file is dropped or the process ends, however it ends.
pub fn try_lock(folder: &Path, name: &str) -> Result<Option<File>> {
    let file = std::fs::create_dir_all(folder).and_then(|()| File::create(folder.join(name)));
    let file = file.map_err(Error::io(folder))?;
    // Some cluster file systems have no locks, which must not stop the work.
    Ok((!matches!(file.try_lock(), Err(TryLockError::WouldBlock))).then_some(file))
}
