//! A head as a safetensors file. `docs/training.md` describes the format.

use std::collections::HashMap;

use std::path::Path;

use opening_data::internal::write_bytes;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};

use super::Head;
use crate::JudgeError;
use crate::local::builtin::BuiltinJudge;

const VERSION: u32 = 1;
/// The only key of the metadata, since several would be written in any order.
const KEY: &str = "opening_judge";
const VECTORS: [&str; 4] = ["meaning", "meaning_by_input", "steps_by_position", "images"];
/// A head takes about 120 kB.
pub(super) const MOST_BYTES: u64 = 64 << 20;

/// What a head's inputs were measured with. The graphs' version is left out: a head outlives a
/// change in rounding.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Basis {
    pub(super) precision: String,
    /// The hashes of the encoders' files.
    encoders: String,
    /// The version of the built-in judge.
    pub(super) scoring: u32,
    /// From its version 2 on, the hash of its weights and any signals that were added to it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) weights: Option<String>,
}

impl Basis {
    pub(super) fn of(judge: &BuiltinJudge) -> Self {
        Self {
            precision: judge.encoders().precision().to_string(),
            encoders: judge.encoders().joined(|model| &model.files),
            scoring: judge.version(),
            weights: judge.recipe(),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    #[serde(flatten)]
    basis: Basis,
    signals: Vec<String>,
}

impl Head {
    /// Replaces the file with this head, tied to the judge whose features it was trained on.
    ///
    /// # Errors
    ///
    /// Fails where the file cannot be written, and leaves any earlier one as it was.
    pub fn write(&self, path: impl AsRef<Path>, judge: &BuiltinJudge) -> Result<(), JudgeError> {
        let path = path.as_ref();
        // What could not be loaded again is not written.
        let bytes = encode(self, Basis::of(judge)).and_then(|bytes| decode(&bytes).map(|_| bytes));
        let fatal = |cause| JudgeError::fatal(format!("{}: {cause}", path.display()));
        Ok(write_bytes(path, &bytes.map_err(fatal)?)?)
    }
}

fn encode(head: &Head, basis: Basis) -> Result<Vec<u8>, String> {
    let matrix =
        |rows: &[Vec<f64>]| (vec![rows.len(), rows.first().map_or(0, Vec::len)], rows.concat());
    let list = |values: Vec<f64>| (vec![values.len()], values);
    let tensors = [
        ("signals", list(head.signals.values().copied().collect())),
        ("down", matrix(&head.down)),
        ("up", matrix(&head.up)),
        ("fit", list(vec![head.fit])),
        ("tie", list(vec![head.tie])),
    ];
    let tensors =
        tensors.into_iter().chain(VECTORS.into_iter().zip(head.vectors.clone().map(list)));
    let bytes_of = |values: Vec<f64>| Vec::from_iter(values.into_iter().flat_map(f64::to_le_bytes));
    let tensors: Vec<_> =
        tensors.map(|(name, (shape, values))| (name, shape, bytes_of(values))).collect();
    let views = (tensors.iter()).map(|(name, shape, bytes)| {
        Ok((*name, TensorView::new(Dtype::F64, shape.clone(), bytes)?))
    });
    let header =
        Header { version: VERSION, basis, signals: head.signals.keys().cloned().collect() };
    let header = serde_json::to_string(&header).map_err(|cause| cause.to_string())?;
    (views.collect::<Result<Vec<_>, _>>())
        .and_then(|views| {
            safetensors::serialize(views, Some(HashMap::from([(KEY.into(), header)])))
        })
        .map_err(|cause| cause.to_string())
}

struct Tensor {
    shape: Vec<usize>,
    values: Vec<f64>,
}

pub(super) fn decode(bytes: &[u8]) -> Result<(Head, Basis), String> {
    let damaged = |cause| format!("is not a whole safetensors file: {cause}");
    let header = header(SafeTensors::read_metadata(bytes).map_err(damaged)?.1.metadata())?;
    let file = SafeTensors::deserialize(bytes).map_err(damaged)?;
    let wrong = |name: &str| format!("the tensor `{name}` is missing or malformed");
    let tensor = |name: &str, dimensions: usize| {
        let view = file.tensor(name).map_err(|_| wrong(name))?;
        let values =
            Vec::from_iter(view.data().as_chunks().0.iter().map(|b| f64::from_le_bytes(*b)));
        let sound = view.dtype() == Dtype::F64
            && view.shape().len() == dimensions
            && values.iter().all(|value| value.is_finite());
        sound.then(|| Tensor { shape: view.shape().to_vec(), values }).ok_or_else(|| wrong(name))
    };
    let list = |name: &str, length: usize| {
        let values = tensor(name, 1)?.values;
        if values.len() == length { Ok(values) } else { Err(wrong(name)) }
    };
    let rows =
        |Tensor { shape, values }| values.chunks(shape[1].max(1)).map(<[f64]>::to_vec).collect();

    let (down, up) = (tensor("down", 2)?, tensor("up", 2)?);
    if down.shape != up.shape {
        return Err(wrong("up"));
    }
    let mut vectors: [Vec<f64>; 4] = Default::default();
    for (vector, name) in vectors.iter_mut().zip(VECTORS) {
        *vector = tensor(name, 1)?.values;
    }
    let weights = list("signals", header.signals.len())?;
    let signals = header.signals.into_iter().zip(weights).collect();
    let (fit, tie) = (list("fit", 1)?[0], list("tie", 1)?[0]);
    Ok((Head { signals, vectors, down: rows(down), up: rows(up), fit, tie }, header.basis))
}

fn header(metadata: &Option<HashMap<String, String>>) -> Result<Header, String> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let text = (metadata.as_ref().and_then(|metadata| metadata.get(KEY)))
        .ok_or("was not written by `opening train`; for a checkpoint, give its folder")?;
    let malformed = |cause| format!("its metadata is malformed: {cause}");
    match serde_json::from_str(text).map_err(malformed)? {
        Versioned { version: VERSION } => serde_json::from_str(text).map_err(malformed),
        Versioned { version } => Err(format!("has format {version}; this release reads {VERSION}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn basis() -> Basis {
        Basis { precision: "f32".into(), encoders: "abc".into(), scoring: 1, weights: None }
    }

    fn head() -> Head {
        Head {
            signals: [("score".into(), 0.1), ("log_steps".into(), -2.0)].into(),
            vectors: [vec![1.0, 2.0], vec![3.0, 4.0], Vec::new(), vec![5.0]],
            down: vec![vec![1.0, 2.0, 3.0], vec![4.0, 5.0, 6.0]],
            up: vec![vec![7.0, 8.0, 9.0], vec![0.5, 0.25, 0.0]],
            fit: 1.5,
            tie: -0.5,
        }
    }

    #[test]
    fn the_format_is_pinned_and_reads_back() {
        for head in [head(), Head::default()] {
            assert_eq!(decode(&encode(&head, basis()).unwrap()), Ok((head, basis())));
        }
        let bytes = encode(&head(), basis()).unwrap();
        let (_, metadata) = SafeTensors::read_metadata(&bytes).unwrap();
        assert_eq!(
            metadata.metadata().as_ref().unwrap()["opening_judge"],
            r#"{"version":1,"precision":"f32","encoders":"abc","scoring":1,"signals":["log_steps","score"]}"#
        );
        let names = "down fit images meaning meaning_by_input signals steps_by_position tie up";
        assert_eq!(metadata.offset_keys().join(" "), names);
    }

    #[test]
    fn a_file_that_is_cut_newer_or_not_finite_is_refused() {
        let mut bytes = encode(&head(), basis()).unwrap();
        assert!((0..bytes.len()).all(|length| decode(&bytes[..length]).is_err()));
        let at = bytes.windows(4).position(|four| four == br#"":1,"#).unwrap();
        bytes[at + 2] = b'2';
        assert_eq!(decode(&bytes).unwrap_err(), "has format 2; this release reads 1");
        let broken = encode(&Head { fit: f64::NAN, ..head() }, basis()).unwrap();
        assert!(decode(&broken).unwrap_err().contains("`fit`"));
    }
}
