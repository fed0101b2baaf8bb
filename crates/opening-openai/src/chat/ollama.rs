//! Ollama's own chat route. Its OpenAI route drops the start of a long prompt and says nothing,
//! and only this one can be told to fail instead.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value, json};

use super::body::{as_plain_text, ask_for_logprobs};
use super::{ChatRequest, Part};
use crate::Error;
use crate::body::{Body, Field};
use crate::dialect::Dialect;

/// The first version that reads `truncate` and `shift`.
const LEAST_VERSION: [u32; 3] = [0, 12, 6];

/// Whether a reply of the OpenAI route has Ollama's mark.
pub(crate) fn is_from_ollama(reply: &Value) -> bool {
    reply["system_fingerprint"] == "fp_ollama"
}

/// Refuses an Ollama that cannot be kept from cutting prompts, given what its version route says.
pub(crate) fn check_version(reply: Option<Value>) -> Result<(), Error> {
    let version = reply.as_ref().and_then(|reply| reply["version"].as_str());
    let problem = match version {
        None => "its own routes under /api do not answer".into(),
        Some(version) => {
            let numbers = version.split(['.', '-']).map_while(|number| number.parse::<u32>().ok());
            if numbers.ge(LEAST_VERSION) {
                return Ok(());
            }
            format!("its version is {version}")
        }
    };
    Err(Error::fatal(format!(
        "this server is Ollama, which drops the start of a long prompt without a word unless it is \
         version 0.12.6 or later and is asked at /api/chat; {problem}"
    )))
}

pub(super) fn body(request: &ChatRequest, dialect: &Dialect) -> Body {
    let (mut body, mut options) = (Body::default(), Map::new());
    for (name, value) in &request.sampling.extra_body {
        match name.as_str() {
            "options" => options.extend(value.as_object().cloned().unwrap_or_default()),
            "reasoning_effort" if value == "none" => body.set("think", false),
            "reasoning_effort" => body.set("think", value),
            "think" | "keep_alive" | "format" | "top_logprobs" => body.set(name, value),
            // Such as `seed` or `top_p`.
            _ => _ = options.insert(name.clone(), value.clone()),
        }
    }
    options.extend(request.cap().map(|cap| ("num_predict".into(), cap.into())));
    options.extend(request.sampling.temperature.map(|t| ("temperature".into(), t.into())));
    body.set("options", options);
    body.set("model", &request.model);
    body.set("messages", messages(request));
    for switch in ["stream", "truncate", "shift"] {
        body.set(switch, false);
    }
    ask_for_logprobs(request, dialect, &mut body);
    // It cannot force a call, but can hold the reply to the schema of the call's arguments.
    let arguments = request.function.as_ref().map(|function| &function.parameters);
    if let Some(schema) = arguments.or(request.schema.as_ref()) {
        dialect.offer(&mut body, Field::OllamaSchema, schema);
    }
    body
}

/// A message for each part, since the images of one message go before all of its text.
fn messages(request: &ChatRequest) -> Vec<Value> {
    let message = |part: &Part| match part {
        Part::Text(text) if text.is_empty() => None,
        Part::Text(text) => {
            // `[img-0]` is its mark for an image.
            let content = as_plain_text(text).replace("[img", "[\u{200b}img");
            Some(json!({"role": "user", "content": content}))
        }
        Part::Image(image) => {
            Some(json!({"role": "user", "images": [BASE64_STANDARD.encode(&image.bytes)]}))
        }
    };
    let system = json!({"role": "system", "content": request.system});
    let system = Some(system).filter(|_| !request.system.is_empty());
    system.into_iter().chain(request.parts.iter().filter_map(message)).collect()
}

/// Its reply in OpenAI's form.
pub(crate) fn as_completion(reply: Value) -> Value {
    // It leaves `done` false where its runner gave up on a model that repeats itself.
    let finish_reason =
        if reply["done"] == true { reply["done_reason"].clone() } else { "error".into() };
    json!({
        "model": reply["model"],
        "choices": [{
            "message": reply["message"],
            "finish_reason": finish_reason,
            "logprobs": {"content": reply["logprobs"]},
        }],
        "usage": {
            "prompt_tokens": reply["prompt_eval_count"],
            "completion_tokens": reply["eval_count"],
        },
    })
}
