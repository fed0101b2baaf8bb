use std::path::{Path, PathBuf};

/// The result of loading or running a model.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a model could not be loaded or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The operating system refused.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// A file could not be fetched.
    #[error("cannot download {url}: {cause}")]
    Download {
        /// Its address.
        url: String,
        /// What went wrong.
        cause: String,
    },
    /// A checkpoint is damaged, incomplete or of a kind that is not supported.
    #[error("{model}: {cause}")]
    Checkpoint {
        /// The model, or one of its files.
        model: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The ONNX Runtime library is missing or too old.
    #[error(
        "cannot load ONNX Runtime: {0}; set ORT_DYLIB_PATH to a library of version 1.24 or later"
    )]
    Runtime(String),
    /// A name is that of no precision or device.
    #[error("{0}")]
    Setting(String),
    /// The device cannot be used as asked.
    #[error("{0}")]
    Device(String),
    /// One text or image cannot be used. Others may be fine.
    #[error("{0}")]
    Input(String),
    /// A graph failed to load or run.
    #[error("ONNX Runtime failed: {0}")]
    Inference(String),
}

impl Error {
    pub(crate) fn io(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |cause| Self::Io { path: path.into(), cause }
    }

    pub(crate) fn checkpoint(model: impl ToString, cause: impl ToString) -> Self {
        Self::Checkpoint { model: model.to_string(), cause: cause.to_string() }
    }

    pub(crate) fn inference(cause: impl ToString) -> Self {
        Self::Inference(cause.to_string())
    }
}
