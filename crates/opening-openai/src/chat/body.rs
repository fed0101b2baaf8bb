//! A chat request in OpenAI's form.

use async_openai::types::chat::{
    ChatCompletionNamedToolChoice, ChatCompletionRequestMessage as Message,
    ChatCompletionRequestUserMessageContent as UserContent,
    ChatCompletionRequestUserMessageContentPart as ContentPart,
    ChatCompletionToolChoiceOption as ToolChoice, FunctionName, ImageUrl,
};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use super::{ChatRequest, Part};
use crate::Error;
use crate::body::{Body, Field};
use crate::dialect::Dialect;

/// Alternatives asked for at each token. Azure gives no more.
const TOP_LOGPROBS: u8 = 5;

pub(super) fn body(request: &ChatRequest, dialect: &Dialect) -> Result<Body, Error> {
    let mut body = Body::of(&request.sampling.extra_body);
    body.set("model", &request.model);
    // As a `Value` their keys are sorted, which the ids of exported batches depend on.
    body.set("messages", json!(messages(request)?));
    if let Some(cap) = request.cap() {
        dialect.offer(&mut body, Field::MaxCompletionTokens, cap);
        dialect.offer(&mut body, Field::MaxTokens, cap);
    }
    if let Some(temperature) = request.sampling.temperature {
        dialect.offer(&mut body, Field::Temperature, temperature);
    }
    ask_for_logprobs(request, dialect, &mut body);
    if let Some(schema) = &request.schema {
        let mut named = Body::default();
        named.set("name", "reply");
        named.set("schema", schema);
        named.set("strict", true);
        dialect.offer(&mut body, Field::Schema, tagged("json_schema", named));
    }
    if let Some(function) = &request.function {
        body.set("tools", [tagged("function", function)]);
        let function = FunctionName { name: function.name.clone() };
        let choice = ToolChoice::Function(ChatCompletionNamedToolChoice { function });
        dialect.offer(&mut body, Field::ToolChoice, choice);
    }
    Ok(body)
}

pub(super) fn ask_for_logprobs(request: &ChatRequest, dialect: &Dialect, body: &mut Body) {
    if request.logprobs && dialect.takes(Field::Logprobs) {
        dialect.offer(body, Field::Logprobs, true);
        if body.get("top_logprobs").is_none() {
            body.set("top_logprobs", TOP_LOGPROBS);
        }
    }
}

/// `{"type": kind, kind: value}`. The types of `async-openai` would sort a schema's properties.
fn tagged(kind: &str, value: impl serde::Serialize) -> Body {
    let mut tagged = Body::default();
    tagged.set("type", kind);
    tagged.set(kind, value);
    tagged
}

fn messages(request: &ChatRequest) -> Result<Vec<Message>, Error> {
    let detail = serde_json::from_value(json!(request.sampling.image_detail))
        .map_err(|cause| Error::fatal(format!("the image detail: {cause}")))?;
    let content_part = |part: &Part| match part {
        Part::Text(text) if text.is_empty() && !request.sends_empty_text => None,
        Part::Text(text) => Some(ContentPart::Text(as_plain_text(text).into())),
        Part::Image(image) => {
            let mut url = format!("data:{};base64,", image.media_type);
            BASE64_STANDARD.encode_string(&image.bytes, &mut url);
            Some(ContentPart::ImageUrl(ImageUrl { url, detail: Option::clone(&detail) }.into()))
        }
    };
    let content = UserContent::Array(request.parts.iter().filter_map(content_part).collect());
    let system = Some(request.system.as_str()).filter(|text| !text.is_empty());
    let system = system.map(|text| Message::System(text.into()));
    Ok(system.into_iter().chain([Message::User(content.into())]).collect())
}

/// Open servers turn a literal `<|im_end|>` or `<image>` into a control token. A zero-width space
/// keeps it text.
pub(super) fn as_plain_text(text: &str) -> String {
    let openings = ["|", "｜", "image", "fake_token_", "end_of_", "start_of_", "/s>"];
    openings.iter().fold(text.to_owned(), |text, opening| {
        text.replace(&format!("<{opening}"), &format!("<\u{200b}{opening}"))
    })
}
