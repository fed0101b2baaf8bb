//! What crosses between the two halves.

use std::path::PathBuf;

use opening::data::{Battle, Content, Digest, Explanation, Image, Model, Origin};
use opening::data::{Probabilities, Step, Verdict, Winner};
use opening::display::{Printout, Table};
use opening::judge::JudgeError;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use serde::{Deserialize, Serialize};
use serde_json::json;

mod raised {
    pyo3::import_exception!(opening._errors, DataError);
    pyo3::import_exception!(opening._errors, JudgeError);
}

#[derive(FromPyObject)]
pub(crate) enum ImageSource {
    Bytes(PyBackedBytes),
    Path(PathBuf),
    /// The width, the height, and rows of RGB or RGBA.
    Pixels(u32, u32, PyBackedBytes),
}

pub(crate) type Steps = Vec<(String, Option<ImageSource>)>;

pub(crate) fn content(steps: Steps) -> PyResult<Content> {
    let image = |source| match source {
        ImageSource::Bytes(bytes) => Ok(Image::from_bytes(&*bytes)),
        ImageSource::Path(path) => Ok(Image::from_path(path)),
        ImageSource::Pixels(width, height, rows) => {
            Image::from_raw_pixels(width, height, rows.to_vec()).map_err(value_error)
        }
    };
    let step =
        |(text, source): (String, Option<_>)| Ok(Step::new(text, source.map(image).transpose()?));
    steps.into_iter().map(step).collect()
}

pub(crate) fn contents(all: Vec<Steps>) -> PyResult<Vec<Content>> {
    all.into_iter().map(content).collect()
}

/// An image as Python gets it: its path, or the bytes of a file where it has none.
#[derive(IntoPyObject)]
pub(crate) enum ImageForPython {
    Path(PathBuf),
    Bytes(Vec<u8>),
}

pub(crate) type StepsForPython = Vec<(String, Option<ImageForPython>)>;

pub(crate) fn steps_for_python(content: &Content) -> opening::data::Result<StepsForPython> {
    let image = |image: &Image| match image.path() {
        Some(path) => Ok(ImageForPython::Path(path.into())),
        None => image.bytes().map(|bytes| ImageForPython::Bytes(bytes.into_owned())),
    };
    let step = |step: &Step| Ok((step.text.clone(), step.image.as_ref().map(image).transpose()?));
    content.steps.iter().map(step).collect()
}

/// The fields of `opening.Printout`, with every form drawn already.
pub(crate) fn printout(printout: &Printout) -> PyResult<String> {
    let table = |table: &Table| {
        json!({
            "title": table.title, "header": table.header, "cells": table.rows,
            "text": table.to_string(), "csv": table.to_csv(), "markdown": table.to_markdown(),
            "latex": table.to_latex(), "html": table.to_html(),
        })
    };
    let mut with_intervals = opening::display::LatexStyle::default();
    with_intervals.intervals = true;
    json(&json!({
        "tables": Vec::from_iter(printout.tables.iter().map(table)),
        "notes": printout.notes, "failure": printout.failure, "regression": printout.regression,
        "json": printout.json().map_err(value_error)?, "text": printout.to_string(),
        "markdown": printout.to_markdown(), "latex": printout.to_latex(), "html": printout.to_html(),
        "latex_with_intervals": printout.to_latex_with(with_intervals),
    }))
}

/// One of a library's named choices.
pub(crate) fn one_of<T: Copy>(
    choices: &[T],
    name: fn(T) -> &'static str,
    given: &str,
) -> PyResult<T> {
    choices.iter().copied().find(|&choice| name(choice) == given).ok_or_else(|| {
        let names = Vec::from_iter(choices.iter().map(|&choice| name(choice))).join(", ");
        value_error(format!("{given:?} is none of {names}"))
    })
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

/// A fault in a file is a `DataError`, and a request that cannot be met is a `ValueError`.
pub(crate) fn error(error: impl Into<opening::Error>) -> PyErr {
    use opening::{Error, run::Error as RunError};
    match error.into() {
        Error::Judge(error) => judge_error(error),
        error @ (Error::Request(_) | Error::Arena(_) | Error::Metrics(_)) => value_error(error),
        Error::Run(error @ (RunError::Request(_) | RunError::Arena(_))) => value_error(error),
        error => data_error(error),
    }
}

/// The fields of `opening.Verdict`.
#[derive(Deserialize)]
struct SentVerdict {
    instance: String,
    model_a: String,
    model_b: String,
    turn: Option<u32>,
    question: Option<String>,
    model_ids: Option<[String; 2]>,
    winner: Winner,
    judge: Option<String>,
    probabilities: Option<Probabilities>,
    explanation: Option<Explanation>,
    reason: Option<String>,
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
        verdict.battle.turn = sent.turn;
        verdict.judge = sent.judge;
        verdict.probabilities = sent.probabilities;
        verdict.explanation = sent.explanation;
        verdict.battle.question = sent.question;
        verdict.reason = sent.reason;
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
