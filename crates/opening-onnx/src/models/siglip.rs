use image::RgbImage;
use ndarray::Axis;

use crate::checkpoint::Config;
use crate::graph::{Activation, DataType, EncoderLayer, Graph, Linear, Value};
use crate::pixels::{PILLOW_BICUBIC, Preprocessor, patch_order};
use crate::session::{Loader, Session, ids_input, matrix_input};
use crate::tokenizer::{Tokenizer, even_pieces};
use crate::{Embedding, ModelOptions, Precision, Provenance, Result};

/// SigLIP or SigLIP 2 at a fixed resolution, which embeds images and texts in one space, such as
/// `google/siglip2-base-patch16-224`.
pub struct Siglip {
    vision: Session,
    text: Session,
    tokenizer: Tokenizer,
    preprocessor: Preprocessor,
    tower: VisionTower,
    text_tokens: usize,
    text_format: TextFormat,
    provenance: Provenance,
}

/// How a generation of SigLIP saw its captions in training.
#[derive(Clone, Copy)]
enum TextFormat {
    /// SigLIP: no punctuation, and padded with the end token.
    WithoutPunctuation { end: u32 },
    /// SigLIP 2: lower case, in Gemma's vocabulary.
    LowerCase { end: u32, padding: u32 },
}

impl TextFormat {
    fn of(tokenizer: &Tokenizer) -> Result<Self> {
        Ok(match tokenizer.control("<eos>") {
            Ok(end) => Self::LowerCase { end, padding: tokenizer.control("<pad>")? },
            Err(_) => Self::WithoutPunctuation { end: tokenizer.control("</s>")? },
        })
    }
}

impl Siglip {
    /// Loads a Hub id or a folder.
    ///
    /// # Errors
    ///
    /// Fails where the checkpoint cannot be fetched, is damaged or is of another kind, or the
    /// device cannot be used.
    pub fn load(source: &str, options: &ModelOptions) -> Result<Self> {
        let loader = Loader::new(source, &["siglip"], options)?;
        let checkpoint = &loader.checkpoint;
        let text = checkpoint.config.section("text_config");
        let tower = VisionTower::new(&checkpoint.config.section("vision_config"), 16, 12)?;
        let text_encoder = Encoder::new(&text, 12)?;
        let (tokenizer, [vision_session, text_session]) =
            Tokenizer::load_beside(checkpoint, || {
                Ok([
                    loader.session("siglip-vision", |graph| build_vision(graph, &tower))?,
                    loader.session("siglip-text", |graph| build_text(graph, &text_encoder))?,
                ])
            })?;
        Ok(Self {
            vision: vision_session,
            text: text_session,
            preprocessor: Preprocessor::new(
                checkpoint.processor()?,
                PILLOW_BICUBIC,
                [0.5; 3],
                [0.5; 3],
            )?,
            tower,
            text_tokens: text.size("max_position_embeddings", 64)?,
            text_format: TextFormat::of(&tokenizer)?,
            tokenizer,
            provenance: loader.provenance(),
        })
    }

    /// What it was made from.
    pub fn provenance(&self) -> &Provenance {
        &self.provenance
    }

    /// The image's embedding.
    ///
    /// # Errors
    ///
    /// Fails where the image has no pixels, or the model cannot be run.
    pub fn embed_image(&self, image: &RgbImage) -> Result<Embedding> {
        let side = self.tower.side as u32;
        let square = self.preprocessor.resize(image, side, side)?;
        let patches = self.preprocessor.patches(&square, self.tower.patch, 1);
        Ok(Embedding::new(self.vision.run_matrix(&[matrix_input(&patches)?])?))
    }

    /// One embedding for each piece of the text, and at least one. Long text is covered in pieces
    /// of about equal length, never cut.
    ///
    /// # Errors
    ///
    /// Fails where the text cannot be encoded, or the model cannot be run.
    pub fn embed_text(&self, text: &str) -> Result<Vec<Embedding>> {
        let (text, end, padding) = match self.text_format {
            // Its `tokenizer.json` removes punctuation too, but misses `/`, `<` and `>`.
            TextFormat::WithoutPunctuation { end } => {
                (text.replace(|c: char| c.is_ascii_punctuation(), ""), end, end)
            }
            TextFormat::LowerCase { end, padding } => (text.to_lowercase(), end, padding),
        };
        let ids = self.tokenizer.ids(&text)?;
        let embed = |piece: &[u32]| {
            let mut ids = [piece, &[end]].concat();
            ids.resize(self.text_tokens, padding);
            Ok(Embedding::new(self.text.run_matrix(&[ids_input(&ids)?])?))
        };
        even_pieces(&ids, self.text_tokens - 1).into_iter().map(embed).collect()
    }
}

/// The layers of either tower.
struct Encoder {
    layers: usize,
    layer: EncoderLayer<'static>,
}

