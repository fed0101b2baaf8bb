//! An answer as chat `messages`, whose content is Markdown or a list of parts.

use serde_json::Value;

use super::steps::{Steps, image_paths};
use super::{AnswerRecord, Layout, Recognised, Unread, plain};
use crate::fields::{Fields, list};

pub(super) struct Chat;

impl Layout for Chat {
    fn name(&self) -> &'static str {
        "chat messages"
    }

    /// The answer is all that the assistant says after the user's last message.
    fn answer(&self, record: Fields<'_>, unread: &mut Unread) -> Recognised<AnswerRecord> {
        let Some(messages) = record.get("messages") else { return Ok(None) };
        unread.others(record, &[&["messages"], &plain::ECHOED]);
        let mut reply: Vec<Fields<'_>> = Vec::new();
        for message in list(messages, "`messages`")? {
            let message = Fields::of(message, "a message")?;
            match message.require_label("role")?.to_lowercase().as_str() {
                "assistant" | "model" => reply.push(message),
                "user" | "human" if !reply.is_empty() => {
                    unread.add("the assistant's messages before the user's last");
                    reply.clear();
                }
                "user" | "human" | "system" | "developer" => {}
                role => unread.add(format!("a message with the role `{role:.40}`")),
            }
        }
        if reply.is_empty() {
            return Err("`messages` does not end with a message whose `role` is `assistant`".into());
        }
        let mut steps = Steps::default();
        for message in reply {
            unread.others(message, &[&["content", "images"]]);
            let content = message.raw("content").ok_or("a message has no `content`")?;
            let images = image_paths(message.get("images").unwrap_or(&Value::Null))?;
            steps.answer(content, images, "content", unread)?;
        }
        AnswerRecord::new(record, Some(steps.finish("content")?)).map(Some)
    }
}
