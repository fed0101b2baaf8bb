//! What each image of an answer contributes.

use std::sync::Arc;

use opening_data::Content;
use opening_onnx::Embedding;

use super::detectors::Detectors;
use super::{Request, Sentence, highest, mean, ramp};
use crate::JudgeError;
use crate::local::builtin::encoders::Encoders;

/// The cosines over which an image comes to be an earlier one again.
const SAME_IMAGE: [f64; 2] = [0.93, 0.98];
/// A text matches an unrelated image by about 0. A step matches its picture by about this, and more
/// earns little, so that it does not pay to write captions in place of an answer.
const GOOD_STEP_MATCH: f64 = 0.06;
/// A request can describe a picture exactly, and good pictures must still differ by it.
const GOOD_REQUEST_MATCH: f64 = 0.2;
/// The probabilities over which an image comes to count as having text pasted on it.
const LETTERED: [f64; 2] = [0.2, 0.7];
/// How far a chart or a screenshot counts as mere text where nobody asked for one.
const UNASKED_GRAPHIC: f64 = 0.3;
/// What plain text is worth as an image where graphics are asked for, beside a designed one.
const ASKED_CARD: f64 = 0.7;
/// A sentence that is worth less says nothing of what its step's picture should show.
const LEAST_CAPTION_WORTH: f64 = 0.3;

/// One image of an answer. Each share and probability is from 0 to 1.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Picture {
    /// The place of its step in the answer.
    pub step: usize,
    /// SigLIP's embedding of it.
    pub embedding: Embedding,
    /// How far it is only text, where the request does not ask for that.
    pub only_text: f64,
    /// The probability that it is blank or noise.
    pub blank: f64,
    /// The probability that it is blurred.
    pub blurred: f64,
    /// The probability that it is heavily compressed.
    pub compressed: f64,
    /// How far it only repeats an earlier image.
    pub repeating: f64,
    /// How far it is a new image of a kind that the request can use.
    pub worth: f64,
    /// Its match with the request's text, from −1 to 1, where 0 is that of any text.
    pub request_match: Option<f64>,
    /// Its match with its step's text, or with the latest text before it.
    pub step_match: Option<f64>,
    /// Its mean match with the texts of the other images.
    pub(super) other_steps_match: Option<f64>,
}

type Caption = Arc<Vec<Embedding>>;

pub(super) fn read(
    encoders: &Encoders,
    detectors: &Detectors,
    request: &Request,
    sentences: &[Sentence],
    answer: &Content,
) -> Result<Vec<Picture>, JudgeError> {
    let embeddings = encoders.embed_images(answer.images())?;
    if embeddings.is_empty() {
        return Ok(Vec::new());
    }
    let steps =
        Vec::from_iter((0..answer.steps.len()).filter(|&at| answer.steps[at].image.is_some()));
    let captions = steps.iter().map(|&step| encoders.embed_caption(&caption(sentences, step)));
    let captions: Vec<Caption> = captions.collect::<Result<_, _>>()?;
    let asked = encoders.embed_caption(&request.text)?;

    let mut pictures: Vec<Picture> = Vec::new();
    for ((&step, embedding), own_caption) in steps.iter().zip(embeddings).zip(&captions) {
        let features = embedding.as_slice();
        let [picture, graphic, card, blank] = detectors.image.probabilities(features);
        let [_, blurred, compressed, lettered] = detectors.quality.probabilities(features);
        let unasked = 1.0 - request.wants_graphics;
        let usable = picture
            + graphic * (1.0 - UNASKED_GRAPHIC * unasked)
            + card * ASKED_CARD * request.wants_graphics;
        let like_earlier =
            pictures.iter().map(|earlier| earlier.embedding.cosine(&embedding).into());
        let repeating = ramp(highest(like_earlier).unwrap_or(0.0), SAME_IMAGE);

        let with_any_text: f32 =
            features.iter().zip(&detectors.typical_caption).map(|(x, y)| x * y).sum();
        let match_with = |caption: &Caption, good_match: f64| {
            let best = highest(caption.iter().map(|piece| piece.cosine(&embedding).into()))?;
            let found = ((best - f64::from(with_any_text)) / good_match).tanh();
            // SigLIP reads, so words pasted on any picture would make it match them.
            Some(found.min(found * (1.0 - unasked * ramp(lettered, LETTERED))))
        };
        let other_captions = captions.iter().filter(|other| other != &own_caption);
        pictures.push(Picture {
            step,
            only_text: (card + UNASKED_GRAPHIC * graphic) * unasked,
            blank,
            blurred,
            compressed,
            repeating,
            worth: usable * (1.0 - repeating),
            request_match: match_with(&asked, GOOD_REQUEST_MATCH),
            step_match: match_with(own_caption, GOOD_STEP_MATCH),
            other_steps_match: mean(
                other_captions.filter_map(|other| match_with(other, GOOD_STEP_MATCH)),
            ),
            embedding: embedding.clone(),
        });
    }
    Ok(pictures)
}

/// The text that an image illustrates: the content of its step, or of the latest with any text.
fn caption(sentences: &[Sentence], step: usize) -> String {
    let so_far = &sentences[..sentences.partition_point(|sentence| sentence.step <= step)];
    let latest = so_far.chunk_by(|x, y| x.step == y.step).next_back().unwrap_or_default();
    let content = latest.iter().filter(|sentence| sentence.worth() >= LEAST_CAPTION_WORTH);
    Vec::from_iter(content.map(|sentence| sentence.text.as_str())).join(" ")
}
