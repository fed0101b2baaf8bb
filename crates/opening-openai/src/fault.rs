//! What a server's complaint means. The status alone does not say: a spent quota comes as 429,
//! and llama.cpp reports a prompt that is too long as 500.

use std::time::{Duration, SystemTime};

use serde_json::Value;
use ureq::http::HeaderMap;

use crate::request::excerpt;
use crate::{Error, ErrorKind};

const FINAL_CODES: [&str; 5] =
    ["insufficient_quota", "spend_limit", "usage_limit", "billing", "invalid_api_key"];
const NO_MODEL_CODES: [&str; 2] = ["model_not_found", "deploymentnotfound"];
const REFUSAL_CODES: [&str; 4] =
    ["content_filter", "content_policy", "moderation", "invalid_prompt"];
const TOO_LONG: [&str; 9] = [
    "context_length",
    "context length",
    "context size",
    "context window",
    "maximum model length",
    "request too large",
    "too many images",
    "image(s) may be provided",
    "string_above_max_length",
];
const NO_VISION: [&str; 6] = [
    "required for image input",
    "image input is not supported",
    "mmproj",
    "not a multimodal model",
    "only supported by certain models",
    "does not support image",
];
const NO_MODEL: [&str; 5] =
    ["does not exist", "not found", "invalid model", "unknown model", "pinned to"];

/// What a failure says of whether the server is up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    Up,
    /// A dropped connection or a gateway's error, which one request can cause as well as an outage.
    Doubtful,
    /// It says that it serves nobody now.
    Unavailable,
    /// No connection could be made.
    Unreachable,
}

/// One attempt's failure.
#[derive(Debug, thiserror::Error)]
#[error("{error}")]
pub(crate) struct Fault {
    pub(crate) error: Error,
    /// How long the server asks to be left alone.
    pub(crate) wait: Option<Duration>,
    pub(crate) reach: Reach,
    /// The words of a rejection that may be about a setting.
    pub(crate) complaint: Option<String>,
    /// Whether the server may have no such model.
    pub(crate) doubts_model: bool,
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self { error, wait: None, reach: Reach::Up, complaint: None, doubts_model: false }
    }
}

impl Fault {
    /// The JSON object of a response, unless the response is a complaint.
    pub(crate) fn sift(status: u16, body: &str) -> Result<Value, Box<Self>> {
        let json = serde_json::from_str::<Value>(body)
            .or_else(|_| serde_json::from_str(&without_half_characters(body)))
            .unwrap_or_default();
        // Gemini wraps its errors in a list.
        let unwrapped = json.get(0).unwrap_or(&json);
        let complaint = Some(&unwrapped["error"]).filter(|error| !error.is_null());
        let mut fault = match (status, complaint) {
            (200..300, None) if json.is_object() => return Ok(json),
            (200..300, None) => Error::new(ErrorKind::Transient, "the server sent no JSON").into(),
            // Some gateways send an upstream failure with a status of 200.
            (200..300, Some(error)) => {
                let status = error["code"].as_u64().and_then(|code| code.try_into().ok());
                Self::of(status.unwrap_or(502), error, body)
            }
            _ => Self::of(status, complaint.unwrap_or(unwrapped), body),
        };
        // The body of a 401 tends to quote a part of the key.
        fault.error.reply = (status != 401).then(|| excerpt(body, 2000));
        Err(Box::new(fault))
    }

