//! Scoring one answer at a time.

use std::path::PathBuf;
use std::sync::Arc;

use opening::data::Rubric;
use opening::judge::hosted::HostedOptions;
use opening::judge::{self, AsyncJudge, JudgeSpec, ScorerJudge, Submission};
use pyo3::prelude::*;

use crate::convert::{Steps, content, data_error, json, judge_error, value_error};
use crate::function::Function;
use crate::interrupt::interruptible;
use crate::rewards::{Reward, SentGroup, earned};
use crate::settings::options;

/// What a scorer is made from.
#[derive(FromPyObject)]
enum Source {
    Name(String),
    Function(Function),
}

#[pyclass(frozen, module = "opening._native")]
pub(crate) struct Scorer {
    pub(crate) scorer: Arc<dyn judge::Scorer>,
    pub(crate) rubric: Option<Rubric>,
    pub(crate) hosted: HostedOptions,
    queue: AsyncJudge,
}

#[pymethods]
impl Scorer {
    #[new]
    fn new(
        py: Python<'_>,
        source: Source,
        rubric: Option<PathBuf>,
        settings: &str,
    ) -> PyResult<Self> {
        let options = options(settings)?;
        let rubric = rubric.map(Rubric::load).transpose().map_err(data_error)?;
        interruptible(py, move |_| {
            let scorer: Arc<dyn judge::Scorer> = match source {
                Source::Name(name) => {
                    let spec = name.parse::<JudgeSpec>().map_err(value_error)?;
                    spec.load_scorer(rubric.clone(), &options).map_err(judge_error)?.into()
                }
                Source::Function(function) => Arc::new(function.into_scorer()),
            };
            let queue =
                AsyncJudge::new(ScorerJudge::new(Arc::clone(&scorer))).map_err(judge_error)?;
            Ok(Self { scorer, rubric, hosted: options.hosted, queue })
        })
    }

    fn name(&self) -> String {
        self.scorer.identity().name
    }

    fn score(&self, py: Python<'_>, input: Steps, answer: Steps) -> PyResult<String> {
        let scorer = Arc::clone(&self.scorer);
        interruptible(py, move |_| {
            let (input, answer) = (content(input)?, content(answer)?);
            json(&scorer.score_one(Submission::new(&input, &answer)).map_err(judge_error)?)
        })
    }

    fn scores(&self, py: Python<'_>, groups: Vec<SentGroup>) -> PyResult<String> {
        earned(py, &self.queue, Reward::OwnScore, groups)
    }
}
