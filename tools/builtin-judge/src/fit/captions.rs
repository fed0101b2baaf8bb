//! The classes of images, which are told apart by SigLIP's captions and need no examples.
//!
//! The only pictures that may be fitted on are children's illustrations, and a classifier fitted
//! on those could take every photograph for something else.

use anyhow::Result;
use opening::judge::internal::builtin::{Class, Detector, Encoders};

/// The log-odds that a cosine of 1 is worth.
const SHARPNESS: f32 = 200.0;

const PICTURES: &[&str] = &[
    "a photograph",
    "a photo of a scene",
    "a close-up photo of an object",
    "a photo of a person",
    "a photo of an animal",
    "a landscape photo",
    "an illustration",
    "a cartoon drawing",
    "a painting",
    "a drawing of people",
    "a pencil sketch",
    "a 3d render",
    "a photo of a textured surface",
    "a photo of the night sky",
    "a photo of food",
    "a photo of a room",
];
const GRAPHICS: &[&str] = &[
    "a chart",
    "a diagram",
    "a screenshot of an app",
    "a screenshot of a website",
    "a meme",
    "a presentation slide",
    "a poster",
    "a page of a document",
    "a map",
    "a table of numbers",
];
const CARDS: &[&str] = &[
    "text on a plain background",
    "a page of text",
    "a card with words written on it",
    "a quote in plain letters",
    "an image with only text",
    "a title in large letters",
    "a typed sentence",
];
const BLANKS: &[&str] = &[
    "a blank image",
    "a solid color",
    "a plain black image",
    "a plain white background",
    "random noise",
    "tv static",
    "colorful random pixels",
    "a smooth color gradient",
    "an abstract blur of colors",
];
/// Each class, and the cosine by which it must beat the best caption of a picture.
const CLASSES: [(&[&str], f32); 4] =
    [(PICTURES, 0.0), (GRAPHICS, 0.016), (CARDS, 0.012), (BLANKS, 0.026)];

pub fn image_classes(encoders: &Encoders) -> Result<Detector<4>> {
    let mut classes: [Class; 4] = Default::default();
    for (rows, (captions, margin)) in classes.iter_mut().zip(CLASSES) {
        for caption in captions {
            let embedding = encoders.embed_caption(caption)?[0].clone();
            rows.push(
                embedding.as_slice().iter().chain(&[-margin]).map(|x| SHARPNESS * x).collect(),
            );
        }
    }
    Ok(Detector(classes))
}
