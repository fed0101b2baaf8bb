//! Atomic replacement of files: a reader sees the old file or the new one, never a part.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use serde::Serialize;

use crate::{Error, Result};

/// Replaces the file with `bytes`, making its folder if need be.
///
/// # Errors
///
/// Fails where the file cannot be written, and leaves any earlier one as it was.
pub fn write_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    replace(path.as_ref(), |out| out.write_all(bytes))
}

/// Replaces the file with indented JSON, as the reference scripts read it.
///
/// # Errors
///
/// Fails where the file cannot be written, and leaves any earlier one as it was.
pub fn write_json<T: Serialize + ?Sized>(path: impl AsRef<Path>, value: &T) -> Result<()> {
    replace(path.as_ref(), |out| {
        serde_json::to_writer_pretty(&mut *out, value)?;
        out.write_all(b"\n")
    })
}

/// Replaces the file with one JSON record a line.
///
/// # Errors
///
/// Fails where the file cannot be written, and leaves any earlier one as it was.
pub fn write_json_lines<T: Serialize>(
    path: impl AsRef<Path>,
    records: impl IntoIterator<Item = T>,
) -> Result<()> {
    replace(path.as_ref(), |out| {
        records.into_iter().try_for_each(|record| {
            serde_json::to_writer(&mut *out, &record)?;
            out.write_all(b"\n")
        })
    })
}

fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    // Renaming over a device or a pipe would destroy it.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(Error::file(path, "exists and is not a regular file"));
    }
    let write = || {
        if let Some(folder) = path.parent() {
            std::fs::create_dir_all(folder)?;
        }
        let mut out = BufWriter::new(AtomicWriteFile::open(path)?);
        fill(&mut out)?;
        out.into_inner().map_err(io::IntoInnerError::into_error)?.commit()
    };
    write().map_err(Error::io(path))
}
