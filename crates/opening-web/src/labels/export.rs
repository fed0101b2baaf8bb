//! A folder of labels to a benchmark with a dev and a test split.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use opening_data::{Benchmark, Hasher, Instance, TaskId};
use serde::{Deserialize, Serialize};

use super::folder::Folder;
use super::{Draft, warnings};
use crate::{Error, Result};

/// How each task's instances are divided.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ExportOptions {
    /// The share that goes to the test split, from 0 to 1. The default is OpenING's 0.4.
    pub test_share: f64,
    /// The seed of the draw.
    pub seed: u64,
}

impl Default for ExportOptions {
    fn default() -> Self {
        Self { test_share: 0.4, seed: 0 }
    }
}

impl ExportOptions {
    /// Every task is tested, and has a dev instance too where it has two.
    fn tested_of(self, count: usize) -> usize {
        let nearest = (self.test_share * count as f64).round() as usize;
        let is_mixed = 0.0 < self.test_share && self.test_share < 1.0;
        if is_mixed { nearest.min(count - 1).max(1) } else { nearest }
    }
}

/// What [`export`] wrote.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Exported {
    /// Where `dev_data.jsonl`, `test_data.jsonl` and `images/` are. An empty split has no file.
    pub folder: PathBuf,
    /// The instances in the dev split.
    pub dev: usize,
    /// The instances in the test split.
    pub test: usize,
    /// The test instances whose input is also in the dev split.
    pub duplicates: Vec<String>,
}

/// Writes a folder of labels as a benchmark in `out`, which must be new or empty. Nothing is
/// written unless every instance is valid.
///
/// # Errors
///
/// Fails where an instance is not valid, `out` is not empty, or a file cannot be written.
pub fn export(
    folder: impl AsRef<Path>,
    out: impl AsRef<Path>,
    split: ExportOptions,
) -> Result<Exported> {
    export_instances(&Folder(folder.as_ref().into()), out.as_ref(), split)
}

pub(super) fn export_instances(
    folder: &Folder,
    out: &Path,
    split: ExportOptions,
) -> Result<Exported> {
    if !(0.0..=1.0).contains(&split.test_share) {
        let share = split.test_share;
        return Err(Error::Invalid(format!("the test share is {share}, not from 0 to 1")));
    }
    if out.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Error::file(out, "is not empty; export to a new folder"));
    }
    let instances = valid_instances(folder)?;
    let copy = Folder(out.into());
    let steps = instances.iter().flat_map(|instance| instance.input.iter().chain(&instance.gold));
    for written in steps.filter_map(|step| step.image.as_deref()) {
        let copied = folder.image(written).map(|image| copy.add_image(&image)).transpose()?;
        if copied.as_deref() != Some(written) {
            return Err(Error::file(folder.0.join(written), "has changed; upload it again"));
        }
    }

    let (dev, test) = divide(instances, split);
    let in_dev: HashSet<_> = dev.iter().map(warnings::input_key).collect();
    let twins = test.iter().filter(|instance| in_dev.contains(&warnings::input_key(instance)));
    let duplicates = twins.map(|instance| instance.id.clone()).collect();
    let exported = Exported { folder: out.into(), dev: dev.len(), test: test.len(), duplicates };
    for (name, instances) in [("dev_data.jsonl", dev), ("test_data.jsonl", test)] {
        if !instances.is_empty() {
            Benchmark::new(out.join(name), instances)?.write()?;
        }
    }
    Ok(exported)
}

fn valid_instances(folder: &Folder) -> Result<Vec<Instance>> {
    let instances = Vec::from_iter(folder.read_all()?.into_values());
    let problem = |instance: &Instance| {
        Some(format!(
            "{}: {}",
            instance.id,
            Draft::of(instance).validate(folder, &BTreeSet::new()).err()?
        ))
    };
    match &Vec::from_iter(instances.iter().filter_map(problem))[..] {
        [] if instances.is_empty() => Err(Error::Invalid("there is no instance to export".into())),
        // Categories get their numbers only as one benchmark.
        [] => Ok(Benchmark::new(&folder.0, instances)?.instances().to_vec()),
        [only] => Err(Error::Invalid(format!("instance {only}"))),
        [first, rest @ ..] => {
            Err(Error::Invalid(format!("instance {first} (and {} more are invalid)", rest.len())))
        }
    }
}

/// Ranked by a hash of the id, so that adding an instance moves at most one other.
fn divide(instances: Vec<Instance>, split: ExportOptions) -> (Vec<Instance>, Vec<Instance>) {
    let mut tasks: BTreeMap<TaskId, Vec<&str>> = BTreeMap::new();
    for instance in &instances {
        tasks.entry(instance.task).or_default().push(&instance.id);
    }
    let mut tested = HashSet::new();
    for mut ids in tasks.into_values() {
        let rank =
            |id: &&str| Hasher::new("split").part(split.seed.to_le_bytes()).part(id).finish();
        ids.sort_by_cached_key(rank);
        tested.extend(ids[..split.tested_of(ids.len())].iter().map(|&id| id.to_owned()));
    }
    instances.into_iter().partition(|instance| !tested.contains(&instance.id))
}
