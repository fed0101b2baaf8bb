//! An input or an answer in the form that the pages draw.

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::U8x3;
use fast_image_resize::{FilterType, ResizeAlg, ResizeOptions, Resizer};
use jpeg_encoder::{ColorType, Encoder};
use opening_data::{Image, Resolved};
use serde::Serialize;

use crate::markdown::{self, Piece};
use crate::{Error, Result};

/// Under 90, the encoder halves the resolution of colour, as cameras do.
const JPEG_QUALITY: u8 = 89;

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
    #[serde(skip_serializing_if = "Option::is_none")]
    markdown: Option<Vec<Piece>>,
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
            shown.steps.push(ShownStep { text: step.plain_text(), image, markdown: None });
        }
        shown.notes.dedup();
        shown
    }

    /// Has the page draw the texts' Markdown.
    pub(crate) fn with_markdown(mut self) -> Self {
        self.steps.iter_mut().for_each(|step| step.markdown = markdown::pieces(&step.text));
        self
    }
}

/// The pixels alone as a JPEG, so that neither the file's format nor its metadata is passed on.
pub(crate) fn plain_jpeg(image: &Image, longest_side: u16) -> Result<Vec<u8>> {
    let failed = |cause: &dyn std::fmt::Display| Error::Invalid(format!("{image}: {cause}"));
    let pixels = image.decode()?;
    let (width, height) = pixels.dimensions();
    let scale = (f64::from(longest_side) / f64::from(width.max(height))).min(1.0);
    let [new_width, new_height] =
        [width, height].map(|side| ((scale * f64::from(side)).round() as u16).max(1));

    // The `image` crate's own resizing and encoding have no SIMD, and take several times as long.
    let mut scaled = vec![0; 3 * usize::from(new_width) * usize::from(new_height)];
    let source =
        TypedImageRef::<U8x3>::from_buffer(width, height, &pixels).map_err(|e| failed(&e))?;
    let mut target =
        TypedImage::<U8x3>::from_buffer(new_width.into(), new_height.into(), &mut scaled)
            .map_err(|e| failed(&e))?;
    let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(FilterType::CatmullRom));
    Resizer::new().resize_typed(&source, &mut target, &options).map_err(|e| failed(&e))?;
    let mut jpeg = Vec::new();
    let encoder = Encoder::new(&mut jpeg, JPEG_QUALITY);
    encoder.encode(&scaled, new_width, new_height, ColorType::Rgb).map_err(|e| failed(&e))?;
    Ok(jpeg)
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
