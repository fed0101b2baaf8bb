use crate::graph::{Activation, DataType, Graph};
use crate::session::{Loader, Session, ids_input, matrix_of};
use crate::tokenizer::{Tokenizer, even_pieces};
use crate::{Embedding, ModelOptions, Provenance, Result};

/// Each vocabulary's first and last token, and the length that its sentence models were trained
/// at, beyond which their quality falls off.
const VOCABULARIES: [([&str; 2], usize); 2] = [(["[CLS]", "[SEP]"], 256), (["<s>", "</s>"], 128)];

/// A BERT sentence embedding with mean pooling, such as `sentence-transformers/all-MiniLM-L6-v2`
/// or `sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2`.
pub struct SentenceEncoder {
    session: Session,
    tokenizer: Tokenizer,
    /// The tokens that open and close a piece.
    ends: [u32; 2],
    piece_tokens: usize,
    provenance: Provenance,
}

impl SentenceEncoder {
    /// Loads a Hub id or a folder.
    ///
    /// # Errors
    ///
    /// Fails where the checkpoint cannot be fetched, is damaged or is of another kind, or the
    /// device cannot be used.
    pub fn load(source: &str, options: &ModelOptions) -> Result<Self> {
        Self::load_graph(source, options, "sentence-encoder", |graph| build(graph, false))
    }

    /// Loads it so that [`embed_by_layer`](Self::embed_by_layer) also pools the layer two thirds
    /// of the way up, which keeps more of a sentence's form than the last layer does.
    ///
    /// # Errors
    ///
    /// Fails where the checkpoint cannot be fetched, or is not a BERT model.
    pub fn load_with_inner_layer(source: &str, options: &ModelOptions) -> Result<Self> {
        Self::load_graph(source, options, "sentence-encoder-inner", |graph| build(graph, true))
    }

    fn load_graph(
        source: &str,
        options: &ModelOptions,
        name: &str,
        build: fn(&mut Graph<'_>) -> Result<()>,
    ) -> Result<Self> {
        let loader = Loader::new(source, &["bert"], options)?;
        let (tokenizer, session) =
            Tokenizer::load_beside(&loader.checkpoint, || loader.session(name, build))?;
        let positions = loader.checkpoint.config.size("max_position_embeddings", 512)?;
        let known =
            VOCABULARIES.into_iter().find(|([first, _], _)| tokenizer.control(first).is_ok());
        let ([first, last], most_tokens) = known.unwrap_or(VOCABULARIES[0]);
        Ok(Self {
            session,
            ends: [tokenizer.control(first)?, tokenizer.control(last)?],
            tokenizer,
            piece_tokens: positions.min(most_tokens).saturating_sub(2),
            provenance: loader.provenance(),
        })
    }

    /// What it was made from.
    pub fn provenance(&self) -> &Provenance {
        &self.provenance
    }

    /// The text's tokens, without those that open and close a piece.
    ///
    /// # Errors
    ///
    /// Fails where the tokenizer cannot encode the text.
    pub fn tokens(&self, text: &str) -> Result<Vec<u32>> {
        self.tokenizer.ids(text)
    }

    /// One embedding for each piece of the text, and at least one. Long text is covered in pieces
    /// of about equal length, never cut.
    ///
    /// # Errors
    ///
    /// Fails where the text cannot be encoded, or the model cannot be run.
    pub fn embed(&self, text: &str) -> Result<Vec<Embedding>> {
        Ok(self.embed_by_layer(text)?.swap_remove(0))
    }

    /// What [`embed`](Self::embed) gives, and after it the same from any inner layer.
    ///
    /// # Errors
    ///
    /// Fails where the text cannot be encoded, or the model cannot be run.
    pub fn embed_by_layer(&self, text: &str) -> Result<Vec<Vec<Embedding>>> {
        let mut by_layer = Vec::new();
        for piece in even_pieces(&self.tokens(text)?, self.piece_tokens) {
            let ids = [&self.ends[..1], piece, &self.ends[1..]].concat();
            let positions = Vec::from_iter(0..ids.len() as u32);
            let means = self.session.run(&[ids_input(&ids)?, ids_input(&positions)?])?;
            by_layer.resize(means.len(), Vec::new());
            for (pieces, mean) in by_layer.iter_mut().zip(&means) {
                pieces.push(Embedding::new(matrix_of(mean)?));
            }
        }
        Ok(by_layer)
    }
}

fn build(graph: &mut Graph<'_>, with_inner_layer: bool) -> Result<()> {
    graph.at_least_int8();
    let config = &graph.checkpoint.config;
    let heads = config.size("num_attention_heads", 12)?;
    let layers = config.size("num_hidden_layers", 12)?;
    let epsilon = config.get_or("layer_norm_eps", 1e-12)?;
    let activation = Activation::of(config, "gelu")?;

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

    let mut inner = None;
    let x = graph.stack(layers, x, |graph, index, x| {
        if with_inner_layer && index == 2 * layers / 3 {
            inner = Some(x.clone());
        }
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
    for states in [x].into_iter().chain(inner) {
        let mean = graph.op_with_list("ReduceMean", &states, &[0])?;
        graph.output(&mean, DataType::F32);
    }
    Ok(())
}

impl std::fmt::Debug for SentenceEncoder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("SentenceEncoder").field(&self.provenance).finish()
    }
}
