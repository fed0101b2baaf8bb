//! The sizes that LLaMA-Factory 0.9.5 takes an image through before the model's processor sees it.

use std::num::NonZeroU64;

/// Its default `image_min_pixels`.
const LEAST_PIXELS: f64 = 32.0 * 32.0;
/// Its template for Qwen2-VL stretches a side that is shorter than one token's.
const LEAST_SIDE: u32 = 28;
/// That template also squeezes an image that is over 200 times as long as it is wide, to 180 times.
const MOST_ASPECT_RATIO: u32 = 200;
const SQUEEZED_ASPECT_RATIO: u32 = 180;

/// The size that it hands to the processor under this `image_max_pixels`.
pub(super) fn training_size(size: [u32; 2], image_max_pixels: NonZeroU64) -> [u32; 2] {
    let area = |[width, height]: [u32; 2]| f64::from(width) * f64::from(height);
    let scaled_to = |size: [u32; 2], pixels: f64| {
        let factor = (pixels / area(size)).sqrt();
        size.map(|side| ((f64::from(side) * factor) as u32).max(1))
    };
    let most_pixels = image_max_pixels.get() as f64;
    let size = if area(size) > most_pixels { scaled_to(size, most_pixels) } else { size };
    let size = if area(size) < LEAST_PIXELS { scaled_to(size, LEAST_PIXELS) } else { size };

    let [width, height] = size.map(|side| side.max(LEAST_SIDE));
    let shorter = width.min(height);
    let is_too_long = |side: u32| side > shorter.saturating_mul(MOST_ASPECT_RATIO);
    [width, height]
        .map(|side| if is_too_long(side) { shorter * SQUEEZED_ASPECT_RATIO } else { side })
}
