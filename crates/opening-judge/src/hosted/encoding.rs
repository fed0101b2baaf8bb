//! Images as servers take them: PNG or JPEG, upright and opaque.

use std::num::NonZeroU32;

use image::imageops::{FilterType, resize};
use jpeg_encoder::{ColorType, Encoder, SamplingFactor};
use opening_data::Image;
use opening_openai::ImageFile;

use crate::{ErrorKind, JudgeError};

const SQUASHED_SIDE: u16 = 512;
/// Pillow's default.
const SQUASHED_QUALITY: u8 = 75;

#[derive(Clone, Copy, Debug)]
pub(super) enum Encoding {
    /// In its own aspect ratio.
    Within {
        max_side: u32,
        /// An image that needs more bytes than this without loss is sent as a JPEG.
        lossless_bytes: usize,
    },
    /// As OpenING's GPT scripts send it: a square JPEG, whatever its shape.
    Squashed,
}

impl Encoding {
    /// Keeps a battle of thirty images under OpenAI's limit on a request.
    pub(super) fn compact(max_side: Option<NonZeroU32>) -> Self {
        Self::Within { max_side: max_side.map_or(2048, u32::from), lossless_bytes: 1 << 20 }
    }

    /// The pixels that a local judge would get.
    pub(super) fn exact(max_side: Option<NonZeroU32>) -> Self {
        Self::Within { max_side: max_side.map_or(u32::MAX, u32::from), lossless_bytes: usize::MAX }
    }

    pub(super) fn encode(self, image: &Image) -> Result<ImageFile, JudgeError> {
        let Self::Within { max_side, lossless_bytes } = self else { return squashed(image) };
        // Read once, as each question below would otherwise read the file again.
        let image = &image.loaded()?;
        let is_small = |image: &Image| image.bytes().map(|bytes| bytes.len() <= lossless_bytes);
        let (width, height) = image.dimensions()?;
        let mut sent = image.clone();
        // Most files go as they are, which spares the time of decoding them.
        if !(width.max(height) <= max_side && image.is_plain()? && is_small(image)?) {
            let pixels = image.decode_within(max_side)?;
            sent = Image::from_pixels(&pixels)?;
            if !is_small(&sent)? {
                sent = Image::jpeg_from_pixels(&pixels)?;
            }
        }
        Ok(ImageFile::new(sent.format()?.media_type(), sent.bytes()?.into(), sent.dimensions()?))
    }
}

fn squashed(image: &Image) -> Result<ImageFile, JudgeError> {
    let side = u32::from(SQUASHED_SIDE);
    let pixels = resize(&image.decode()?, side, side, FilterType::CatmullRom);
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, SQUASHED_QUALITY);
    encoder.set_sampling_factor(SamplingFactor::R_4_2_0);
    encoder
        .encode(&pixels, SQUASHED_SIDE, SQUASHED_SIDE, ColorType::Rgb)
        .map_err(|cause| JudgeError::new(ErrorKind::BadInput, format!("{image}: {cause}")))?;
    Ok(ImageFile::new("image/jpeg", bytes, (side, side)))
}

impl std::fmt::Display for Encoding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self::Within { max_side, lossless_bytes } = *self else {
            return write!(f, "squashed to {SQUASHED_SIDE} pixels a side, JPEG {SQUASHED_QUALITY}");
        };
        match max_side {
            u32::MAX => write!(f, "full size")?,
            side => write!(f, "up to {side} pixels a side")?,
        }
        match lossless_bytes {
            usize::MAX => write!(f, ", lossless"),
            bytes => write!(f, ", JPEG {} over {bytes} bytes", Image::JPEG_QUALITY),
        }
    }
}
