use std::io;
use std::path::{Path, PathBuf};

/// The result of reading or writing benchmark data.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why data could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The operating system refused.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A file or folder as a whole is unusable.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// One record of a file is unusable.
    #[error("{}: record {record} (line {line}): {cause}", path.display())]
    Record {
        /// The file.
        path: PathBuf,
        /// The record's place in the file, from 1.
        record: usize,
        /// The line on which it starts, from 1.
        line: usize,
        /// What is wrong with it.
        cause: String,
    },
    /// A path in a data file leads out of the folder that it must stay in.
    #[error("the path {written:?} leads outside {}; --allow-outside permits that", folder.display())]
    PathEscapes {
        /// The path as the data file has it.
        written: String,
        /// The folder.
        folder: PathBuf,
    },
    /// An image is damaged, too large or of an unknown kind.
    #[error("{image}: {cause}")]
    Image {
        /// Its path, or a note that it is in memory.
        image: String,
        /// What is wrong with it.
        cause: String,
    },
    /// A name matches no model.
    #[error("no model is called {name:?}{}", suggestion(nearest.as_deref()))]
    UnknownModel {
        /// The name as given.
        name: String,
        /// The most similar known name.
        nearest: Option<String>,
    },
}

fn suggestion(nearest: Option<&str>) -> String {
    nearest.map(|name| format!("; did you mean {name:?}?")).unwrap_or_default()
}

impl Error {
    /// Makes the system's error one about `path`, for `map_err`.
    pub fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { path: path.into(), cause }
    }

    /// An error about a file or folder as a whole.
    pub fn file(path: impl Into<PathBuf>, cause: impl ToString) -> Self {
        Self::File { path: path.into(), cause: cause.to_string() }
    }
}
