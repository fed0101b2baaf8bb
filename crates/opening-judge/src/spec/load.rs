//! Makes the judge or scorer that a name stands for.

use opening_data::Rubric;

use super::JudgeSpec;
#[cfg(feature = "openai")]
use crate::hosted::{HostedJudge, HostedModel, HostedScorer, OfficialJudge, OfficialScorer};
use crate::{BothOrders, Cascade, ImagesOnly, Judge, JudgeError, Only, Panel, Prompt};
use crate::{Official, RandomJudge, Scorer, ScorerJudge, TextOnly};

const FOR_MODELS: &str = "the official protocol is for openai[:MODEL], intjudge and local:MODEL";

/// How to set a judge up.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct JudgeOptions {
    /// Whether to wrap it in [`BothOrders`].
    pub both_orders: bool,
    /// The part of the answers that it is shown, if not all.
    pub only: Option<Only>,
    /// Other wording, for the judges that read a prompt.
    pub prompt: Option<Prompt>,
    /// The authors' repository, for a judge or a scorer that is to follow their protocol. A hosted
    /// judge is then sent what their GPT judge is, unless it is IntJudge or gets the local prompt.
    pub official: Option<Official>,
    /// The rubric of a hosted scorer that serves as a judge. The default is OpenING's.
    pub rubric: Option<Rubric>,
    /// The settings of the local judges.
    #[cfg(feature = "onnx")]
    pub local: crate::local::LocalOptions,
    /// The settings of the hosted judges.
    #[cfg(feature = "openai")]
    pub hosted: crate::hosted::HostedOptions,
}

impl JudgeOptions {
    /// The wording for a judge that is asked as IntJudge is, unless that is the default.
    #[cfg(feature = "onnx")]
    pub(crate) fn local_prompt(&self) -> Result<Option<Prompt>, JudgeError> {
        let official = self.official.as_ref().map(Official::intjudge_prompt).transpose()?;
        Ok(official.or_else(|| self.prompt.clone()))
    }

    /// Any judge with the view and the orders that these options ask for.
    pub fn wrap<'j>(&self, judge: Box<dyn Judge + 'j>) -> Box<dyn Judge + 'j> {
        let judge = match self.only {
            None => judge,
            Some(Only::Text) => Box::new(TextOnly::new(judge)),
            Some(Only::Images) => Box::new(ImagesOnly::new(judge)),
        };
        if self.both_orders { Box::new(BothOrders::new(judge)) } else { judge }
    }
}

impl JudgeSpec {
    /// Makes the judge, downloading and converting its weights on first use.
    ///
    /// # Errors
    ///
    /// Fails where the options do not fit the judge, its feature is off, or its model cannot be
    /// loaded.
    pub fn load(&self, options: &JudgeOptions) -> Result<Box<dyn Judge>, JudgeError> {
        if options.prompt.is_some() && !self.any(&|spec| spec.reads_prompt()) {
            return Err(JudgeError::fatal("this judge reads no prompt"));
        }
        if options.official.is_some() && options.prompt.is_some() {
            return Err(JudgeError::fatal("the official protocol takes no other prompt"));
        }
        if options.official.is_some() && !self.is_hosted() && !self.any(&|spec| spec.reads_prompt())
        {
            return Err(JudgeError::fatal(FOR_MODELS));
        }
        Ok(options.wrap(self.load_bare(options)?))
    }

