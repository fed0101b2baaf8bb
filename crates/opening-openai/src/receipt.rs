use serde_json::Value;

/// What the server said about one reply.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Receipt {
    /// The model that answered, often with its version.
    pub model: Option<String>,
    /// Tokens read, or 0 where the server does not say.
    pub input_tokens: u64,
    /// Tokens written, reasoning included, or 0 where the server does not say.
    pub output_tokens: u64,
}

impl Receipt {
    pub(crate) fn of(reply: &Value) -> Self {
        let count = |names: [&str; 2]| names.iter().find_map(|name| reply["usage"][name].as_u64());
        Self {
            model: reply["model"].as_str().filter(|name| !name.is_empty()).map(Into::into),
            input_tokens: count(["prompt_tokens", "input_tokens"]).unwrap_or(0),
            output_tokens: count(["completion_tokens", "output_tokens"]).unwrap_or(0),
        }
    }
}
