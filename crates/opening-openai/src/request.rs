//! What chat and image requests have in common.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value};

use crate::Error;
use crate::dialect::{Dialect, Field};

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Route {
    Chat,
    Images,
    Models,
    OllamaChat,
    OllamaVersion,
}

impl Route {
    pub(crate) fn path(self) -> &'static str {
        match self {
            Self::Chat => "/chat/completions",
            Self::Images => "/images/generations",
            Self::Models => "/models",
            Self::OllamaChat => "/api/chat",
            Self::OllamaVersion => "/api/version",
        }
    }
}

/// A request's size before it is sent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Estimate {
    pub(crate) input_tokens: u64,
    pub(crate) likely_output_tokens: u64,
    pub(crate) max_output_tokens: u64,
}

pub(crate) trait Request {
    type Reply;

    fn model(&self) -> &str;
    fn body(&self, dialect: &Dialect) -> Result<(Route, Body), Error>;
    fn estimate(&self) -> Estimate;
    fn read(&self, reply: &Value, dialect: &Dialect) -> Result<Self::Reply, Error>;
    /// The same settings with small and harmless content. A server that rejects it rejects all.
    fn control(&self) -> Self;
}

/// What the server said about one reply.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Receipt {
    /// The model that answered, often with its version.
    pub model: Option<String>,
    /// Tokens read, or 0 where the server does not say.
    pub input_tokens: u64,
    /// Tokens written, reasoning included, or 0 where the server does not say.
    pub output_tokens: u64,
}

impl Receipt {
    pub(crate) fn of(reply: &Value) -> Self {
        let count = |names: [&str; 2]| names.iter().find_map(|name| reply["usage"][name].as_u64());
        Self {
            model: reply["model"].as_str().filter(|name| !name.is_empty()).map(Into::into),
            input_tokens: count(["prompt_tokens", "input_tokens"]).unwrap_or(0),
            output_tokens: count(["completion_tokens", "output_tokens"]).unwrap_or(0),
        }
    }
}

/// About four bytes a token, as in English.
pub(crate) fn text_tokens(text: &str) -> u64 {
    text.len().div_ceil(4) as u64
}

/// The start of what a server sent, short enough to store.
pub(crate) fn excerpt(text: &str, characters: usize) -> String {
    let end = text.char_indices().nth(characters).map(|(end, _)| end);
    end.map_or_else(|| text.into(), |end| format!("{}…", &text[..end]))
}
