//! Where a folder of labels keeps its instances and images.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use opening_data::internal::write_bytes;
use opening_data::{Benchmark, Image, Instance, StepRecord, write_json};

use crate::shown::{is_name_by_content, name_by_content};
use crate::{Error, Result};

const IMAGES: &str = "./images/";
const DELETED: &str = "deleted";

/// By id.
pub(super) type Instances = BTreeMap<String, Instance>;

#[derive(Debug)]
pub(crate) struct Folder(pub(super) PathBuf);

impl Folder {
    fn ids(&self) -> Result<Vec<String>> {
        let mut ids = Vec::new();
        for entry in std::fs::read_dir(&self.0).map_err(Error::io(&self.0))? {
            let name = entry.map_err(Error::io(&self.0))?.file_name();
            let id = name.to_str().and_then(|name| name.strip_suffix(".json"));
            ids.extend(id.filter(|id| !id.starts_with('.')).map(String::from));
        }
        Ok(ids)
    }

    pub(super) fn read_all(&self) -> Result<Instances> {
        self.ids()?.into_iter().map(|id| self.read(&id).map(|instance| (id, instance))).collect()
    }

    /// Where deleted and moved instances are.
    pub(super) fn bin(&self) -> Self {
        Self(self.0.join(DELETED))
    }

    /// The instances of the bin that could be restored, which a file that cannot be read could not.
    pub(super) fn read_deleted(&self) -> Result<Vec<Instance>> {
        let bin = self.bin();
        let mut ids = if bin.0.exists() { bin.ids()? } else { Vec::new() };
        ids.sort();
        Ok(ids.iter().filter_map(|id| bin.read(id).ok()).collect())
    }

    pub(super) fn read(&self, id: &str) -> Result<Instance> {
        let file = self.file(id)?;
        if !file.is_file() {
            return Err(Error::UnknownInstance(id.into()));
        }
        match Benchmark::read(&file)?.instances() {
            [instance] if instance.id == id => Ok(instance.clone()),
            _ => Err(Error::file(file, "must hold one instance, whose id is the file's name")),
        }
    }

    pub(super) fn write(&self, instance: &Instance) -> Result<()> {
        Ok(write_json(self.file(&instance.id)?, instance)?)
    }

    /// Moves an instance out of the way, where it can be had back and keeps its id taken.
    pub(super) fn retire(&self, id: &str) -> Result<()> {
        let (from, bin) = (self.file(id)?, self.bin().0);
        std::fs::create_dir_all(&bin).map_err(Error::io(&bin))?;
        std::fs::rename(&from, bin.join(format!("{id}.json"))).map_err(Error::io(&from))
    }

    pub(super) fn has_used(&self, id: &str) -> bool {
        let name = format!("{id}.json");
        self.0.join(&name).exists() || self.bin().0.join(name).exists()
    }

    fn file(&self, id: &str) -> Result<PathBuf> {
        let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.');
        if id.starts_with('.') || !id.chars().all(is_plain) {
            return Err(Error::Invalid(format!("the id {id:?} cannot be a file's name")));
        }
        Ok(self.0.join(format!("{id}.json")))
    }

    /// Keeps the image as it is, and returns the path for its step. Equal images get equal paths.
    pub(crate) fn add_image(&self, image: &Image) -> Result<String> {
        let written = format!("{IMAGES}{}", name_by_content(image)?);
        if self.image(&written).is_none() {
            write_bytes(self.0.join(&written), &image.bytes()?)?;
        }
        Ok(written)
    }

    /// The paths in an instance that lead to no image of this folder.
    pub(super) fn missing_images(&self, instance: &Instance) -> BTreeSet<String> {
        let paths =
            instance.input.iter().chain(&instance.gold).filter_map(|step| step.image.as_ref());
        paths.filter(|path| self.image(path).is_none()).cloned().collect()
    }

    /// The image that [`add_image`](Self::add_image) gave this path.
    pub(crate) fn image(&self, written: &str) -> Option<Image> {
        let path = self.0.join(written);
        let is_ours = written.strip_prefix(IMAGES).is_some_and(is_name_by_content)
            && path.symlink_metadata().is_ok_and(|metadata| metadata.is_file());
        is_ours.then(|| Image::from_path(path))
    }
}

/// Copies a benchmark's instances and images into a folder of labels that has no instance yet.
///
/// Returns how many images were not on disk. Their steps keep the path, and must be mended before
/// an export.
///
/// # Errors
///
/// Fails where the folder has instances already, or a file cannot be written.
pub fn import(benchmark: &Benchmark, folder: impl AsRef<Path>) -> Result<usize> {
    let folder = Folder(folder.as_ref().into());
    if folder.0.exists() && !folder.read_all()?.is_empty() {
        return Err(Error::file(folder.0, "already holds instances; import into a new folder"));
    }
    let mut missing = 0;
    let mut instances = benchmark.instances().to_vec();
    for instance in &mut instances {
        folder.file(&instance.id)?;
        let (input, gold) = (benchmark.input(instance)?, benchmark.gold(instance)?);
        missing += input.missing_images.len() + gold.missing_images.len();
        let found = input.content.steps.iter().chain(&gold.content.steps);
        let records = instance.input.iter_mut().chain(&mut instance.gold);
        for (StepRecord { image: path, .. }, step) in records.zip(found) {
            if let Some(image) = &step.image {
                *path = Some(folder.add_image(image)?);
            }
        }
    }
    // Last, so that an import that fails on a bad image can be run again.
    instances.iter().try_for_each(|instance| folder.write(instance))?;
    Ok(missing)
}
