//! The matrix products, in each precision.

use half::f16;
use ndarray::{Array2, Axis};

use super::{Attribute, DataType, Graph, Value, quantize};
use crate::checkpoint::Checkpoint;
use crate::{Error, Precision, Result};

/// The weights of `y = x·Wᵀ + b`, in row order.
pub(crate) struct Linear {
    pub(crate) weight: Array2<f32>,
    pub(crate) bias: Option<Vec<f32>>,
}

impl Linear {
    /// Reads `PREFIXweight` and, where there is one, `PREFIXbias`.
    pub(crate) fn read(checkpoint: &Checkpoint, prefix: &str) -> Result<Self> {
        let weight = checkpoint.matrix(&format!("{prefix}weight"))?;
        let bias_name = format!("{prefix}bias");
        let bias = checkpoint.has(&bias_name).then(|| checkpoint.vector(&bias_name)).transpose()?;
        if bias.as_ref().is_some_and(|bias| bias.len() != weight.nrows()) {
            return Err(Error::checkpoint(
                checkpoint.name(),
                format!("{bias_name} has a wrong shape"),
            ));
        }
        Ok(Self { weight, bias })
    }

    /// The query, key and value layers that some checkpoints store as one.
    pub(crate) fn into_thirds(self) -> [Self; 3] {
        let rows = self.weight.nrows() / 3;
        [0, 1, 2].map(|third| third * rows..(third + 1) * rows).map(|range| Self {
            weight: self.weight.slice_axis(Axis(0), range.clone().into()).to_owned(),
            bias: self.bias.as_ref().map(|bias| bias[range].to_vec()),
        })
    }
}

impl Graph<'_> {
    /// The checkpoint's layer called `name`, in the graph's precision.
    pub(crate) fn linear(&mut self, x: &Value, name: &str) -> Result<Value> {
        self.apply(x, Linear::read(self.checkpoint, &format!("{name}."))?, self.precision)
    }

    pub(crate) fn apply(
        &mut self,
        x: &Value,
        layer: Linear,
        precision: Precision,
    ) -> Result<Value> {
        let Linear { weight, bias } = layer;
        let bias = bias.map(|bias| self.floats(&[bias.len()], &bias)).transpose()?;
        let transposed = [Attribute::int("transB", 1)];
        let product = match precision {
            Precision::F32 => {
                let weight = self.matrix(&weight)?;
                return Ok(self.op("Gemm", &[x, &weight, &bias.unwrap_or_default()], &transposed));
            }
            Precision::F16 => {
                let bits: Vec<u16> = weight.iter().map(|&w| f16::from_f32(w).to_bits()).collect();
                let weight =
                    self.constant(DataType::F16, weight.shape(), bytemuck::cast_slice(&bits))?;
                let x = self.cast(x, DataType::F16);
                let product = self.op("Gemm", &[&x, &weight], &transposed);
                self.cast(&product, DataType::F32)
            }
            Precision::Int8 => self.int8_product(x, weight)?,
            Precision::Int4 => self.int4_product(x, weight)?,
        };
        Ok(bias.map_or_else(|| product.clone(), |bias| self.add(&product, &bias)))
    }

    fn int8_product(&mut self, x: &Value, weight: Array2<f32>) -> Result<Value> {
        let (outputs, inputs) = weight.dim();
        let (levels, scales) = quantize::int8(weight);
        let weight =
            self.constant(DataType::I8, &[inputs, outputs], bytemuck::cast_slice(&levels))?;
        let scales = self.floats(&[outputs], &scales)?;
        let one = self.floats(&[], &[1.0])?;
        let zero = self.constant(DataType::U8, &[], &[128])?;
        let [bytes, row_scales] = self.quantize_rows(x, inputs, &zero)?;
        let product =
            self.op("ms.MatMulIntegerToFloat", &[&bytes, &weight, &one, &scales, &zero], &[]);
        Ok(self.op("Mul", &[&product, &row_scales], &[]))
    }

    /// Rotated activations as bytes, and a scale per row. `DynamicQuantizeMatMul` has one scale
    /// for all rows, so a token's result would depend on the tokens beside it.
    fn quantize_rows(&mut self, x: &Value, width: usize, zero: &Value) -> Result<[Value; 2]> {
        if let Some(quantized) = self.quantized.get(x) {
            return Ok(quantized.clone());
        }
        let size = quantize::rotation_size(width);
        let mut rotation = Array2::<f32>::eye(size).into_raw_vec_and_offset().0;
        quantize::rotate(&mut rotation, size);
        let rotation = self.floats(&[size, size], &rotation)?;
        let runs = self.op_with_list("Reshape", x, &[-1, size as i64])?;
        let runs = self.op("MatMul", &[&runs, &rotation], &[]);
        let rotated = self.op_with_list("Reshape", &runs, &[-1, width as i64])?;

        let highest = self.op_with_list("ReduceMax", &rotated, &[1])?;
        let lowest = self.op_with_list("ReduceMin", &rotated, &[1])?;
        let negated_lowest = self.op("Neg", &[&lowest], &[]);
        let floor = self.floats(&[], &[1e-20])?;
        let largest_magnitude = self.op("Max", &[&highest, &negated_lowest, &floor], &[]);
        let levels = self.floats(&[], &[127.0])?;
        let row_scales = self.op("Div", &[&largest_magnitude, &levels], &[]);
        let scales = self.op_with_list("Reshape", &row_scales, &[-1])?;
        let rows = self.op("Shape", &[&scales], &[]);
        let zeros = self.op("Expand", &[zero, &rows], &[]);
        let bytes =
            self.op("QuantizeLinear", &[&rotated, &scales, &zeros], &[Attribute::int("axis", 0)]);
        Ok(self.quantized.entry(x.clone()).or_insert([bytes, row_scales]).clone())
    }

    fn int4_product(&mut self, x: &Value, weight: Array2<f32>) -> Result<Value> {
        let (outputs, inputs) = weight.dim();
        let (packed, scales) = quantize::int4(weight);
        let (block, blocks) = (quantize::INT4_BLOCK, scales.len() / outputs);
        let weight = self.constant(DataType::U8, &[outputs, blocks, block / 2], &packed)?;
        let scales = self.floats(&[outputs, blocks], &scales)?;
        // Accuracy level 4 quantises activations to bytes too, block by block within a row.
        let attributes = [
            ("K", inputs),
            ("N", outputs),
            ("bits", 4),
            ("block_size", block),
            ("accuracy_level", 4),
        ];
        let attributes = attributes.map(|(name, value)| Attribute::int(name, value));
        Ok(self.op("ms.MatMulNBits", &[x, &weight, &scales], &attributes))
    }
}
