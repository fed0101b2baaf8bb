//! The built-in judge.

pub(crate) mod encoders;
mod v1;
pub(crate) mod v2;

use opening_data::{Content, OVERALL, Probabilities, Signals};

use self::encoders::Encoders;
use self::v2::{Model, Signal};
use super::LocalOptions;
use crate::{AnswerScores, Capacity, ErrorKind, Identity, Judge, JudgeError, Judgement, Pair};
use crate::{Pointwise, Submission};

/// Enough items to keep the cores busy, and few enough that a killed run loses only seconds.
const BATCH: usize = 8;

/// Scores each answer on its own from image and sentence embeddings, and compares the scores.
///
/// It needs no key and no GPU, and has no bias for a side. It checks that an answer is relevant,
/// complete and free of cheap tricks. It cannot check facts, and is no substitute for IntJudge in
/// a paper.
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
    /// The signals and weights of version 2. Version 1 has a fixed formula instead.
    model: Option<Model>,
}

// It was released as unwind-safe. A user's signal is only ever called through a shared reference.
impl std::panic::UnwindSafe for BuiltinJudge {}
impl std::panic::RefUnwindSafe for BuiltinJudge {}

impl BuiltinJudge {
    /// Loads version 2, downloading and converting its models on first use.
    ///
    /// # Errors
    ///
    /// Fails where its models cannot be fetched or run.
    pub fn load(options: &LocalOptions) -> Result<Self, JudgeError> {
        Ok(Self { model: Some(Model::shipped()?), encoders: Encoders::multilingual(options)? })
    }

    /// Loads version 1, whose results never change. It reads English only, and is easily fooled.
    ///
    /// # Errors
    ///
    /// Fails where its models cannot be fetched or run.
    pub fn load_version_1(options: &LocalOptions) -> Result<Self, JudgeError> {
        Ok(Self { model: None, encoders: Encoders::english(options)? })
    }

    /// Adds a signal of your own to the score, times `weight`. A score that is higher by 1 wins
    /// about three times in four.
    ///
    /// # Errors
    ///
    /// Fails where the name is taken, the weight is not finite, or this is version 1.
    pub fn with_signal(
        mut self,
        signal: impl Signal + 'static,
        weight: f64,
    ) -> Result<Self, JudgeError> {
        let frozen = || JudgeError::fatal("version 1 of the built-in judge takes no more signals");
        self.model.as_mut().ok_or_else(frozen)?.add(Box::new(signal), weight)?;
        Ok(self)
    }

    /// 1 or 2.
    pub fn version(&self) -> u32 {
        if self.model.is_some() { 2 } else { 1 }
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
    ///
    /// # Errors
    ///
    /// Fails where an image cannot be decoded, a model cannot be run, or an added signal fails.
    pub fn signals(&self, input: &Content, answer: &Content) -> Result<Signals, JudgeError> {
        match &self.model {
            Some(model) => model.signals(&self.encoders, input, answer),
            None => v1::signals(&self.encoders, input, answer),
        }
    }

    /// Embeds all that these answers need on all cores, so that measuring them finds it cached.
    /// A failure is left for the measuring to meet again, where it fails only its own item.
    pub(super) fn embed_ahead<'a>(&self, submissions: impl IntoIterator<Item = Submission<'a>>) {
        let mut seen = std::collections::HashSet::new();
        let is_new =
            |one: &Submission<'_>| seen.insert([one.input, one.answer].map(std::ptr::from_ref));
        let distinct = Vec::from_iter(submissions.into_iter().filter(is_new));
        let images = distinct
            .iter()
            .flat_map(|one| one.input.images().last().into_iter().chain(one.answer.images()));
        _ = self.encoders.embed_images(images.filter(|image| image.digest().is_ok()));
        self.encoders.on_all_cores(&distinct, |one| match &self.model {
            Some(model) => model.read(&self.encoders, one.input, one.answer).is_ok(),
            None => v1::signals(&self.encoders, one.input, one.answer).is_ok(),
        });
    }

    /// All that its signals depend on besides the encoders, where that can vary within a version.
    pub(super) fn recipe(&self) -> Option<String> {
        self.model.as_ref().map(Model::recipe)
    }
}

impl Judge for BuiltinJudge {
    fn identity(&self) -> Identity {
        match &self.model {
            Some(model) => model.identity(&self.encoders),
            None => v1::identity(&self.encoders),
        }
    }

    fn judge(&self, pairs: &[Pair<'_>]) -> Vec<Result<Judgement, JudgeError>> {
        let compare = |pair| match &self.model {
            Some(model) => model.compare(&self.encoders, pair),
            None => v1::compare(&self.encoders, pair),
        };
        self.embed_ahead(pairs.iter().flat_map(|pair| pair.submissions()));
        pairs.iter().map(compare).collect()
    }

    fn capacity(&self) -> Capacity {
        Capacity::new(BATCH, 1)
    }

    fn pointwise(&self) -> Option<&dyn Pointwise> {
        Some(self)
    }
}

/// The signals are on different scales, so the judge's own total is the [`OVERALL`] score.
impl Pointwise for BuiltinJudge {
    fn score_each(&self, submissions: &[Submission<'_>]) -> Vec<Result<AnswerScores, JudgeError>> {
        self.embed_ahead(submissions.iter().copied());
        let scores = |submission: &Submission<'_>| {
            let mut signals = self.signals(submission.input, submission.answer)?;
            let total = signals.remove("score").map(|total| (OVERALL.into(), total));
            Ok(signals.into_iter().chain(total).collect())
        };
        submissions.iter().map(scores).collect()
    }

    fn compare_scores(&self, a: &AnswerScores, b: &AnswerScores) -> Result<Judgement, JudgeError> {
        let (a, b) = (a.overall()?, b.overall()?);
        judgement_from(match &self.model {
            Some(model) => model.probabilities(a - b),
            None => v1::probabilities(a, b),
        })
    }
}

pub(super) fn judgement_from(
    probabilities: Option<Probabilities>,
) -> Result<Judgement, JudgeError> {
    let no_number = || JudgeError::new(ErrorKind::BadInput, "a score is not a number");
    probabilities.map(Judgement::from).ok_or_else(no_number)
}
