//! Vision-language models, used to weigh a few possible replies to a chat.

mod chat;
mod choices;
mod prefill;
mod training_size;

use std::num::NonZeroU64;

pub(crate) use chat::Template;
pub use chat::{Chat, Part, Tokens};
use image::RgbImage;
use ndarray::{Array2, Axis};

use self::choices::Choices;
use self::prefill::Prefill;
use self::training_size::training_size;
use crate::models::decoder::Decoder;
use crate::models::{idefics3, qwen2_vl};
use crate::pixels::Preprocessor;
use crate::session::Loader;
use crate::tokenizer::Tokenizer;
use crate::{Device, Error, ModelOptions, Provenance, Result};

pub(crate) const MODEL_TYPES: [&str; 2] = ["qwen2_vl", "idefics3"];

/// Tokens that a prompt must leave free, for the start of a reply.
const REPLY_TOKENS: usize = 16;

/// The most pixels that an image may keep. `None` is the model's own limit. SmolVLM ignores it,
/// since every image is one tile.
pub type PixelBudget = Option<NonZeroU64>;

/// The size at which a model sees an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ImageSize {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// In tokens.
    pub rows: u32,
    /// In tokens.
    pub columns: u32,
}

impl ImageSize {
    /// The tokens that the image takes.
    pub fn tokens(self) -> usize {
        self.rows as usize * self.columns as usize
    }
}

/// An image that is resized and cut into patches.
#[derive(Clone, Debug)]
pub struct PreparedImage {
    patches: Array2<f32>,
    size: ImageSize,
}

/// An image after the vision tower.
#[derive(Clone, Debug)]
pub struct EncodedImage {
    rows: Array2<f32>,
    size: ImageSize,
    digest: blake3::Hash,
}

impl EncodedImage {
    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        self.rows.len() * size_of::<f32>()
    }
}

/// What differs between architectures, apart from the decoder's settings.
pub(crate) trait Family: Send + Sync {
    fn template(&self) -> &'static Template;
    fn image_size(&self, size: [u32; 2], budget: PixelBudget) -> Result<ImageSize>;
    fn patches(&self, image: &RgbImage, budget: PixelBudget) -> Result<Array2<f32>>;
    fn encode(&self, patches: &Array2<f32>, size: ImageSize) -> Result<Array2<f32>>;
}

/// Qwen2-VL or SmolVLM, or a LoRA adapter of either.
///
/// The steps are separate, so that a caller can count tokens before it decodes an image, prepare
/// one image while another is encoded, and keep encoded images.
///
/// ```
/// use opening_onnx::{Chat, ModelOptions, Part, Vlm};
///
/// # let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/tiny-qwen2-vl");
/// let model = Vlm::load(folder, &ModelOptions::default())?;
/// let picture = image::RgbImage::new(90, 60);
/// let size = model.image_size(picture.dimensions(), None)?;
/// let user = vec![Part::Text("Is this dark?"), Part::Image(size)];
/// let tokens = model.tokenize(&Chat::new("Answer briefly.", user))?;
///
/// let image = model.encode_image(&model.prepare_image(&picture, None)?)?;
/// let chances = model.reply_probabilities(&tokens, &[&image], &["Yes", "No"])?;
/// assert!(chances.iter().sum::<f64>() <= 1.0);
/// # Ok::<(), opening_onnx::Error>(())
/// ```
pub struct Vlm {
    family: Box<dyn Family>,
    prefill: Prefill,
    tokenizer: Tokenizer,
    provenance: Provenance,
    image_max_pixels: PixelBudget,
}

impl Vlm {
    /// Loads a Hub id or a folder.
    ///
    /// # Errors
    ///
    /// Fails where the checkpoint cannot be fetched, is damaged or is of another kind, or the
    /// device cannot be used.
    pub fn load(source: &str, options: &ModelOptions) -> Result<Self> {
        let loader = Loader::new(source, &MODEL_TYPES, options)?;
        let tokenizer = Tokenizer::load(&loader.checkpoint)?;
        let (family, defaults): (Box<dyn Family>, _) = match loader.checkpoint.model_type.as_str() {
            "qwen2_vl" => (Box::new(qwen2_vl::Qwen2Vl::load(&loader)?), qwen2_vl::DECODER),
            _ => (Box::new(idefics3::Idefics3::load(&loader)?), idefics3::DECODER),
        };
        tokenizer.check_stay_text(family.template().controls)?;
        let chunk = if options.device == Device::Cpu { 256 } else { 4096 };
        let prefill = Prefill::new(Decoder::load(&loader, &defaults)?, chunk);
        Ok(Self {
            family,
            prefill,
            tokenizer,
            provenance: loader.provenance(),
            image_max_pixels: None,
        })
    }

