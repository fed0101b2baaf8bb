use opening_data::{Content, Image};
use serde::{Deserialize, Serialize};

use crate::{Identity, JudgeError, Usage};

/// One half of a [`Generator`]'s work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Writing the steps.
    Writing,
    /// Drawing their images.
    Drawing,
}

/// An answer before its images are drawn.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Script {
    /// The steps in order.
    pub steps: Vec<ScriptStep>,
    /// What it cost, if a hosted model wrote it.
    #[serde(default, skip_serializing_if = "Usage::is_empty")]
    pub usage: Usage,
}

/// One step of a [`Script`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ScriptStep {
    /// What the reader reads.
    pub text: String,
    /// What the image after it is to show, if the step has one.
    pub image_prompt: Option<String>,
}

impl ScriptStep {
    /// Some text, and what the image after it is to show.
    pub fn new(text: impl Into<String>, image_prompt: Option<String>) -> Self {
        Self { text: text.into(), image_prompt }
    }
}

impl FromIterator<ScriptStep> for Script {
    fn from_iter<I: IntoIterator<Item = ScriptStep>>(steps: I) -> Self {
        Self { steps: steps.into_iter().collect(), usage: Usage::default() }
    }
}

/// One drawn image.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Drawing {
    /// The image.
    pub image: Image,
    /// What it cost, if a hosted model drew it.
    pub usage: Usage,
}

impl From<Image> for Drawing {
    fn from(image: Image) -> Self {
        Self { image, usage: Usage::default() }
    }
}

/// Answers a question in two stages: it writes the steps, then draws each step's image. A run
/// keeps every script and every image as it arrives, so a failure costs only itself.
pub trait Generator: Send + Sync {
    /// All that can change the results of a stage, or `None` where the generator lacks that stage.
    /// Without drawing it gives text alone; without writing it can only redraw.
    fn identity(&self, stage: Stage) -> Option<Identity>;

    /// Writes an answer to `input`, in the light of a reference answer if there is one.
    ///
    /// # Errors
    ///
    /// Fails where the model gives no usable script.
    fn write(&self, input: &Content, reference: Option<&Content>) -> Result<Script, JudgeError>;

    /// Draws one image.
    ///
    /// # Errors
    ///
    /// Fails where the model gives no usable image.
    fn draw(&self, prompt: &str) -> Result<Drawing, JudgeError>;

    /// Makes sure that images can be drawn, and returns what that cost. A run calls it before the
    /// first script that it pays for.
    ///
    /// # Errors
    ///
    /// Fails where the image model cannot be used.
    fn try_drawing(&self) -> Result<Usage, JudgeError> {
        Ok(Usage::default())
    }

    /// As [`Judge::review`](crate::Judge::review), for a script that failed.
    fn review_writing(&self, failure: JudgeError) -> Option<Result<Script, JudgeError>> {
        Some(Err(failure))
    }

    /// How many calls of a stage may run at once.
    fn concurrency(&self, _stage: Stage) -> usize {
        1
    }
}
