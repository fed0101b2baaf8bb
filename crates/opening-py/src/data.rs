//! Benchmarks, answers, battles and verdicts.

use std::path::PathBuf;

use opening::data::{self, Instance, Resolved, Step, Verdicts};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;

use crate::convert::{data_error, json, verdicts};

/// Steps, and the images that are not on disk.
type Loaded = (Vec<(String, Option<PathBuf>)>, Vec<String>);

fn loaded(resolved: Resolved) -> Loaded {
    let step = |Step { text, image, .. }| (text, image.and_then(|i| i.path().map(PathBuf::from)));
    (resolved.content.steps.into_iter().map(step).collect(), resolved.missing_images)
}

#[pyclass(frozen, module = "opening._native")]
pub(crate) struct Benchmark(data::Benchmark);

impl Benchmark {
    fn find(&self, id: &str) -> PyResult<&Instance> {
        self.0.get(id).ok_or_else(|| PyKeyError::new_err(id.to_owned()))
    }
}

#[pymethods]
impl Benchmark {
    #[new]
    fn new(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        py.detach(|| data::Benchmark::read(path)).map(Self).map_err(data_error)
    }

    fn ids(&self) -> Vec<&str> {
        self.0.instances().iter().map(|instance| instance.id.as_str()).collect()
    }

    /// The instance's record, its input and its gold answer.
    fn instance(&self, py: Python<'_>, id: &str) -> PyResult<(String, Loaded, Loaded)> {
        let instance = self.find(id)?;
        let [input, gold] = py.detach(|| [self.0.input(instance), self.0.gold(instance)]);
        Ok((json(instance)?, loaded(input.map_err(data_error)?), loaded(gold.map_err(data_error)?)))
    }
}

#[pyclass(frozen, module = "opening._native")]
pub(crate) struct Outputs(data::Outputs);

#[pymethods]
impl Outputs {
    #[new]
    fn new(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        py.detach(|| data::Outputs::open(path)).map(Self).map_err(data_error)
    }

    fn models(&self) -> Vec<&str> {
        self.0.models().collect()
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
        Ok(answer.map_err(data_error)?.map(loaded))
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
