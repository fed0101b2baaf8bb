//! The `MODEL_output` folder that a generation fills.

use std::path::PathBuf;

use opening_data::internal::{read_json, write_bytes};
use opening_data::{Answer, Image, Instance, StepRecord, write_json};
use opening_judge::{Identity, Script};
use serde_json::{Value, json};

use super::{Generation, GenerationMode};
use crate::{Error, Result};

/// Says how the folder's answers were made. Readers of answers pass over hidden files.
const MARKER: &str = ".generated.json";

/// `None` in a rehearsal.
pub(super) struct AnswerFolder(Option<PathBuf>);

impl AnswerFolder {
    /// Refuses a folder whose answers were made in any other way: they would be overwritten, or
    /// mixed with ours under one name.
    pub(super) fn claim(
        generation: &Generation<'_>,
        workers: &[Identity],
        rehearsal: bool,
    ) -> Result<Self> {
        let path = generation.folder()?;
        let mode = match generation.mode {
            GenerationMode::ZeroShot => "zero-shot".into(),
            GenerationMode::Reference => "reference".into(),
            GenerationMode::Redraw { outputs, model } => {
                format!("redraw {}", outputs.find_model(model)?)
            }
        };
        let (marker, ours) = (path.join(MARKER), json!({"mode": mode, "workers": workers}));
        let mut files = std::fs::read_dir(&path).into_iter().flatten().flatten();
        let in_use = files.any(|file| !file.file_name().to_string_lossy().starts_with('.'));
        let found = read_json::<Value>(&marker).ok();
        if in_use && found.as_ref() != Some(&ours) {
            let cause =
                "holds answers that were made in another way; choose another name, or remove it";
            return Err(Error::Request(format!("{}: {cause}", path.display())));
        }
        if !rehearsal && found.as_ref() != Some(&ours) {
            write_json(marker, &ours)?;
        }
        Ok(Self((!rehearsal).then_some(path)))
    }

    /// Writes the images, each with its step's place, and last the file that names them.
    pub(super) fn write(
        &self,
        instance: &Instance,
        script: &Script,
        images: &[(usize, PathBuf)],
    ) -> Result<()> {
        let Some(folder) = &self.0 else { return Ok(()) };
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

/// Whether it names one visible file on every system, and so cannot lead out of a folder.
pub(super) fn is_file_name(name: &str) -> bool {
    let reserved = |c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c);
    (1..=200).contains(&name.len()) && !name.starts_with('.') && !name.contains(reserved)
}
