//! Pixels to an [`Image`].

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::imageops::FilterType;
use image::{DynamicImage, ImageResult, RgbImage};

use crate::{Image, Result};

impl Image {
    /// The quality of [`jpeg_from_pixels`](Self::jpeg_from_pixels).
    pub const JPEG_QUALITY: u8 = 90;

    /// Pixels that are already in memory, kept without loss as a PNG.
    pub fn from_pixels(pixels: &RgbImage) -> Result<Self> {
        Self::encoded(|out| pixels.write_with_encoder(PngEncoder::new(out)))
    }

    /// Pixels that are already in memory, as a JPEG.
    pub fn jpeg_from_pixels(pixels: &RgbImage) -> Result<Self> {
        Self::encoded(|out| {
            pixels.write_with_encoder(JpegEncoder::new_with_quality(out, Self::JPEG_QUALITY))
        })
    }

    /// [`decode`](Self::decode), scaled down in its own aspect ratio where a side is too long.
    pub fn decode_within(&self, longest_side: u32) -> Result<RgbImage> {
        let (pixels, side) = (self.decode()?, longest_side.max(1));
        if pixels.width().max(pixels.height()) <= side {
            return Ok(pixels);
        }
        Ok(DynamicImage::from(pixels).resize(side, side, FilterType::CatmullRom).into_rgb8())
    }

    fn encoded(write: impl FnOnce(&mut Vec<u8>) -> ImageResult<()>) -> Result<Self> {
        let mut bytes = Vec::new();
        write(&mut bytes).map_err(|cause| Self::from_bytes([]).error(cause))?;
        Ok(Self::from_bytes(bytes))
    }
}
