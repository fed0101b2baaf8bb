/// Why a figure cannot be computed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A name matches no model.
    #[error(transparent)]
    Data(#[from] opening_data::Error),
    /// Scores are on these different rubrics, so their mean would mean nothing.
    #[error("the scores are on different rubrics ({}); summarise each alone", .0.join(", "))]
    MixedRubrics(Vec<String>),
    /// A name matches none of these criteria.
    #[error("no criterion is called {0:?}; there are {known}", known = .1.join(", "))]
    UnknownCriterion(String, Vec<String>),
    /// A confidence level is out of range.
    #[error("the confidence level must be a fraction from 0.5 to 0.999, not {0}")]
    Confidence(f64),
    /// Length or image count is to be controlled for, and no battle has both its answers.
    #[error("no battle has both its answers, so their length and images cannot be controlled for")]
    NoAnswerSizes,
    /// Every model is a new one, so none is left to fix the scale.
    #[error("every model is named as new, so none is left to fix the ratings' scale")]
    NoEstablishedModel,
    /// A judge decides none of the battles that people voted on.
    #[error("people and {0} share no battle")]
    NothingShared(String),
    /// A baseline and a candidate are one model.
    #[error("the baseline and the candidate are both {0}")]
    SameModel(String),
    /// A baseline and a candidate have no results that pair up.
    #[error(
        "{0} and {1} have no instance on which they met, met the same opponent or were both scored"
    )]
    NothingPaired(String, String),
    /// There are more models than one of the [`limits`](opening_data::limits) allows.
    #[error("{models} models are over the limit of {limit}")]
    TooManyModels {
        /// How many there are.
        models: usize,
        /// How many there may be.
        limit: usize,
    },
}

impl Error {
    pub(crate) fn unless_models_within(models: usize, limit: usize) -> Result<(), Self> {
        if models > limit { Err(Self::TooManyModels { models, limit }) } else { Ok(()) }
    }
}
