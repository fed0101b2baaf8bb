//! Reads a chat completion leniently, since every server bends the schema.

use serde_json::Value;

use super::{ChatReply, ChatRequest, Token};
use crate::body::Field;
use crate::dialect::Dialect;
use crate::request::excerpt;
use crate::{Error, ErrorKind, Receipt};

pub(super) fn read(
    request: &ChatRequest,
    reply: &Value,
    dialect: &Dialect,
) -> Result<ChatReply, Error> {
    let (choice, receipt) = (&reply["choices"][0], Receipt::of(reply));
    let (message, finish) = (&choice["message"], choice["finish_reason"].as_str());
    let arguments = request.function.as_ref().and_then(|_| arguments_of(message));
    let text = arguments.unwrap_or_else(|| text_of(message));
    request.check_read_whole(receipt.input_tokens).map_err(|error| error.keeping(&text))?;

    let fail = |kind, cause: &str, reply: &str| Err(Error::new(kind, cause).keeping(reply));
    if let Some(refusal) = message["refusal"].as_str().filter(|text| !text.is_empty()) {
        return fail(ErrorKind::Refused, "the model refused", refusal);
    }
    match finish {
        Some("content_filter") => {
            fail(ErrorKind::Refused, "a content filter stopped the reply", &text)
        }
        Some("length") => match request.cap() {
            Some(cap) if receipt.output_tokens == 0 || receipt.output_tokens >= cap.into() => {
                fail(ErrorKind::Unusable, &Error::cause_of_cut_off(cap), &text)
            }
            _ => {
                let cause =
                    "the reply was cut off by the server's own limit, such as its context length";
                fail(ErrorKind::TooLong, cause, &text)
            }
        },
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
            temperature_refused: !dialect.takes(Field::Temperature),
            forced_call_refused: !dialect.takes(Field::ToolChoice),
            receipt,
        }),
    }
}

/// Parts of any other type than text, such as `thinking`, are no part of the reply.
fn text_of(message: &Value) -> String {
    let Value::Array(parts) = &message["content"] else {
        return message["content"].as_str().unwrap_or_default().into();
    };
    let is_text =
        |part: &&Value| matches!(part["type"].as_str(), None | Some("text" | "output_text"));
    parts.iter().filter(is_text).filter_map(|part| part["text"].as_str()).collect()
}

/// The arguments of every call, a line each, so that two calls which differ can be noticed.
fn arguments_of(message: &Value) -> Option<String> {
    let calls = items(&message["tool_calls"]).map(|call| &call["function"]);
    let arguments =
        calls.chain([&message["function_call"]]).filter_map(|call| match &call["arguments"] {
            Value::Null => None,
            Value::String(json) => Some(json.clone()),
            parsed => Some(parsed.to_string()),
        });
    arguments.reduce(|all, one| format!("{all}\n{one}"))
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
