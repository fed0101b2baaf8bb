//! Image generation.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value};

use crate::request::{Body, Estimate, Refused, Request, Route, excerpt, text_tokens};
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
    /// A request at the server's default size and quality.
    pub fn new(model: impl Into<String>, prompt: impl Into<String>) -> Self {
        Self { model: model.into(), prompt: prompt.into(), extra_body: Map::new() }
    }
}

impl Request for ImageRequest {
    const ROUTE: Route = Route::Images;
    type Reply = ImageReply;

    fn body(&self, refused: &Refused) -> Body {
        let mut body = self.extra_body.clone();
        body.insert("model".into(), self.model.as_str().into());
        body.insert("prompt".into(), self.prompt.as_str().into());
        // GPT image models always give base64, and refuse to be asked for it.
        if !self.model.starts_with("gpt-image") && !refused.contains("response_format") {
            body.insert("response_format".into(), "b64_json".into());
        }
        body
    }

    fn estimate(&self) -> Estimate {
        Estimate { input_tokens: text_tokens(&self.prompt), max_output_tokens: 0 }
    }

    fn read(&self, reply: &Value, _: &Refused) -> Result<ImageReply, Error> {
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
