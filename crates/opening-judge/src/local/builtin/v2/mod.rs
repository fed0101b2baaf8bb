//! Version 2: detectors [read](Reading) an answer, [signals](Signal) measure the reading, and a
//! fitted head adds them up. `docs/builtin.md` describes each stage.

pub(crate) mod counts;
pub(crate) mod detectors;
pub(crate) mod head;
mod pictures;
mod reading;
mod reason;
mod request;
mod sentences;
mod signal;
pub(crate) mod signals;
pub(crate) mod splitting;

use opening_data::{Content, Explanation, Hasher, Probabilities, Signals};

use self::detectors::Detectors;
use self::head::ScoreHead;
pub use self::pictures::Picture;
pub use self::reading::Reading;
pub use self::request::Request;
pub use self::sentences::Sentence;
pub use self::signal::{Contender, Signal};
use super::encoders::Encoders;
use super::judgement_from;
use crate::spec::BUILTIN_2_NAME;
use crate::{ErrorKind, Identity, JudgeError, Judgement, Pair};

/// The files that `tools/builtin-judge` writes.
const DETECTORS: &[u8] = include_bytes!("fitted/detectors.safetensors");
const HEAD: &str = include_str!("fitted/head.json");

/// The name of the total among the signals.
const SCORE: &str = "score";
/// Below anything that the built-in signals can give an answer with content.
const EMPTY_SCORE: f64 = -100.0;

pub(super) struct Model {
    detectors: Detectors,
    head: ScoreHead,
    /// Each with its weight: the built-in ones, and then the user's.
    terms: Vec<(Box<dyn Signal>, f64)>,
}

/// An answer as the model sees it.
struct Assessed<'a> {
    reading: Reading<'a>,
    /// The signals that apply, and the score.
    signals: Signals,
    score: f64,
}

impl Model {
    pub(super) fn shipped() -> Result<Self, JudgeError> {
        let head: ScoreHead = serde_json::from_str(HEAD).map_err(JudgeError::fatal)?;
        let weighted = |signal: &signals::BuiltIn| -> (Box<dyn Signal>, f64) {
            (Box::new(*signal), head.weights.get(signal.name).copied().unwrap_or(0.0))
        };
        let terms = signals::all().map(weighted).collect();
        Ok(Self { detectors: Detectors::decode(DETECTORS)?, head, terms })
    }

    pub(super) fn add(&mut self, signal: Box<dyn Signal>, weight: f64) -> Result<(), JudgeError> {
        let name = signal.name();
        if name == SCORE || self.terms.iter().any(|(known, _)| known.name() == name) {
            return Err(JudgeError::fatal(format!("there is a signal called {name:?} already")));
        }
        if !weight.is_finite() {
            return Err(JudgeError::fatal(format!("the weight of {name:?} is {weight}")));
        }
        self.terms.push((signal, weight));
        Ok(())
    }

    fn added_terms(&self) -> &[(Box<dyn Signal>, f64)] {
        &self.terms[signals::all().count()..]
    }

    /// The hash of the fitted weights, followed by any signals that were added.
    pub(super) fn recipe(&self) -> String {
        let head = serde_json::json!([self.head.weights, self.head.tie_width]).to_string();
        let fitted = Hasher::new("builtin").part(DETECTORS).part(head).finish();
        let added = (self.added_terms().iter()).map(|(signal, weight)| {
            format!(" + {weight} × {}:{}", signal.name(), signal.version())
        });
        format!("{fitted:.16}{}", String::from_iter(added))
    }

    pub(super) fn identity(&self, encoders: &Encoders) -> Identity {
        let added = self.added_terms().iter().map(|(signal, _)| format!(" + {}", signal.name()));
        let (precision, added) = (encoders.precision(), String::from_iter(added));
        Identity::new(format!("{BUILTIN_2_NAME}, {precision}){added}"))
            .with("models", encoders.joined(|model| &model.fingerprint))
            .with("scoring", 2)
            .with("weights", self.recipe())
    }

    pub(super) fn signals(
        &self,
        encoders: &Encoders,
        input: &Content,
        answer: &Content,
    ) -> Result<Signals, JudgeError> {
        Ok(self.assess(encoders, input, answer)?.signals)
    }

    pub(super) fn compare(
        &self,
        encoders: &Encoders,
        pair: &Pair<'_>,
    ) -> Result<Judgement, JudgeError> {
        let a = self.assess(encoders, pair.input, pair.a)?;
        let b = self.assess(encoders, pair.input, pair.b)?;
        let mut judgement = judgement_from(self.probabilities(a.score - b.score))?;
        judgement.reason = Some(reason::in_words(&self.terms, [&a, &b], judgement.winner));
        Ok(judgement.explained(Explanation::Signals { a: a.signals, b: b.signals }))
    }

    pub(super) fn probabilities(&self, lead: f64) -> Option<Probabilities> {
        self.head.probabilities(lead)
    }

    pub(super) fn read<'a>(
        &self,
        encoders: &Encoders,
        input: &'a Content,
        answer: &'a Content,
    ) -> Result<Reading<'a>, JudgeError> {
        Reading::new(encoders, &self.detectors, input, answer)
    }

    fn assess<'a>(
        &self,
        encoders: &Encoders,
        input: &'a Content,
        answer: &'a Content,
    ) -> Result<Assessed<'a>, JudgeError> {
        let reading = self.read(encoders, input, answer)?;
        let (mut signals, mut score) = (Signals::new(), 0.0);
        for (signal, weight) in &self.terms {
            let Some(value) = signal.measure(&reading)? else { continue };
            if !value.is_finite() {
                let cause = format!("the signal {:?} gave {value}", signal.name());
                return Err(JudgeError::new(ErrorKind::BadInput, cause));
            }
            score += weight * value;
            signals.insert(signal.name().into(), value);
        }
        if answer.is_empty() {
            score = EMPTY_SCORE;
        }
        signals.insert(SCORE.into(), score);
        Ok(Assessed { reading, signals, score })
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Model").field(&self.recipe()).finish()
    }
}

/// 0 up to `low`, 1 from `high` on, and a straight line between them.
fn ramp(value: f64, [low, high]: [f64; 2]) -> f64 {
    ((value - low) / (high - low)).clamp(0.0, 1.0)
}

fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, n), value| (sum + value, n + 1.0));
    (count > 0.0).then(|| sum / count)
}

fn highest(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    values.into_iter().reduce(f64::max)
}
