//! A file's bytes, within a limit.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::{Error, Result};

const START_BYTES: u64 = 4096;

/// Reads a file of at most `limit` bytes.
///
/// # Errors
///
/// Fails where the file cannot be read, or is over the limit.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    read_if(path, limit, |_| Ok(()))
}

/// Reads a file whose start passes `check`, so that a large file of a wrong kind costs nothing.
pub(crate) fn read_if(
    path: &Path,
    limit: u64,
    check: fn(&[u8]) -> Result<(), &'static str>,
) -> Result<Vec<u8>> {
    let too_large = || Error::file(path, format!("is over the limit of {} MiB", limit >> 20));
    let file = File::open(path).map_err(Error::io(path))?;
    let metadata = file.metadata().map_err(Error::io(path))?;
    if metadata.is_dir() {
        return Err(Error::file(path, "is a folder, where a file is expected"));
    }
    if metadata.len() > limit {
        return Err(too_large());
    }
    // A pipe reports no length, so the read is bounded too.
    let (mut file, mut bytes) = (file.take(limit + 1), Vec::new());
    file.by_ref().take(START_BYTES).read_to_end(&mut bytes).map_err(Error::io(path))?;
    check(&bytes).map_err(|cause| Error::file(path, cause))?;
    (bytes.try_reserve_exact((metadata.len() as usize).saturating_sub(bytes.len())))
        .map_err(io::Error::from)
        .and_then(|()| file.read_to_end(&mut bytes))
        .map_err(Error::io(path))?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}
