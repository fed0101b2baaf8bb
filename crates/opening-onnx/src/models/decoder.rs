//! The language model of Qwen2-VL and of SmolVLM: Llama's layers, with rotary positions.

use half::f16;
use ndarray::Array2;
use ort::session::SessionInputValue;
use ort::value::DynValue;

use crate::checkpoint::{Config, Stored};
use crate::graph::{Activation, Attribute, DataType, Graph, Linear, Rotary, Value};
use crate::session::{Loader, Session, matrix_input, matrix_of, tensor};
use crate::{Device, Error, Precision, Result};

/// What differs between the families: where their tensors are, and what their configs omit.
pub(crate) struct Defaults {
    pub(crate) prefix: &'static str,
    pub(crate) epsilon: f32,
    pub(crate) rope_theta: f32,
    pub(crate) context: usize,
    pub(crate) layers: usize,
    pub(crate) heads: usize,
    /// `None` for as many as there are heads.
    pub(crate) key_value_heads: Option<usize>,
    /// `None` for plain RoPE.
    pub(crate) mrope_section: Option<[usize; 3]>,
}

pub(crate) struct Decoder {
    layers: Session,
    head: Session,
    embeddings: Stored,
    shape: Shape,
    precision: Precision,
    /// For each rotary frequency, its value and the axis of a position that it turns with.
    frequencies: Vec<(f32, usize)>,
    pub(crate) context: usize,
}

struct Shape {
    layers: usize,
    heads: usize,
    key_value_heads: usize,
    head_size: usize,
    epsilon: f32,
    activation: Activation,
}

/// The keys and values of the tokens so far.
pub(crate) struct Past {
    tensors: Vec<DynValue>,
    pub(crate) tokens: usize,
}

impl Decoder {
    pub(crate) fn load(loader: &Loader<'_>, defaults: &Defaults) -> Result<Self> {
        let (checkpoint, prefix) = (&loader.checkpoint, defaults.prefix);
        if loader.options.device != Device::Cpu && loader.precision != Precision::F16 {
            let cause =
                "a language model's attention runs on a GPU in f16 only; use that precision";
            return Err(Error::Device(cause.into()));
        }
        let config = checkpoint.config.text_settings();
        if config.get_or("use_sliding_window", false)? {
            return Err(config.unsupported("use_sliding_window", true));
        }
        let embeddings_name = format!("{prefix}.embed_tokens.");
        let embeddings = checkpoint.stored(&format!("{embeddings_name}weight"))?.clone();
        let heads = config.size("num_attention_heads", defaults.heads)?;
        let shape = Shape {
            layers: config.size("num_hidden_layers", defaults.layers)?,
            heads,
            key_value_heads: config
                .size("num_key_value_heads", defaults.key_value_heads.unwrap_or(heads))?,
            head_size: config.size("head_dim", embeddings.matrix_shape()[1] / heads)?,
            epsilon: config.get_or("rms_norm_eps", defaults.epsilon)?,
            activation: Activation::of(&config, "silu")?,
        };
        let frequencies = frequencies(&config, shape.head_size, defaults)?;
        let tied = checkpoint.config.get_or("tie_word_embeddings", false)?
            || config.get_or("tie_word_embeddings", false)?;
        let head =
            if tied && !checkpoint.has("lm_head.weight") { &embeddings_name } else { "lm_head." };
        // First, so that its conversion does not come on top of the loaded layers.
        let head = loader.session("output-layer", |graph| {
            graph.at_least_int8();
            let states = graph.input(DataType::F32);
            let states = graph.rms_norm(&states, &format!("{prefix}.norm"), shape.epsilon)?;
            let logits = graph.apply(&states, Linear::read(checkpoint, head)?, graph.precision)?;
            graph.output(&logits, DataType::F32);
            Ok(())
        })?;
        Ok(Self {
            layers: loader.session("decoder", |graph| shape.build(graph, prefix))?,
            head,
            embeddings,
            precision: loader.precision,
            frequencies,
            context: config.size("max_position_embeddings", defaults.context)?,
            shape,
        })
    }

    pub(crate) fn width(&self) -> usize {
        self.embeddings.matrix_shape()[1]
    }

    /// A token's embedding, read from the checkpoint: a prompt uses few rows of a huge table.
    pub(crate) fn embedding(&self, token: u32) -> Result<Array2<f32>> {
        self.embeddings.read_rows(token as usize..token as usize + 1)
    }

    /// The most that a token's keys and values take.
    pub(crate) fn bytes_per_token(&self) -> usize {
        2 * self.shape.layers * self.shape.key_value_heads * self.shape.head_size * size_of::<f32>()
    }

    pub(crate) fn no_past(&self) -> Result<Past> {
        let shape = [1, self.shape.key_value_heads, 0, self.shape.head_size];
        let empty = |_| match self.precision {
            Precision::F16 => tensor::<f16>(&shape, Vec::new()),
            _ => tensor::<f32>(&shape, Vec::new()),
        };
        Ok(Past {
            tensors: (0..2 * self.shape.layers).map(empty).collect::<Result<_>>()?,
            tokens: 0,
        })
    }

