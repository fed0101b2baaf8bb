//! The OpenAI Batch format, which vLLM's `run-batch` also reads and writes.

mod results;
mod writer;

pub use self::results::BatchResults;
pub(crate) use self::writer::BatchWriter;
use crate::body::Body;

/// The hash of the request, so that a result can only ever answer the question that was asked.
/// The cap on tokens is left out, since it cannot change a whole reply.
pub(crate) fn custom_id(body: &Body) -> String {
    let mut hasher = blake3::Hasher::new();
    // Writing to a hasher cannot fail.
    _ = serde_json::to_writer(&mut hasher, &body.without("max_completion_tokens"));
    format!("opening-{}", &hasher.finalize().to_hex()[..40])
}
