use crate::graph::{Activation, DataType, Graph};
use crate::session::{Loader, Session, ids_input};
use crate::tokenizer::{Tokenizer, even_pieces};
use crate::{Embedding, ModelOptions, Provenance, Result};

/// The length that `all-MiniLM-L6-v2` is used at. Its quality falls off beyond.
const MOST_TOKENS: usize = 256;

/// A BERT sentence embedding with mean pooling, such as `sentence-transformers/all-MiniLM-L6-v2`.
pub struct SentenceEncoder {
    session: Session,
    tokenizer: Tokenizer,
    /// `[CLS]` and `[SEP]`.
    ends: [u32; 2],
    piece_tokens: usize,
    provenance: Provenance,
}

impl SentenceEncoder {
    /// Loads a Hub id or a folder.
    pub fn load(source: &str, options: &ModelOptions) -> Result<Self> {
        let loader = Loader::new(source, &["bert"], options)?;
        let tokenizer = Tokenizer::load(&loader.checkpoint)?;
        let positions = loader.checkpoint.config.size("max_position_embeddings", 512)?;
        Ok(Self {
            session: loader.session("sentence-encoder", build)?,
            ends: [tokenizer.control("[CLS]")?, tokenizer.control("[SEP]")?],
            tokenizer,
            piece_tokens: positions.min(MOST_TOKENS).saturating_sub(2),
            provenance: loader.provenance(),
        })
    }

    /// What it was made from.
    pub fn provenance(&self) -> &Provenance {
        &self.provenance
    }

    /// One embedding for each piece of the text, and at least one. Long text is covered in pieces
    /// of about equal length, never cut.
    pub fn embed(&self, text: &str) -> Result<Vec<Embedding>> {
        let embed = |piece: &[u32]| {
            let ids = [&self.ends[..1], piece, &self.ends[1..]].concat();
            let positions = Vec::from_iter(0..ids.len() as u32);
            Ok(Embedding::new(
                self.session.run_matrix(&[ids_input(&ids)?, ids_input(&positions)?])?,
            ))
        };
        even_pieces(&self.tokenizer.ids(text)?, self.piece_tokens).into_iter().map(embed).collect()
    }
}

fn build(graph: &mut Graph<'_>) -> Result<()> {
    graph.at_least_int8();
    let config = &graph.checkpoint.config;
    let (heads, layers) =
        (config.size("num_attention_heads", 12)?, config.size("num_hidden_layers", 12)?);
    let (epsilon, activation) =
        (config.get_or("layer_norm_eps", 1e-12)?, Activation::of(config, "gelu")?);

    let (ids, positions) = (graph.input(DataType::I64), graph.input(DataType::I64));
    let first_segment = graph.integers(&[0])?;
    let mut look_up = |table: &str, rows| -> Result<_> {
        let table = graph.weight_matrix(&format!("embeddings.{table}_embeddings.weight"))?;
        Ok(graph.op("Gather", &[&table, rows], &[]))
    };
    let (words, places) = (look_up("word", &ids)?, look_up("position", &positions)?);
    let segment = look_up("token_type", &first_segment)?;
    let x = graph.add(&words, &segment);
    let x = graph.add(&x, &places);
    let x = graph.layer_norm(&x, "embeddings.LayerNorm", epsilon)?;

    let x = graph.stack(layers, x, |graph, index, x| {
        let name = |part: &str| format!("encoder.layer.{index}.{part}");
        let qkv = graph.read_qkv(&name("attention.self"), ["query", "key", "value"])?;
        let mixed = graph.attention(x, x, qkv, heads, None)?;
        let mixed = graph.linear(&mixed, &name("attention.output.dense"))?;
        let x = graph.add(x, &mixed);
        let x = graph.layer_norm(&x, &name("attention.output.LayerNorm"), epsilon)?;
        let changed =
            graph.feed_forward(&x, ["intermediate.dense", "output.dense"].map(name), activation)?;
        let x = graph.add(&x, &changed);
        graph.layer_norm(&x, &name("output.LayerNorm"), epsilon)
    })?;
    let mean = graph.op_with_list("ReduceMean", &x, &[0])?;
    graph.output(&mean, DataType::F32);
    Ok(())
}

impl std::fmt::Debug for SentenceEncoder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("SentenceEncoder").field(&self.provenance).finish()
    }
}
