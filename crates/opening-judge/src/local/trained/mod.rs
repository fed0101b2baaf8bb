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
use opening_data::{Content, Explanation, Hasher, OVERALL, Signals};

use super::builtin::judgement_from;
use super::{BuiltinJudge, LocalOptions};
use crate::{
    AnswerScores, Capacity, Identity, Judge, JudgeError, Judgement, Pair, Pointwise, Submission,
};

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

    /// Loads a file that `opening train` or the crate `opening-train` wrote, on the version of the
    /// built-in judge that it was trained on. Unless `options` name a precision, the encoders run
    /// in that of the training. Encoders other than the training's are an error.
    ///
    /// # Errors
    ///
    /// Fails where the file cannot be read, or was trained on other encoders, signals or precision.
    pub fn load(path: impl AsRef<Path>, options: &LocalOptions) -> Result<Self, JudgeError> {
        let path = path.as_ref();
        Self::load_with(path, |basis| {
            let fatal = |cause| JudgeError::fatal(format!("{}: {cause}", path.display()));
            let mut options = options.clone();
            let precision = basis.precision.parse().map_err(|cause| fatal(format!("{cause}")))?;
            let asked = options.model.precision.replace(precision);
            if let Some(asked) = asked.filter(|asked| *asked != precision) {
                return Err(fatal(format!(
                    "was trained in {precision}, and cannot run in {asked}"
                )));
            }
            match basis.scoring {
                1 => BuiltinJudge::load_version_1(&options),
                _ => BuiltinJudge::load(&options),
            }
        })
    }

    /// Loads a file that was trained on a built-in judge with
    /// [signals of your own](BuiltinJudge::with_signal), given that judge again.
    ///
    /// # Errors
    ///
    /// Fails where the file cannot be read, or was trained on other encoders or signals.
    pub fn load_on(path: impl AsRef<Path>, builtin: BuiltinJudge) -> Result<Self, JudgeError> {
        Self::load_with(path.as_ref(), |_| Ok(builtin))
    }

    fn load_with(
        path: &Path,
        load_builtin: impl FnOnce(&file::Basis) -> Result<BuiltinJudge, JudgeError>,
    ) -> Result<Self, JudgeError> {
        let fatal = |cause| JudgeError::fatal(format!("{}: {cause}", path.display()));
        let bytes = read_bytes(path, file::MOST_BYTES).map_err(|cause| {
            JudgeError::fatal(format!(
                "{cause}; give a trained judge's file, or a checkpoint's folder"
            ))
        })?;
        let (head, basis) = file::decode(&bytes).map_err(fatal)?;
        let builtin = load_builtin(&basis)?;
        if file::Basis::of(&builtin) != basis {
            let added = basis.weights.as_deref().and_then(|recipe| recipe.split_once(" + "));
            return Err(fatal(match added {
                Some((_, added)) => {
                    format!("was trained with {added}; give that judge to `TrainedJudge::load_on`")
                }
                None => "was trained on other encoders or signals; train it again".into(),
            }));
        }
        let mut identity = builtin.identity();
        let name = path.file_stem().unwrap_or_default().display();
        let base = if builtin.version() == 1 { "SigLIP + MiniLM" } else { "builtin:2" };
        identity.name = format!("{name} (trained on {base}, {})", basis.precision);
        let identity = identity.nicknamed().with("head", Hasher::new("head").part(&bytes).finish());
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
        let judgement = judgement_from(self.head.probabilities(score_a - score_b))?;
        Ok(judgement.explained(Explanation::Signals { a, b }))
    }
}

impl Judge for TrainedJudge {
    fn identity(&self) -> Identity {
        self.identity.clone()
    }

    fn judge(&self, pairs: &[Pair<'_>]) -> Vec<Result<Judgement, JudgeError>> {
        self.builtin.embed_ahead(pairs.iter().flat_map(|pair| pair.submissions()));
        pairs.iter().map(|pair| self.compare(pair)).collect()
    }

    fn capacity(&self) -> Capacity {
        self.builtin.capacity()
    }

    fn pointwise(&self) -> Option<&dyn Pointwise> {
        Some(self)
    }
}

impl Pointwise for TrainedJudge {
    fn score_each(&self, submissions: &[Submission<'_>]) -> Vec<Result<AnswerScores, JudgeError>> {
        self.builtin.embed_ahead(submissions.iter().copied());
        let scores = |submission: &Submission<'_>| {
            let (score, signals) = self.measure(submission.input, submission.answer)?;
            Ok(signals.into_iter().chain([(OVERALL.into(), score)]).collect())
        };
        submissions.iter().map(scores).collect()
    }

    fn compare_scores(&self, a: &AnswerScores, b: &AnswerScores) -> Result<Judgement, JudgeError> {
        judgement_from(self.head.probabilities(a.overall()? - b.overall()?))
    }
}
