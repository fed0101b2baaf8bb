//! A model's reply, now or in an earlier run.

use opening_openai::{ChatReply, ChatRequest, Token};

use super::ClientError;
use crate::{ErrorKind, JudgeError, Usage};

/// A whole reply and its cost.
pub(super) struct ModelReply {
    pub(super) text: String,
    pub(super) tokens: Vec<Token>,
    pub(super) notes: Vec<String>,
    pub(super) usage: Usage,
}

impl ModelReply {
    pub(super) fn new(request: &ChatRequest, reply: ChatReply, usage: Usage) -> Self {
        let (written, cap) = (usage.output_tokens, request.sampling.max_tokens);
        let mut notes = Vec::new();
        if reply.temperature_refused {
            notes.push("the model refused the temperature, and used its own".into());
        }
        if reply.forced_call_refused {
            notes.push("the model refused a forced call, and was only offered the function".into());
        }
        if !request.uncapped && written > cap.into() {
            notes.push(format!("the server counted {written} tokens under a cap of {cap}"));
        }
        Self { text: reply.text, tokens: reply.tokens, notes, usage }
    }

    pub(super) fn unparsable(self, cause: impl ToString) -> JudgeError {
        let error = JudgeError::new(ErrorKind::Unparsable, cause);
        JudgeError { reply: Some(self.text), usage: self.usage, ..error }
    }
}

/// What a stored failure is now, where `sent` has the text of its request and `cap` is the present
/// cap on replies: the result of reading its reply again, the same failure, or `None` to ask again.
pub(super) fn review_failure<T>(
    sent: &ChatRequest,
    cap: u32,
    failure: JudgeError,
    read: impl FnOnce(ModelReply) -> Result<T, JudgeError>,
) -> Option<Result<T, JudgeError>> {
    sent.check_read_whole(failure.usage.input_tokens).ok()?;
    match (ClientError::cap_reached(&failure.cause), &failure.reply) {
        (Some(reached), _) if reached < cap => None,
        (None, Some(reply)) if failure.kind == ErrorKind::Unparsable => {
            let (text, usage) = (reply.clone(), failure.usage.clone());
            let stored = ModelReply { text, tokens: Vec::new(), notes: Vec::new(), usage };
            Some(read(stored).or(Err(failure)))
        }
        _ => Some(Err(failure)),
    }
}
