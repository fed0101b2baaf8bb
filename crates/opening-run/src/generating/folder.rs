//! The `MODEL_output` folder that a generation fills.

use std::path::{Path, PathBuf};

use opening_data::internal::{read_json, write_bytes};
use opening_data::{Answer, Image, Instance, StepRecord, write_json};
use opening_judge::{Identity, Script};
use serde_json::{Value, json};

use super::{Generation, GenerationMode};
use crate::lock::Lock;
use crate::{Error, Result, Run, Shard};

/// Says how the folder's answers were made. Readers of answers pass over hidden files.
const MARKER: &str = ".generated.json";

/// Held while a generation finds out who else is at work.
const CLAIM_LOCK: &str = ".claim.lock";
/// Each generation at work holds a lock whose name starts so, and goes on with its shard.
const WORK_LOCK: &str = ".working-";

/// `None` in a dry run.
pub(super) struct AnswerFolder(Option<(PathBuf, Lock)>);

impl AnswerFolder {
    /// Refuses a folder whose answers were made in any other way: they would be overwritten, or
    /// mixed with ours under one name. So is one in which another generation is at work, unless
    /// that is another shard of the same.
    pub(super) fn claim(
        generation: &Generation<'_>,
        workers: &[Identity],
        run: &Run,
    ) -> Result<Self> {
        let path = generation.folder()?;
        let mode = match generation.mode {
            GenerationMode::ZeroShot => "zero-shot".into(),
            GenerationMode::Reference => "reference".into(),
            GenerationMode::Redraw { outputs, model } => {
                format!("redraw {}", outputs.find_model(model)?)
            }
        };
        let marker = path.join(MARKER);
        let ours = json!({"mode": mode, "workers": workers});
        let _claim = (!run.is_dry_run()).then(|| Lock::wait_for(&path, CLAIM_LOCK)).transpose()?;
        let mut files = std::fs::read_dir(&path).into_iter().flatten().flatten();
        let in_use = files.any(|file| !file.file_name().to_string_lossy().starts_with('.'));
        let found = read_json::<Value>(&marker).ok();
        if in_use && found.as_ref() != Some(&ours) {
            let cause =
                "holds answers that were made in another way; choose another name, or remove it";
            return Err(Error::Request(format!("{}: {cause}", path.display())));
        }
        if run.is_dry_run() {
            return Ok(Self(None));
        }
        let lock = lock_share(&path, run.shard(), found.as_ref() == Some(&ours))?;
        if found.as_ref() != Some(&ours) {
            write_json(marker, &ours)?;
        }
        Ok(Self(Some((path, lock))))
    }

    /// Writes the images, each with its step's place, and last the file that names them.
    pub(super) fn write(
        &self,
        instance: &Instance,
        script: &Script,
        images: &[(usize, PathBuf)],
    ) -> Result<()> {
        let Some((folder, _)) = &self.0 else { return Ok(()) };
        let steps = script.steps.iter().map(|step| StepRecord::new(&step.text, None));
        let mut steps = Vec::from_iter(steps);
        for (number, (step, source)) in images.iter().enumerate() {
            let extension = source.extension().unwrap_or_default().to_string_lossy();
            let name = format!("{}-o-{number}.{extension}", instance.id);
            let (image, target) = (Image::from_path(source), folder.join(&name));
            if Image::from_path(&target).digest().ok() != Some(image.digest()?) {
                write_bytes(target, &image.bytes()?)?;
            }
            steps[*step].image = Some(name);
        }
        Ok(Answer::write(folder.join(format!("{}.json", instance.id)), instance, &steps)?)
    }
}

/// Locks this shard's part of the folder, unless a generation at work could write the same files.
fn lock_share(folder: &Path, shard: Option<Shard>, is_same_generator: bool) -> Result<Lock> {
    let busy = || {
        let cause =
            "another process is generating these answers; wait for it or choose another name";
        Error::Request(format!("{}: {cause}", folder.display()))
    };
    let Shard { index, count } = shard.unwrap_or(Shard { index: 0, count: 1 });
    let same_count = format!("-of-{count}");
    for entry in std::fs::read_dir(folder).map_err(opening_data::Error::io(folder))?.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_sibling = is_same_generator && name.ends_with(&same_count);
        if name.starts_with(WORK_LOCK) && !is_sibling && Lock::take(folder, &name)?.is_none() {
            return Err(busy());
        }
    }
    Lock::take(folder, &format!("{WORK_LOCK}{index}{same_count}"))?.ok_or_else(busy)
}

/// Whether it names one visible file on every system, and so cannot lead out of a folder.
pub(super) fn is_file_name(name: &str) -> bool {
    let reserved = |c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c);
    (1..=200).contains(&name.len()) && !name.starts_with('.') && !name.contains(reserved)
}