impl Encoder {
    fn new(config: &Config, default_heads: usize) -> Result<Self> {
        let layer = EncoderLayer {
            heads: config.size("num_attention_heads", default_heads)?,
            epsilon: config.get_or("layer_norm_eps", 1e-6)?,
            activation: Activation::of(config, "gelu_pytorch_tanh")?,
            rotary: None,
            names: ["layer_norm1", "layer_norm2", "self_attn.out_proj"],
        };
        Ok(Self { layers: config.size("num_hidden_layers", 12)?, layer })
    }

    fn build(
        &self,
        graph: &mut Graph<'_>,
        x: Value,
        prefix: &str,
        only_last: bool,
    ) -> Result<Value> {
        graph.at_least_int8();
        graph.stack(self.layers, x, |graph, index, x| {
            let prefix = format!("{prefix}.encoder.layers.{index}");
            let qkv =
                graph.read_qkv(&format!("{prefix}.self_attn"), ["q_proj", "k_proj", "v_proj"])?;
            self.layer.build(graph, x, &prefix, qkv, only_last && index + 1 == self.layers)
        })
    }
}

/// SigLIP's vision tower up to its pooling, which SmolVLM has too.
pub(crate) struct VisionTower {
    /// The image's side in pixels.
    pub(crate) side: usize,
    /// A patch's side in pixels.
    pub(crate) patch: usize,
    encoder: Encoder,
}

impl VisionTower {
    pub(crate) fn new(config: &Config, default_patch: usize, default_heads: usize) -> Result<Self> {
        Ok(Self {
            side: config.size("image_size", 224)?,
            patch: config.size("patch_size", default_patch)?,
            encoder: Encoder::new(config, default_heads)?,
        })
    }

    /// Takes patches in the order of [`patch_order`] as the graph's input, and returns their
    /// states.
    pub(crate) fn build(&self, graph: &mut Graph<'_>, prefix: &str, merge: usize) -> Result<Value> {
        let checkpoint = graph.checkpoint;
        let per_side = self.side / self.patch;
        let positions =
            checkpoint.matrix(&format!("{prefix}.embeddings.position_embedding.weight"))?;
        if positions.nrows() != per_side * per_side || !per_side.is_multiple_of(merge) {
            return Err(checkpoint.config.unsupported("image_size", self.side));
        }
        let order = patch_order(per_side, per_side, merge);
        let order: Vec<usize> = order.iter().map(|[row, column]| row * per_side + column).collect();
        let positions = graph.matrix(&positions.select(Axis(0), &order))?;

        let patches = graph.input(DataType::F32);
        let embedding = Linear::read(checkpoint, &format!("{prefix}.embeddings.patch_embedding."))?;
        let x = graph.apply(&patches, embedding, Precision::F32)?;
        let x = graph.add(&x, &positions);
        let x = self.encoder.build(graph, x, prefix, false)?;
        graph.layer_norm(&x, &format!("{prefix}.post_layernorm"), self.encoder.layer.epsilon)
    }
}

fn build_vision(graph: &mut Graph<'_>, tower: &VisionTower) -> Result<()> {
    let EncoderLayer { heads, epsilon, activation, .. } = tower.encoder.layer;
    let states = tower.build(graph, "vision_model", 1)?;
    let name = |part: &str| format!("vision_model.head.{part}");
    let probe = graph.weight_matrix(&name("probe"))?;
    let qkv = Linear::read(graph.checkpoint, &name("attention.in_proj_"))?.into_thirds();
    let pooled = graph.attention(&probe, &states, qkv, heads, None)?;
    let pooled = graph.linear(&pooled, &name("attention.out_proj"))?;
    let normed = graph.layer_norm(&pooled, &name("layernorm"), epsilon)?;
    let changed = graph.feed_forward(&normed, ["mlp.fc1", "mlp.fc2"].map(name), activation)?;
    let embedding = graph.add(&pooled, &changed);
    graph.output(&embedding, DataType::F32);
    Ok(())
}

fn build_text(graph: &mut Graph<'_>, encoder: &Encoder) -> Result<()> {
    let ids = graph.input(DataType::I64);
    let words = graph.weight_matrix("text_model.embeddings.token_embedding.weight")?;
    let positions = graph.weight_matrix("text_model.embeddings.position_embedding.weight")?;
    let x = graph.op("Gather", &[&words, &ids], &[]);
    let x = graph.add(&x, &positions);
    let last = encoder.build(graph, x, "text_model", true)?;
    let last = graph.layer_norm(&last, "text_model.final_layer_norm", encoder.layer.epsilon)?;
    let embedding = graph.linear(&last, "text_model.head")?;
    graph.output(&embedding, DataType::F32);
    Ok(())
}

impl std::fmt::Debug for Siglip {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Siglip").field(&self.provenance).finish()
    }
}
