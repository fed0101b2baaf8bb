//! The report's folder: what is written to it, and what an earlier report left there.

use std::collections::HashSet;
use std::fs::{DirEntry, File};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use opening_data::Image;
use opening_data::internal::write_bytes;

use crate::shown::{name_by_content, plain_jpeg};
use crate::{Error, Result};

/// Tells a report from a folder of the user's, in which nothing may be removed.
const MARKER: &str = ".opening-report";
const GENERATED: [&str; 4] = ["battles", "charts", "images", "tables"];

/// Room for a generator's usual JPEG, which then needs no decoding. Larger images are scaled: as
/// they are, the full benchmark's answers would fill a hundred gigabytes.
const COPIED_BYTES: usize = 512 << 10;
const LONGEST_SIDE: u16 = 768;

pub(super) struct Folder {
    root: PathBuf,
    current: Mutex<HashSet<PathBuf>>,
}

impl Folder {
    pub(super) fn claim(root: &Path) -> Result<Self> {
        // Format version 1 wrote the marker under a temporary name, which a kill could leave.
        let is_marker = |entry: &DirEntry| entry.file_name().to_string_lossy().contains(MARKER);
        let entries = Vec::from_iter(root.read_dir().into_iter().flatten().flatten());
        if !entries.is_empty() && !entries.iter().any(is_marker) {
            return Err(Error::file(root, "holds files and is not a report; use a new folder"));
        }
        // An empty file is made in one step, so nothing else can be there before it.
        let marked = std::fs::create_dir_all(root).and_then(|()| File::create(root.join(MARKER)));
        marked.map_err(Error::io(root))?;
        Ok(Self { root: root.into(), current: Mutex::default() })
    }

    /// `name` is relative, and is also the file's address in the page.
    pub(super) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.root.join(name);
        write_bytes(&path, content.as_ref())?;
        self.current().insert(path.clone());
        Ok(path)
    }

    /// The address of a copy of the image, or else why the image is unusable.
    pub(super) fn add_image(&self, image: &Image) -> Result<Result<String>> {
        let copy = || {
            let image = &image.loaded()?;
            let (name, bytes) = (name_by_content(image)?, image.bytes()?);
            let is_small = bytes.len() <= COPIED_BYTES;
            let name = format!("images/{name}{}", if is_small { "" } else { ".small.jpg" });
            let path = self.root.join(&name);
            if path.exists() {
                self.current().insert(path);
                return Ok((name, None));
            }
            Ok((name, Some(if is_small { bytes.into() } else { plain_jpeg(image, LONGEST_SIDE)? })))
        };
        Ok(match copy() {
            Ok((name, Some(bytes))) => Ok(self.write(&name, bytes).map(|_| name)?),
            other => other.map(|(name, _)| name),
        })
    }

    /// An old table must not pass for one of this report.
    pub(super) fn remove_stale(self) -> Result<()> {
        let current = self.current();
        let listings = GENERATED.iter().filter_map(|name| self.root.join(name).read_dir().ok());
        for path in listings.flatten().flatten().map(|entry| entry.path()) {
            if path.is_file() && !current.contains(&path) {
                std::fs::remove_file(&path).map_err(Error::io(&path))?;
            }
        }
        Ok(())
    }

    fn current(&self) -> MutexGuard<'_, HashSet<PathBuf>> {
        self.current.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
