//! Images as servers take them: PNG or JPEG, upright, opaque and in their own aspect ratio.

use std::num::NonZeroU32;

use opening_data::Image;
use opening_openai::ImageFile;

use crate::JudgeError;

#[derive(Clone, Copy, Debug)]
pub(super) struct Encoding {
    max_side: u32,
    /// An image that needs more bytes than this without loss is sent as a JPEG.
    lossless_bytes: usize,
}

impl Encoding {
    /// Keeps a battle of thirty images under OpenAI's limit on a request.
    pub(super) fn compact(max_side: Option<NonZeroU32>) -> Self {
        Self { max_side: max_side.map_or(2048, u32::from), lossless_bytes: 1 << 20 }
    }

    /// The pixels that a local judge would get.
    pub(super) fn exact(max_side: Option<NonZeroU32>) -> Self {
        Self { max_side: max_side.map_or(u32::MAX, u32::from), lossless_bytes: usize::MAX }
    }

    pub(super) fn encode(self, image: &Image) -> Result<ImageFile, JudgeError> {
        // Read once, as each question below would otherwise read the file again.
        let image = &image.loaded()?;
        let is_small =
            |image: &Image| image.bytes().map(|bytes| bytes.len() <= self.lossless_bytes);
        let (width, height) = image.dimensions()?;
        let mut sent = image.clone();
        // Most files go as they are, which spares the time of decoding them.
        if !(width.max(height) <= self.max_side && image.is_plain()? && is_small(image)?) {
            let pixels = image.decode_within(self.max_side)?;
            sent = Image::from_pixels(&pixels)?;
            if !is_small(&sent)? {
                sent = Image::jpeg_from_pixels(&pixels)?;
            }
        }
        Ok(ImageFile::new(sent.format()?.media_type(), sent.bytes()?.into(), sent.dimensions()?))
    }
}

impl std::fmt::Display for Encoding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.max_side {
            u32::MAX => write!(f, "full size")?,
            side => write!(f, "up to {side} pixels a side")?,
        }
        match self.lossless_bytes {
            usize::MAX => write!(f, ", lossless"),
            bytes => write!(f, ", JPEG {} over {bytes} bytes", Image::JPEG_QUALITY),
        }
    }
}
