//! Text to tokens, where no text can become a control token.

use std::collections::HashSet;

use crate::checkpoint::Checkpoint;
use crate::{Error, Result};

pub(crate) struct Tokenizer {
    inner: tokenizers::Tokenizer,
    model: String,
}

impl Tokenizer {
    pub(crate) fn load(checkpoint: &Checkpoint) -> Result<Self> {
        let path = checkpoint.tokenizer_file();
        let damaged = |cause| Error::checkpoint(path.display(), cause);
        let mut inner = tokenizers::Tokenizer::from_file(path).map_err(damaged)?;
        inner.with_padding(None).with_truncation(None).map_err(damaged)?;
        inner.set_encode_special_tokens(true);
        Ok(Self { inner, model: checkpoint.name().into() })
    }

    /// Reads the tokenizer while `load_graphs` runs. A large vocabulary takes as long as they do.
    pub(crate) fn load_beside<T>(
        checkpoint: &Checkpoint,
        load_graphs: impl FnOnce() -> Result<T>,
    ) -> Result<(Self, T)> {
        std::thread::scope(|scope| {
            let reading = scope.spawn(|| Self::load(checkpoint));
            let graphs = load_graphs();
            let tokenizer = reading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            Ok((tokenizer?, graphs?))
        })
    }

    /// The id of a control token.
    pub(crate) fn control(&self, token: &str) -> Result<u32> {
        let missing = || Error::checkpoint(&self.model, format!("its tokenizer lacks {token}"));
        self.inner.token_to_id(token).ok_or_else(missing)
    }

    pub(crate) fn ids(&self, text: &str) -> Result<Vec<u32>> {
        Ok(self.encode(text)?.into_iter().map(|(id, _)| id).collect())
    }

    /// Each token with the byte at which it ends.
    pub(crate) fn encode(&self, text: &str) -> Result<Vec<(u32, usize)>> {
        let encoding = self.inner.encode(text, false);
        let encoding =
            encoding.map_err(|cause| Error::Input(format!("cannot tokenize: {cause}")))?;
        let ends = encoding.get_offsets().iter().map(|&(_, end)| end);
        Ok(encoding.get_ids().iter().copied().zip(ends).collect())
    }

    /// Refuses a tokenizer that would turn the spelling of one of these tokens into the token.
    pub(crate) fn check_stay_text(&self, tokens: &[&str]) -> Result<()> {
        let controls: HashSet<u32> =
            tokens.iter().map(|t| self.control(t)).collect::<Result<_>>()?;
        if self.ids(&tokens.join(" "))?.iter().any(|id| controls.contains(id)) {
            let cause = "its tokenizer does not mark its control tokens as special";
            return Err(Error::checkpoint(&self.model, cause));
        }
        Ok(())
    }
}

/// Cuts tokens into the fewest pieces of at most `most`, of about equal length. No tokens give
/// one empty piece.
pub(crate) fn even_pieces(ids: &[u32], most: usize) -> Vec<&[u32]> {
    if ids.is_empty() {
        return vec![ids];
    }
    ids.chunks(ids.len().div_ceil(ids.len().div_ceil(most.max(1)))).collect()
}
