/// The result of an evaluation or an analysis.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an evaluation or an analysis gave no result. One battle's failure is recorded instead.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written, or its content cannot be used.
    #[error(transparent)]
    Data(#[from] opening_data::Error),
    /// The models could not be paired as asked.
    #[error(transparent)]
    Arena(#[from] opening_arena::Error),
    /// The judge could not be set up.
    #[error(transparent)]
    Judge(#[from] opening_judge::JudgeError),
    /// A figure cannot be computed from these results.
    #[error(transparent)]
    Metrics(#[from] opening_metrics::Error),
    /// The run's folder could not be used.
    #[error(transparent)]
    Run(#[from] opening_run::Error),
    /// The report could not be written.
    #[cfg(feature = "report")]
    #[error(transparent)]
    Report(#[from] opening_web::Error),
    /// The work cannot be done as it was asked for.
    #[error("{0}")]
    Request(String),
    /// Some battles or answers have no result, and the caller asked for all.
    #[error("{0}")]
    Incomplete(String),
}

/// Returns an [`Error::Request`] with this message unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::Error::Request(format!($($message)+)));
        }
    };
}
pub(crate) use ensure;
