//! Pixels to an [`Image`].

use std::sync::OnceLock;

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::imageops::FilterType;
use image::{DynamicImage, ImageResult, RgbImage, RgbaImage};

use super::Source;
use super::decode::{flatten_on_white, size_problem};
use crate::{Image, Result};

impl Image {
    /// The quality of [`jpeg_from_pixels`](Self::jpeg_from_pixels).
    pub const JPEG_QUALITY: u8 = 90;

    /// Pixels that are already in memory. A local judge gets them as they are; they become a PNG
    /// only where [`bytes`](Self::bytes) are needed, as for a hosted judge or a report.
    ///
    /// # Errors
    ///
    /// Fails where there are no pixels, or too many.
    pub fn from_pixels(pixels: &RgbImage) -> Result<Self> {
        Self::holding(pixels.clone())
    }

    /// [`from_pixels`](Self::from_pixels) for rows of RGB or RGBA bytes, which the length tells
    /// apart. Transparency is flattened on white.
    ///
    /// # Errors
    ///
    /// Fails where the length fits neither, or the size is past the limit.
    pub fn from_raw_pixels(width: u32, height: u32, bytes: Vec<u8>) -> Result<Self> {
        let count = u128::from(width) * u128::from(height);
        let length = bytes.len() as u128;
        let pixels = if length == 4 * count {
            RgbaImage::from_raw(width, height, bytes).map(|rgba| flatten_on_white(rgba.into()))
        } else {
            RgbImage::from_raw(width, height, bytes).filter(|_| length == 3 * count)
        };
        let misfit =
            || in_memory(format!("{length} bytes are not {width}×{height} RGB or RGBA pixels"));
        Self::holding(pixels.ok_or_else(misfit)?)
    }

    fn holding(pixels: RgbImage) -> Result<Self> {
        match size_problem(pixels.dimensions()) {
            Some(cause) => Err(in_memory(cause)),
            None => Ok(Self::new(Source::Pixels(pixels, OnceLock::new()))),
        }
    }

    /// Pixels that are already in memory, as a JPEG.
    ///
    /// # Errors
    ///
    /// Fails where the pixels cannot be encoded, as with a side too long for JPEG.
    pub fn jpeg_from_pixels(pixels: &RgbImage) -> Result<Self> {
        encoded(|out| {
            pixels.write_with_encoder(JpegEncoder::new_with_quality(out, Self::JPEG_QUALITY))
        })
        .map(Self::from_bytes)
    }

    /// [`decode`](Self::decode), scaled down in its own aspect ratio where a side is too long.
    ///
    /// # Errors
    ///
    /// Fails where [`decode`](Self::decode) does.
    pub fn decode_within(&self, longest_side: u32) -> Result<RgbImage> {
        let (pixels, side) = (self.decode()?, longest_side.max(1));
        if pixels.width().max(pixels.height()) <= side {
            return Ok(pixels);
        }
        Ok(DynamicImage::from(pixels).resize(side, side, FilterType::CatmullRom).into_rgb8())
    }
}

/// The pixels as a PNG, which is made on the first call and kept in `png`.
pub(super) fn png_once<'a>(pixels: &RgbImage, png: &'a OnceLock<Vec<u8>>) -> Result<&'a [u8]> {
    if let Some(bytes) = png.get() {
        return Ok(bytes);
    }
    let bytes = encoded(|out| pixels.write_with_encoder(PngEncoder::new(out)))?;
    Ok(png.get_or_init(|| bytes))
}

fn encoded(write: impl FnOnce(&mut Vec<u8>) -> ImageResult<()>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    write(&mut bytes).map_err(in_memory)?;
    Ok(bytes)
}

fn in_memory(cause: impl ToString) -> crate::Error {
    crate::Error::Image { image: "pixels in memory".into(), cause: cause.to_string() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_local_judge_asks_of_pixels_makes_no_png() {
        let pixels = RgbImage::from_fn(3, 2, |x, y| [x as u8, y as u8, 9].into());
        let image = Image::from_pixels(&pixels).unwrap();
        assert_eq!(image.loaded().unwrap().decode().unwrap(), pixels);
        assert_eq!(image.dimensions().unwrap(), (3, 2));
        let turned = Image::from_raw_pixels(2, 3, pixels.to_vec()).unwrap();
        assert_ne!(image.digest().unwrap(), turned.digest().unwrap());
        assert!(matches!(&image.0.source, Source::Pixels(_, png) if png.get().is_none()));

        assert_eq!(Image::from_bytes(image.bytes().unwrap()).decode().unwrap(), pixels);
        let clear = Image::from_raw_pixels(1, 1, vec![0; 4]).unwrap();
        assert_eq!(clear.decode().unwrap().into_raw(), [255; 3]);
        assert!(Image::from_raw_pixels(2, 2, vec![0; 13]).is_err());
    }
}