    fn of(status: u16, error: &Value, body: &str) -> Self {
        let field = |name: &str| error[name].as_str().unwrap_or_default();
        let message = excerpt(message_of(error).as_deref().unwrap_or(body).trim(), 400);
        let codes = format!("{} {}", field("code"), field("type")).to_lowercase();
        let param = field("param");
        let all = format!("{codes} {}", message.to_lowercase());
        let has = |text: &str, words: &[&str]| words.iter().any(|word| text.contains(word));

        let about_content = ["messages", "prompt", "input"].iter().any(|p| param.starts_with(p));
        let doubts_model = status == 404
            || param == "model"
            || has(&codes, &NO_MODEL_CODES)
            || (status < 500 && all.contains("model") && has(&all, &NO_MODEL));
        let kind = match status {
            _ if has(&codes, &FINAL_CODES) || has(&all, &NO_VISION) => ErrorKind::Fatal,
            _ if has(&codes, &NO_MODEL_CODES) => ErrorKind::Fatal,
            _ if has(&codes, &REFUSAL_CODES) => ErrorKind::Refused,
            _ if status == 413 || has(&all, &TOO_LONG) => ErrorKind::TooLong,
            429 => ErrorKind::RateLimited,
            408 | 409 | 425 | 499 | 500 | 502.. => ErrorKind::Transient,
            300..=399 | 401..=405 | 407 | 410 | 501 => ErrorKind::Fatal,
            // A setting is wrong, and so it is in every request.
            _ if doubts_model || (!param.is_empty() && !about_content) => ErrorKind::Fatal,
            _ => ErrorKind::BadRequest,
        };
        let cause = match (status, kind) {
            (401, _) => "the server answered 401: it does not accept the API key".into(),
            (_, ErrorKind::TooLong) => format!(
                "the server answered {status}: {message} (raise its context length, or send \
                 smaller images or a lower cap on the reply)"
            ),
            _ => format!("the server answered {status}: {message}"),
        };
        let reach = match status {
            503 | 529 => Reach::Unavailable,
            502 | 504 => Reach::Doubtful,
            _ => Reach::Up,
        };
        let may_be_about_setting = matches!(status, 400 | 403 | 422)
            && matches!(kind, ErrorKind::BadRequest | ErrorKind::Fatal)
            && !about_content;
        let complaint = may_be_about_setting.then(|| format!("{param} {message}"));
        Self { reach, complaint, doubts_model, ..Error::new(kind, cause).into() }
    }

    pub(crate) fn may_pass(&self) -> bool {
        matches!(self.error.kind, ErrorKind::RateLimited | ErrorKind::Transient)
    }
}

fn message_of(error: &Value) -> Option<String> {
    // FastAPI lists its complaints, each with a copy of the input that must not be read as one.
    if let Some(complaints) = error["detail"].as_array() {
        let lines = complaints.iter().map(|one| format!("{}: {}", one["loc"], one["msg"]));
        return Some(Vec::from_iter(lines).join("; "));
    }
    [error, &error["message"], &error["detail"]].into_iter().find_map(Value::as_str).map(Into::into)
}

/// JSON in which each escaped half of a surrogate pair that stands alone is U+FFFD. Servers write
/// them where a token ends inside a character, and `serde_json` refuses them.
fn without_half_characters(json: &str) -> String {
    let escape_at = |at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix("\\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let (mut mended, mut at) = (json.to_owned(), 0);
    while let Some(offset) = json.get(at..).and_then(|rest| rest.find('\\')) {
        at += offset;
        at += match (escape_at(at), escape_at(at + 6)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => 12,
            (Some(0xd800..0xe000), _) => {
                mended.replace_range(at..at + 6, "\\ufffd");
                6
            }
            _ => 2,
        };
    }
    mended
}

/// The wait in `retry-after-ms`, or in `Retry-After` as seconds or a date.
pub(crate) fn wait_asked(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| Some(headers.get(name)?.to_str().ok()?.trim());
    let number = |name, unit: f64| {
        let seconds = header(name)?.parse::<f64>().ok().filter(|n| *n >= 0.0)? * unit;
        Some(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
    };
    number("retry-after-ms", 1e-3).or_else(|| number("retry-after", 1.0)).or_else(|| {
        let date = httpdate::parse_http_date(header("retry-after")?).ok()?;
        Some(date.duration_since(SystemTime::now()).unwrap_or_default())
    })
}
