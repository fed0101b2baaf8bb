//! Version 1, which is frozen: stored runs and trained judges depend on its every bit.

mod score;
mod signals;

use opening_data::{Content, Explanation, Signals};

use self::signals::Measured;
use super::Encoders;
use crate::spec::BUILTIN_1_NAME;
use crate::{ErrorKind, Identity, JudgeError, Judgement, Pair};

pub(super) fn identity(encoders: &Encoders) -> Identity {
    Identity::new(format!("{BUILTIN_1_NAME}, {})", encoders.precision()))
        .with("models", encoders.joined(|model| &model.fingerprint))
        .with("scoring", score::VERSION)
}

pub(super) fn signals(
    encoders: &Encoders,
    input: &Content,
    answer: &Content,
) -> Result<Signals, JudgeError> {
    Ok(Measured::of(encoders, input, answer)?.signals())
}

pub(super) fn compare(encoders: &Encoders, pair: &Pair<'_>) -> Result<Judgement, JudgeError> {
    let a = Measured::of(encoders, pair.input, pair.a)?;
    let b = Measured::of(encoders, pair.input, pair.b)?;
    let probabilities = score::probabilities(a.score(), b.score())
        .ok_or_else(|| JudgeError::new(ErrorKind::BadInput, "a score is not a number"))?;
    let explanation = Explanation::Signals { a: a.signals(), b: b.signals() };
    Ok(Judgement::from(probabilities).explained(explanation))
}
