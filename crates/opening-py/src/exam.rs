//! `opening.exam`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use opening::Exam;
use opening::data::PairSet;
use opening::exam::{Kind, RatedSet};
use opening::judge::Stop;
use pyo3::prelude::*;

use crate::convert::{data_error, error, printout, value_error};
use crate::data::Benchmark;
use crate::evaluation::{Worker, reporting_on};
use crate::interrupt::interruptible;
use crate::settings::options;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Request {
    benchmark: Option<Py<Benchmark>>,
    pairs: Vec<PathBuf>,
    worker: Worker,
    kinds: Vec<String>,
    forms: NonZeroUsize,
    seed: u64,
    run: Option<PathBuf>,
    limit: Option<NonZeroUsize>,
    retry_failed: bool,
    dry_run: bool,
}

impl Request {
    fn exam(&self, stop: &Stop) -> PyResult<Exam<'_>> {
        let mut exam = match &self.worker {
            Worker::Judge(judge) => Exam::new()
                .judge(&judge.get().judge)
                .judge_options(reporting_on(&judge.get().hosted)),
            Worker::Scorer(scorer) => Exam::new()
                .scorer(&scorer.get().scorer)
                .judge_options(reporting_on(&scorer.get().hosted)),
            Worker::Named(name, settings) => Exam::new()
                .judge_named(name.parse().map_err(value_error)?)
                .judge_options(options(settings)?),
        };
        for file in &self.pairs {
            let set = PairSet::read(file).and_then(|pairs| RatedSet::of_pairs(&pairs));
            exam = exam.rated(set.map_err(data_error)?);
        }
        let kinds = self.kinds.iter().map(|name| Kind::named(name));
        let kinds = kinds.collect::<Result<Vec<_>, _>>().map_err(value_error)?.concat();
        let exam = self.benchmark.iter().map(|given| &given.get().0).fold(exam, Exam::benchmark);
        let exam = self.run.iter().fold(exam, Exam::resume_in);
        Ok(exam
            .kinds(kinds)
            .forms(self.forms)
            .seed(self.seed)
            .limit(self.limit)
            .retry_failed(self.retry_failed)
            .dry_run(self.dry_run)
            .stop_on(stop))
    }
}

#[pyfunction]
pub(crate) fn exam(py: Python<'_>, request: Request) -> PyResult<Examined> {
    interruptible(py, move |stop| request.exam(stop)?.run().map(Examined).map_err(error))
}

#[pyclass(frozen, module = "opening._native")]
pub(crate) struct Examined(opening::exam::Examined);

#[pymethods]
impl Examined {
    fn printout(&self) -> PyResult<String> {
        printout(&self.0.printout())
    }

    fn write_report(this: Py<Self>, py: Python<'_>, folder: PathBuf) -> PyResult<PathBuf> {
        interruptible(py, move |_| this.get().0.write_report(folder).map_err(error))
    }
}
