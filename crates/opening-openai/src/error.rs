use crate::Receipt;

/// What a caller can do about an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The server rejects this request, and may take others.
    BadRequest,
    /// This request does not fit the model's context or the server's limits.
    TooLong,
    /// The model or a content filter declined.
    Refused,
    /// The reply is empty, cut off, or not what was asked for.
    Unusable,
    /// The server still wanted fewer requests after the last retry.
    RateLimited,
    /// A passing fault outlasted the retries.
    Transient,
    /// No request can succeed: a bad key, an unknown model, a spent quota or budget.
    Fatal,
    /// The [`Ledger`](crate::Ledger) is offline and holds no reply to this request.
    Deferred,
}

/// Why there is no reply. It never holds the key.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{cause}")]
#[non_exhaustive]
pub struct Error {
    /// What can be done about it.
    pub kind: ErrorKind,
    /// What happened.
    pub cause: String,
    /// What the model or the server wrote.
    pub reply: Option<String>,
    /// What the server counted, if it answered.
    pub receipt: Option<Receipt>,
}

const CUT_OFF: [&str; 2] = ["the reply was cut off at ", " tokens, reasoning included"];

impl Error {
    pub(crate) fn cause_of_cut_off(cap: u32) -> String {
        format!("{}{cap}{}", CUT_OFF[0], CUT_OFF[1])
    }

    /// The cap that a reply ran into, if `cause` is that of such an error. It takes the text, which
    /// is all that a stored failure keeps.
    pub fn cap_reached(cause: &str) -> Option<u32> {
        cause.strip_prefix(CUT_OFF[0])?.strip_suffix(CUT_OFF[1])?.parse().ok()
    }

    pub(crate) fn new(kind: ErrorKind, cause: impl ToString) -> Self {
        Self { kind, cause: cause.to_string(), reply: None, receipt: None }
    }

    pub(crate) fn fatal(cause: impl ToString) -> Self {
        Self::new(ErrorKind::Fatal, cause)
    }

    pub(crate) fn keeping(self, reply: impl Into<String>) -> Self {
        Self { reply: Some(reply.into()), ..self }
    }
}
