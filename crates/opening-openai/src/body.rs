//! The body of a request, and the fields that it can do without.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value};

/// The fields of a request as JSON text, so that a schema keeps the order of its properties, which
/// is the order in which the model writes them.
#[derive(Debug, Default, Serialize)]
#[serde(transparent)]
pub(crate) struct Body {
    fields: BTreeMap<String, Box<RawValue>>,
    /// Those of them that it can do without.
    #[serde(skip)]
    pub(crate) optional: Vec<Field>,
}

impl Body {
    pub(crate) fn of(fields: &Map<String, Value>) -> Self {
        let mut body = Self::default();
        fields.iter().for_each(|(name, value)| body.set(name, value));
        body
    }

    pub(crate) fn set(&mut self, name: &str, value: impl Serialize) {
        self.fields.insert(name.into(), to_raw_value(&value).expect("every key is a string"));
    }

    /// The caller's own value for the field, if there is one, stands where it is a schema or a cap.
    pub(crate) fn set_optional(&mut self, field: Field, value: impl Serialize) {
        if !(matches!(field, Field::Schema | Field::OllamaSchema | Field::MaxTokens)
            && self.get(field.key()).is_some())
        {
            self.set(field.key(), value);
            self.optional.push(field);
        }
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.fields.get(name).map(|value| value.get())
    }

    pub(crate) fn without(&self, left_out: &str) -> impl Serialize {
        BTreeMap::from_iter(self.fields.iter().filter(|(name, _)| *name != left_out))
    }
}

/// A field that some servers refuse, and that a request can do without.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Field {
    Temperature,
    Logprobs,
    MaxCompletionTokens,
    MaxTokens,
    Schema,
    OllamaSchema,
    ToolChoice,
    ImageFormat,
}

impl Field {
    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::Temperature => "temperature",
            Self::Logprobs => "logprobs",
            Self::MaxCompletionTokens => "max_completion_tokens",
            Self::MaxTokens => "max_tokens",
            Self::Schema | Self::ImageFormat => "response_format",
            Self::OllamaSchema => "format",
            Self::ToolChoice => "tool_choice",
        }
    }

    /// What servers call it, in lower case and without spaces or signs.
    fn names(self) -> &'static [&'static str] {
        match self {
            Self::Temperature => &["temperature"],
            Self::Logprobs => &["logprob"],
            Self::MaxCompletionTokens => &["maxcompletiontokens"],
            Self::MaxTokens => &["maxtokens"],
            Self::Schema | Self::OllamaSchema => {
                &["responseformat", "schema", "structuredoutput", "jsonmode", "grammar", "guided"]
            }
            Self::ToolChoice => &["toolchoice"],
            Self::ImageFormat => &["responseformat", "b64json"],
        }
    }

    /// Where a complaint first names it.
    pub(crate) fn place_in(self, complaint: &str) -> Option<usize> {
        let letters = String::from_iter(complaint.chars().filter(char::is_ascii_alphanumeric));
        let letters = letters.to_lowercase();
        self.names().iter().filter_map(|name| letters.find(name)).min()
    }

    pub(crate) fn other_name_of_cap(self) -> Option<Self> {
        match self {
            Self::MaxTokens => Some(Self::MaxCompletionTokens),
            Self::MaxCompletionTokens => Some(Self::MaxTokens),
            _ => None,
        }
    }
}
