//! Makes the judge or scorer that a name stands for.

use opening_data::Rubric;

use super::JudgeSpec;
#[cfg(feature = "openai")]
use crate::hosted::{HostedJudge, HostedModel, HostedScorer};
use crate::{BothOrders, Cascade, ImagesOnly, Judge, JudgeError, Only, Panel, Prompt};
use crate::{RandomJudge, Scorer, ScorerJudge, TextOnly};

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
    pub fn load(&self, options: &JudgeOptions) -> Result<Box<dyn Judge>, JudgeError> {
        if options.prompt.is_some() && !self.any(&|spec| spec.reads_prompt()) {
            return Err(JudgeError::fatal("this judge reads no prompt"));
        }
        Ok(options.wrap(self.load_bare(options)?))
    }

    /// Makes a scorer: a hosted model with a rubric (OpenING's by default), or the built-in
    /// judge's signals, which take none.
    pub fn load_scorer(
        &self,
        rubric: Option<Rubric>,
        #[cfg_attr(not(any(feature = "onnx", feature = "openai")), allow(unused_variables))]
        options: &JudgeOptions,
    ) -> Result<Box<dyn Scorer>, JudgeError> {
        match (self, rubric) {
            #[cfg(feature = "openai")]
            (Self::OpenAi(model), rubric) => {
                let model = HostedModel::load(model, &options.hosted)?;
                Ok(Box::new(HostedScorer::new(model, rubric.unwrap_or_else(Rubric::opening))?))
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
            Self::OpenAi(model) => {
                let model = HostedModel::load(model, &options.hosted)?;
                let local = options.hosted.local_prompt.then(Prompt::default);
                Ok(Box::new(match options.prompt.clone().or(local) {
                    Some(prompt) => HostedJudge::with_prompt(model, prompt),
                    None => HostedJudge::new(model),
                }))
            }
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
