//! The rule for a battle that is longer than the model's context.

use std::num::NonZeroU64;

use opening_data::{Content, Step};

/// Images shrink no further than this before text is cut: 64 of Qwen2-VL's tokens.
const LEAST_PIXELS: u64 = 224 * 224;
const LEAST_CHARACTERS: usize = 32;

/// Limits that hold for every image and every step alike, so that they favour neither side.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Limits {
    pub(super) pixels: Option<NonZeroU64>,
    characters: Option<usize>,
}

impl Limits {
    /// The next tighter limits: half the pixels of the largest image while that helps, then half
    /// the characters of the longest step. `None` where nothing is left to give.
    pub(super) fn tighter(self, largest_image: u64, longest_step: usize) -> Option<Self> {
        let pixels = (largest_image / 2).max(LEAST_PIXELS);
        if largest_image > LEAST_PIXELS && self.pixels.is_none_or(|now| pixels < now.get()) {
            return Some(Self { pixels: NonZeroU64::new(pixels), ..self });
        }
        let characters = self.characters.unwrap_or(longest_step) / 2;
        (characters >= LEAST_CHARACTERS).then_some(Self { characters: Some(characters), ..self })
    }

    pub(super) fn cut(self, content: &Content) -> Content {
        let most = self.characters.unwrap_or(usize::MAX);
        let cut = |step: &Step| {
            Step::new(String::from_iter(step.text.chars().take(most)), step.image.clone())
        };
        content.steps.iter().map(cut).collect()
    }

    /// What was done, for the verdict's notes. `images_shrank` is false for a model of fixed tiles.
    pub(super) fn note(self, images_shrank: bool) -> Option<String> {
        let images =
            self.pixels.filter(|_| images_shrank).map(|most| format!("images to {most} pixels"));
        let texts = self.characters.map(|most| format!("each step's text to {most} characters"));
        let done: Vec<String> = images.into_iter().chain(texts).collect();
        (!done.is_empty()).then(|| format!("shrunk to fit the context: {}", done.join(", ")))
    }
}
