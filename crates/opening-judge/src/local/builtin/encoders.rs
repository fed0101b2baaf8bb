use std::sync::Arc;

use opening_data::{Content, Hasher, Image};
use opening_onnx::{Embedding, Precision, Provenance, SentenceEncoder, Siglip};

use crate::JudgeError;
use crate::local::memo::Memo;
use crate::local::{LocalOptions, about};

pub(in crate::local) const SIGLIP: &str = "google/siglip-base-patch16-224";
pub(in crate::local) const SENTENCES: &str = "sentence-transformers/all-MiniLM-L6-v2";
/// For each of the three caches: about 20,000 embeddings.
const CACHE_BYTES: usize = 64 << 20;

/// The built-in judge's two frozen models, with a bounded cache of their embeddings.
#[derive(Debug)]
pub struct Encoders {
    siglip: Siglip,
    sentences: SentenceEncoder,
    images: Memo<Embedding>,
    captions: Memo<Vec<Embedding>>,
    texts: Memo<Vec<Embedding>>,
}

/// The embeddings of an input or an answer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Embedded {
    /// Its steps' plain texts, joined.
    pub text: String,
    /// The sentence embedding of that text, if there is any.
    pub meaning: Option<Embedding>,
    /// SigLIP's embedding of each image.
    pub images: Vec<Embedding>,
}

impl Encoders {
    /// Loads both models, downloading and converting them on first use.
    pub(super) fn load(options: &LocalOptions) -> Result<Self, JudgeError> {
        let total = |pieces: &Vec<Embedding>| pieces.iter().map(bytes).sum();
        Ok(Self {
            siglip: Siglip::load(SIGLIP, &options.model)?,
            sentences: SentenceEncoder::load(SENTENCES, &options.model)?,
            images: Memo::new(CACHE_BYTES, bytes),
            captions: Memo::new(CACHE_BYTES, total),
            texts: Memo::new(CACHE_BYTES, total),
        })
    }

    /// One of the two models' hashes each, as one.
    pub(in crate::local) fn joined(&self, hash: fn(&Provenance) -> &str) -> String {
        format!("{}-{}", hash(self.siglip.provenance()), hash(self.sentences.provenance()))
    }

    pub(in crate::local) fn precision(&self) -> Precision {
        self.sentences.provenance().precision
    }

    /// Embeds the whole text and every image.
    pub fn embed(&self, content: &Content) -> Result<Embedded, JudgeError> {
        let texts = content.steps.iter().map(|step| step.plain_text());
        let text = texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join(" ");
        let pieces = Self::pieces(&self.texts, &text, |text| self.sentences.embed(text))?;

        let keyed = content.images().map(|image| Ok((image.digest()?, image)));
        let keyed: Vec<(_, &Image)> = keyed.collect::<Result<_, JudgeError>>()?;
        let images = self.images.get_all(
            &keyed,
            |&image| Ok((image, image.decode()?)),
            |(image, pixels)| self.siglip.embed_image(&pixels).map_err(about(image)),
        )?;
        let images = images.into_iter().map(Arc::unwrap_or_clone).collect();
        Ok(Embedded { meaning: Embedding::mean(pieces.iter()), images, text })
    }

    /// SigLIP's embedding of each piece of a text, to compare with images. No text gives none.
    pub fn embed_caption(&self, text: &str) -> Result<Arc<Vec<Embedding>>, JudgeError> {
        Self::pieces(&self.captions, text, |text| self.siglip.embed_text(text))
    }

    fn pieces(
        memo: &Memo<Vec<Embedding>>,
        text: &str,
        embed: impl FnOnce(&str) -> opening_onnx::Result<Vec<Embedding>>,
    ) -> Result<Arc<Vec<Embedding>>, JudgeError> {
        if text.is_empty() {
            return Ok(Arc::default());
        }
        memo.get_or(Hasher::new("text").part(text).finish(), || Ok(embed(text)?))
    }

    /// Empties the caches. It changes no result.
    pub(super) fn forget(&self) {
        self.images.clear();
        self.captions.clear();
        self.texts.clear();
    }
}

fn bytes(embedding: &Embedding) -> usize {
    size_of_val(embedding.as_slice())
}
