use crate::Accounts;

/// The result of making training data or of training.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why nothing was exported or trained.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written, or a name matches no model.
    #[error(transparent)]
    Data(#[from] opening_data::Error),
    /// A figure could not be computed.
    #[error(transparent)]
    Metrics(#[from] opening_metrics::Error),
    /// The encoders can do nothing more.
    #[error(transparent)]
    Judge(#[from] opening_judge::JudgeError),
    /// Some of the data is from the test split.
    #[error(
        "the data holds instances of the test split ({instances}, such as {example}); a model \
         trained on them cannot be evaluated on it"
    )]
    TestSplit {
        /// How many instances.
        instances: usize,
        /// The id of one.
        example: String,
    },
    /// Every pair was left out.
    #[error("no pair can be used{0}")]
    NoPairs(Box<Accounts>),
    /// A setting is out of range, or does not suit the data.
    #[error("{0}")]
    Setting(String),
}
