//! JSON schemas whose properties keep their order, which is the order that a model writes them in.

use serde_json::json;
use serde_json::value::RawValue;

/// A schema as JSON text.
#[derive(Clone, Debug)]
pub(super) struct Schema(String);

impl Schema {
    /// A value of a type such as `"string"`, or of any in a list.
    pub(super) fn of_type(kind: impl serde::Serialize) -> Self {
        Self(json!({"type": kind}).to_string())
    }

    pub(super) fn one_of(texts: &[&str]) -> Self {
        Self(json!({"type": "string", "enum": texts}).to_string())
    }

    pub(super) fn list(Self(item): Self) -> Self {
        Self(format!(r#"{{"type":"array","items":{item}}}"#))
    }

    /// An object that has all of these properties.
    pub(super) fn object<'a>(properties: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        Self::object_with(properties, "")
    }

    /// One that has no others either, as OpenAI's strict mode demands.
    pub(super) fn closed_object<'a>(properties: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        Self::object_with(properties, r#","additionalProperties":false"#)
    }

    fn object_with<'a>(properties: impl IntoIterator<Item = (&'a str, Self)>, more: &str) -> Self {
        let entry = |(name, Self(schema))| (name, format!("{}:{schema}", json!(name)));
        let (names, entries): (Vec<&str>, Vec<String>) = properties.into_iter().map(entry).unzip();
        let (entries, required) = (entries.join(","), json!(names));
        Self(format!(
            r#"{{"type":"object","properties":{{{entries}}},"required":{required}{more}}}"#
        ))
    }

    pub(super) fn into_json(self) -> Box<RawValue> {
        RawValue::from_string(self.0).expect("it is made of JSON")
    }
}
