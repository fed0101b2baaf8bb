//! The layers that the models share.

use super::{Attribute, DataType, Graph, Linear, Value};
use crate::checkpoint::Config;
use crate::{Precision, Result};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Activation {
    Gelu,
    GeluTanh,
    /// `x·sigmoid(αx)`.
    Swish(f32),
}

impl Activation {
    pub(crate) fn of(config: &Config, default: &str) -> Result<Self> {
        match config.get_or("hidden_act", default.to_owned())?.as_str() {
            "gelu" => Ok(Self::Gelu),
            "gelu_pytorch_tanh" | "gelu_new" => Ok(Self::GeluTanh),
            "quick_gelu" => Ok(Self::Swish(1.702)),
            "silu" => Ok(Self::Swish(1.0)),
            other => Err(config.unsupported("hidden_act", other)),
        }
    }
}

/// Each token's cosines and sines, computed in Rust so that any position scheme fits one graph.
pub(crate) struct Rotary {
    cos: Value,
    sin: Value,
}

/// A pre-norm layer in which every token sees every other, as in SigLIP and Qwen2-VL's tower.
pub(crate) struct EncoderLayer<'a> {
    pub(crate) heads: usize,
    pub(crate) epsilon: f32,
    pub(crate) activation: Activation,
    pub(crate) rotary: Option<&'a Rotary>,
    /// The checkpoint's names for the two norms and for the attention's output layer.
    pub(crate) names: [&'a str; 3],
}

impl EncoderLayer<'_> {
    /// With `only_last`, the result is the last token's alone, which skips most of the work.
    pub(crate) fn build(
        &self,
        graph: &mut Graph<'_>,
        x: &Value,
        prefix: &str,
        qkv: [Linear; 3],
        only_last: bool,
    ) -> Result<Value> {
        let [first_norm, second_norm, projection] =
            self.names.map(|name| format!("{prefix}.{name}"));
        let normed = graph.layer_norm(x, &first_norm, self.epsilon)?;
        let mut keep = |rows: &Value| match only_last {
            true => graph.op_with_list("Gather", rows, &[-1]),
            false => Ok(rows.clone()),
        };
        let (x, asking) = (keep(x)?, keep(&normed)?);
        let mixed = graph.attention(&asking, &normed, qkv, self.heads, self.rotary)?;
        let mixed = graph.linear(&mixed, &projection)?;
        let x = graph.add(&x, &mixed);
        let normed = graph.layer_norm(&x, &second_norm, self.epsilon)?;
        let names = ["fc1", "fc2"].map(|name| format!("{prefix}.mlp.{name}"));
        let changed = graph.feed_forward(&normed, names, self.activation)?;
        Ok(graph.add(&x, &changed))
    }
}

impl Graph<'_> {
    /// Keeps a tower at 8 bits under int4: it is small, and far faster and closer that way.
    pub(crate) fn at_least_int8(&mut self) {
        if self.precision == Precision::Int4 {
            self.precision = Precision::Int8;
        }
    }

    pub(crate) fn layer_norm(&mut self, x: &Value, name: &str, epsilon: f32) -> Result<Value> {
        let weight = self.weight_vector(&format!("{name}.weight"))?;
        let bias = self.weight_vector(&format!("{name}.bias"))?;
        Ok(self.op(
            "LayerNormalization",
            &[x, &weight, &bias],
            &[Attribute::float("epsilon", epsilon)],
        ))
    }

    pub(crate) fn rms_norm(&mut self, x: &Value, name: &str, epsilon: f32) -> Result<Value> {
        let weight = self.weight_vector(&format!("{name}.weight"))?;
        Ok(self.op(
            "SimplifiedLayerNormalization",
            &[x, &weight],
            &[Attribute::float("epsilon", epsilon)],
        ))
    }

    pub(crate) fn activate(&mut self, x: &Value, activation: Activation) -> Value {
        match activation {
            Activation::Gelu => self.op("ms.Gelu", &[x], &[]),
            Activation::GeluTanh => self.op("ms.FastGelu", &[x], &[]),
            Activation::Swish(alpha) => {
                self.op("ms.QuickGelu", &[x], &[Attribute::float("alpha", alpha)])
            }
        }
    }

    pub(crate) fn feed_forward(
        &mut self,
        x: &Value,
        [first, second]: [String; 2],
        activation: Activation,
    ) -> Result<Value> {
        let wide = self.linear(x, &first)?;
        let wide = self.activate(&wide, activation);
        self.linear(&wide, &second)
    }

    /// Declares the two inputs of rotary positions.
    pub(crate) fn rotary_inputs(&mut self) -> Rotary {
        Rotary { cos: self.input(DataType::F32), sin: self.input(DataType::F32) }
    }

    /// The layers `PREFIX.NAME` for each of three names.
    pub(crate) fn read_qkv(&self, prefix: &str, names: [&str; 3]) -> Result<[Linear; 3]> {
        let [q, k, v] =
            names.map(|name| Linear::read(self.checkpoint, &format!("{prefix}.{name}.")));
        Ok([q?, k?, v?])
    }

    /// The type that attention runs in.
    pub(crate) fn attention_type(&self) -> DataType {
        if self.precision == Precision::F16 { DataType::F16 } else { DataType::F32 }
    }

    /// Projects to queries, keys or values, and splits them into heads.
    pub(crate) fn project_heads(
        &mut self,
        x: &Value,
        layer: Linear,
        rotary: Option<&Rotary>,
    ) -> Result<Value> {
        let projected = self.apply(x, layer, self.precision)?;
        self.split_heads(&projected, rotary)
    }

    /// Queries, keys or values in the shape and type that attention takes.
    pub(crate) fn split_heads(
        &mut self,
        projected: &Value,
        rotary: Option<&Rotary>,
    ) -> Result<Value> {
        let mut batch = self.op_with_list("Unsqueeze", projected, &[0])?;
        if let Some(Rotary { cos, sin }) = rotary {
            let first_row = self.integers(&[0])?;
            batch = self.op("ms.RotaryEmbedding", &[&batch, &first_row, cos, sin], &[]);
        }
        Ok(self.cast(&batch, self.attention_type()))
    }

    /// Undoes the shape and type of [`split_heads`](Self::split_heads).
    pub(crate) fn join_heads(&mut self, mixed: &Value) -> Result<Value> {
        let mixed = self.cast(mixed, DataType::F32);
        self.op_with_list("Squeeze", &mixed, &[0])
    }

    /// Each row of `queries` attends to every row of `context`. With no mask and no past, the CPU
    /// kernel's memory is linear in the number of rows.
    pub(crate) fn attention(
        &mut self,
        queries: &Value,
        context: &Value,
        [q, k, v]: [Linear; 3],
        heads: usize,
        rotary: Option<&Rotary>,
    ) -> Result<Value> {
        let q = self.project_heads(queries, q, rotary)?;
        let k = self.project_heads(context, k, rotary)?;
        let v = self.project_heads(context, v, None)?;
        let mixed =
            self.op("ms.MultiHeadAttention", &[&q, &k, &v], &[Attribute::int("num_heads", heads)]);
        self.join_heads(&mixed)
    }
}
