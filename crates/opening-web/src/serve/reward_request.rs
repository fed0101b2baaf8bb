//! The body of a request for rewards. Images come inside it: it can name no file and no URL.

use axum::http::StatusCode;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use opening_data::{Content, Image, Step, limits};
use serde::Deserialize;

use super::reply::Refusal;

/// In one input or answer. The longest in the benchmark has 11,000 characters.
const TEXT_BYTES: usize = 1 << 20;

pub(super) struct RewardRequest {
    pub(super) input: Content,
    pub(super) candidates: Vec<Content>,
    pub(super) reference: Option<Content>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sent {
    input: SentContent,
    candidates: Vec<SentContent>,
    reference: Option<SentContent>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string, or a list of steps with `text` and `image`")]
enum SentContent {
    Text(String),
    Steps(Vec<SentStep>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SentStep {
    text: Option<String>,
    image: Option<String>,
}

impl RewardRequest {
    pub(super) fn parse(body: &[u8]) -> Result<Self, Refusal> {
        let refuse = |cause: String| Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, cause);
        let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
        let sent: Sent = serde_json::from_slice(body)
            .map_err(|cause| refuse(format!("the body is not a request in UTF-8 JSON: {cause}")))?;
        let read = |name: &str, content: SentContent| {
            content.decode().map_err(|cause| refuse(format!("{name}: {cause}")))
        };
        let candidates = sent.candidates.into_iter().enumerate();
        let candidates = candidates.map(|(at, content)| read(&format!("candidate {at}"), content));
        Ok(Self {
            input: read("input", sent.input)?,
            candidates: candidates.collect::<Result<_, _>>()?,
            reference: sent.reference.map(|content| read("reference", content)).transpose()?,
        })
    }
}

impl SentContent {
    fn decode(self) -> Result<Content, String> {
        let content = match self {
            Self::Text(text) => Content::text(text),
            Self::Steps(steps) => {
                steps.into_iter().map(SentStep::decode).collect::<Result<_, _>>()?
            }
        };
        let text_bytes: usize = content.steps.iter().map(|step| step.text.len()).sum();
        let fits = content.steps.len() <= limits::STEPS && text_bytes <= TEXT_BYTES;
        let over =
            || format!("is over {} steps or {} MiB of text", limits::STEPS, TEXT_BYTES >> 20);
        fits.then_some(content).ok_or_else(over)
    }
}

impl SentStep {
    fn decode(self) -> Result<Step, String> {
        let image = self.image.map(|written| {
            let from_base64 = || {
                let encoded: String = written.split_whitespace().collect();
                STANDARD.decode(encoded).ok().map(Image::from_bytes)
            };
            let image = Image::from_data_url(&written).ok().flatten().or_else(from_base64);
            image.ok_or("an image must be base64 or a data URL, not a path or a link")
        });
        Ok(Step::new(self.text.unwrap_or_default(), image.transpose()?))
    }
}
