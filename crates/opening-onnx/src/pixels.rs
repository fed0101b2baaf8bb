//! An image to the patches that a vision tower takes.

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::U8x3;
use fast_image_resize::{FilterType, ResizeAlg, ResizeOptions, Resizer};
use image::RgbImage;
use ndarray::Array2;

use crate::checkpoint::Config;
use crate::{Error, Result};

pub(crate) const PILLOW_LANCZOS: u8 = 1;
const PILLOW_BILINEAR: u8 = 2;
pub(crate) const PILLOW_BICUBIC: u8 = 3;

/// The settings of `preprocessor_config.json` that every model has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Preprocessor {
    filter: FilterType,
    mean: [f32; 3],
    std: [f32; 3],
}

impl Preprocessor {
    /// The bicubic filter, and no normalising.
    pub(crate) const BICUBIC: Self =
        Self { filter: FilterType::CatmullRom, mean: [0.0; 3], std: [1.0; 3] };

    /// `resample`, `mean` and `std` are the family's defaults.
    pub(crate) fn new(
        config: &Config,
        resample: u8,
        mean: [f32; 3],
        std: [f32; 3],
    ) -> Result<Self> {
        for step in ["do_resize", "do_rescale", "do_normalize"] {
            if !config.get_or(step, true)? {
                return Err(config.unsupported(step, false));
            }
        }
        let rescale_factor: f64 = config.get_or("rescale_factor", 1.0 / 255.0)?;
        if (255.0 * rescale_factor - 1.0).abs() > 1e-4 {
            return Err(config.unsupported("rescale_factor", rescale_factor));
        }
        let filter = match config.get_or("resample", resample)? {
            PILLOW_LANCZOS => FilterType::Lanczos3,
            PILLOW_BILINEAR => FilterType::Bilinear,
            PILLOW_BICUBIC => FilterType::CatmullRom,
            other => return Err(config.unsupported("resample", other)),
        };
        let mean = config.get_or("image_mean", mean)?;
        let std = config.get_or("image_std", std)?;
        Ok(Self { filter, mean, std })
    }

    /// Resizes one axis and then the other, rounding to bytes in between, as Pillow 13 does.
    pub(crate) fn resize(&self, image: &RgbImage, width: u32, height: u32) -> Result<RgbImage> {
        let lost = |from: u32, to: u32| i64::from(from) - i64::from(to);
        let down_first = lost(image.height(), height) > 2 * lost(image.width(), width).max(0);
        let [w, h] = if down_first { [image.width(), height] } else { [width, image.height()] };
        self.resize_once(&self.resize_once(image, w, h)?, width, height)
    }

    fn resize_once(&self, image: &RgbImage, width: u32, height: u32) -> Result<RgbImage> {
        let failed =
            |cause: &dyn ToString| Error::Input(format!("cannot resize: {}", cause.to_string()));
        if image.is_empty() {
            return Err(failed(&"the image has no pixels"));
        }
        let mut resized = RgbImage::new(width, height);
        let source = TypedImageRef::<U8x3>::from_buffer(image.width(), image.height(), image);
        let target = TypedImage::<U8x3>::from_buffer(width, height, &mut resized);
        let (source, mut target) = source.and_then(|s| Ok((s, target?))).map_err(|e| failed(&e))?;
        let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(self.filter));
        Resizer::new().resize_typed(&source, &mut target, &options).map_err(|e| failed(&e))?;
        Ok(resized)
    }

    /// One row per patch in [`patch_order`], normalised, channel by channel.
    pub(crate) fn patches(&self, image: &RgbImage, patch: usize, merge: usize) -> Array2<f32> {
        let width = image.width() as usize;
        let order = patch_order(image.height() as usize / patch, width / patch, merge);
        let levels: [[f32; 256]; 3] = std::array::from_fn(|c| {
            std::array::from_fn(|byte| (byte as f32 / 255.0 - self.mean[c]) / self.std[c])
        });
        let mut values = Vec::with_capacity(image.len());
        for &[row, column] in &order {
            for (channel, levels) in levels.iter().enumerate() {
                for y in row * patch..(row + 1) * patch {
                    let line = &image.as_raw()[3 * (y * width + column * patch)..][..3 * patch];
                    values
                        .extend(line.chunks_exact(3).map(|rgb| levels[usize::from(rgb[channel])]));
                }
            }
        }
        Array2::from_shape_vec([order.len(), 3 * patch * patch], values).expect("one row a patch")
    }
}

/// The row and column of each patch, with every `merge`×`merge` block kept together, so that
/// merging a block into one token is a reshape.
pub(crate) fn patch_order(rows: usize, columns: usize, merge: usize) -> Vec<[usize; 2]> {
    let grid = |rows, columns| (0..rows).flat_map(move |y| (0..columns).map(move |x| [y, x]));
    grid(rows / merge, columns / merge)
        .flat_map(|[y, x]| grid(merge, merge).map(move |[dy, dx]| [y * merge + dy, x * merge + dx]))
        .collect()
}
