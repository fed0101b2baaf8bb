//! An [`Image`] to pixels, as a person would see it.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ExtendedColorType, ImageDecoder, ImageReader, Rgb, RgbImage};

use super::Source;
use crate::{Image, ImageFormat, Result, limits};

/// What a decoder may allocate: the most pixels, at 16 bits in each of four channels.
const DECODER_BYTES: u64 = 8 * limits::IMAGE_PIXELS;

impl Image {
    /// The pixels, turned upright by EXIF and with transparency flattened on white.
    ///
    /// # Errors
    ///
    /// Fails where the file cannot be read, is damaged or cut off, or has too many pixels.
    pub fn decode(&self) -> Result<RgbImage> {
        if let Source::Pixels(pixels, _) = &self.0.source {
            return Ok(pixels.clone());
        }
        let bytes = self.bytes()?;
        let (mut decoder, orientation) = self.open(&bytes)?;
        let mut bounds = image::Limits::no_limits();
        bounds.max_alloc = Some(DECODER_BYTES);
        decoder.set_limits(bounds).map_err(|cause| self.error(cause))?;
        let mut image = DynamicImage::from_decoder(decoder).map_err(|cause| self.damaged(cause))?;
        image.apply_orientation(orientation);
        Ok(flatten_on_white(image))
    }

    /// The upright width and height, from the header alone.
    ///
    /// # Errors
    ///
    /// Fails where the file cannot be read, is cut off, or has too many pixels.
    pub fn dimensions(&self) -> Result<(u32, u32)> {
        use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
        if let Source::Pixels(pixels, _) = &self.0.source {
            return Ok(pixels.dimensions());
        }
        if let Some(&known) = self.0.dimensions.get() {
            return Ok(known);
        }
        let bytes = self.bytes()?;
        let (decoder, orientation) = self.open(&bytes)?;
        let (width, height) = decoder.dimensions();
        let turned = matches!(orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH);
        Ok(*self
            .0
            .dimensions
            .get_or_init(|| if turned { (height, width) } else { (width, height) }))
    }

    /// Whether any other program would decode the file to the picture that [`decode`](Self::decode)
    /// gives: a whole PNG or JPEG, upright and opaque, of 8 bits a channel.
    ///
    /// # Errors
    ///
    /// Fails where [`dimensions`](Self::dimensions) does.
    pub fn is_plain(&self) -> Result<bool> {
        use ExtendedColorType::{L8, Rgb8};
        let bytes = self.bytes()?;
        let (decoder, orientation) = self.open(&bytes)?;
        let is_common = match self.format_of(&bytes)? {
            ImageFormat::Png => bytes.ends_with(b"IEND\xae\x42\x60\x82"),
            other => other == ImageFormat::Jpeg,
        };
        Ok(is_common
            && orientation == Orientation::NoTransforms
            && !decoder.color_type().has_alpha()
            && matches!(decoder.original_color_type(), Rgb8 | L8))
    }

    fn open<'a>(&self, bytes: &'a [u8]) -> Result<(impl ImageDecoder + use<'a>, Orientation)> {
        if !self.format_of(bytes)?.is_whole(bytes) {
            return Err(self.error("the image is cut off"));
        }
        let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format();
        let mut decoder = reader
            .map_err(|cause| self.error(cause))?
            .into_decoder()
            .map_err(|cause| self.damaged(cause))?;
        // Going through the decoder, which EXIF needs, skips the crate's own size check.
        if let Some(cause) = size_problem(decoder.dimensions()) {
            return Err(self.error(cause));
        }
        let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
        Ok((decoder, orientation))
    }

    fn damaged(&self, cause: image::ImageError) -> crate::Error {
        self.error(format!("the image is cut off or damaged: {cause}"))
    }
}

pub(super) fn size_problem((width, height): (u32, u32)) -> Option<String> {
    let limit = limits::IMAGE_PIXELS;
    let fits = (1..=limit).contains(&(u64::from(width) * u64::from(height)));
    (!fits).then(|| format!("{width}×{height} is not within 1 to {limit} pixels"))
}

pub(super) fn flatten_on_white(image: DynamicImage) -> RgbImage {
    if !image.color().has_alpha() {
        return image.into_rgb8();
    }
    let image = image.into_rgba8();
    RgbImage::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue, alpha] = image.get_pixel(x, y).0.map(u32::from);
        Rgb([red, green, blue].map(|c| ((c * alpha + 255 * (255 - alpha) + 127) / 255) as u8))
    })
}
