//! All that signals are measured from.

use opening_data::Content;
use opening_onnx::Embedding;

use super::detectors::Detectors;
use super::{Picture, Request, Sentence, pictures, sentences};
use crate::JudgeError;
use crate::local::builtin::encoders::Encoders;

/// A step with this many new tokens of content is a whole step.
const STEP_TOKENS: f64 = 4.0;

/// One answer as the built-in judge has read it, for a [`Signal`](super::Signal) to measure.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading<'a> {
    /// The question.
    pub input: &'a Content,
    /// The answer.
    pub answer: &'a Content,
    /// What the question asks for.
    pub request: Request,
    /// The answer's sentences, in order.
    pub sentences: Vec<Sentence>,
    /// The answer's images, in order.
    pub pictures: Vec<Picture>,
    /// The question's last image, where the answer has one to follow it.
    pub(super) last_input_image: Option<Embedding>,
}

impl<'a> Reading<'a> {
    #[doc(hidden)]
    pub fn new(
        encoders: &Encoders,
        detectors: &Detectors,
        input: &'a Content,
        answer: &'a Content,
    ) -> Result<Self, JudgeError> {
        let request = Request::new(encoders, detectors, input)?;
        let sentences = sentences::read(encoders, detectors, &request, answer)?;
        let pictures = pictures::read(encoders, detectors, &request, &sentences, answer)?;
        let last_input_image = encoders.embed_images(input.images().last())?.pop();
        Ok(Self { input, answer, request, sentences, pictures, last_input_image })
    }

    /// The sentences of each step that has any.
    pub fn sentences_by_step(&self) -> impl Iterator<Item = &[Sentence]> {
        self.sentences.chunk_by(|x, y| x.step == y.step)
    }

    /// How many usable and different images the answer has.
    pub fn usable_pictures(&self) -> f64 {
        self.pictures.iter().map(|picture| picture.worth).sum()
    }

    /// How many steps have new content or a usable image.
    pub fn steps(&self) -> f64 {
        self.sentences_by_step().map(fullness).sum::<f64>().max(self.usable_pictures())
    }

    /// How many of the parts that a request can count the answer has. They are its steps; but where
    /// no images are asked for, nothing divides an answer into steps, so its sentences count.
    pub fn parts(&self) -> f64 {
        let sentences = self.sentences.chunks(1).map(fullness).sum::<f64>().max(self.steps());
        self.request.wants_images * self.steps() + (1.0 - self.request.wants_images) * sentences
    }
}

/// From 0 to 1, how far some sentences make a whole step.
fn fullness(sentences: &[Sentence]) -> f64 {
    let content = sentences.iter().map(|s| s.worth() * s.new_tokens as f64).sum::<f64>();
    (content / STEP_TOKENS).min(1.0)
}
