use std::sync::Arc;

use opening_data::{Content, Hasher, Image};
use opening_onnx::{Embedding, Precision, Provenance, SentenceEncoder, Siglip};

use crate::JudgeError;
use crate::local::cores::Cores;
use crate::local::memo::Memo;
use crate::local::{LocalOptions, about};

/// The image model and the sentence model of version 1, at the revisions that it was made with.
const ENGLISH_MODELS: [&str; 2] = [
    "google/siglip-base-patch16-224@7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
];
/// Those of version 2.
pub(in crate::local) const MULTILINGUAL_MODELS: [&str; 2] = [
    "google/siglip2-base-patch16-224@75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
];
/// For each of the three caches: about 20,000 embeddings.
const CACHE_BYTES: usize = 64 << 20;

/// The built-in judge's two frozen models, with a bounded cache of their embeddings.
#[derive(Debug)]
pub struct Encoders {
    siglip: Siglip,
    sentences: SentenceEncoder,
    cores: Cores,
    images: Memo<Embedding>,
    captions: Memo<Vec<Embedding>>,
    texts: Memo<EmbeddedText>,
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

/// What the sentence model makes of one text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EmbeddedText {
    /// The sentence embedding.
    pub meaning: Embedding,
    /// That, followed by the embedding from any inner layer: what detectors read.
    pub features: Vec<f32>,
    /// The tokens of the text in lower case.
    pub tokens: Vec<u32>,
}

impl Encoders {
    /// Loads the models of version 1, downloading and converting them on first use.
    pub(super) fn english(options: &LocalOptions) -> Result<Self, JudgeError> {
        let [siglip, sentences] = ENGLISH_MODELS;
        let siglip = Siglip::load(siglip, &options.model)?;
        Ok(Self::new(
            siglip,
            SentenceEncoder::load(sentences, &options.model)?,
            Cores::of(&options.model),
        ))
    }

    /// Loads the models of version 2 likewise.
    ///
    /// # Errors
    ///
    /// Fails where a model cannot be fetched or run.
    pub fn multilingual(options: &LocalOptions) -> Result<Self, JudgeError> {
        let [siglip, sentences] = MULTILINGUAL_MODELS;
        let options = options.model_in_int8();
        let siglip = Siglip::load(siglip, &options)?;
        let sentences = SentenceEncoder::load_with_inner_layer(sentences, &options)?;
        Ok(Self::new(siglip, sentences, Cores::of(&options)))
    }

    fn new(siglip: Siglip, sentences: SentenceEncoder, cores: Cores) -> Self {
        let text_bytes = |text: &EmbeddedText| {
            bytes(&text.meaning) + size_of_val(&text.features[..]) + size_of_val(&text.tokens[..])
        };
        Self {
            siglip,
            sentences,
            cores,
            images: Memo::new(CACHE_BYTES, bytes),
            captions: Memo::new(CACHE_BYTES, |pieces| pieces.iter().map(bytes).sum()),
            texts: Memo::new(CACHE_BYTES, text_bytes),
        }
    }

    /// One of the two models' hashes each, as one.
    pub(in crate::local) fn joined(&self, hash: fn(&Provenance) -> &str) -> String {
        format!("{}-{}", hash(self.siglip.provenance()), hash(self.sentences.provenance()))
    }

    pub(in crate::local) fn precision(&self) -> Precision {
        self.sentences.provenance().precision
    }

    /// Embeds the whole text and every image.
    ///
    /// # Errors
    ///
    /// Fails where an image cannot be decoded, or a model cannot be run.
    pub fn embed(&self, content: &Content) -> Result<Embedded, JudgeError> {
        let texts = content.steps.iter().map(|step| step.plain_text());
        let text = texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join(" ");
        let embedded = (!text.is_empty()).then(|| self.embed_text(&text)).transpose()?;
        let meaning = embedded.map(|embedded| embedded.meaning.clone());
        Ok(Embedded { meaning, images: self.embed_images(content.images())?, text })
    }

    /// SigLIP's embedding of each image.
    ///
    /// # Errors
    ///
    /// Fails where an image cannot be decoded, or the model cannot be run.
    pub fn embed_images<'a>(
        &self,
        images: impl IntoIterator<Item = &'a Image>,
    ) -> Result<Vec<Embedding>, JudgeError> {
        let keyed = images.into_iter().map(|image| Ok((image.digest()?, image)));
        let keyed: Vec<(_, &Image)> = keyed.collect::<Result<_, JudgeError>>()?;
        let embed =
            |&image: &&Image| self.siglip.embed_image(&image.decode()?).map_err(about(image));
        let embeddings = self.images.get_all(self.cores, &keyed, embed);
        embeddings.into_iter().map(|embedding| embedding.map(Arc::unwrap_or_clone)).collect()
    }

    /// Each item's result, worked out on all cores.
    pub fn on_all_cores<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
    ) -> Vec<R> {
        self.cores.map(items, work)
    }

    /// The sentence model's embeddings of a text of any length.
    ///
    /// # Errors
    ///
    /// Fails where the model cannot be run.
    pub fn embed_text(&self, text: &str) -> Result<Arc<EmbeddedText>, JudgeError> {
        self.texts.get_or(Hasher::new("text").part(text).finish(), || {
            let by_layer = self.sentences.embed_by_layer(text)?;
            let mut means = Vec::from_iter(by_layer.iter().filter_map(Embedding::mean));
            Ok(EmbeddedText {
                features: means.iter().flat_map(Embedding::as_slice).copied().collect(),
                meaning: means.swap_remove(0),
                tokens: self.sentences.tokens(&text.to_lowercase())?,
            })
        })
    }

    /// SigLIP's embedding of each piece of a text, to compare with images. No text gives none.
    ///
    /// # Errors
    ///
    /// Fails where the model cannot be run.
    pub fn embed_caption(&self, text: &str) -> Result<Arc<Vec<Embedding>>, JudgeError> {
        if text.is_empty() {
            return Ok(Arc::default());
        }
        let key = Hasher::new("text").part(text).finish();
        self.captions.get_or(key, || Ok(self.siglip.embed_text(text)?))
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
