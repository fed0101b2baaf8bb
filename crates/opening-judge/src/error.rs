use serde::{Deserialize, Serialize};

use crate::Usage;

/// What a caller can do about a [`JudgeError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// This item's text or images cannot be used. Fix them.
    BadInput,
    /// This item does not fit the judge's context.
    TooLong,
    /// The judge's reply holds no verdict.
    Unparsable,
    /// The judge declined to answer.
    Refused,
    /// The service wants fewer requests. Try later.
    RateLimited,
    /// A passing fault. Try again.
    Transient,
    /// No item can succeed. Stop.
    Fatal,
    /// The request was only counted, or is left to a batch. It is neither done nor failed.
    Deferred,
}

impl std::fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::BadInput => "bad input",
            Self::TooLong => "too long",
            Self::Unparsable => "unparsable",
            Self::Refused => "refused",
            Self::RateLimited => "rate-limited",
            Self::Transient => "transient",
            Self::Fatal => "fatal",
            Self::Deferred => "deferred",
        })
    }
}

/// Why there is no judgement.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{cause}")]
#[non_exhaustive]
pub struct JudgeError {
    /// What can be done about it.
    pub kind: ErrorKind,
    /// What happened.
    pub cause: String,
    /// What the model wrote, where that is what could not be used.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reply: Option<String>,
    /// What the attempt cost.
    #[serde(default, skip_serializing_if = "Usage::is_empty")]
    pub usage: Usage,
}

impl JudgeError {
    /// An error of some kind.
    pub fn new(kind: ErrorKind, cause: impl ToString) -> Self {
        Self { kind, cause: cause.to_string(), reply: None, usage: Usage::default() }
    }

    /// Whether a model or its filter gave a reply that cannot be used. Asking again would be paid
    /// for again, so a run keeps such a failure until it is told to retry.
    pub fn is_paid_for(&self) -> bool {
        matches!(self.kind, ErrorKind::Refused | ErrorKind::Unparsable) && self.reply.is_some()
    }

    pub(crate) fn fatal(cause: impl ToString) -> Self {
        Self::new(ErrorKind::Fatal, cause)
    }

    /// Passes on a batch's results, or fails every item where there is not one result for each:
    /// nobody could tell which result is whose.
    #[doc(hidden)]
    pub fn one_each<T>(results: Vec<Result<T, Self>>, items: usize) -> Vec<Result<T, Self>> {
        if results.len() == items {
            return results;
        }
        let cause = format!("the judge gave {} results for {items} items", results.len());
        (0..items).map(|_| Err(Self::new(ErrorKind::Fatal, &cause))).collect()
    }
}

impl From<opening_data::Error> for JudgeError {
    fn from(error: opening_data::Error) -> Self {
        Self::new(ErrorKind::BadInput, error)
    }
}
