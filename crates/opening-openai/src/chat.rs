//! Chat completions. Replies are read leniently, since every server bends the schema.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value, json};

use crate::request::{Body, Estimate, Refused, Request, Route, excerpt, text_tokens};
use crate::{Error, ErrorKind, Receipt};

/// Alternatives asked for at each token. Azure gives no more.
const TOP_LOGPROBS: u8 = 5;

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
}

/// A whole reply. One that is refused, empty or cut off is an [`Error`] instead.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ChatReply {
    /// What the model wrote.
    pub text: String,
    /// Its tokens, where they were asked for and the server gives them.
    pub tokens: Vec<Token>,
    /// Whether the model refused the temperature, and so wrote at its own.
    pub temperature_refused: bool,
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
        Self { model, system, parts, sampling: Sampling::default(), logprobs: false }
    }

    fn content(&self, part: &Part) -> Option<Value> {
        let image = match part {
            Part::Text(text) if text.is_empty() => return None,
            Part::Text(text) => return Some(json!({"type": "text", "text": as_plain_text(text)})),
            Part::Image(image) => image,
        };
        let mut url = format!("data:{};base64,", image.media_type);
        BASE64_STANDARD.encode_string(&image.bytes, &mut url);
        let mut content = json!({"type": "image_url"});
        content["image_url"]["url"] = url.into();
        if let Some(detail) = &self.sampling.image_detail {
            content["image_url"]["detail"] = detail.as_str().into();
        }
        Some(content)
    }

    /// GPT-4o's count: 85, and 170 for each 512-pixel tile of the image scaled to fit.
    fn image_tokens(&self, (width, height): (u32, u32)) -> u64 {
        if self.sampling.image_detail.as_deref() == Some("low") {
            return 85;
        }
        let (short, long) = (f64::from(width.min(height)), f64::from(width.max(height)));
        let scale = (2048.0 / long).min(768.0 / short).min(1.0);
        let tiles = |side: f64| ((side * scale).round() / 512.0).ceil() as u64;
        85 + 170 * tiles(short) * tiles(long)
    }
}

/// Open servers turn a literal `<|im_end|>` or `<image>` into a control token. A zero-width space
/// keeps it text.
fn as_plain_text(text: &str) -> String {
    let openings = ["|", "｜", "image", "fake_token_", "end_of_", "start_of_", "/s>"];
    openings.iter().fold(text.to_owned(), |text, opening| {
        text.replace(&format!("<{opening}"), &format!("<\u{200b}{opening}"))
    })
}

impl Request for ChatRequest {
    const ROUTE: Route = Route::Chat;
    type Reply = ChatReply;

    fn body(&self, refused: &Refused) -> Body {
        let mut user = json!({"role": "user"});
        user["content"] = self.parts.iter().filter_map(|part| self.content(part)).collect();
        let system = json!({"role": "system", "content": self.system});
        let messages = Some(system).filter(|_| !self.system.is_empty()).into_iter().chain([user]);

        let mut body = self.sampling.extra_body.clone();
        body.insert("model".into(), self.model.as_str().into());
        body.insert("messages".into(), messages.collect());
        let old_server = refused.contains("max_completion_tokens");
        let cap = if old_server { "max_tokens" } else { "max_completion_tokens" };
        body.insert(cap.into(), self.sampling.max_tokens.into());
        if let Some(temperature) = self.sampling.temperature
            && !refused.contains("temperature")
        {
            body.insert("temperature".into(), temperature.into());
        }
        if self.logprobs && !refused.contains("logprobs") {
            body.insert("logprobs".into(), true.into());
            body.entry("top_logprobs").or_insert(TOP_LOGPROBS.into());
        }
        body
    }

    fn estimate(&self) -> Estimate {
        let tokens = |part: &Part| match part {
            Part::Text(text) => text_tokens(text),
            Part::Image(image) => self.image_tokens(image.size),
        };
        Estimate {
            input_tokens: text_tokens(&self.system) + self.parts.iter().map(tokens).sum::<u64>(),
            max_output_tokens: self.sampling.max_tokens.into(),
        }
    }

    fn read(&self, reply: &Value, refused: &Refused) -> Result<ChatReply, Error> {
        let choice = &reply["choices"][0];
        let (message, finish) = (&choice["message"], choice["finish_reason"].as_str());
        let text = match &message["content"] {
            Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
            content => content.as_str().unwrap_or_default().to_owned(),
        };
        let fail = |kind, cause: &str, reply: &str| Err(Error::new(kind, cause).keeping(reply));
        if let Some(refusal) = message["refusal"].as_str().filter(|text| !text.is_empty()) {
            return fail(ErrorKind::Refused, "the model refused", refusal);
        }
        match finish {
            Some("content_filter") => {
                fail(ErrorKind::Refused, "a content filter stopped the reply", &text)
            }
            Some("length") => {
                let cap = self.sampling.max_tokens;
                let cause = format!("the reply was cut off at {cap} tokens, reasoning included");
                fail(ErrorKind::Unusable, &cause, &text)
            }
            Some("error" | "abort") => {
                fail(ErrorKind::Transient, "the server broke the reply off", &text)
            }
            _ if !message.is_object() => {
                let sent = excerpt(&reply.to_string(), 2000);
                fail(ErrorKind::Transient, "the server sent no chat completion", &sent)
            }
            _ if text.trim().is_empty() => fail(ErrorKind::Unusable, "the reply is empty", &text),
            _ => Ok(ChatReply {
                text,
                tokens: items(&choice["logprobs"]["content"]).map(token).collect(),
                temperature_refused: refused.contains("temperature"),
                receipt: Receipt::of(reply),
            }),
        }
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn token(token: &Value) -> Token {
    let alternative =
        |other: &Value| Some((other["token"].as_str()?.into(), other["logprob"].as_f64()?.exp()));
    Token {
        text: token["token"].as_str().unwrap_or_default().into(),
        alternatives: items(&token["top_logprobs"]).filter_map(alternative).collect(),
    }
}
