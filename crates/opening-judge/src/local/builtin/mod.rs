//! The built-in judge.

mod encoders;
mod score;
mod signals;

use encoders::Encoders;
pub(super) use encoders::{SENTENCES, SIGLIP};
use opening_data::{Content, Explanation, Signals};
pub(super) use score::VERSION as SIGNALS_VERSION;

use self::signals::Measured;
use super::LocalOptions;
use crate::{ErrorKind, Identity, Judge, JudgeError, Judgement, Pair};

/// Scores each answer on its own from SigLIP and sentence embeddings, and compares the scores.
///
/// It needs no key and no GPU, and has no bias for a side. It measures relevance, not truth: it
/// cannot check facts, and is no substitute for IntJudge in a paper.
///
/// ```no_run
/// use opening_data::{Content, Image};
/// use opening_judge::local::{BuiltinJudge, LocalOptions};
///
/// let judge = BuiltinJudge::load(&LocalOptions::default())?;
/// let answer = Content::default().then("A tabby cat.", Image::from_path("cat.jpg"));
/// let signals = judge.signals(&Content::text("Show me a cat."), &answer)?;
/// println!("{}", signals["score"]);
/// # Ok::<(), opening_judge::JudgeError>(())
/// ```
#[derive(Debug)]
pub struct BuiltinJudge {
    encoders: Encoders,
}

impl BuiltinJudge {
    /// Loads the judge, downloading and converting its models on first use.
    pub fn load(options: &LocalOptions) -> Result<Self, JudgeError> {
        Ok(Self { encoders: Encoders::load(options)? })
    }

    /// Its models, for the benchmark.
    #[doc(hidden)]
    pub fn encoders(&self) -> &Encoders {
        &self.encoders
    }

    /// Drops the embeddings kept from earlier answers. It changes no result.
    pub fn forget(&self) {
        self.encoders.forget();
    }

    /// What it measures in one answer, with the total as `score`. A signal that needs text or
    /// images is absent without them.
    pub fn signals(&self, input: &Content, answer: &Content) -> Result<Signals, JudgeError> {
        Ok(Measured::of(&self.encoders, input, answer)?.signals())
    }

    fn compare(&self, pair: &Pair<'_>) -> Result<Judgement, JudgeError> {
        let a = Measured::of(&self.encoders, pair.input, pair.a)?;
        let b = Measured::of(&self.encoders, pair.input, pair.b)?;
        let probabilities = score::probabilities(a.score(), b.score())
            .ok_or_else(|| JudgeError::new(ErrorKind::BadInput, "a score is not a number"))?;
        let explanation = Explanation::Signals { a: a.signals(), b: b.signals() };
        Ok(Judgement::from(probabilities).explained(explanation))
    }
}

impl Judge for BuiltinJudge {
    fn identity(&self) -> Identity {
        Identity::new(format!("builtin (SigLIP + MiniLM, {})", self.encoders.precision()))
            .with("models", self.encoders.joined(|model| &model.fingerprint))
            .with("scoring", score::VERSION)
    }

    fn judge(&self, pairs: &[Pair<'_>]) -> Vec<Result<Judgement, JudgeError>> {
        pairs.iter().map(|pair| self.compare(pair)).collect()
    }
}
