//! An answer as Emu3.5 saves it: a folder `ID/` of `001_text.txt`, `001_00_image.png` and so on.

use std::path::Path;

use super::steps::Steps;
use super::{AnswerRecord, Layout, Read, Unread, is_image_name};
use crate::paths::{self, Folder, strip_suffix};
use crate::{Error, Result};

pub(super) struct Emu;

/// A file of the answer. The order is that of the answer: by step, its text before its images.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Part {
    step: u64,
    /// The image's number within the step, or `None` for the text.
    image: Option<u64>,
}

impl Part {
    fn named(name: &str) -> Option<Self> {
        let (step, rest) = name.split_once('_')?;
        let step = step.parse().ok()?;
        if rest.eq_ignore_ascii_case("text.txt") {
            return Some(Self { step, image: None });
        }
        let (stem, _) = rest.rsplit_once('.').filter(|_| is_image_name(rest))?;
        Some(Self { step, image: Some(strip_suffix(stem, "_image")?.parse().ok()?) })
    }
}

/// Whether a file is the question, its reference image or the model's reasoning, which lie in the
/// folder and are no part of the answer.
pub(crate) fn is_set_aside(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let is_numbered = name.split_once('_').is_some_and(|(step, _)| step.parse::<u64>().is_ok());
    is_numbered
        && ["_question.txt", "_reference_image", "_cot.txt"].iter().any(|part| name.contains(part))
}

impl Layout for Emu {
    fn name(&self) -> &'static str {
        "Emu3.5"
    }

    fn entry_id<'a>(&self, name: &'a str, path: &Path) -> Option<&'a str> {
        let files = path.is_dir().then(|| paths::entries(path).ok())??;
        files
            .iter()
            .any(|(file, _)| Part::named(file).is_some() || is_set_aside(file))
            .then_some(name)
    }

    fn entry(&self, path: &Path, folder: &Folder) -> Result<Option<Read<AnswerRecord>>> {
        let (mut parts, mut unread) = (Vec::new(), Unread::default());
        for (name, file) in paths::entries(path)? {
            match Part::named(&name) {
                Some(part) => parts.push((part, name, file)),
                None if is_set_aside(&name) => {}
                None => unread.add(format!("the file {name:?}")),
            }
        }
        parts.sort();
        let id = path.file_name().unwrap_or_default().to_string_lossy();
        let mut steps = Steps::default();
        for (part, name, file) in parts {
            match part.image {
                Some(_) => steps.image(format!("{id}/{name}")),
                None => steps.text(folder.read_prose(&file)?.trim()),
            }
        }
        let steps = steps.finish("the answer").map_err(|cause| Error::file(path, cause))?;
        let value = AnswerRecord { steps: Some(steps), ..AnswerRecord::default() };
        Ok(Some(Read { value, layout: self.name(), unread }))
    }
}
