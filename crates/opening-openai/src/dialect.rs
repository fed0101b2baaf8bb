//! What one server has been found to take.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::Endpoint;
use crate::request::Body;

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
    fn place_in(self, complaint: &str) -> Option<usize> {
        let letters = String::from_iter(complaint.chars().filter(char::is_ascii_alphanumeric));
        let letters = letters.to_lowercase();
        self.names().iter().filter_map(|name| letters.find(name)).min()
    }

    fn other_name_of_cap(self) -> Option<Self> {
        match self {
            Self::MaxTokens => Some(Self::MaxCompletionTokens),
            Self::MaxCompletionTokens => Some(Self::MaxTokens),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Dialect {
    left_out: BTreeSet<Field>,
    pub(crate) is_ollama: bool,
}

impl Dialect {
    /// An unknown server gets the cap under both names, since one that reads only the other name
    /// ignores it without a word. OpenAI refuses the two together.
    pub(crate) fn at_first(endpoint: &Endpoint) -> Self {
        let left_out = endpoint.is_openai().then_some(Field::MaxTokens).into_iter().collect();
        Self { left_out, is_ollama: false }
    }

    /// A batch cannot be sent again without a field, so it does without the schema.
    pub(crate) fn of_batches() -> Self {
        Self { left_out: [Field::MaxTokens, Field::Schema].into(), is_ollama: false }
    }

    pub(crate) fn takes(&self, field: Field) -> bool {
        !self.left_out.contains(&field)
    }

    /// Adds a field, unless the server has refused it.
    pub(crate) fn offer(&self, body: &mut Body, field: Field, value: impl Serialize) {
        if self.takes(field) {
            body.set_optional(field, value);
        }
    }

    /// The same without the fields of `sent` that a complaint names. The cap is never given up: it
    /// goes under its other name.
    pub(crate) fn without_named(&self, complaint: &str, sent: &[Field]) -> Self {
        let named = sent.iter().filter_map(|&field| Some((field.place_in(complaint)?, field)));
        let mut adapted = self.clone();
        // Of the cap's two names, a complaint gives the refused one first, so that one goes last.
        for (_, field) in BTreeSet::from_iter(named).into_iter().rev() {
            adapted.left_out.insert(field);
            adapted.left_out.retain(|&other| Some(other) != field.other_name_of_cap());
        }
        adapted
    }
}