    /// Makes a scorer: a hosted model with a rubric (OpenING's by default), or the built-in
    /// judge's signals, which take none.
    ///
    /// # Errors
    ///
    /// Fails where the name is of no scorer, the rubric does not fit it, or its model cannot be
    /// loaded.
    pub fn load_scorer(
        &self,
        rubric: Option<Rubric>,
        options: &JudgeOptions,
    ) -> Result<Box<dyn Scorer>, JudgeError> {
        if options.official.is_some() && !self.is_hosted() {
            return Err(JudgeError::fatal("official scores come from openai[:MODEL]"));
        }
        match (self, rubric) {
            #[cfg(feature = "openai")]
            (Self::OpenAi(model), rubric) => {
                let model = HostedModel::load(model, &options.hosted)?;
                let rubric = rubric.unwrap_or_else(Rubric::opening);
                match &options.official {
                    None => Ok(Box::new(HostedScorer::new(model, rubric)?)),
                    Some(official) if rubric == Rubric::opening() => {
                        Ok(Box::new(OfficialScorer::new(model, official)?))
                    }
                    Some(_) => Err(JudgeError::fatal(format!(
                        "the official protocol scores on OpenING's rubric, and not on {}",
                        rubric.name
                    ))),
                }
            }
            #[cfg(feature = "onnx")]
            (Self::Builtin | Self::Builtin1 | Self::Builtin2, None) => {
                let judge = crate::local::load_builtin(self, &options.local)?;
                Ok(Box::new(crate::local::SignalScorer::new(judge)))
            }
            (Self::Builtin | Self::Builtin1 | Self::Builtin2, Some(_)) => {
                Err(JudgeError::fatal("the built-in judge reads no rubric"))
            }
            _ => Err(JudgeError::fatal(
                "scores come from openai[:MODEL] or builtin, in a build that has it",
            )),
        }
    }

    /// Whether it is a hosted judge or has one in it.
    pub fn is_hosted(&self) -> bool {
        self.any(&|spec| match spec {
            Self::Scores(scorer) => scorer.is_hosted(),
            other => matches!(other, Self::OpenAi(_)),
        })
    }

    fn reads_prompt(&self) -> bool {
        matches!(self, Self::IntJudge | Self::Local(_) | Self::OpenAi(_))
    }

    fn any(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        match self {
            Self::Panel(members) => members.iter().any(|member| member.any(test)),
            Self::Cascade { cheap, costly, .. } => cheap.any(test) || costly.any(test),
            single => test(single),
        }
    }

    fn load_bare(&self, options: &JudgeOptions) -> Result<Box<dyn Judge>, JudgeError> {
        match self {
            Self::Panel(members) => {
                let members = members.iter().map(|member| member.load_bare(options));
                Ok(Box::new(Panel::new(members.collect::<Result<Vec<_>, _>>()?)?))
            }
            Self::Cascade { cheap, costly, threshold } => {
                let (cheap, costly) = (cheap.load_bare(options)?, costly.load_bare(options)?);
                Ok(Box::new(Cascade::new(cheap, costly, *threshold)))
            }
            #[cfg(feature = "openai")]
            Self::OpenAi(model) => load_hosted(model, options),
            #[cfg(not(feature = "openai"))]
            Self::OpenAi(_) => Err(JudgeError::fatal("hosted judges need the `openai` feature")),
            Self::Scores(scorer) => {
                let rubric = options.rubric.clone().filter(|_| scorer.is_hosted());
                Ok(Box::new(ScorerJudge::new(scorer.load_scorer(rubric, options)?)))
            }
            Self::Random(seed) => Ok(Box::new(RandomJudge::new(*seed))),
            #[cfg(feature = "onnx")]
            Self::Builtin | Self::Builtin1 | Self::Builtin2 | Self::IntJudge | Self::Local(_) => {
                crate::local::load(self, options)
            }
            #[cfg(not(feature = "onnx"))]
            Self::Builtin | Self::Builtin1 | Self::Builtin2 | Self::IntJudge | Self::Local(_) => {
                Err(JudgeError::fatal("local judges need the `onnx` feature"))
            }
        }
    }
}

#[cfg(feature = "openai")]
fn load_hosted(spec: &str, options: &JudgeOptions) -> Result<Box<dyn Judge>, JudgeError> {
    let model = HostedModel::load(spec, &options.hosted)?;
    let is_intjudge = model.name().rsplit('/').next() == Some("IntJudge");
    Ok(match &options.official {
        Some(official) if options.hosted.local_prompt || is_intjudge => {
            Box::new(HostedJudge::as_intjudge(model, official)?)
        }
        Some(official) => Box::new(OfficialJudge::new(model, official)?),
        None => {
            match options.prompt.clone().or(options.hosted.local_prompt.then(Prompt::default)) {
                Some(prompt) => Box::new(HostedJudge::with_prompt(model, prompt)),
                None => Box::new(HostedJudge::new(model)),
            }
        }
    })
}
