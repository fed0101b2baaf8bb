//! Writing and drawing as work for the resumable loop.

use std::path::Path;
use std::sync::OnceLock;

use opening_data::internal::write_bytes;
use opening_data::{Content, Digest, Hasher, Instance, Phase};
use opening_judge::{Capacity, ErrorKind, Generator, Identity, JudgeError, Script, Stage, Usage};
use serde::{Deserialize, Serialize};

use crate::Work;
use crate::work::Stored;

/// What one answer is written from.
pub(super) struct Brief {
    input: Content,
    reference: Option<Content>,
    digest: Digest,
}

impl Brief {
    pub(super) fn new(
        instance: &Instance,
        input: Content,
        reference: Option<Content>,
    ) -> opening_data::Result<Self> {
        let mut hasher = Hasher::new("brief");
        hasher.part(&instance.id).part(input.digest()?);
        if let Some(reference) = &reference {
            hasher.part(reference.digest()?);
        }
        Ok(Self { input, reference, digest: hasher.finish() })
    }
}

pub(super) struct Writing<'a> {
    pub(super) generator: &'a dyn Generator,
    pub(super) identity: Identity,
    /// The outcome of trying the image model, which happens before the first script.
    pub(super) trial_drawing: OnceLock<Result<Usage, JudgeError>>,
}

impl Work for Writing<'_> {
    const PHASE: Phase = Phase::Writing;
    type Item = Brief;
    type Output = Script;

    fn identity(&self) -> Identity {
        self.identity.clone()
    }

    fn capacity(&self) -> Capacity {
        Capacity::new(1, self.generator.concurrency(Stage::Writing))
    }

    fn key(&self, brief: &Brief) -> Digest {
        brief.digest
    }

    fn perform(&self, briefs: &[&Brief]) -> Vec<Result<Script, JudgeError>> {
        let write = |brief: &&Brief| match self
            .trial_drawing
            .get_or_init(|| self.generator.try_drawing())
        {
            Ok(_) => self.generator.write(&brief.input, brief.reference.as_ref()),
            Err(error) => Err(JudgeError::new(ErrorKind::Fatal, error)),
        };
        briefs.iter().map(write).collect()
    }

    fn review(&self, _: &Brief, stored: Stored<Script>) -> Option<Stored<Script>> {
        stored.map_or_else(
            |failure| self.generator.review_writing(failure),
            |script| Some(Ok(script)),
        )
    }
}

/// One image to draw.
pub(super) struct ImageJob {
    pub(super) step: usize,
    prompt: String,
    /// Of its place too: two steps with one prompt still get two images.
    digest: Digest,
}

impl ImageJob {
    pub(super) fn all(instance: &Instance, script: &Script) -> Vec<Self> {
        let prompts = script.steps.iter().map(|step| step.image_prompt.clone()).enumerate();
        let job = |(step, prompt): (usize, Option<String>)| {
            let place = format!("{step} of {}", instance.id);
            let digest = Hasher::new("commission").part(place).part(prompt.as_ref()?).finish();
            Some(Self { step, prompt: prompt?, digest })
        };
        prompts.filter_map(job).collect()
    }
}

/// A drawn image. The store holds only its name, so memory does not grow with the images.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Drawn {
    pub(super) file: String,
    #[serde(default, skip_serializing_if = "Usage::is_empty")]
    pub(super) usage: Usage,
}

pub(super) struct Drawing<'a> {
    pub(super) generator: &'a dyn Generator,
    pub(super) identity: Identity,
    pub(super) folder: &'a Path,
}

impl Drawing<'_> {
    fn draw(&self, job: &ImageJob) -> Result<Drawn, JudgeError> {
        let drawing = self.generator.draw(&job.prompt)?;
        let bytes = drawing.image.bytes()?;
        let extension = drawing.image.format()?.extension();
        let file = format!("{}.{extension}", drawing.image.digest()?);
        // With the disk full, every further image would be paid for and lost.
        write_bytes(self.folder.join(&file), &bytes)
            .map_err(|e| JudgeError::new(ErrorKind::Fatal, e))?;
        Ok(Drawn { file, usage: drawing.usage })
    }
}

impl Work for Drawing<'_> {
    const PHASE: Phase = Phase::Drawing;
    type Item = ImageJob;
    type Output = Drawn;

    fn identity(&self) -> Identity {
        self.identity.clone()
    }

    fn capacity(&self) -> Capacity {
        Capacity::new(1, self.generator.concurrency(Stage::Drawing))
    }

    fn key(&self, job: &ImageJob) -> Digest {
        job.digest
    }

    fn perform(&self, jobs: &[&ImageJob]) -> Vec<Result<Drawn, JudgeError>> {
        jobs.iter().map(|job| self.draw(job)).collect()
    }

    fn review(&self, _: &ImageJob, stored: Stored<Drawn>) -> Option<Stored<Drawn>> {
        let is_intact = |drawn: &Drawn| {
            Path::new(&drawn.file).file_name().is_some_and(|name| *name == *drawn.file)
                && self.folder.join(&drawn.file).is_file()
        };
        stored.as_ref().map_or(true, is_intact).then_some(stored)
    }
}