    /// Reads more tokens. Returns their last states, and the past with them in it.
    pub(crate) fn advance(
        &self,
        past: &Past,
        embeddings: &Array2<f32>,
        positions: &[[u32; 3]],
    ) -> Result<(Array2<f32>, Past)> {
        let tokens = past.tokens + positions.len();
        let [cos, sin] = rotary_tables(positions, &self.frequencies);
        let mut inputs: Vec<SessionInputValue<'_>> = vec![
            matrix_input(embeddings)?,
            matrix_input(&cos)?,
            matrix_input(&sin)?,
            tensor(&[1], vec![tokens as i32 - 1])?.into(),
            tensor(&[1], vec![tokens as i32])?.into(),
        ];
        inputs.extend(past.tensors.iter().map(Into::into));
        let mut tensors = self.layers.run(&inputs)?;
        let states = tensors.pop().expect("the states are the graph's last output");
        Ok((matrix_of(&states)?, Past { tensors, tokens }))
    }

    /// The logits after each of these states.
    pub(crate) fn logits(&self, states: &Array2<f32>) -> Result<Array2<f32>> {
        self.head.run_matrix(&[matrix_input(states)?])
    }
}

impl Shape {
    fn build(&self, graph: &mut Graph<'_>, prefix: &str) -> Result<()> {
        let x = graph.input(DataType::F32);
        let rotary = graph.rotary_inputs();
        let lengths = [graph.input(DataType::I32), graph.input(DataType::I32)];
        let x = graph.stack(self.layers, x, |graph, index, x| {
            let name = |part: &str| format!("{prefix}.layers.{index}.{part}");
            let normed = graph.rms_norm(x, &name("input_layernorm"), self.epsilon)?;
            let mixed = self.attention(graph, &normed, &name("self_attn"), &rotary, &lengths)?;
            let x = graph.add(x, &mixed);
            let normed = graph.rms_norm(&x, &name("post_attention_layernorm"), self.epsilon)?;
            let gate = graph.linear(&normed, &name("mlp.gate_proj"))?;
            let gate = graph.activate(&gate, self.activation);
            let up = graph.linear(&normed, &name("mlp.up_proj"))?;
            let gated = graph.op("Mul", &[&gate, &up], &[]);
            let changed = graph.linear(&gated, &name("mlp.down_proj"))?;
            Ok(graph.add(&x, &changed))
        })?;
        graph.output(&x, DataType::F32);
        Ok(())
    }

    fn attention(
        &self,
        graph: &mut Graph<'_>,
        x: &Value,
        prefix: &str,
        rotary: &Rotary,
        [last_token, tokens]: &[Value; 2],
    ) -> Result<Value> {
        let [q, k, v] = graph.read_qkv(prefix, ["q_proj", "k_proj", "v_proj"])?;
        let q = graph.project_heads(x, q, Some(rotary))?;
        let k = graph.project_heads(x, k, Some(rotary))?;
        // The values' projection is a few percent of the work, and a third of the rounding error.
        let precision =
            if graph.precision == Precision::F16 { Precision::F16 } else { Precision::F32 };
        let v = graph.apply(x, v, precision)?;
        let v = graph.split_heads(&v, None)?;
        let element = graph.attention_type();
        let (past_keys, past_values) = (graph.input(element), graph.input(element));
        let [mixed, keys, values] = graph.op_with_outputs(
            "ms.GroupQueryAttention",
            &[&q, &k, &v, &past_keys, &past_values, last_token, tokens],
            &[
                Attribute::int("num_heads", self.heads),
                Attribute::int("kv_num_heads", self.key_value_heads),
            ],
        );
        graph.output(&keys, element);
        graph.output(&values, element);
        let mixed = graph.join_heads(&mixed)?;
        graph.linear(&mixed, &format!("{prefix}.o_proj"))
    }
}

/// M-RoPE gives runs of frequencies to time, height and width. Plain RoPE gives all to the first.
fn frequencies(
    config: &Config,
    head_size: usize,
    defaults: &Defaults,
) -> Result<Vec<(f32, usize)>> {
    let rope = config.rope();
    let kind: String =
        rope.get("rope_type")?.map_or_else(|| rope.get_or("type", "default".into()), Ok)?;
    if !["default", "mrope"].contains(&kind.as_str()) {
        return Err(config.unsupported("rope_type", kind));
    }
    let theta = rope.get_or("rope_theta", config.get_or("rope_theta", defaults.rope_theta)?)?;
    let plain_rope = [head_size / 2, 0, 0];
    let sections = rope.get_or("mrope_section", defaults.mrope_section.unwrap_or(plain_rope))?;
    if sections.iter().try_fold(0, |sum, &n| n.checked_add(sum)) != Some(head_size / 2) {
        return Err(config.unsupported("mrope_section", sections));
    }
    let axes = (0..3).flat_map(|axis| std::iter::repeat_n(axis, sections[axis]));
    Ok(inverse_frequencies(theta, head_size / 2).zip(axes).collect())
}

pub(crate) fn inverse_frequencies(theta: f32, count: usize) -> impl Iterator<Item = f32> {
    (0..count).map(move |index| theta.powf(index as f32 / count as f32).recip())
}

/// The cosines and sines, with a row per position and a column per frequency.
pub(crate) fn rotary_tables<const AXES: usize>(
    positions: &[[u32; AXES]],
    frequencies: &[(f32, usize)],
) -> [Array2<f32>; 2] {
    let angles = Array2::from_shape_fn([positions.len(), frequencies.len()], |(row, column)| {
        let (frequency, axis) = frequencies[column];
        positions[row][axis] as f32 * frequency
    });
    [angles.mapv(f32::cos), angles.mapv(f32::sin)]
}
