use std::path::{Path, PathBuf};

/// The result of making or serving pages.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a page could not be made or served.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error(transparent)]
    Data(#[from] opening_data::Error),
    /// A run's store could not be read or written.
    #[error(transparent)]
    Run(#[from] opening_run::Error),
    /// A figure could not be computed.
    #[error(transparent)]
    Metrics(#[from] opening_metrics::Error),
    /// A poll refused a rater or a review.
    #[error(transparent)]
    Poll(#[from] opening_run::votes::PollError),
    /// A setting or an edited instance is unusable as given.
    #[error("{0}")]
    Invalid(String),
    /// No labelled instance has this id.
    #[error("there is no instance {0}; another editor may have moved or deleted it")]
    UnknownInstance(String),
    /// The labelled instance of this id is no longer the one that the editor opened.
    #[error("someone else has changed instance {0} since you opened it")]
    Conflict(String),
    /// The server could not start or go on.
    #[error("cannot {action}: {cause}")]
    Server {
        /// What it tried.
        action: String,
        /// What the system said.
        cause: std::io::Error,
    },
}

impl Error {
    pub(crate) fn io(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |cause| opening_data::Error::io(path)(cause).into()
    }

    pub(crate) fn file(path: impl Into<PathBuf>, cause: impl ToString) -> Self {
        opening_data::Error::file(path, cause).into()
    }
}
