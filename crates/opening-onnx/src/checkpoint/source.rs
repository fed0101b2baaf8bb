use std::path::{Path, PathBuf};

use crate::fetch::hub::{Repository, is_plain_name};
use crate::{Error, ModelOptions, Result};

/// Where a checkpoint's files come from: a folder, or the Hub through its cache.
pub(super) struct Source {
    pub(super) name: String,
    folder: PathBuf,
    repository: Option<Repository>,
}

impl Source {
    pub(super) fn open(name: &str) -> Result<Self> {
        let repository = (!Path::new(name).is_dir()).then(|| Repository::open(name)).transpose()?;
        let folder = repository.as_ref().map_or_else(|| name.into(), Repository::snapshot);
        Ok(Self { name: name.into(), folder, repository })
    }

    /// The first of these files that the checkpoint has. The network is asked only where the
    /// disk has none of them.
    pub(super) fn find(&self, names: &[&str], options: &ModelOptions) -> Result<Option<PathBuf>> {
        if let Some(name) = names.iter().find(|name| !is_plain_name(name)) {
            return Err(Error::checkpoint(
                &self.name,
                format!("{name:?} is not a plain file name"),
            ));
        }
        let on_disk = names.iter().find_map(|name| self.on_disk(name));
        let (None, Some(repository)) = (&on_disk, &self.repository) else { return Ok(on_disk) };
        names.iter().find_map(|name| repository.fetch(name, options).transpose()).transpose()
    }

    pub(super) fn on_disk(&self, name: &str) -> Option<PathBuf> {
        Some(self.folder.join(name)).filter(|path| path.is_file())
    }

    pub(super) fn has_weights(&self) -> bool {
        let names =
            ["model.safetensors", "model.safetensors.index.json", "adapter_model.safetensors"];
        names.iter().any(|name| self.on_disk(name).is_some())
    }

    pub(super) fn require(&self, names: &[&str], options: &ModelOptions) -> Result<PathBuf> {
        let missing = || Error::checkpoint(&self.name, format!("has no {}", names.join(" or ")));
        self.find(names, options)?.ok_or_else(missing)
    }
}
