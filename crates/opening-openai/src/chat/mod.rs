//! Chat completions.

mod body;
mod ollama;
mod reply;
mod size;

use serde_json::value::RawValue;
use serde_json::{Map, Value};

pub(crate) use self::ollama::{as_completion, check_version, is_from_ollama};
use crate::body::Body;
use crate::dialect::Dialect;
use crate::request::{Estimate, Request, Route};
use crate::{Error, Receipt};

/// A piece of the user's turn.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Part {
    /// Text.
    Text(String),
    /// An image, in its place.
    Image(ImageFile),
}

/// An encoded image.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImageFile {
    /// `image/png` or `image/jpeg`, the two that every server reads.
    pub media_type: &'static str,
    /// The file's bytes.
    pub bytes: Vec<u8>,
    /// Its width and height, for the estimate of its tokens.
    pub size: (u32, u32),
}

impl ImageFile {
    /// A file of this media type, width and height.
    pub fn new(media_type: &'static str, bytes: Vec<u8>, size: (u32, u32)) -> Self {
        Self { media_type, bytes, size }
    }
}

/// How a model is to write.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sampling {
    /// The cap on a reply, reasoning included. The default is 4,096.
    pub max_tokens: u32,
    /// The default is 0. `None` leaves it to the server.
    pub temperature: Option<f64>,
    /// `low` or `high`: how closely OpenAI's models look at images.
    pub image_detail: Option<String>,
    /// More fields for the request's body, such as `reasoning_effort`.
    pub extra_body: Map<String, Value>,
}

impl Default for Sampling {
    fn default() -> Self {
        Self {
            max_tokens: 4096,
            temperature: Some(0.0),
            image_detail: None,
            extra_body: Map::new(),
        }
    }
}

/// A system message and one user turn.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ChatRequest {
    /// The model.
    pub model: String,
    /// The system message, left out where empty.
    pub system: String,
    /// The user's turn.
    pub parts: Vec<Part>,
    /// How to write.
    pub sampling: Sampling,
    /// Whether to ask for each token's alternatives.
    pub logprobs: bool,
    /// A JSON schema that the reply is to follow, where the server can see to that.
    pub schema: Option<Box<RawValue>>,
    /// A function that the model must call. The reply's text is then the call's arguments.
    pub function: Option<Function>,
    /// Whether to send no cap on the reply, whatever `sampling` says.
    pub uncapped: bool,
    /// Whether an empty text is sent as a part. By default it is not, as some servers refuse one.
    pub sends_empty_text: bool,
    /// How long the reply is expected to be, for estimates and budgets.
    pub likely_reply_tokens: u32,
}

/// A function for a model to call.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Function {
    /// Its name.
    pub name: String,
    /// What the model is told that it does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// The JSON schema of its arguments.
    pub parameters: Box<RawValue>,
}

impl Function {
    /// A function with no description.
    pub fn new(name: impl Into<String>, parameters: Box<RawValue>) -> Self {
        Self { name: name.into(), description: None, parameters }
    }
}

/// A whole reply to a whole request. One that is refused, empty or cut off is an [`Error`] instead,
/// as is one from a server that read only a part of the request.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ChatReply {
    /// What the model wrote.
    pub text: String,
    /// Its tokens, where they were asked for and the server gives them.
    pub tokens: Vec<Token>,
    /// Whether the model refused the temperature, and so wrote at its own.
    pub temperature_refused: bool,
    /// Whether the model refused to be made to call the function, and so was only offered it.
    pub forced_call_refused: bool,
    /// What the server counted.
    pub receipt: Receipt,
}

/// One token of a reply.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Token {
    /// Its text.
    pub text: String,
    /// The likeliest tokens at its place, with their probabilities.
    pub alternatives: Vec<(String, f64)>,
}

impl ChatRequest {
    /// A request with the default [`Sampling`].
    pub fn new(model: impl Into<String>, system: impl Into<String>, parts: Vec<Part>) -> Self {
        let (model, system) = (model.into(), system.into());
        Self {
            model,
            system,
            parts,
            sampling: Sampling::default(),
            logprobs: false,
            schema: None,
            function: None,
            uncapped: false,
            sends_empty_text: false,
            likely_reply_tokens: 0,
        }
    }

    fn cap(&self) -> Option<u32> {
        (!self.uncapped).then_some(self.sampling.max_tokens)
    }
}

impl Request for ChatRequest {
    type Reply = ChatReply;

    fn model(&self) -> &str {
        &self.model
    }

    fn body(&self, dialect: &Dialect) -> Result<(Route, Body), Error> {
        if dialect.is_ollama {
            return Ok((Route::OllamaChat, ollama::body(self, dialect)));
        }
        Ok((Route::Chat, body::body(self, dialect)?))
    }

    fn estimate(&self) -> Estimate {
        size::estimate(self)
    }

    fn read(&self, reply: &Value, dialect: &Dialect) -> Result<ChatReply, Error> {
        reply::read(self, reply, dialect)
    }

    fn control(&self) -> Self {
        let mut parts = vec![Part::Text("This is a test. Reply briefly.".into())];
        if self.parts.iter().any(|part| matches!(part, Part::Image(_))) {
            let grey = include_bytes!("grey.png").to_vec();
            parts.push(Part::Image(ImageFile::new("image/png", grey, (64, 64))));
        }
        Self { parts, ..self.clone() }
    }
}
