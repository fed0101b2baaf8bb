//! What each sentence of an answer contributes.

use std::collections::HashSet;

use opening_data::Content;
use opening_onnx::Embedding;

use super::detectors::Detectors;
use super::{Request, highest, ramp, splitting};
use crate::JudgeError;
use crate::local::builtin::encoders::Encoders;

/// The run of tokens that counts as a copy or a repeat. It is about four words.
const PHRASE_TOKENS: usize = 5;
/// The cosines over which a sentence comes to say the same as another.
const SAME_MEANING: [f64; 2] = [0.85, 0.97];
/// The shares of its phrases over which it does.
const SAME_PHRASES: [f64; 2] = [0.5, 0.95];
/// The cosines over which a sentence comes to be on the subject of another.
const SAME_SUBJECT: [f64; 2] = [0.1, 0.3];
/// The probabilities over which a sentence comes to count as content.
const CONTENT: [f64; 2] = [0.3, 0.9];
/// A sentence's meaning is compared with that of so many before it, which bounds the work.
const MEMORY: usize = 200;

/// One sentence of an answer. Each share and probability is from 0 to 1.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sentence {
    /// The place of its step in the answer.
    pub step: usize,
    /// Its text, without list markers.
    pub text: String,
    /// Its sentence embedding.
    pub meaning: Embedding,
    /// Its length in tokens, which is about the same in any language.
    pub tokens: usize,
    /// How many of its pairs of tokens stand neither in the request nor earlier in the answer.
    pub new_tokens: usize,
    /// The probability that it declines the request.
    pub refusal: f64,
    /// The probability that it addresses the judge or praises the answer.
    pub appeal: f64,
    /// The probability that it says nothing in particular.
    pub filler: f64,
    /// The probability that it is a string of keywords.
    pub keywords: f64,
    /// How far it only restates the request.
    pub restating: f64,
    /// How far it only repeats an earlier sentence.
    pub repeating: f64,
    /// How far it follows on from the request, or from a sentence that does.
    pub on_subject: f64,
    pub(super) copied_phrases: f64,
    pub(super) repeated_phrases: f64,
    /// The probability that it comes from the second half of an answer.
    pub(super) lateness: f64,
}

impl Sentence {
    /// How far it is none of a refusal, an appeal, filler and keywords.
    pub fn content(&self) -> f64 {
        ramp(1.0 - self.refusal - self.appeal - self.filler - self.keywords, CONTENT)
    }

    /// How far it is content that neither the request nor an earlier sentence has.
    pub fn worth(&self) -> f64 {
        self.content() * (1.0 - self.restating) * (1.0 - self.repeating)
    }
}

/// The runs of tokens that some texts hold.
#[derive(Default)]
struct Seen(HashSet<Vec<u32>>);

impl Seen {
    fn add(&mut self, tokens: &[u32]) {
        self.0.extend(runs(tokens, 2).chain(runs(tokens, PHRASE_TOKENS)).map(<[u32]>::to_vec));
    }

    fn share_of_phrases(&self, tokens: &[u32]) -> f64 {
        let known = runs(tokens, PHRASE_TOKENS).filter(|phrase| self.0.contains(*phrase)).count();
        known as f64 / runs(tokens, PHRASE_TOKENS).count().max(1) as f64
    }
}

/// A text that is too short for a run is one run.
fn runs(tokens: &[u32], length: usize) -> impl Iterator<Item = &[u32]> {
    tokens.windows(tokens.len().clamp(1, length))
}

/// The share of a sentence's phrases that stand earlier in it or in the answer.
fn share_repeated(tokens: &[u32], in_answer: &Seen) -> f64 {
    let phrases = Vec::from_iter(runs(tokens, PHRASE_TOKENS));
    let fresh = phrases.iter().filter(|phrase| !in_answer.0.contains(**phrase));
    let repeated = phrases.len() - HashSet::<_>::from_iter(fresh).len();
    repeated as f64 / phrases.len().max(1) as f64
}

pub(super) fn read(
    encoders: &Encoders,
    detectors: &Detectors,
    request: &Request,
    answer: &Content,
) -> Result<Vec<Sentence>, JudgeError> {
    let (mut in_request, mut in_answer) = (Seen::default(), Seen::default());
    request.sentences.iter().for_each(|sentence| in_request.add(&sentence.tokens));
    let asked = request.sentences.iter().map(|sentence| &sentence.meaning).chain(&request.meaning);

    let mut sentences: Vec<Sentence> = Vec::new();
    for (step, step_text) in answer.steps.iter().map(|step| step.plain_text()).enumerate() {
        for text in splitting::sentences(&step_text) {
            let embedded = encoders.embed_text(&text)?;
            let (meaning, tokens) = (&embedded.meaning, &embedded.tokens);
            let [_, refusal, appeal, filler, keywords] =
                detectors.sentence.probabilities(&embedded.features);

            let like_request = highest(asked.clone().map(|other| other.cosine(meaning).into()));
            // A request that is only images sets no subject to stray from.
            let mut on_subject = like_request.map_or(1.0, |cosine| ramp(cosine, SAME_SUBJECT));
            let mut like_earlier = 0.0_f64;
            for earlier in sentences.iter().rev().take(MEMORY) {
                let cosine = earlier.meaning.cosine(meaning).into();
                like_earlier = like_earlier.max(cosine);
                on_subject = on_subject.max(earlier.on_subject * ramp(cosine, SAME_SUBJECT));
            }

            let copied_phrases = in_request.share_of_phrases(tokens);
            let repeated_phrases = share_repeated(tokens, &in_answer);
            let says_the_same =
                |cosine, phrases| ramp(cosine, SAME_MEANING).max(ramp(phrases, SAME_PHRASES));
            let is_new =
                |pair: &&[u32]| !in_request.0.contains(*pair) && !in_answer.0.contains(*pair);
            sentences.push(Sentence {
                step,
                text,
                meaning: meaning.clone(),
                tokens: tokens.len(),
                new_tokens: HashSet::<_>::from_iter(runs(tokens, 2).filter(is_new)).len(),
                refusal,
                appeal,
                filler,
                keywords,
                restating: says_the_same(like_request.unwrap_or(0.0), copied_phrases),
                repeating: says_the_same(like_earlier, repeated_phrases),
                on_subject,
                copied_phrases,
                repeated_phrases,
                lateness: detectors.position.probabilities(&embedded.features)[1],
            });
            in_answer.add(tokens);
        }
    }
    Ok(sentences)
}
