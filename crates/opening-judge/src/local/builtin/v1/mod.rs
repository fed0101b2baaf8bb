//! Version 1, which is frozen: stored runs and trained judges depend on its every bit.

mod score;
mod signals;

use opening_data::{Content, Explanation, Signals};

pub(super) use self::score::probabilities;
use self::signals::Measured;
use super::{Encoders, judgement_from};
use crate::spec::BUILTIN_1_NAME;
use crate::{Identity, JudgeError, Judgement, Pair};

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
    let judgement = judgement_from(probabilities(a.score(), b.score()))?;
    let explanation = Explanation::Signals { a: a.signals(), b: b.signals() };
    Ok(judgement.explained(explanation))
}
