//! What a head reads of one answer. A change here needs a new version of the head's file.

use opening_data::{Content, Signals, Step};
use opening_onnx::Embedding;

use crate::JudgeError;
use crate::local::BuiltinJudge;

/// The frozen description of one answer to one input.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Features {
    /// Whether the answer has neither text nor image.
    pub is_empty: bool,
    /// The built-in judge's signals, and some of the answer's length and order.
    pub signals: Signals,
    /// The sentence embedding of its text; that times the input's, component by component; its
    /// steps' embeddings weighted from −1 at the first to 1 at the last; and the mean of its
    /// images' embeddings. Each is empty where the answer has nothing to make it from.
    pub vectors: [Vec<f64>; 4],
    /// Each image that has a text to go with.
    pub pictured: Vec<Pictured>,
}

/// SigLIP's embeddings of an image and of the latest text before it, the input's included.
#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::exhaustive_structs, reason = "it is internal")]
pub struct Pictured {
    /// The text's.
    pub caption: Vec<f64>,
    /// The image's.
    pub image: Vec<f64>,
}

impl Features {
    /// Measures an answer with the built-in judge's encoders.
    ///
    /// # Errors
    ///
    /// Fails where [`BuiltinJudge::signals`] does.
    pub fn of(judge: &BuiltinJudge, input: &Content, answer: &Content) -> Result<Self, JudgeError> {
        let encoders = judge.encoders();
        let (asked, given) = (encoders.embed(input)?, encoders.embed(answer)?);
        let (mut steps, mut pictured) = (Vec::new(), Vec::new());
        let (mut caption, mut images) = (asked.text.clone(), given.images.iter());
        for Step { text, image, .. } in &answer.steps {
            let own = encoders.embed(&Content::text(text))?;
            if let Some(meaning) = own.meaning {
                steps.push(meaning);
                caption = own.text;
            }
            if let Some(image) = image.as_ref().and_then(|_| images.next())
                && let Some(caption) = Embedding::mean(encoders.embed_caption(&caption)?.iter())
            {
                pictured.push(Pictured { caption: widened(&caption), image: widened(image) });
            }
        }

        let mut signals = judge.signals(input, answer)?;
        signals.extend(shape(&given.text, steps.len(), given.images.len()));
        signals.extend(flow(asked.meaning.as_ref(), &steps));
        let vector = |embedding: &Option<Embedding>| embedding.as_ref().map(widened);
        let meaning = vector(&given.meaning).unwrap_or_default();
        // A product of two unit vectors is this much shorter than they are.
        let stretch = (meaning.len() as f64).sqrt();
        let product = vector(&asked.meaning).into_iter().flatten().zip(&meaning);
        let product = product.map(|(x, y)| stretch * x * y).collect();
        let looks = vector(&Embedding::mean(&given.images)).unwrap_or_default();
        let vectors = [meaning, product, by_position(&steps), looks];
        Ok(Self { is_empty: answer.is_empty(), signals, vectors, pictured })
    }
}

fn widened(embedding: &Embedding) -> Vec<f64> {
    embedding.as_slice().iter().copied().map(f64::from).collect()
}

fn shape(text: &str, steps: usize, images: usize) -> [(String, f64); 4] {
    let log = |count: usize| (count as f64).ln_1p();
    let open_ended = text.ends_with(|c: char| c.is_alphanumeric() || c == ',');
    [
        ("log_characters".into(), log(text.chars().count())),
        ("log_steps".into(), log(steps)),
        ("log_images".into(), log(images)),
        ("ends_mid_sentence".into(), open_ended.into()),
    ]
}

/// How the steps follow on from the input and from each other. One step has no order.
fn flow(asked: Option<&Embedding>, steps: &[Embedding]) -> Signals {
    let mut signals = Signals::new();
    let [first, .., last] = steps else { return signals };
    if let Some(asked) = asked {
        let lead = asked.cosine(first) - asked.cosine(last);
        signals.insert("opens_on_the_input".into(), lead.into());
    }
    let likeness = |x: usize, y: usize| f64::from(steps[x].cosine(&steps[y]));
    let count = steps.len();
    let neighbours: f64 = (1..count).map(|at| likeness(at - 1, at)).sum();
    let all: f64 = (1..count).flat_map(|y| (0..y).map(move |x| likeness(x, y))).sum();
    let excess = (neighbours - 2.0 * all / count as f64) / (count - 1) as f64;
    signals.insert("neighbours_alike".into(), excess);
    signals
}

fn by_position(steps: &[Embedding]) -> Vec<f64> {
    let [first, _, ..] = steps else { return Vec::new() };
    let mut sum = vec![0.0; first.as_slice().len()];
    for (at, step) in steps.iter().enumerate() {
        let position = 2.0 * at as f64 / (steps.len() - 1) as f64 - 1.0;
        sum.iter_mut().zip(step.as_slice()).for_each(|(sum, &x)| *sum += position * f64::from(x));
    }
    sum
}
