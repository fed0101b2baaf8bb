use opening_data::limits::{BATTLES, PAIRED_MODELS};

/// Why a schedule cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A battle takes two models.
    #[error("battles need at least two models, and there are {0}")]
    TooFewModels(usize),
    /// There are more models than [`PAIRED_MODELS`].
    #[error("{0} models are over the limit of {PAIRED_MODELS} for a schedule")]
    TooManyModels(usize),
    /// The schedule would have more battles than [`BATTLES`].
    #[error("{0} battles are over the limit of {BATTLES} for a schedule")]
    TooManyBattles(usize),
    /// A model's name is blank.
    #[error("a model's name is blank")]
    BlankName,
    /// A model is listed twice, perhaps in another letter case.
    #[error("the model {0:?} is listed twice")]
    RepeatedModel(String),
    /// An instance is listed twice.
    #[error("the instance {0} is listed twice")]
    RepeatedInstance(String),
    /// There is nothing to battle on.
    #[error("there are no instances to battle on")]
    NoInstances,
    /// There are not that many battles to choose from.
    #[error(
        "{asked} battles cannot be drawn: ask for at least 1, and at most the {most} there are"
    )]
    Count {
        /// The number asked for.
        asked: usize,
        /// The number that there are.
        most: usize,
    },
    /// The models do not form that many different pairs.
    #[error("{asked} battles per instance cannot be met: these models allow 1 to {most}")]
    PerInstance {
        /// The number asked for.
        asked: usize,
        /// The most that repeats no pair.
        most: usize,
    },
}
