//! What the built-in judge measures in an answer.

use std::collections::HashSet;

use opening_data::{Content, Signals};
use opening_onnx::Embedding;

use super::Encoders;
use crate::JudgeError;

/// Images this alike are one image again. Edits of a picture stay below it.
const SAME_IMAGE: f32 = 0.99;
/// The run of words that counts as a repeat.
const PHRASE_WORDS: usize = 4;

/// The measurements. One that needs text or images is `None` without them.
#[derive(Clone, Debug, Default)]
pub(super) struct Measured {
    pub(super) text_relevance: Option<f64>,
    pub(super) image_relevance: Option<f64>,
    pub(super) image_step_fit: Option<f64>,
    pub(super) image_consistency: Option<f64>,
    pub(super) copied_text: f64,
    pub(super) repeated_text: f64,
    pub(super) repeated_images: f64,
    pub(super) missing_text: bool,
    pub(super) missing_images: bool,
}

impl Measured {
    pub(super) fn of(
        encoders: &Encoders,
        input: &Content,
        answer: &Content,
    ) -> Result<Self, JudgeError> {
        let (asked, given) = (encoders.embed(input)?, encoders.embed(answer)?);
        // A repeat earns nothing, so only an image's first showing is measured.
        let mut fresh: Vec<(String, &Embedding)> = Vec::new();
        let (mut caption, mut images) = (String::new(), given.images.iter());
        for step in &answer.steps {
            // A step without text of its own illustrates the text before it.
            caption = Some(step.plain_text()).filter(|text| !text.is_empty()).unwrap_or(caption);
            if let Some(image) = step.image.as_ref().and_then(|_| images.next())
                && fresh.iter().all(|(_, earlier)| earlier.cosine(image) < SAME_IMAGE)
            {
                fresh.push((caption.clone(), image));
            }
        }
        let best_piece = |text: &str, image: &Embedding| -> Result<Option<f32>, JudgeError> {
            Ok(encoders
                .embed_caption(text)?
                .iter()
                .map(|piece| piece.cosine(image))
                .reduce(f32::max))
        };
        let (mut relevance, mut fit) = (Vec::new(), Vec::new());
        for (caption, image) in &fresh {
            relevance.extend(best_piece(&asked.text, image)?);
            fit.extend(best_piece(caption, image)?);
        }
        let sequence: Vec<_> =
            asked.images.last().into_iter().chain(fresh.iter().map(|f| f.1)).collect();
        let (copied_text, repeated_text) = copied_and_repeated(&asked.text, answer);
        Ok(Self {
            text_relevance: asked.meaning.zip(given.meaning).map(|(x, y)| x.cosine(&y).into()),
            image_relevance: mean(relevance),
            image_step_fit: mean(fit),
            image_consistency: mean(sequence.windows(2).map(|two| two[0].cosine(two[1])).collect()),
            copied_text,
            repeated_text,
            repeated_images: share(given.images.len() - fresh.len(), given.images.len()),
            missing_text: given.text.is_empty(),
            missing_images: given.images.is_empty(),
        })
    }

    pub(super) fn signals(&self) -> Signals {
        let named = [
            ("text_relevance", self.text_relevance),
            ("image_relevance", self.image_relevance),
            ("image_step_fit", self.image_step_fit),
            ("image_consistency", self.image_consistency),
            ("copied_text", Some(self.copied_text)),
            ("repeated_text", Some(self.repeated_text)),
            ("repeated_images", Some(self.repeated_images)),
            ("missing_text", Some(self.missing_text.into())),
            ("missing_images", Some(self.missing_images.into())),
            ("score", Some(self.score())),
        ];
        named.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
    }
}

fn mean(values: Vec<f32>) -> Option<f64> {
    (!values.is_empty()).then(|| f64::from(values.iter().sum::<f32>()) / values.len() as f64)
}

fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

/// The shares of the answer's phrases that stand in the input, and earlier in the answer.
fn copied_and_repeated(input: &str, answer: &Content) -> (f64, f64) {
    let input = words(input);
    let steps: Vec<Vec<String>> =
        answer.steps.iter().map(|step| words(&step.plain_text())).collect();
    let asked: HashSet<&[String]> = phrases(&input).collect();
    let given: Vec<&[String]> = steps.iter().flat_map(|words| phrases(words)).collect();
    let copied = given.iter().filter(|phrase| asked.contains(*phrase)).count();
    let repeated = given.len() - HashSet::<_>::from_iter(&given).len();
    (share(copied, given.len()), share(repeated, given.len()))
}

fn words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// A text too short for a phrase is one phrase.
fn phrases(words: &[String]) -> impl Iterator<Item = &[String]> {
    words.windows(words.len().clamp(1, PHRASE_WORDS))
}
