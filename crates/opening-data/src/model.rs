use serde::{Deserialize, Serialize};
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use crate::fields::Fields;
use crate::{Error, Result};

/// The name under which a benchmark's gold answers take part in battles.
pub const GOLD_MODEL: &str = "Human";

/// A model in a battle or a score. The name is the key: real files give two models one id.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Model {
    /// Kept for the reference scripts, which need one. It is the name where a file has none.
    pub id: String,
    /// The name, compared by [`model_key`].
    pub name: String,
}

impl Model {
    /// A model with an id of its own.
    pub fn new(id: impl Into<String>, name: impl Into<String>) -> Self {
        Self { id: id.into(), name: name.into() }
    }

    /// The [`model_key`] of its name.
    pub fn key(&self) -> String {
        model_key(&self.name)
    }

    /// Reads the field `name`: `{id, name}`, or the name alone.
    pub(crate) fn parse(record: Fields<'_>, name: &str) -> Result<Self, String> {
        let value @ Value::Object(_) = record.require(name)? else {
            return record.require_label(name).map(Self::from);
        };
        let fields = Fields::of(value, name)?;
        let in_field = |cause| format!("in `{name}`, {cause}");
        let name = fields.require_label("name").map_err(in_field)?;
        Ok(Self { id: fields.label("id").map_err(in_field)?.unwrap_or_else(|| name.clone()), name })
    }
}

impl From<String> for Model {
    fn from(name: String) -> Self {
        Self { id: name.clone(), name }
    }
}

impl From<&str> for Model {
    fn from(name: &str) -> Self {
        name.to_owned().into()
    }
}

/// What model names are compared by: `anole` and `Anole` are one model, and so are the two ways
/// of writing an accent, of which macOS uses the rarer in folder names.
pub fn model_key(name: &str) -> String {
    let name = name.trim();
    if name.is_ascii() {
        name.to_ascii_lowercase()
    } else {
        name.nfkc().collect::<String>().trim().to_lowercase()
    }
}

/// The known name that `name` means, or an error that suggests the nearest.
///
/// ```
/// use opening_data::find_model;
///
/// let known = ["anole", "GPT-4o+DALL-E3"];
/// assert_eq!(find_model("Anole", known)?, "anole");
/// assert_eq!(find_model("cafe\u{301}", ["Café"])?, "Café");
/// let typo = find_model("GPT-4+DALL-E3", known).unwrap_err();
/// assert!(typo.to_string().ends_with(r#"did you mean "GPT-4o+DALL-E3"?"#));
/// # Ok::<(), opening_data::Error>(())
/// ```
///
/// # Errors
///
/// Fails where no known name matches.
pub fn find_model<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Result<&'a str> {
    let key = model_key(name);
    let mut nearest: Option<(f64, &str)> = None;
    for candidate in known {
        let candidate_key = model_key(candidate);
        if candidate_key == key {
            return Ok(candidate);
        }
        let likeness = strsim::jaro_winkler(&key, &candidate_key);
        if nearest.is_none_or(|(best, _)| likeness > best) {
            nearest = Some((likeness, candidate));
        }
    }
    Err(Error::UnknownModel { name: name.into(), nearest: nearest.map(|(_, name)| name.into()) })
}
