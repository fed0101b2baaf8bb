//! Writes an ONNX graph. Weights stream to a file beside it, so a graph may exceed 2 GB.
//!
//! Activations are f32 matrices with a row per token. There is no batch axis: one call takes one
//! item, so no item can change another's result.

mod layers;
mod linear;
mod proto;
mod quantize;

use std::collections::HashMap;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

pub(crate) use layers::{Activation, EncoderLayer, Rotary};
pub(crate) use linear::Linear;
use ndarray::Array2;
use prost::Message;
pub(crate) use proto::{Attribute, DataType};

use crate::checkpoint::Checkpoint;
use crate::session::Loader;
use crate::{Error, ModelOptions, Precision, Result, cache};

/// Raise this with any change to a graph or to preprocessing: it retires cached graphs and
/// stored judgements.
pub(crate) const VERSION: u32 = 1;
pub(crate) const MODEL_FILE: &str = "model.onnx";
const WEIGHTS_FILE: &str = "weights.bin";
const MICROSOFT: &str = "com.microsoft";
/// Shapes must be inside the model file, and large weights start on a page so they can be mapped.
const INLINE_BYTES: usize = 1 << 16;

/// The name of a tensor in the graph. The empty name is an optional input left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Value(String);

pub(crate) struct Graph<'a> {
    pub(crate) checkpoint: &'a Checkpoint,
    pub(crate) precision: Precision,
    options: &'a ModelOptions,
    folder: PathBuf,
    proto: proto::Graph,
    weights: File,
    weight_bytes: usize,
    values: usize,
    /// Activations that are quantised already, for the next product that takes them.
    quantized: HashMap<Value, [Value; 2]>,
}

impl<'a> Graph<'a> {
    pub(crate) fn new(folder: &Path, name: &str, loader: &'a Loader<'_>) -> Result<Self> {
        let weights =
            std::fs::create_dir(folder).and_then(|()| File::create(folder.join(WEIGHTS_FILE)));
        Ok(Self {
            checkpoint: &loader.checkpoint,
            precision: loader.precision,
            options: loader.options,
            folder: folder.into(),
            proto: proto::Graph { name: name.into(), ..Default::default() },
            weights: weights.map_err(Error::io(folder))?,
            weight_bytes: 0,
            values: 0,
            quantized: HashMap::new(),
        })
    }

    pub(crate) fn finish(self) -> Result<()> {
        self.weights.sync_all().map_err(Error::io(&self.folder))?;
        let set =
            |(domain, version): (&str, i64)| proto::OperatorSet { domain: domain.into(), version };
        let opset_import = [("", 20), (MICROSOFT, 1)].map(set).into();
        let model = proto::Model { ir_version: 9, graph: Some(self.proto), opset_import };
        cache::write_synced(&self.folder.join(MODEL_FILE), &model.encode_to_vec())
    }

    /// Threads `x` through `count` layers, and reports the progress.
    pub(crate) fn stack(
        &mut self,
        count: usize,
        mut x: Value,
        mut layer: impl FnMut(&mut Self, usize, &Value) -> Result<Value>,
    ) -> Result<Value> {
        let activity = format!("converting {} (layers)", self.proto.name);
        for index in 0..count {
            x = layer(self, index, &x)?;
            self.options.report(&activity, index as u64 + 1, count as u64);
        }
        Ok(x)
    }

    fn fresh(&mut self, kind: &str) -> Value {
        self.values += 1;
        Value(format!("{kind}_{}", self.values))
    }

    pub(crate) fn input(&mut self, element: DataType) -> Value {
        let value = self.fresh("input");
        self.proto.input.push(proto::ValueInfo::tensor(&value.0, element));
        value
    }

    pub(crate) fn output(&mut self, value: &Value, element: DataType) {
        self.proto.output.push(proto::ValueInfo::tensor(&value.0, element));
    }

    /// An operator with one output. `ms.NAME` is one of ONNX Runtime's own.
    pub(crate) fn op(&mut self, name: &str, inputs: &[&Value], attributes: &[Attribute]) -> Value {
        let [output] = self.op_with_outputs(name, inputs, attributes);
        output
    }

    pub(crate) fn op_with_outputs<const N: usize>(
        &mut self,
        name: &str,
        inputs: &[&Value],
        attributes: &[Attribute],
    ) -> [Value; N] {
        let (domain, name) = name.strip_prefix("ms.").map_or(("", name), |name| (MICROSOFT, name));
        let outputs: [Value; N] = std::array::from_fn(|_| self.fresh(name));
        self.proto.node.push(proto::Node {
            input: inputs.iter().map(|value| value.0.clone()).collect(),
            output: outputs.iter().map(|value| value.0.clone()).collect(),
            op_type: name.into(),
            attribute: attributes.to_vec(),
            domain: domain.into(),
        });
        outputs
    }

    fn constant(&mut self, element: DataType, shape: &[usize], bytes: &[u8]) -> Result<Value> {
        let value = self.fresh("constant");
        let dims = shape.iter().map(|&length| length as i64).collect();
        let name = value.0.clone();
        let mut tensor =
            proto::Tensor { dims, data_type: element as i32, name, ..Default::default() };
        if bytes.len() < INLINE_BYTES {
            tensor.raw_data = bytes.into();
        } else {
            let offset = self.weight_bytes.next_multiple_of(INLINE_BYTES);
            let padding = vec![0; offset - self.weight_bytes];
            let write =
                self.weights.write_all(&padding).and_then(|()| self.weights.write_all(bytes));
            write.map_err(Error::io(&self.folder))?;
            self.weight_bytes = offset + bytes.len();
            let entries = [
                ("location", WEIGHTS_FILE.to_owned()),
                ("offset", offset.to_string()),
                ("length", bytes.len().to_string()),
            ];
            tensor.external_data =
                entries.map(|(key, value)| proto::Entry { key: key.into(), value }).into();
            tensor.data_location = 1;
        }
        self.proto.initializer.push(tensor);
        Ok(value)
    }

    pub(crate) fn floats(&mut self, shape: &[usize], values: &[f32]) -> Result<Value> {
        self.constant(DataType::F32, shape, bytemuck::cast_slice(values))
    }

    pub(crate) fn matrix(&mut self, matrix: &Array2<f32>) -> Result<Value> {
        let rows = matrix.as_standard_layout();
        self.floats(matrix.shape(), rows.as_slice().expect("the layout is standard"))
    }

    pub(crate) fn integers(&mut self, values: &[i64]) -> Result<Value> {
        self.constant(DataType::I64, &[values.len()], bytemuck::cast_slice(values))
    }

    /// A tensor of the checkpoint, as a matrix.
    pub(crate) fn weight_matrix(&mut self, name: &str) -> Result<Value> {
        self.matrix(&self.checkpoint.matrix(name)?)
    }

    /// A tensor of the checkpoint, flattened.
    pub(crate) fn weight_vector(&mut self, name: &str) -> Result<Value> {
        let values = self.checkpoint.vector(name)?;
        self.floats(&[values.len()], &values)
    }

    pub(crate) fn add(&mut self, x: &Value, y: &Value) -> Value {
        self.op("Add", &[x, y], &[])
    }

    pub(crate) fn cast(&mut self, x: &Value, to: DataType) -> Value {
        self.op("Cast", &[x], &[Attribute::int("to", to as usize)])
    }

    /// An operator whose second input is a list of numbers, such as a shape or some axes.
    pub(crate) fn op_with_list(&mut self, name: &str, x: &Value, list: &[i64]) -> Result<Value> {
        let list = self.integers(list)?;
        Ok(self.op(name, &[x, &list], &[]))
    }
}
