//! The images of an export, each once, and as our judges see them.

use std::collections::HashMap;

use std::path::{Path, PathBuf};

use opening_data::internal::write_bytes;
use opening_data::{Digest, Image};
use opening_judge::Pair;

use crate::Result;

pub(super) struct ImageFolder {
    out: PathBuf,
    /// Paths relative to `out`.
    written: HashMap<Digest, String>,
}

impl ImageFolder {
    pub(super) fn new(out: &Path) -> Self {
        Self { out: out.into(), written: HashMap::new() }
    }

    /// Writes a pair's images. The inner error is an image's own fault, and spoils only this pair.
    pub(super) fn add(&mut self, pair: Pair<'_>) -> Result<opening_data::Result<()>> {
        let mut fresh = HashMap::new();
        let mut images = [pair.input, pair.a, pair.b].into_iter().flat_map(|part| part.images());
        let read = images.try_for_each(|image| {
            let digest = image.digest()?;
            if !self.written.contains_key(&digest) {
                fresh.insert(digest, plain_file(image)?);
            }
            Ok(())
        });
        for (digest, (bytes, extension)) in fresh.into_iter().filter(|_| read.is_ok()) {
            let path = format!("images/{digest:.32}.{extension}");
            write_bytes(self.out.join(&path), &bytes)?;
            self.written.insert(digest, path);
        }
        Ok(read)
    }

    /// The relative path of an image of a pair that was added.
    pub(super) fn path(&self, image: &Image) -> Result<String> {
        Ok(self.written[&image.digest()?].clone())
    }
}

/// A file and its extension. Trainers ignore EXIF and drop transparency, so an image that has
/// either is stored as its upright pixels on white. Any other PNG or JPEG is copied.
fn plain_file(image: &Image) -> opening_data::Result<(Vec<u8>, &'static str)> {
    let (image, pixels) = (image.clone(), image.decode()?);
    let plain = if image.is_plain()? { image } else { Image::from_pixels(&pixels)? };
    Ok((plain.bytes()?.into_owned(), plain.format()?.extension()))
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use image::{ImageFormat, Rgba, RgbaImage};

    use super::*;

    #[test]
    fn transparency_is_flattened_and_a_plain_file_is_copied() {
        let mut png = Cursor::new(Vec::new());
        RgbaImage::from_pixel(2, 2, Rgba([0; 4])).write_to(&mut png, ImageFormat::Png).unwrap();
        let (flat, _) = plain_file(&Image::from_bytes(png.into_inner())).unwrap();
        assert_eq!(image::load_from_memory(&flat).unwrap().as_bytes(), [255; 12]);

        let cat = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/demo/images/cat.jpg");
        assert_eq!(
            plain_file(&Image::from_path(cat)).unwrap(),
            (std::fs::read(cat).unwrap(), "jpg")
        );
    }
}
