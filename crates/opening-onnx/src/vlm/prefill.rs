//! Reads a prompt in chunks, starting from the longest prefix that was read before.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use ndarray::{Array2, s};

use super::{EncodedImage, Tokens};
use crate::bounded::BoundedCache;
use crate::models::decoder::{Decoder, Past};
use crate::{Error, Result};

/// The most memory that kept prefixes take together.
const CACHE_BYTES: usize = 1 << 30;
/// Enough for an input and a few answers to it; prompts come grouped by input.
const CACHE_PREFIXES: usize = 16;

pub(super) struct Prefill {
    pub(super) decoder: Decoder,
    /// Attention holds a chunk's scores against all earlier tokens, so memory stays linear.
    chunk: usize,
    prefixes: Mutex<BoundedCache<blake3::Hash, Past>>,
}

impl Prefill {
    pub(super) fn new(decoder: Decoder, chunk: usize) -> Self {
        Self {
            decoder,
            chunk,
            prefixes: Mutex::new(BoundedCache::new(CACHE_BYTES, CACHE_PREFIXES)),
        }
    }

    pub(super) fn forget(&self) {
        self.prefixes.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }

    /// The last token's state, and the past of the whole prompt.
    ///
    /// Chunk edges depend on the prompt alone, so the result is the same to the last bit whatever
    /// was cached.
    pub(super) fn read(
        &self,
        tokens: &Tokens,
        images: &[&EncodedImage],
    ) -> Result<(Array2<f32>, Arc<Past>)> {
        if !tokens.images.iter().map(|&(_, size)| size).eq(images.iter().map(|image| image.size)) {
            return Err(Error::Input(
                "the images are not those that the chat was made with".into(),
            ));
        }
        // Held throughout, so that a second caller finds this prompt's prefixes.
        let mut prefixes = self.prefixes.lock().unwrap_or_else(PoisonError::into_inner);
        let keys = prefix_keys(tokens, images);
        let cached = keys.iter().filter_map(|(_, key)| prefixes.get(key)).last();
        let mut past = cached.map_or_else(|| self.decoder.no_past().map(Arc::new), Ok)?;

        for (end, key) in keys {
            if end > past.tokens {
                past = self.read_to(end, past, tokens, images)?.1;
                prefixes.put(key, Arc::clone(&past), past.tokens * self.decoder.bytes_per_token());
            }
        }
        self.read_to(tokens.ids.len(), past, tokens, images)
    }

    fn read_to(
        &self,
        end: usize,
        mut past: Arc<Past>,
        tokens: &Tokens,
        images: &[&EncodedImage],
    ) -> Result<(Array2<f32>, Arc<Past>)> {
        let length = end - past.tokens;
        let chunk = length.div_ceil(length.div_ceil(self.chunk));
        loop {
            let range = past.tokens..end.min(past.tokens + chunk);
            let embeddings = self.embeddings(tokens, images, range.clone())?;
            let (states, next) =
                self.decoder.advance(&past, &embeddings, &tokens.positions[range])?;
            past = Arc::new(next);
            if past.tokens == end {
                return Ok((states.slice(s![-1.., ..]).to_owned(), past));
            }
        }
    }

    /// The states after more text tokens, which the prompt's own past does not keep.
    pub(super) fn read_on(&self, tokens: &Tokens, past: &Past, ids: &[u32]) -> Result<Array2<f32>> {
        let positions = (tokens.next_position..).take(ids.len()).map(|at| [at; 3]).collect();
        let more = Tokens { ids: ids.into(), positions, ..Tokens::default() };
        let embeddings = self.embeddings(&more, &[], 0..ids.len())?;
        Ok(self.decoder.advance(past, &embeddings, &more.positions)?.0)
    }

    fn embeddings(
        &self,
        tokens: &Tokens,
        images: &[&EncodedImage],
        range: Range<usize>,
    ) -> Result<Array2<f32>> {
        let mut rows = Array2::zeros([0, self.decoder.width()]);
        for at in range {
            let inside = tokens.images.iter().zip(images).find_map(|(&(first, size), image)| {
                at.checked_sub(first).filter(|&n| n < size.tokens()).map(|n| image.rows.row(n))
            });
            let pushed = match inside {
                Some(row) => rows.push_row(row),
                None => rows.push_row(self.decoder.embedding(tokens.ids[at])?.row(0)),
            };
            pushed
                .map_err(|_| Error::inference("the vision tower's width is not the decoder's"))?;
        }
        Ok(rows)
    }
}

/// Each shared prefix's length, and a hash of its tokens, images and earlier edges.
fn prefix_keys(tokens: &Tokens, images: &[&EncodedImage]) -> Vec<(usize, blake3::Hash)> {
    let mut hasher = blake3::Hasher::new();
    let mut start = 0;
    let key = |&end: &usize| {
        hasher.update(&end.to_le_bytes()).update(bytemuck::cast_slice(&tokens.ids[start..end]));
        for ((first, _), image) in tokens.images.iter().zip(images) {
            if (start..end).contains(first) {
                hasher.update(image.digest.as_bytes());
            }
        }
        start = end;
        (end, hasher.finalize())
    };
    tokens.shared.iter().map(key).collect()
}
