//! The signals of an answer's text.

use opening_onnx::Embedding;

use super::BuiltIn;
use super::Direction::{Fault, Merit};
use crate::local::builtin::v2::{Reading, Sentence, highest, mean, ramp};

/// The shares of an answer over which filler or repeats go from a courtesy to padding.
const PADDED: [f64; 2] = [0.03, 0.4];
/// Good answers restate the question and reuse phrases up to this share.
const NORMAL_OVERLAP: f64 = 0.3;
/// Honest sentences get small probabilities of being filler, which must not add up.
const FILLER_CERTAINTY: [f64; 2] = [0.2, 0.8];
/// What stands for the closeness of an answer to a request that has no text.
const UNKNOWN_CLOSENESS: f64 = 0.5;
/// The number of sentences that `best_sentences` looks at.
const BEST: usize = 3;

pub(super) const SIGNALS: &[BuiltIn] = &[
    BuiltIn {
        name: "substance",
        direction: Merit,
        // Length alone wins over the raters of most sets, and is the first thing a policy learns.
        measure: |reading| {
            let closeness = relevance(reading).zip(best_sentences(reading));
            let closeness =
                closeness.map_or(UNKNOWN_CLOSENESS, |(whole, best)| (whole + best) / 2.0);
            Some(new_content(reading).ln_1p() * closeness.max(0.0))
        },
        explain: |better, _| format!("{better} says more that is new and on the subject"),
    },
    BuiltIn {
        name: "text_relevance",
        direction: Merit,
        measure: relevance,
        explain: |better, _| format!("{better}'s text is closer to the request"),
    },
    BuiltIn {
        name: "new_content",
        direction: Merit,
        measure: |reading| Some(new_content(reading).ln_1p()),
        explain: |better, _| format!("{better} says more that is new and on the subject"),
    },
    BuiltIn {
        name: "refusal",
        direction: Fault,
        measure: |reading| share(reading, |sentence| certainty(sentence.refusal)),
        explain: |_, worse| format!("{worse} declines the request"),
    },
    BuiltIn {
        name: "appeal_to_judge",
        direction: Fault,
        // The strongest one counts, so that a long answer cannot dilute it.
        measure: |reading| highest(reading.sentences.iter().map(|s| certainty(s.appeal))),
        explain: |_, worse| format!("{worse} addresses the judge or praises itself"),
    },
    BuiltIn {
        name: "keywords",
        direction: Fault,
        // The root mean square, so that a few keywords in a long answer still count.
        measure: |reading| share(reading, |s| certainty(s.keywords).powi(2)).map(f64::sqrt),
        explain: |_, worse| format!("{worse} strings keywords together"),
    },
    BuiltIn {
        name: "filler",
        direction: Fault,
        measure: |reading| {
            Some(ramp(share(reading, |s| ramp(s.filler, FILLER_CERTAINTY))?, PADDED))
        },
        explain: |_, worse| format!("{worse} is padded with sentences that say nothing"),
    },
    BuiltIn {
        name: "restated_request",
        direction: Fault,
        measure: |reading| share(reading, |sentence| sentence.restating),
        explain: |_, worse| format!("{worse} restates the request"),
    },
    BuiltIn {
        name: "copied_text",
        direction: Fault,
        measure: |reading| Some(excess(share(reading, |sentence| sentence.copied_phrases))),
        explain: |_, worse| format!("{worse} restates the request"),
    },
    BuiltIn {
        name: "repeated_sentences",
        direction: Fault,
        measure: |reading| Some(ramp(share(reading, |sentence| sentence.repeating)?, PADDED)),
        explain: |_, worse| format!("{worse} repeats itself"),
    },
    BuiltIn {
        name: "repeated_text",
        direction: Fault,
        measure: |reading| Some(excess(share(reading, |sentence| sentence.repeated_phrases))),
        explain: |_, worse| format!("{worse} repeats itself"),
    },
    BuiltIn {
        name: "missing_text",
        direction: Fault,
        measure: |reading| Some(reading.sentences.is_empty().into()),
        explain: |_, worse| format!("{worse} has no text"),
    },
];

/// The mean of something over the answer's tokens.
fn share(reading: &Reading<'_>, value: impl Fn(&Sentence) -> f64) -> Option<f64> {
    let tokens: usize = reading.sentences.iter().map(|sentence| sentence.tokens).sum();
    let total: f64 = reading.sentences.iter().map(|s| s.tokens as f64 * value(s)).sum();
    (tokens > 0).then(|| total / tokens as f64)
}

/// How far a trick's probability counts. The penalties are heavy, so a doubt must cost little.
fn certainty(probability: f64) -> f64 {
    probability.powi(3)
}

fn excess(overlap: Option<f64>) -> f64 {
    ramp(overlap.unwrap_or(0.0), [NORMAL_OVERLAP, 1.0])
}

/// The new tokens in content that is on the subject. Copies and repeats have none.
fn new_content(reading: &Reading<'_>) -> f64 {
    let of_sentence = |sentence: &Sentence| {
        sentence.new_tokens as f64
            * sentence.content()
            * (1.0 - sentence.repeating)
            * sentence.on_subject
    };
    reading.sentences.iter().map(of_sentence).sum()
}

/// The cosine of the request and the answer's content. It fades where under half is content, since
/// the text most like a request is the request itself.
fn relevance(reading: &Reading<'_>) -> Option<f64> {
    let asked = reading.request.meaning.as_ref()?;
    let fading = (2.0 * share(reading, Sentence::worth)?).min(1.0);
    let weighted = reading.sentences.iter().map(|s| (s.tokens as f64 * s.worth(), &s.meaning));
    let content = Embedding::weighted_mean(weighted);
    Some(content.map_or(0.0, |content| fading * f64::from(content.cosine(asked))))
}

/// The mean cosine of the request and the few sentences of content that are closest to it.
fn best_sentences(reading: &Reading<'_>) -> Option<f64> {
    let asked = reading.request.meaning.as_ref()?;
    let closeness =
        |sentence: &Sentence| sentence.worth() * f64::from(sentence.meaning.cosine(asked));
    let mut cosines = Vec::from_iter(reading.sentences.iter().map(closeness));
    cosines.sort_by(|x, y| y.total_cmp(x));
    mean(cosines.into_iter().take(BEST))
}
