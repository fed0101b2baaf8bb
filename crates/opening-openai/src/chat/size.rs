//! How many tokens a request has, without its model's tokenizer: about, and at the least.

use super::{ChatRequest, Part};
use crate::request::{Estimate, text_tokens};
use crate::{Error, ErrorKind};

/// No server's context is shorter, so no prompt that is shorter has been cut.
const SHORTEST_CONTEXT: u64 = 1024;
/// Tokenizers split at spaces, so a word is a token or more. A tenth is left for those that do not.
const TOKENS_PER_WORD: f64 = 0.9;
/// No vocabulary averages more bytes a token in a script without spaces: that is four characters.
const MOST_BYTES_PER_TOKEN: usize = 12;

pub(super) fn estimate(request: &ChatRequest) -> Estimate {
    let is_low_detail = request.sampling.image_detail.as_deref() == Some("low");
    let tokens = |part: &Part| match part {
        Part::Text(text) => text_tokens(text),
        Part::Image(_) if is_low_detail => 85,
        Part::Image(image) => image_tokens(image.size),
    };
    let function = request.function.as_ref().map_or("", |function| function.parameters.get());
    let fixed = text_tokens(&request.system) + text_tokens(function);
    let cap = request.sampling.max_tokens;
    Estimate {
        input_tokens: fixed + request.parts.iter().map(tokens).sum::<u64>(),
        likely_output_tokens: request.likely_reply_tokens.min(cap).into(),
        max_output_tokens: cap.into(),
    }
}

/// GPT-4o's count: 85, and 170 for each 512-pixel tile of the image scaled to fit.
fn image_tokens((width, height): (u32, u32)) -> u64 {
    let (short, long) = (f64::from(width.min(height)), f64::from(width.max(height)));
    let scale = (2048.0 / long).min(768.0 / short).min(1.0);
    let tiles = |side: f64| ((side * scale).round() / 512.0).ceil() as u64;
    85 + 170 * tiles(short) * tiles(long)
}

impl ChatRequest {
    /// Holds the server's count of the tokens that it read against the fewest that the text can
    /// have. Images count for nothing, as some servers leave them out. A count of 0 is no count.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::TooLong`], where the server cannot have read it all.
    pub fn check_read_whole(&self, tokens_read: u64) -> Result<(), Error> {
        let texts = self.parts.iter().filter_map(|part| match part {
            Part::Text(text) => Some(text),
            Part::Image(_) => None,
        });
        let words = texts.chain([&self.system]).flat_map(|text| text.split_whitespace());
        let least = (TOKENS_PER_WORD * words.map(least_tokens).sum::<usize>() as f64) as u64;
        if tokens_read == 0 || tokens_read >= least || least <= SHORTEST_CONTEXT {
            return Ok(());
        }
        let cause = format!(
            "the server read {tokens_read} tokens of a prompt that has at least {least}, so it cut \
             the prompt; raise its context length"
        );
        Err(Error::new(ErrorKind::TooLong, cause))
    }
}

/// Runs of signs, or of one letter, may merge into very long tokens and so count for little.
fn least_tokens(word: &str) -> usize {
    let mut letters = Vec::from_iter(word.chars().filter(|c| c.is_alphanumeric()));
    letters.dedup();
    let unspaced_bytes: usize = letters.iter().map(|c| c.len_utf8()).filter(|&n| n > 2).sum();
    usize::from(!letters.is_empty()).max(unspaced_bytes / MOST_BYTES_PER_TOKEN)
}
