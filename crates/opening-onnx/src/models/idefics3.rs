//! SmolVLM (Idefics3) with image splitting off: every image is one square tile.

use image::RgbImage;
use ndarray::Array2;

use super::decoder::Defaults;
use super::siglip::VisionTower;
use crate::graph::DataType;
use crate::pixels::{PILLOW_LANCZOS, Preprocessor};
use crate::session::{Loader, Session, matrix_input};
use crate::vlm::{Family, Template};
use crate::{ImageSize, PixelBudget, Result};

pub(crate) const DECODER: Defaults = Defaults {
    prefix: "model.text_model",
    epsilon: 1e-6,
    rope_theta: 1e4,
    context: 2048,
    layers: 32,
    heads: 32,
    key_value_heads: None,
    mrope_section: None,
};

const DEFAULT_LONGEST_EDGE: usize = 4 * 364;

const TEMPLATE: Template = Template {
    controls: &[
        "<|im_start|>",
        "<end_of_utterance>",
        "<fake_token_around_image>",
        "<global-img>",
        "<image>",
    ],
    before_system: &["<|im_start|>", "System: "],
    before_user: &["<end_of_utterance>", "\nUser: "],
    before_reply: &["<end_of_utterance>", "\nAssistant:"],
    before_image: &["<fake_token_around_image>", "<global-img>"],
    image: "<image>",
    after_image: &["<fake_token_around_image>"],
    spatial_positions: false,
};

pub(crate) struct Idefics3 {
    session: Session,
    preprocessor: Preprocessor,
    tower: VisionTower,
    merge: usize,
    /// The processor scales an image to this before it makes the tile.
    longest_edge: u32,
}

impl Idefics3 {
    pub(crate) fn load(loader: &Loader<'_>) -> Result<Self> {
        let config = &loader.checkpoint.config;
        let processor = loader.checkpoint.processor()?;
        let vision = config.section("vision_config");
        let tower = VisionTower::new(&vision, 32, 16)?;
        let merge = config.size("scale_factor", 2)?;
        let session = loader.session("smolvlm-vision", |graph| {
            let states = tower.build(graph, "model.vision_model", merge)?;
            let width = vision.size("hidden_size", 1152)? * merge * merge;
            let blocks = graph.op_with_list("Reshape", &states, &[-1, width as i64])?;
            let tokens = graph.linear(&blocks, "model.connector.modality_projection.proj")?;
            graph.output(&tokens, DataType::F32);
            Ok(())
        })?;
        Ok(Self {
            session,
            preprocessor: Preprocessor::new(processor, PILLOW_LANCZOS, [0.5; 3], [0.5; 3])?,
            longest_edge: processor
                .section("size")
                .size("longest_edge", DEFAULT_LONGEST_EDGE)?
                .min(4096) as u32,
            tower,
            merge,
        })
    }
}

impl Family for Idefics3 {
    fn template(&self) -> &'static Template {
        &TEMPLATE
    }

    fn image_size(&self, _: [u32; 2], _: PixelBudget) -> Result<ImageSize> {
        let side = self.tower.side as u32;
        let tokens = side / (self.tower.patch * self.merge) as u32;
        Ok(ImageSize { width: side, height: side, rows: tokens, columns: tokens })
    }

    fn patches(&self, image: &RgbImage, _: PixelBudget) -> Result<Array2<f32>> {
        let longest = image.width().max(image.height()).max(1);
        let [width, height] = [image.width(), image.height()].map(|side| {
            let scaled = u64::from(side) * u64::from(self.longest_edge) / u64::from(longest);
            (scaled as u32).next_multiple_of(2).max(1)
        });
        let side = self.tower.side as u32;
        let tile = self.preprocessor.resize(
            &self.preprocessor.resize(image, width, height)?,
            side,
            side,
        )?;
        Ok(self.preprocessor.patches(&tile, self.tower.patch, self.merge))
    }

    fn encode(&self, patches: &Array2<f32>, _: ImageSize) -> Result<Array2<f32>> {
        self.session.run_matrix(&[matrix_input(patches)?])
    }
}
