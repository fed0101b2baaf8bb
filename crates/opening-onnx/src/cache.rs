//! Things that are made once and kept, safe against kills and against other processes.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use etcetera::BaseStrategy;

use crate::{Error, ModelOptions, Result};

/// A variable of the environment, where set but empty counts as unset.
pub(crate) fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}

/// `XDG_CACHE_HOME`, or `.cache` in the home folder. Hugging Face uses it on every system.
pub(crate) fn user_cache() -> Result<PathBuf> {
    let cause = || std::io::Error::other("no home folder; set OPENING_CACHE and HF_HOME");
    let folders = etcetera::base_strategy::Xdg::new().map_err(|_| Error::io("~".as_ref())(cause()));
    Ok(folders?.cache_dir())
}

pub(crate) fn root(options: &ModelOptions) -> Result<PathBuf> {
    let chosen = options.cache.clone().or_else(|| variable("OPENING_CACHE").map(Into::into));
    chosen.map_or_else(|| Ok(user_cache()?.join("opening")), Ok)
}

/// Returns `path`, after `make` has made it if it was not there.
///
/// `make` fills a scratch path, which is renamed only when whole. One process makes it at a time.
pub(crate) fn once(path: PathBuf, make: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let (Some(folder), Some(name), false) = (path.parent(), path.file_name(), path.exists()) else {
        return Ok(path);
    };
    fs::create_dir_all(folder).map_err(Error::io(folder))?;
    let [lock_path, scratch] =
        ["lock", "partial"].map(|end| folder.join(format!(".{}.{end}", name.display())));
    let lock = File::create(&lock_path).map_err(Error::io(&lock_path))?;
    // Where the file system has no locks, one process at a time still works.
    _ = lock.lock();
    if !path.exists() {
        let clear = || _ = fs::remove_dir_all(&scratch).or_else(|_| fs::remove_file(&scratch));
        clear();
        make(&scratch).inspect_err(|_| clear())?;
        fs::rename(&scratch, &path).map_err(Error::io(&path))?;
    }
    // Whoever still waits finds `path`. Hugging Face's tools would take a stray file for damage.
    _ = fs::remove_file(lock_path);
    Ok(path)
}

/// Writes a small file through to the disk, so that a rename after it cannot outrun it.
pub(crate) fn write_synced(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let mut file = File::create(path)?;
        std::io::Write::write_all(&mut file, bytes)?;
        file.sync_all()
    };
    write().map_err(Error::io(path))
}

/// The hash of a file's content. A large file's is remembered by its path, size and time.
pub(crate) fn file_digest(path: &Path, options: &ModelOptions) -> Result<String> {
    let hash = || -> Result<String> {
        let mut hasher = blake3::Hasher::new();
        File::open(path)
            .and_then(|file| hasher.update_reader(file).map(drop))
            .map_err(Error::io(path))?;
        Ok(hasher.finalize().to_string())
    };
    let metadata = path.metadata().map_err(Error::io(path))?;
    let modified = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    let Some(modified) = modified.filter(|_| metadata.len() > 64 << 20) else { return hash() };
    let real = path.canonicalize().map_err(Error::io(path))?;
    let key = blake3::hash(format!("{real:?} {} {modified:?}", metadata.len()).as_bytes());
    let memo = root(options)?.join("digests").join(key.to_string());
    let memo = once(memo, |scratch| write_synced(scratch, hash()?.as_bytes()))?;
    fs::read_to_string(&memo).map_err(Error::io(&memo))
}
