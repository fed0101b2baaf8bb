//! What crosses between the two halves.

use std::path::PathBuf;

use opening::data::{Battle, Content, Digest, Explanation, Image, Model, Origin};
use opening::data::{Probabilities, Verdict, Winner};
use opening::judge::JudgeError;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use serde::{Deserialize, Serialize};

mod raised {
    pyo3::import_exception!(opening._errors, DataError);
    pyo3::import_exception!(opening._errors, JudgeError);
}

#[derive(FromPyObject)]
pub(crate) enum ImageSource {
    Bytes(PyBackedBytes),
    Path(PathBuf),
}

pub(crate) type Steps = Vec<(String, Option<ImageSource>)>;

pub(crate) fn content(steps: Steps) -> Content {
    let image = |source| match source {
        ImageSource::Bytes(bytes) => Image::from_bytes(&*bytes),
        ImageSource::Path(path) => Image::from_path(path),
    };
    steps
        .into_iter()
        .fold(Content::default(), |all, (text, source)| all.then(text, source.map(image)))
}

pub(crate) fn json(value: &impl Serialize) -> PyResult<String> {
    serde_json::to_string(value).map_err(value_error)
}

pub(crate) fn value_error(cause: impl ToString) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub(crate) fn data_error(cause: impl ToString) -> PyErr {
    raised::DataError::new_err(cause.to_string())
}

pub(crate) fn judge_error(error: JudgeError) -> PyErr {
    let kind = serde_json::to_value(error.kind).unwrap_or_default();
    raised::JudgeError::new_err((error.cause, kind.as_str().map(str::to_owned)))
}

/// The fields of `opening.Verdict`.
#[derive(Deserialize)]
struct SentVerdict {
    instance: String,
    model_a: String,
    model_b: String,
    turn: Option<u32>,
    model_ids: Option<[String; 2]>,
    winner: Winner,
    judge: Option<String>,
    probabilities: Option<Probabilities>,
    explanation: Option<Explanation>,
    notes: Vec<String>,
    origin: Option<Origin>,
    seen: Option<Digest>,
    flipped: Option<bool>,
    split: Option<bool>,
}

pub(crate) fn verdicts(json: &str) -> PyResult<Vec<Verdict>> {
    let verdict = |sent: SentVerdict| {
        let [a, b] = sent.model_ids.unwrap_or_else(|| [sent.model_a.clone(), sent.model_b.clone()]);
        let (a, b) = (Model::new(a, sent.model_a), Model::new(b, sent.model_b));
        let mut verdict = Verdict::new(Battle::new(sent.instance, a, b), sent.winner);
        (verdict.battle.turn, verdict.judge) = (sent.turn, sent.judge);
        (verdict.probabilities, verdict.explanation) = (sent.probabilities, sent.explanation);
        verdict.notes = sent.notes;
        verdict.origin = sent.origin.unwrap_or_default();
        verdict.seen = sent.seen;
        verdict.flipped = sent.flipped;
        verdict.split = sent.split;
        verdict
    };
    let sent: Vec<SentVerdict> = serde_json::from_str(json).map_err(value_error)?;
    Ok(sent.into_iter().map(verdict).collect())
}
