//! Runs the frozen encoders over the pairs, once.

use std::collections::HashMap;
use std::sync::Arc;

use opening_data::{Content, Digest, OnProgress, Phase, Progress, Winner};
use opening_judge::internal::Features;
use opening_judge::local::BuiltinJudge;
use opening_judge::{ErrorKind, Judge, JudgeError};

use super::loss::Labelled;
use crate::{Accounts, Example, Pairs, Result};

/// An example with all that training needs of the encoders.
pub(super) struct Embedded<'a> {
    pub(super) example: &'a Example<'a>,
    pub(super) answers: [Arc<Features>; 2],
    /// The built-in judge's verdict.
    pub(super) untrained: Winner,
}

impl Embedded<'_> {
    pub(super) fn labelled(&self) -> Labelled<'_> {
        Labelled { a: &self.answers[0], b: &self.answers[1], winner: self.example.verdict.winner }
    }
}

/// The pairs that could be embedded, in an order that does not depend on how they were listed.
pub(super) fn embed<'a>(
    judge: &BuiltinJudge,
    pairs: &'a Pairs<'a>,
    accounts: &mut Accounts,
    progress: OnProgress<'_>,
) -> Result<Vec<Embedded<'a>>> {
    // An instance's pairs come together, while its embeddings are still in the encoders' cache.
    let mut examples = Vec::from_iter(pairs.examples());
    examples.sort_by_cached_key(|e| (e.verdict.battle.to_string(), e.source, e.verdict.winner));
    let mut known: HashMap<(Digest, Digest), Arc<Features>> = HashMap::new();
    let mut measure = |example: &'a Example<'a>| {
        let pair = example.pair();
        let mut features = |answer: &Content| -> Result<_, JudgeError> {
            let key = (pair.input.digest()?, answer.digest()?);
            let found = known.get(&key).cloned();
            let found =
                found.map_or_else(|| Features::of(judge, pair.input, answer).map(Arc::new), Ok)?;
            known.insert(key, Arc::clone(&found));
            Ok(found)
        };
        let answers = [features(pair.a)?, features(pair.b)?];
        Ok::<_, JudgeError>(Embedded { example, answers, untrained: judge.judge_one(pair)?.winner })
    };

    let mut embedded = Vec::new();
    for (&example, done) in examples.iter().zip(1..) {
        match measure(example) {
            Ok(found) => embedded.push(found),
            Err(error) if error.kind == ErrorKind::Fatal => return Err(error.into()),
            Err(error) => accounts.fail(&example.verdict.battle, error),
        }
        progress(Progress::new(Phase::Embedding, done, examples.len()));
    }
    Ok(embedded)
}
