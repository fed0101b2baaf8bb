//! Qwen2-VL: images at their own resolution, and positions in three axes.

use image::RgbImage;
use ndarray::{Array2, Axis};

use super::decoder::{Defaults, inverse_frequencies, rotary_tables};
use crate::graph::{Activation, DataType, EncoderLayer, Graph, Linear};
use crate::pixels::{PILLOW_BICUBIC, Preprocessor, patch_order};
use crate::session::{Loader, Session, matrix_input};
use crate::vlm::{Family, Template};
use crate::{Error, ImageSize, PixelBudget, Precision, Result};

pub(crate) const DECODER: Defaults = Defaults {
    prefix: "model",
    epsilon: 1e-5,
    rope_theta: 1e6,
    context: 32_768,
    layers: 80,
    heads: 64,
    key_value_heads: Some(8),
    mrope_section: Some([16, 24, 24]),
};

const TEMPLATE: Template = Template {
    controls: &[
        "<|im_start|>",
        "<|im_end|>",
        "<|vision_start|>",
        "<|vision_end|>",
        "<|image_pad|>",
    ],
    before_system: &["<|im_start|>", "system\n"],
    before_user: &["<|im_end|>", "\n", "<|im_start|>", "user\n"],
    before_reply: &["<|im_end|>", "\n", "<|im_start|>", "assistant\n"],
    before_image: &["<|vision_start|>"],
    image: "<|image_pad|>",
    after_image: &["<|vision_end|>"],
    spatial_positions: true,
};

const MEAN: [f32; 3] = [0.481_454_66, 0.457_827_5, 0.408_210_73];
const STD: [f32; 3] = [0.268_629_54, 0.261_302_6, 0.275_777_1];
/// The fewest and the most tokens that `qwen-vl-utils` gives an image.
const IMAGE_TOKENS: [u64; 2] = [4, 16_384];
const MOST_ASPECT_RATIO: f64 = 200.0;
/// Far above any real checkpoint's, and low enough that no size overflows.
const MOST_LEAST_PIXELS: u64 = 1 << 26;
const MOST_UNIT: usize = 1 << 10;

pub(crate) struct Qwen2Vl {
    tower: Session,
    preprocessor: Preprocessor,
    patch: usize,
    merge: usize,
    /// The processor's own bounds on an image's pixels.
    pixels: [u64; 2],
    frequencies: Vec<(f32, usize)>,
}

impl Qwen2Vl {
    pub(crate) fn load(loader: &Loader<'_>) -> Result<Self> {
        let config = loader.checkpoint.config.section("vision_config");
        let processor = loader.checkpoint.processor()?;
        let size = processor.section("size");
        let bound = |old: &str, new: &str, default: u64| {
            processor.get_or(old, size.get_or(old, size.get_or(new, default)?)?)
        };
        let head_size = config.size("embed_dim", 1280)? / config.size("num_heads", 16)?;
        let theta = config.section("rope_parameters").get_or("rope_theta", 1e4)?;
        let along = |axis| inverse_frequencies(theta, head_size / 4).map(move |f| (f, axis));
        let patch = config.size("patch_size", 14)?;
        let merge = config.size("spatial_merge_size", 2)?;
        let least = bound("min_pixels", "shortest_edge", 56 * 56)?;
        if least > MOST_LEAST_PIXELS {
            return Err(processor.unsupported("min_pixels", least));
        }
        if patch * merge > MOST_UNIT {
            return Err(config.unsupported("patch_size", patch));
        }
        Ok(Self {
            tower: loader.session("qwen2-vl-vision", |graph| build(graph, patch, merge))?,
            preprocessor: Preprocessor::new(processor, PILLOW_BICUBIC, MEAN, STD)?,
            patch,
            merge,
            pixels: [least, bound("max_pixels", "longest_edge", 28 * 28 * 1280)?],
            frequencies: along(0).chain(along(1)).collect(),
        })
    }

    /// The side of the square that becomes one token.
    fn unit(&self) -> u32 {
        (self.patch * self.merge) as u32
    }

    /// The size after `qwen-vl-utils`, and the size after the processor has resized that again.
    fn sizes(&self, size: [u32; 2], budget: PixelBudget) -> Result<[[u32; 2]; 2]> {
        let [least, most] = IMAGE_TOKENS.map(|tokens| tokens * u64::from(self.unit().pow(2)));
        let most = budget.map_or(most, |budget| budget.get().max(least));
        let first = fit(size, self.unit(), [least, most])?;
        Ok([first, fit(first, self.unit(), self.pixels)?])
    }
}

