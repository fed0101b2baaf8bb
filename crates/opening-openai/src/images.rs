//! Image generation.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value};

use crate::body::{Body, Field};
use crate::dialect::Dialect;
use crate::request::{Estimate, Request, Route, excerpt, text_tokens};
use crate::{Error, ErrorKind, Receipt};

/// A request for one image.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImageRequest {
    /// The model.
    pub model: String,
    /// What to draw.
    pub prompt: String,
    /// More fields for the request's body, such as `size` or `quality`.
    pub extra_body: Map<String, Value>,
}

/// One drawn image.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImageReply {
    /// The file's bytes.
    pub bytes: Vec<u8>,
    /// What the server counted.
    pub receipt: Receipt,
}

impl ImageRequest {
    /// A prompt that no filter refuses, for finding out whether a model works.
    pub const HARMLESS_PROMPT: &str = "A red apple on a wooden table.";

    /// A request at the server's default size and quality.
    pub fn new(model: impl Into<String>, prompt: impl Into<String>) -> Self {
        Self { model: model.into(), prompt: prompt.into(), extra_body: Map::new() }
    }
}

impl Request for ImageRequest {
    type Reply = ImageReply;

    fn model(&self) -> &str {
        &self.model
    }

    fn body(&self, dialect: &Dialect) -> Result<(Route, Body), Error> {
        let mut body = Body::of(&self.extra_body);
        body.set("model", &self.model);
        body.set("prompt", &self.prompt);
        // GPT image models always give base64, and refuse to be asked for it.
        if !self.model.starts_with("gpt-image") {
            dialect.offer(&mut body, Field::ImageFormat, "b64_json");
        }
        Ok((Route::Images, body))
    }

    fn estimate(&self) -> Estimate {
        let input_tokens = text_tokens(&self.prompt);
        Estimate { input_tokens, likely_output_tokens: 0, max_output_tokens: 0 }
    }

    fn control(&self) -> Self {
        Self { prompt: Self::HARMLESS_PROMPT.into(), ..self.clone() }
    }

    fn read(&self, reply: &Value, _: &Dialect) -> Result<ImageReply, Error> {
        let image = &reply["data"][0];
        let url = image["url"].as_str();
        let inline = url.and_then(|url| url.strip_prefix("data:")?.split_once(";base64,"));
        let Some(encoded) = image["b64_json"].as_str().or(inline.map(|(_, data)| data)) else {
            return Err(match url {
                // Following it would let a server point this machine at any address.
                Some(_) => {
                    Error::fatal("the server gives links to images, and only base64 is read")
                }
                None => Error::new(ErrorKind::Transient, "the server sent no image")
                    .keeping(excerpt(&reply.to_string(), 2000)),
            });
        };
        let bytes = BASE64_STANDARD.decode(encoded.trim()).map_err(|cause| {
            Error::new(ErrorKind::Unusable, format!("the image is not base64: {cause}"))
        })?;
        Ok(ImageReply { bytes, receipt: Receipt::of(reply) })
    }
}
