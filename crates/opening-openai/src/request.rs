//! What chat and image requests have in common.

use serde_json::Value;

use crate::Error;
use crate::body::Body;
use crate::dialect::Dialect;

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

/// About four bytes a token, as in English.
pub(crate) fn text_tokens(text: &str) -> u64 {
    text.len().div_ceil(4) as u64
}

/// The start of what a server sent, short enough to store.
pub(crate) fn excerpt(text: &str, characters: usize) -> String {
    let end = text.char_indices().nth(characters).map(|(end, _)| end);
    end.map_or_else(|| text.into(), |end| format!("{}…", &text[..end]))
}