/// Rounds the sides to multiples of `unit`, scaled where the area is out of bounds.
fn fit(size: [u32; 2], unit: u32, [least, most]: [u64; 2]) -> Result<[u32; 2]> {
    let sides @ [width, height] = size.map(f64::from);
    if size.contains(&0) || width.max(height) / width.min(height) > MOST_ASPECT_RATIO {
        return Err(Error::Input(format!(
            "{width}×{height} is over 200 times as long as it is wide"
        )));
    }
    // A thin image would otherwise round to nothing.
    let in_units = |count: f64| count.max(1.0) as u32 * unit;
    let (unit, area) = (f64::from(unit), width * height);
    let rounded = sides.map(|side| in_units((side / unit).round_ties_even()));
    Ok(match u64::from(rounded[0]) * u64::from(rounded[1]) {
        pixels if pixels > most => {
            sides.map(|side| in_units((side / (area / most as f64).sqrt() / unit).floor()))
        }
        pixels if pixels < least => {
            sides.map(|side| in_units((side * (least as f64 / area).sqrt() / unit).ceil()))
        }
        _ => rounded,
    })
}

impl Family for Qwen2Vl {
    fn template(&self) -> &'static Template {
        &TEMPLATE
    }

    fn image_size(&self, size: [u32; 2], budget: PixelBudget) -> Result<ImageSize> {
        let [_, [width, height]] = self.sizes(size, budget)?;
        Ok(ImageSize { width, height, rows: height / self.unit(), columns: width / self.unit() })
    }

    fn patches(&self, image: &RgbImage, budget: PixelBudget) -> Result<Array2<f32>> {
        let [first, second] = self.sizes(image.dimensions().into(), budget)?;
        let mut resized = self.preprocessor.resize(image, first[0], first[1])?;
        if second != first {
            resized = self.preprocessor.resize(&resized, second[0], second[1])?;
        }
        Ok(self.preprocessor.patches(&resized, self.patch, self.merge))
    }

    fn encode(&self, patches: &Array2<f32>, size: ImageSize) -> Result<Array2<f32>> {
        let [rows, columns] = [size.rows, size.columns].map(|tokens| tokens as usize * self.merge);
        let order = patch_order(rows, columns, self.merge);
        let positions: Vec<[u32; 2]> = order.iter().map(|place| place.map(|n| n as u32)).collect();
        let [cos, sin] = rotary_tables(&positions, &self.frequencies);
        self.tower.run_matrix(&[matrix_input(patches)?, matrix_input(&cos)?, matrix_input(&sin)?])
    }
}

fn build(graph: &mut Graph<'_>, patch: usize, merge: usize) -> Result<()> {
    graph.at_least_int8();
    let checkpoint = graph.checkpoint;
    let config = checkpoint.config.section("vision_config");
    let patches = graph.input(DataType::F32);
    let rotary = graph.rotary_inputs();

    // A still image is fed as equal frames, so the frames' weights can be summed beforehand.
    let weight = checkpoint.matrix("visual.patch_embed.proj.weight")?;
    let (width, frames) = (weight.nrows(), config.size("temporal_patch_size", 2)?);
    let weight = (weight.into_shape_with_order([width, 3, frames, patch * patch]))
        .and_then(|weight| weight.sum_axis(Axis(2)).into_shape_clone([width, 3 * patch * patch]))
        .map_err(|_| config.unsupported("patch_size", patch))?;
    let x = graph.apply(&patches, Linear { weight, bias: None }, Precision::F32)?;

    let layer = EncoderLayer {
        heads: config.size("num_heads", 16)?,
        epsilon: 1e-6,
        activation: Activation::of(&config, "quick_gelu")?,
        rotary: Some(&rotary),
        names: ["norm1", "norm2", "attn.proj"],
    };
    let x = graph.stack(config.size("depth", 32)?, x, |graph, index, x| {
        let prefix = format!("visual.blocks.{index}");
        let qkv = Linear::read(checkpoint, &format!("{prefix}.attn.qkv."))?.into_thirds();
        layer.build(graph, x, &prefix, qkv, false)
    })?;

    let x = graph.layer_norm(&x, "visual.merger.ln_q", layer.epsilon)?;
    let blocks = graph.op_with_list("Reshape", &x, &[-1, (width * merge * merge) as i64])?;
    let names = [0, 2].map(|index| format!("visual.merger.mlp.{index}"));
    let tokens = graph.feed_forward(&blocks, names, Activation::Gelu)?;
    graph.output(&tokens, DataType::F32);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sides_round_to_even_and_never_to_nothing() {
        let bounds = [4 * 784, 16_384 * 784];
        assert_eq!(fit([70, 98], 28, bounds).unwrap(), [56, 112]);
        assert_eq!(fit([1, 1], 28, bounds).unwrap(), [56, 56]);
        assert_eq!(fit([4000, 21], 28, [4 * 784, 8 * 784]).unwrap(), [1092, 28]);
        assert!(matches!(fit([402, 2], 28, bounds), Err(Error::Input(_))));
    }
}
