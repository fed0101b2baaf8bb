//! `opening.evaluate` and `opening.score`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use opening::Evaluation;
use opening::analysis::{self, ScoresBy};
use opening::arena::Pairing;
use opening::data::Rubric;
use opening::judge::hosted::HostedOptions;
use opening::judge::{JudgeOptions, Stop};
use opening::metrics::Bootstrap;
use opening::run::Policy;
use pyo3::prelude::*;

use crate::convert::{Steps, contents, error, json, one_of, printout, value_error};
use crate::data::{Benchmark, Outputs};
use crate::interrupt::interruptible;
use crate::judge::Judge;
use crate::scorer::Scorer;
use crate::settings::options;

#[derive(FromPyObject)]
pub(crate) enum Worker {
    Judge(Py<Judge>),
    Scorer(Py<Scorer>),
    /// A name and its settings.
    Named(String, String),
}

/// The arguments that the two functions share.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Request {
    benchmark: Py<Benchmark>,
    outputs: Option<Py<Outputs>>,
    /// Each model, the ids of its answers unless they are in order, and the answers.
    answers: Vec<(String, Option<Vec<String>>, Vec<Steps>)>,
    worker: Worker,
    rubric: Option<PathBuf>,
    models: Vec<String>,
    missing_answer: String,
    missing_image: String,
    seed: u64,
    run: Option<PathBuf>,
    shard: Option<String>,
    limit: Option<NonZeroUsize>,
    replace: bool,
    retry_failed: bool,
    dry_run: bool,
}

impl Request {
    fn evaluation(&mut self, stop: &Stop) -> PyResult<Evaluation<'_>> {
        let mut evaluation = Evaluation::new(&self.benchmark.get().0);
        for (model, ids, answers) in std::mem::take(&mut self.answers) {
            evaluation = match ids {
                Some(ids) => evaluation.answers_by_id(&model, ids.iter().zip(contents(answers)?)),
                None => evaluation.answers(&model, contents(answers)?),
            };
        }
        let rubric = self.rubric.as_ref().map(Rubric::load).transpose().map_err(error)?;
        evaluation = match &self.worker {
            Worker::Judge(judge) => {
                let Judge { judge, hosted, .. } = judge.get();
                evaluation.judge(judge).judge_options(reporting_on(hosted))
            }
            Worker::Scorer(scorer) => {
                let Scorer { scorer, rubric, hosted, .. } = scorer.get();
                evaluation.scorer(scorer).rubric(rubric.clone()).judge_options(reporting_on(hosted))
            }
            Worker::Named(name, settings) => {
                let named = evaluation.judge_named(name.parse().map_err(value_error)?);
                named.rubric(rubric).judge_options(options(settings)?)
            }
        };
        let missing_answer = self.missing_answer.parse().map_err(value_error)?;
        let missing_image = self.missing_image.parse().map_err(value_error)?;
        let outputs = self.outputs.as_ref().map(|outputs| outputs.get().0.clone());
        let evaluation = self.run.iter().fold(evaluation, Evaluation::resume_in);
        Ok(evaluation
            .outputs(outputs.unwrap_or_default())
            .models(&self.models)
            .policy(Policy::new(missing_answer, missing_image))
            .seed(self.seed)
            .shard(self.shard.as_deref().map(str::parse).transpose().map_err(value_error)?)
            .limit(self.limit)
            .replace(self.replace)
            .retry_failed(self.retry_failed)
            .dry_run(self.dry_run)
            .stop_on(stop))
    }
}

/// Options for a judge that is loaded already, so that its requests are counted and priced.
pub(crate) fn reporting_on(hosted: &HostedOptions) -> JudgeOptions {
    let mut options = JudgeOptions::default();
    options.hosted = hosted.clone();
    options
}

#[pyfunction]
pub(crate) fn evaluate(
    py: Python<'_>,
    mut request: Request,
    per_instance: Option<usize>,
    all_pairs: bool,
    new_model: Option<String>,
) -> PyResult<Evaluated> {
    let pairing = match (new_model, all_pairs, per_instance) {
        (None, true, None) => Pairing::AllPairs,
        (_, true, _) => return Err(value_error("all_pairs takes no per_instance or new_model")),
        (Some(model), false, _) => Pairing::NewModel { model, per_instance },
        (None, false, _) => Pairing::Roulette { per_instance },
    };
    interruptible(py, move |stop| {
        request.evaluation(stop)?.pairing(pairing).run().map(Evaluated).map_err(error)
    })
}

#[pyfunction]
pub(crate) fn score(
    py: Python<'_>,
    mut request: Request,
    with_gold: bool,
) -> PyResult<EvaluatedScores> {
    interruptible(py, move |stop| {
        request.evaluation(stop)?.with_gold(with_gold).score().map(EvaluatedScores).map_err(error)
    })
}

#[pyclass(frozen, module = "opening._native")]
pub(crate) struct Evaluated(pub(crate) opening::Evaluated);

#[pymethods]
impl Evaluated {
    fn verdicts(&self) -> PyResult<String> {
        json(&self.0.verdicts())
    }

    fn leaderboard(this: Py<Self>, py: Python<'_>) -> PyResult<String> {
        interruptible(py, move |_| printout(&this.get().0.leaderboard()))
    }

    fn write_report(this: Py<Self>, py: Python<'_>, folder: PathBuf) -> PyResult<PathBuf> {
        interruptible(py, move |_| this.get().0.write_report(folder).map_err(error))
    }
}

#[pyclass(frozen, module = "opening._native")]
pub(crate) struct EvaluatedScores(pub(crate) opening::EvaluatedScores);

#[pymethods]
impl EvaluatedScores {
    fn scores(&self) -> PyResult<String> {
        json(&self.0.scores())
    }

    fn leaderboard(this: Py<Self>, py: Python<'_>) -> PyResult<String> {
        interruptible(py, move |_| printout(&this.get().0.leaderboard()))
    }

    fn by(this: Py<Self>, py: Python<'_>, view: &str, seed: u64) -> PyResult<String> {
        let by = one_of(ScoresBy::ALL, ScoresBy::name, view)?;
        interruptible(py, move |_| {
            let done = &this.get().0;
            let shown =
                analysis::scores(done.loaded(), Some(by), &done.options(), &Bootstrap::new(seed));
            printout(&shown.map_err(error)?)
        })
    }

    fn write_scores(&self, file: PathBuf) -> PyResult<bool> {
        self.0.write_scores(file).map_err(error)
    }

    fn write_report(this: Py<Self>, py: Python<'_>, folder: PathBuf) -> PyResult<PathBuf> {
        interruptible(py, move |_| this.get().0.write_report(folder).map_err(error))
    }
}
