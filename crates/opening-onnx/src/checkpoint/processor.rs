//! Which file holds the image processor's settings.

use std::path::PathBuf;

use super::{Config, Source};
use crate::{Error, ModelOptions, Result};

/// `transformers` 5 saves the settings as a section of this file, and prefers that.
const NESTED_FILE: &str = "processor_config.json";
const NESTED_SECTION: &str = "image_processor";
const FLAT_FILE: &str = "preprocessor_config.json";

/// The file that `transformers` would read, with its settings.
pub(super) fn find(source: &Source, options: &ModelOptions) -> Result<Option<(PathBuf, Config)>> {
    // Once the weights are on disk the small files are too, and the network may be gone.
    let nested_file = if source.has_weights() {
        source.on_disk(NESTED_FILE)
    } else {
        source.find(&[NESTED_FILE], options)?
    };
    if let Some(file) = nested_file {
        let settings = Config::read(&file)?;
        if settings.has(NESTED_SECTION) {
            return Ok(Some((file, settings.section(NESTED_SECTION))));
        }
    }
    let flat_file = source.find(&[FLAT_FILE], options)?;
    flat_file.map(|file| Config::read(&file).map(|settings| (file, settings))).transpose()
}

pub(super) fn missing(source: &Source) -> Error {
    let cause = format!("has no {FLAT_FILE}, and no `{NESTED_SECTION}` in {NESTED_FILE}");
    Error::checkpoint(&source.name, cause)
}
