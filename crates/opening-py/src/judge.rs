//! Judging and rewards.

use std::sync::Arc;

use opening::data::Origin;
use opening::judge::hosted::HostedOptions;
use opening::judge::{self, AsyncJudge, JudgeOptions, JudgeSpec, ScorerJudge};
use pyo3::prelude::*;

use crate::convert::{Steps, content, json, judge_error, value_error};
use crate::function::Function;
use crate::interrupt::{interruptible, wait_for};
use crate::rewards::{Reward, SentGroup, earned};
use crate::scorer::Scorer;
use crate::settings::options;

/// What a judge is made from.
#[derive(FromPyObject)]
enum Source {
    Name(String),
    Scorer(Py<Scorer>),
    Function(Function),
}

#[pyclass(frozen, module = "opening._native")]
pub(crate) struct Judge {
    pub(crate) judge: Arc<dyn judge::Judge>,
    pub(crate) hosted: HostedOptions,
    /// What all of Python's threads reach the judge through.
    queue: AsyncJudge,
}

impl Judge {
    fn of(judge: Box<dyn judge::Judge>, hosted: HostedOptions) -> PyResult<Self> {
        let judge: Arc<dyn judge::Judge> = judge.into();
        Ok(Self { queue: AsyncJudge::new(Arc::clone(&judge)).map_err(judge_error)?, judge, hosted })
    }

    fn wrapping(judge: impl judge::Judge + 'static, options: JudgeOptions) -> PyResult<Self> {
        if options.prompt.is_some() {
            return Err(value_error("this judge reads no prompt"));
        }
        Self::of(options.wrap(Box::new(judge)), options.hosted)
    }
}

#[pymethods]
impl Judge {
    #[new]
    fn new(py: Python<'_>, source: Source, settings: &str) -> PyResult<Self> {
        let mut options = options(settings)?;
        match source {
            Source::Name(name) => {
                let spec = name.parse::<JudgeSpec>().map_err(value_error)?;
                interruptible(py, move |_| {
                    Self::of(spec.load(&options).map_err(judge_error)?, options.hosted)
                })
            }
            Source::Scorer(scorer) => {
                let Scorer { scorer, hosted, .. } = scorer.get();
                options.hosted = hosted.clone();
                Self::wrapping(ScorerJudge::new(Arc::clone(scorer)), options)
            }
            Source::Function(function) => Self::wrapping(function.into_judge(), options),
        }
    }

    fn name(&self) -> String {
        self.judge.identity().name
    }

    fn origin(&self) -> PyResult<String> {
        json(&Origin::Judge(self.judge.identity().digest()))
    }

    /// `{"Ok": judgement}` or `{"Err": error}` for each pair.
    fn judge(&self, py: Python<'_>, pairs: Vec<[Steps; 3]>) -> PyResult<String> {
        let pair = |[input, a, b]: [Steps; 3]| Ok([content(input)?, content(a)?, content(b)?]);
        let pairs = pairs.into_iter().map(pair).collect::<PyResult<_>>()?;
        json(&wait_for(py, self.queue.judge_all(pairs))?)
    }

    fn rewards(&self, py: Python<'_>, groups: Vec<SentGroup>) -> PyResult<String> {
        earned(py, &self.queue, Reward::ShareOfWin, groups)
    }

    fn scores(&self, py: Python<'_>, groups: Vec<SentGroup>) -> PyResult<String> {
        earned(py, &self.queue, Reward::OwnScore, groups)
    }
}
