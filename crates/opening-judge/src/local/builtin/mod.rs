//! The built-in judge.

pub(crate) mod encoders;
mod v1;
pub(crate) mod v2;

use opening_data::{Content, Signals};

use self::encoders::Encoders;
use self::v2::{Model, Signal};
use super::LocalOptions;
use crate::{Identity, Judge, JudgeError, Judgement, Pair};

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

impl BuiltinJudge {
    /// Loads version 2, downloading and converting its models on first use.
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
    pub fn signals(&self, input: &Content, answer: &Content) -> Result<Signals, JudgeError> {
        match &self.model {
            Some(model) => model.signals(&self.encoders, input, answer),
            None => v1::signals(&self.encoders, input, answer),
        }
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
        pairs.iter().map(compare).collect()
    }
}
