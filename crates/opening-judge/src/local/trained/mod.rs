//! A judge trained on the built-in judge's frozen embeddings.
//!
//! [`Features`] describe one answer, a [`Head`] scores them, and a [`TrainedJudge`] compares two
//! scores. The crate `opening-train` fits the head.

mod features;
mod file;
mod head;

use std::path::Path;

pub use features::{Features, Pictured};
pub use head::{Head, dot};
use opening_data::internal::read_bytes;
use opening_data::{Content, Explanation, Hasher, Signals};

use super::{BuiltinJudge, LocalOptions};
use crate::{ErrorKind, Identity, Judge, JudgeError, Judgement, Pair};

/// The built-in judge's encoders under a trained head. It has no bias for a side.
///
/// ```no_run
/// use opening_judge::local::{LocalOptions, TrainedJudge};
///
/// let judge = TrainedJudge::load("judge.safetensors", &LocalOptions::default())?;
/// # Ok::<(), opening_judge::JudgeError>(())
/// ```
#[derive(Debug)]
pub struct TrainedJudge {
    builtin: BuiltinJudge,
    head: Head,
    identity: Identity,
}

impl TrainedJudge {
    /// The extension by which `local:FILE` is known to be a trained judge.
    pub const EXTENSION: &str = "safetensors";

    /// Loads a file that `opening train` or the crate `opening-train` wrote. Unless `options` name a precision, the encoders
    /// run in that of the training. Encoders other than the training's are an error.
    pub fn load(path: impl AsRef<Path>, options: &LocalOptions) -> Result<Self, JudgeError> {
        let path = path.as_ref();
        let fatal = |cause| JudgeError::fatal(format!("{}: {cause}", path.display()));
        let bytes = read_bytes(path, file::MOST_BYTES).map_err(|cause| {
            JudgeError::fatal(format!(
                "{cause}; give a trained judge's file, or a checkpoint's folder"
            ))
        })?;
        let (head, basis) = file::decode(&bytes).map_err(fatal)?;
        let mut options = options.clone();
        let precision = basis.precision.parse().map_err(|cause| fatal(format!("{cause}")))?;
        if let Some(asked) = options.model.precision.replace(precision).filter(|p| *p != precision)
        {
            return Err(fatal(format!("was trained in {precision}, and cannot run in {asked}")));
        }
        let builtin = BuiltinJudge::load(&options)?;
        if file::Basis::of(&builtin) != basis {
            return Err(fatal("was trained on other encoders or signals; train it again".into()));
        }
        let mut identity = builtin.identity();
        let name = path.file_stem().unwrap_or_default().display();
        identity.name = format!("{name} (trained on SigLIP + MiniLM, {precision})");
        let identity = identity.with("head", Hasher::new("head").part(&bytes).finish());
        Ok(Self { builtin, head, identity })
    }

    /// Whether a path is named like a trained judge's file.
    pub fn is_file_name(path: impl AsRef<Path>) -> bool {
        path.as_ref().extension().is_some_and(|end| end.eq_ignore_ascii_case(Self::EXTENSION))
    }

    /// The head's score, and the signals that it reads with that as `trained_score`.
    fn measure(&self, input: &Content, answer: &Content) -> Result<(f64, Signals), JudgeError> {
        let mut features = Features::of(&self.builtin, input, answer)?;
        let score = self.head.score(&features);
        features.signals.insert("trained_score".into(), score);
        Ok((score, features.signals))
    }

    fn compare(&self, pair: &Pair<'_>) -> Result<Judgement, JudgeError> {
        let (score_a, a) = self.measure(pair.input, pair.a)?;
        let (score_b, b) = self.measure(pair.input, pair.b)?;
        let probabilities = (self.head.probabilities(score_a - score_b))
            .ok_or_else(|| JudgeError::new(ErrorKind::BadInput, "a score is not a number"))?;
        Ok(Judgement::from(probabilities).explained(Explanation::Signals { a, b }))
    }
}

impl Judge for TrainedJudge {
    fn identity(&self) -> Identity {
        self.identity.clone()
    }

    fn judge(&self, pairs: &[Pair<'_>]) -> Vec<Result<Judgement, JudgeError>> {
        pairs.iter().map(|pair| self.compare(pair)).collect()
    }
}
