use std::path::Path;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::{Error, Result};

/// A JSON settings file of a checkpoint, or a section of one.
#[derive(Clone, Debug)]
pub(crate) struct Config {
    file: String,
    values: Map<String, Value>,
}

impl Config {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let text = std::fs::read_to_string(path).map_err(Error::io(path))?;
        let values = serde_json::from_str(text.trim_start_matches('\u{feff}'));
        let file = path.display().to_string();
        Ok(Self { values: values.map_err(|cause| Error::checkpoint(&file, cause))?, file })
    }

    /// The object under `key`, empty where there is none: saved configs omit their defaults.
    pub(crate) fn section(&self, key: &str) -> Self {
        let values = self.values.get(key).and_then(Value::as_object).cloned().unwrap_or_default();
        Self { file: self.file.clone(), values }
    }

    /// These settings, and those of `fallback` where these have none.
    pub(crate) fn or(mut self, fallback: &Self) -> Self {
        self.values.retain(|_, value| !value.is_null());
        for (key, value) in &fallback.values {
            self.values.entry(key).or_insert_with(|| value.clone());
        }
        self
    }

    /// A language model's settings. `transformers` 4 saves Qwen2-VL's at the top level.
    pub(crate) fn text_settings(&self) -> Self {
        self.section("text_config").or(self)
    }

    /// The settings of rotary positions, under their name in `transformers` 5 or 4.
    pub(crate) fn rope(&self) -> Self {
        self.section("rope_parameters").or(&self.section("rope_scaling"))
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.values.get(key).is_some_and(|value| !value.is_null())
    }

    pub(crate) fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        let value = self.values.get(key).filter(|value| !value.is_null());
        value
            .map(T::deserialize)
            .transpose()
            .map_err(|cause| self.error(format!("`{key}`: {cause}")))
    }

    pub(crate) fn get_or<T: DeserializeOwned>(&self, key: &str, default: T) -> Result<T> {
        Ok(self.get(key)?.unwrap_or(default))
    }

    pub(crate) fn require<T: DeserializeOwned>(&self, key: &str) -> Result<T> {
        self.get(key)?.ok_or_else(|| self.error(format!("`{key}` is missing")))
    }

    /// A count or a length, which later arithmetic may divide by and multiply.
    pub(crate) fn size(&self, key: &str, default: impl Into<Option<usize>>) -> Result<usize> {
        let size = match default.into() {
            Some(default) => self.get_or(key, default)?,
            None => self.require(key)?,
        };
        if (1..=1 << 20).contains(&size) { Ok(size) } else { Err(self.unsupported(key, size)) }
    }

    pub(crate) fn unsupported(&self, key: &str, value: impl std::fmt::Debug) -> Error {
        self.error(format!("`{key}` is {value:?}, which is not supported"))
    }

    pub(crate) fn error(&self, cause: impl ToString) -> Error {
        Error::checkpoint(&self.file, cause)
    }
}
