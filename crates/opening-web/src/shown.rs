//! An input or an answer in the form that the pages draw.

use opening_data::{Image, Resolved};
use serde::Serialize;

use crate::Result;

/// `Shown` in `assets/steps.js`.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Shown {
    pub(crate) steps: Vec<ShownStep>,
    /// What a reader should know is absent.
    pub(crate) notes: Vec<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct ShownStep {
    pub(crate) text: String,
    image: Option<String>,
}

impl Shown {
    /// `address` gets each image with its step's index, and gives its URL or why it has none.
    pub(crate) fn new(
        resolved: &Resolved,
        mut address: impl FnMut(usize, &Image) -> Result<String, String>,
    ) -> Self {
        let mut shown = Self::default();
        match resolved.missing_images.len() {
            0 => {}
            1 => shown.notes.push("1 image is not on disk.".into()),
            count => shown.notes.push(format!("{count} images are not on disk.")),
        }
        for (at, step) in resolved.content.steps.iter().enumerate() {
            let image = (step.image.as_ref())
                .and_then(|image| address(at, image).map_err(|why| shown.notes.push(why)).ok());
            shown.steps.push(ShownStep { text: step.plain_text(), image });
        }
        shown.notes.dedup();
        shown
    }
}

/// The pixels alone as a JPEG, so that neither the file's format nor its metadata is passed on.
pub(crate) fn plain_jpeg(image: &Image, longest_side: u32) -> Result<Vec<u8>> {
    Ok(Image::jpeg_from_pixels(&image.decode_within(longest_side)?)?.bytes()?.into())
}

/// A file name that stands for the image's bytes, and ends as its real format does.
pub(crate) fn name_by_content(image: &Image) -> Result<String> {
    image.dimensions()?;
    Ok(format!("{:.32}.{}", image.digest()?, image.format()?.extension()))
}

/// Whether [`name_by_content`] could have given this name.
#[cfg(feature = "serve")]
pub(crate) fn is_name_by_content(name: &str) -> bool {
    name.split_once('.').is_some_and(|(digest, extension)| {
        digest.len() == 32
            && digest.bytes().all(|byte| byte.is_ascii_hexdigit())
            && extension.bytes().all(|byte| byte.is_ascii_lowercase())
    })
}
