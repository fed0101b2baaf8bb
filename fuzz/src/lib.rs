//! What must hold of our parsers for any bytes: no panic, an error that names its file, and
//! nothing made up. Each function is a target of `cargo fuzz`, and has its seeds in `seeds/`.

mod files;
mod models;
mod replies;

pub use files::{images, records, scores, votes};
pub use models::{names, weights};
pub use replies::replies;

/// A file that holds `bytes`.
fn saved(bytes: &[u8]) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

/// The value, if there is one. An error must name the file.
fn named<T>(result: Result<T, impl ToString>, file: &tempfile::NamedTempFile) -> Option<T> {
    let name = file.path().display().to_string();
    result.map_err(|e| assert!(e.to_string().contains(&name), "{}", e.to_string())).ok()
}