    /// Scales each image first as LLaMA-Factory does under its setting of this name, so that a
    /// model which was tuned there sees the tokens of its training. A [`PixelBudget`] rounds down,
    /// where this rounds to the nearest token.
    #[must_use]
    pub fn with_image_max_pixels(self, image_max_pixels: PixelBudget) -> Self {
        Self { image_max_pixels, ..self }
    }

    fn size_in_training(&self, (width, height): (u32, u32)) -> [u32; 2] {
        self.image_max_pixels.map_or([width, height], |most| training_size([width, height], most))
    }

    /// What it was made from.
    pub fn provenance(&self) -> &Provenance {
        &self.provenance
    }

    /// The most tokens that a chat may have.
    pub fn context(&self) -> usize {
        self.prefill.decoder.context.saturating_sub(REPLY_TOKENS)
    }

    /// The size at which an image of this width and height will be seen.
    ///
    /// # Errors
    ///
    /// Fails where the model takes no image of that shape.
    pub fn image_size(&self, dimensions: (u32, u32), budget: PixelBudget) -> Result<ImageSize> {
        self.family.image_size(self.size_in_training(dimensions), budget)
    }

    /// Resizes and normalises an image, without running the model.
    ///
    /// # Errors
    ///
    /// Fails where the model takes no image of that shape.
    pub fn prepare_image(&self, image: &RgbImage, budget: PixelBudget) -> Result<PreparedImage> {
        let size = self.image_size(image.dimensions(), budget)?;
        let [width, height] = self.size_in_training(image.dimensions());
        let patches = if (width, height) == image.dimensions() {
            self.family.patches(image, budget)?
        } else {
            self.family.patches(&Preprocessor::BICUBIC.resize(image, width, height)?, budget)?
        };
        Ok(PreparedImage { patches, size })
    }

    /// Runs the vision tower.
    ///
    /// # Errors
    ///
    /// Fails where the model cannot be run.
    pub fn encode_image(&self, image: &PreparedImage) -> Result<EncodedImage> {
        let rows = self.family.encode(&image.patches, image.size)?;
        if rows.nrows() != image.size.tokens() {
            return Err(Error::inference("the vision tower's output does not fit its config"));
        }
        let mut hasher = blake3::Hasher::new();
        hasher.update(&image.size.rows.to_le_bytes());
        hasher.update(bytemuck::cast_slice(rows.as_slice().unwrap_or_default()));
        Ok(EncodedImage { rows, size: image.size, digest: hasher.finalize() })
    }

    /// Lays a chat out in the model's template, up to where its reply starts.
    ///
    /// # Errors
    ///
    /// Fails where the text cannot be encoded.
    pub fn tokenize(&self, chat: &Chat<'_>) -> Result<Tokens> {
        chat::tokenize(chat, self.family.template(), &self.tokenizer)
    }

    /// The logits of the reply's first token. `images` are the chat's, in order.
    ///
    /// # Errors
    ///
    /// Fails where the chat is too long, the images are not its own, or the model cannot be run.
    pub fn logits(&self, tokens: &Tokens, images: &[&EncodedImage]) -> Result<Vec<f32>> {
        Ok(self.logits_along(tokens, images, &[])?.into_iter().collect())
    }

    /// How likely the model is to start each of these replies, with or without a space before it.
    /// Each is scored up to the token that tells it from the others.
    ///
    /// # Errors
    ///
    /// Fails where one reply is the start of another, and as [`logits`](Self::logits) does.
    pub fn reply_probabilities(
        &self,
        tokens: &Tokens,
        images: &[&EncodedImage],
        replies: &[&str],
    ) -> Result<Vec<f64>> {
        let choices = Choices::new(replies, &self.tokenizer)?;
        Ok(choices.probabilities(&self.logits_along(tokens, images, &choices.branches())?))
    }

    /// Drops the prefixes kept from earlier chats. It changes no result.
    pub fn forget(&self) {
        self.prefill.forget();
    }

    /// The output layer runs only here: after the chat, and after each token of each branch.
    fn logits_along(
        &self,
        tokens: &Tokens,
        images: &[&EncodedImage],
        branches: &[&[u32]],
    ) -> Result<Array2<f32>> {
        if !(1..=self.context()).contains(&tokens.ids.len()) {
            let (length, most) = (tokens.ids.len(), self.context());
            return Err(Error::Input(format!(
                "the chat has {length} tokens, and the model takes 1 to {most}"
            )));
        }
        let (mut states, past) = self.prefill.read(tokens, images)?;
        for branch in branches {
            let more = self.prefill.read_on(tokens, &past, branch)?;
            states.append(Axis(0), more.view()).map_err(Error::inference)?;
        }
        self.prefill.decoder.logits(&states)
    }
}

impl std::fmt::Debug for Vlm {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Vlm").field(&self.provenance).finish()
    }
}
