//! What a request asks for.

use std::sync::Arc;

use opening_data::Content;
use opening_onnx::Embedding;

use super::detectors::Detectors;
use super::{counts, ramp, splitting};
use crate::JudgeError;
use crate::local::builtin::encoders::{EmbeddedText, Encoders};

/// The probabilities over which a sentence comes to ask for images. They are low, since many
/// requests only imply pictures, and to punish wanted ones is the worse error.
const IMAGES_CERTAINTY: [f64; 2] = [0.05, 0.35];
/// The shares of that probability over which the images come to be graphics.
const GRAPHICS_SHARE: [f64; 2] = [0.4, 0.75];
/// Of a request that is full of figures, only so many are looked at.
const MOST_NUMBERS: usize = 12;
/// Where a request names no number, it is taken to want no more parts than this.
const ENOUGH_PARTS: usize = 10;

/// What the built-in judge takes a request to ask for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// Its text, as sentences with one space between them.
    pub text: String,
    /// The sentence embedding of that text, if there is any.
    pub meaning: Option<Embedding>,
    /// From 0 to 1, whether it asks for images of any kind.
    pub wants_images: f64,
    /// From 0 to 1, whether it asks for images that hold text, such as charts or interfaces.
    pub wants_graphics: f64,
    /// How many pages, steps or other parts it asks for, if it says.
    pub parts: Option<usize>,
    pub(super) sentences: Vec<Arc<EmbeddedText>>,
}

impl Request {
    pub(super) fn new(
        encoders: &Encoders,
        detectors: &Detectors,
        input: &Content,
    ) -> Result<Self, JudgeError> {
        let texts = input.steps.iter().flat_map(|step| splitting::sentences(&step.plain_text()));
        let texts = Vec::from_iter(texts);
        let sentences = texts.iter().map(|text| encoders.embed_text(text));
        let sentences = sentences.collect::<Result<Vec<_>, _>>()?;

        let (mut wants_images, mut wants_graphics) = (0.0_f64, 0.0_f64);
        for sentence in &sentences {
            let [_, pictures, graphics] = detectors.request.probabilities(&sentence.features);
            let asks_for_images = ramp(pictures + graphics, IMAGES_CERTAINTY);
            let as_graphics = ramp(graphics / (pictures + graphics), GRAPHICS_SHARE);
            wants_images = wants_images.max(asks_for_images);
            wants_graphics = wants_graphics.max(asks_for_images * as_graphics);
        }

        let mut parts = None;
        let numbers = texts.iter().flat_map(|text| counts::candidates(text));
        for (number, phrase) in numbers.take(MOST_NUMBERS) {
            let [other, of_parts] =
                detectors.count.probabilities(&encoders.embed_text(&phrase)?.features);
            if of_parts > other {
                parts = Some(number);
                break;
            }
        }

        let text = texts.join(" ");
        let whole = (!text.is_empty()).then(|| encoders.embed_text(&text)).transpose()?;
        let meaning = whole.map(|whole| whole.meaning.clone());
        Ok(Self { text, meaning, wants_images, wants_graphics, parts, sentences })
    }

    /// The number of steps or pictures past which more earn nothing.
    pub(super) fn enough_parts(&self) -> f64 {
        self.parts.unwrap_or(ENOUGH_PARTS) as f64
    }
}
