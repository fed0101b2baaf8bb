//! Benchmarks, answers, battles and verdicts.

use std::path::PathBuf;

use opening::data::{self, Instance, Question, Resolved, Verdicts};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;

use crate::convert::{Steps, StepsForPython, content, data_error, json, steps_for_python};
use crate::convert::{value_error, verdicts};

/// Steps, and the images that are not on disk.
type Loaded = (StepsForPython, Vec<String>);

/// An id, a prompt, a category and a gold answer.
type SentQuestion = (Option<String>, Steps, Option<String>, Option<Steps>);

fn loaded(resolved: data::Result<Resolved>) -> PyResult<Loaded> {
    let resolved = resolved.map_err(data_error)?;
    Ok((steps_for_python(&resolved.content).map_err(data_error)?, resolved.missing_images))
}

#[pyclass(frozen, module = "opening._native")]
pub(crate) struct Benchmark(pub(crate) data::Benchmark);

impl Benchmark {
    fn find(&self, id: &str) -> PyResult<&Instance> {
        self.0.get(id).ok_or_else(|| PyKeyError::new_err(id.to_owned()))
    }
}

#[pymethods]
impl Benchmark {
    #[new]
    fn new(py: Python<'_>, path: PathBuf, allow_outside: bool) -> PyResult<Self> {
        let benchmark = py.detach(|| data::Benchmark::read(path)).map_err(data_error)?;
        Ok(Self(benchmark.allowing_outside(allow_outside)))
    }

    #[staticmethod]
    fn of_questions(sent: Vec<SentQuestion>) -> PyResult<Self> {
        let mut questions = Vec::new();
        for (id, prompt, category, gold) in sent {
            let question = id.into_iter().fold(Question::new(content(prompt)?), Question::with_id);
            let question = category.into_iter().fold(question, Question::with_category);
            let gold = gold.map(content).transpose()?;
            questions.push(gold.into_iter().fold(question, Question::with_gold));
        }
        data::Benchmark::from_questions(questions).map(Self).map_err(value_error)
    }

    fn ids(&self) -> Vec<&str> {
        self.0.instances().iter().map(|instance| instance.id.as_str()).collect()
    }

    /// The instance's record, its input and its gold answer.
    fn instance(&self, py: Python<'_>, id: &str) -> PyResult<(String, Loaded, Loaded)> {
        let instance = self.find(id)?;
        let [input, gold] = py.detach(|| [self.0.input(instance), self.0.gold(instance)]);
        Ok((json(instance)?, loaded(input)?, loaded(gold)?))
    }
}

#[pyclass(frozen, module = "opening._native")]
pub(crate) struct Outputs(pub(crate) data::Outputs);

#[pymethods]
impl Outputs {
    #[new]
    fn new(py: Python<'_>, path: PathBuf, allow_outside: bool) -> PyResult<Self> {
        let outputs = py.detach(|| data::Outputs::open(path)).map_err(data_error)?;
        Ok(Self(outputs.allowing_outside(allow_outside)))
    }

    fn models(&self, benchmark: &Benchmark) -> PyResult<Vec<&str>> {
        self.0.models_for(&benchmark.0).map_err(data_error)
    }

    fn answer(
        &self,
        py: Python<'_>,
        benchmark: &Benchmark,
        model: &str,
        id: &str,
    ) -> PyResult<Option<Loaded>> {
        let instance = benchmark.find(id)?;
        let answer = py.detach(|| self.0.answer(&benchmark.0, self.0.find_model(model)?, instance));
        answer.transpose().map(loaded).transpose()
    }
}

#[pyfunction]
pub(crate) fn read_battles(py: Python<'_>, path: PathBuf) -> PyResult<String> {
    py.detach(|| json(&data::read_battles(path).map_err(data_error)?))
}

/// The verdicts, how many records have no winner, and how many votes were not anonymous.
#[pyfunction]
pub(crate) fn read_verdicts(py: Python<'_>, path: PathBuf) -> PyResult<(String, usize, usize)> {
    py.detach(|| {
        let file = Verdicts::read(path).map_err(data_error)?;
        Ok((json(&file.verdicts)?, file.undecided, file.not_anonymous))
    })
}

#[pyfunction]
pub(crate) fn write_verdicts(py: Python<'_>, path: PathBuf, sent: &str) -> PyResult<()> {
    py.detach(|| data::write_json(path, &verdicts(sent)?).map_err(data_error))
}
