//! Lenient access to the fields of a JSON object, with messages that name the field.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

#[derive(Clone, Copy)]
pub(crate) struct Fields<'a>(&'a Map<String, Value>);

impl<'a> Fields<'a> {
    pub(crate) fn of(value: &'a Value, what: &str) -> Result<Self, String> {
        value.as_object().map(Self).ok_or_else(|| wrong_kind(what, value, "an object"))
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = (&'a str, &'a Value)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }

    /// The field in any letter case, null included.
    pub(crate) fn raw(self, name: &str) -> Option<&'a Value> {
        let other_case = || self.iter().find(|(key, _)| key.trim().eq_ignore_ascii_case(name));
        self.0.get(name).or_else(|| other_case().map(|(_, value)| value))
    }

    /// The field, where null counts as absent.
    pub(crate) fn get(self, name: &str) -> Option<&'a Value> {
        self.raw(name).filter(|value| !value.is_null())
    }

    /// The first of these fields that is filled, or else the first that is there, null or blank.
    pub(crate) fn first(self, names: &[&'static str]) -> Option<(&'static str, &'a Value)> {
        let is_filled = |value: &Value| match value {
            Value::Null => false,
            Value::String(text) => !text.trim().is_empty(),
            Value::Array(items) => !items.is_empty(),
            _ => true,
        };
        let present = names.iter().filter_map(|&name| Some((name, self.raw(name)?)));
        present.min_by_key(|(_, value)| !is_filled(value))
    }

    /// The [`label`](Self::label) in the first of these fields that has one.
    pub(crate) fn first_label(self, names: &[&'static str]) -> Result<Option<String>, String> {
        self.first(names).map_or(Ok(None), |(name, _)| self.label(name))
    }

    pub(crate) fn require(self, name: &str) -> Result<&'a Value, String> {
        self.get(name).ok_or_else(|| missing(name))
    }

    /// An id or a name: trimmed, a number taken as its digits, and blank taken as absent.
    pub(crate) fn label(self, name: &str) -> Result<Option<String>, String> {
        let label = match self.get(name) {
            None => return Ok(None),
            Some(Value::String(text)) => text.trim().to_owned(),
            Some(Value::Number(number)) => number.to_string().trim_end_matches(".0").to_owned(),
            Some(other) => return Err(wrong_kind(&format!("`{name}`"), other, "text")),
        };
        Ok(Some(label).filter(|label| !label.is_empty()))
    }

    pub(crate) fn require_label(self, name: &str) -> Result<String, String> {
        self.label(name)?.ok_or_else(|| missing(name))
    }

    /// True or false, as JSON, a data frame or a spreadsheet writes it. Blank is absent.
    pub(crate) fn flag(self, name: &str) -> Result<Option<bool>, String> {
        if let Some(Value::Bool(flag)) = self.get(name) {
            return Ok(Some(*flag));
        }
        let Some(label) = self.label(name)? else { return Ok(None) };
        match label.to_lowercase().as_str() {
            "true" | "1" | "1.0" => Ok(Some(true)),
            "false" | "0" | "0.0" => Ok(Some(false)),
            _ => Err(format!("`{name}` is {label:?}, not true, false, 1 or 0")),
        }
    }

    /// A field that only this crate writes, and so has one spelling.
    pub(crate) fn typed<T: DeserializeOwned>(self, name: &str) -> Result<Option<T>, String> {
        self.get(name).map(T::deserialize).transpose().map_err(|error| format!("`{name}`: {error}"))
    }
}

pub(crate) fn list<'a>(value: &'a Value, what: &str) -> Result<&'a [Value], String> {
    value.as_array().map(Vec::as_slice).ok_or_else(|| wrong_kind(what, value, "a list"))
}

pub(crate) fn missing(name: &str) -> String {
    format!("`{name}` is missing or blank")
}

pub(crate) fn wrong_kind(what: &str, value: &Value, wanted: &str) -> String {
    let found = match value {
        Value::Null => "null",
        Value::Bool(_) => "true or false",
        Value::Number(_) => "a number",
        Value::String(_) => "text",
        Value::Array(_) => "a list",
        Value::Object(_) => "an object",
    };
    format!("{what} is {found}, not {wanted}")
}

/// What headings and labels are compared by: their letters and digits, in lower case.
pub(crate) fn letters(text: &str) -> String {
    each_letter(text).collect()
}

pub(crate) fn each_letter(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
}
