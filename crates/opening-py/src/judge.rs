//! Judging and rewards.

use std::sync::Arc;

use opening::data::Origin;
use opening::judge::hosted::HostedOptions;
use opening::judge::reward::{Group, RewardError, Rewards, batch_rewards};
use opening::judge::{self, JudgeOptions, JudgeSpec, Pair, ScorerJudge, judge_all};
use pyo3::prelude::*;

use crate::convert::{Steps, content, contents, json, judge_error, value_error};
use crate::function::Function;
use crate::interrupt::interruptible;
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
}

impl Judge {
    fn wrapping(judge: impl judge::Judge + 'static, options: JudgeOptions) -> PyResult<Self> {
        if options.prompt.is_some() {
            return Err(value_error("this judge reads no prompt"));
        }
        Ok(Self { judge: options.wrap(Box::new(judge)).into(), hosted: options.hosted })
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
                    let judge = spec.load(&options).map_err(judge_error)?.into();
                    Ok(Self { judge, hosted: options.hosted })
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
        let judge = Arc::clone(&self.judge);
        interruptible(py, move |stop| {
            let contents = contents(pairs.into_iter().flatten().collect())?;
            let pairs = contents.as_chunks().0.iter().map(|[input, a, b]| Pair::new(input, a, b));
            json(&judge_all(&stop.guard(judge), &Vec::from_iter(pairs)))
        })
    }

    /// Each group's rewards, and the best of its candidates that have one.
    fn rewards(
        &self,
        py: Python<'_>,
        groups: Vec<(Steps, Vec<Steps>, Option<Steps>)>,
    ) -> PyResult<String> {
        let judge = Arc::clone(&self.judge);
        interruptible(py, move |stop| {
            let mut held = Vec::new();
            for (input, candidates, reference) in groups {
                held.push((
                    content(input)?,
                    contents(candidates)?,
                    reference.map(content).transpose()?,
                ));
            }
            let groups = held.iter().map(|(input, candidates, reference)| {
                Group::new(input, candidates).against(reference.as_ref())
            });
            rewards_json(batch_rewards(&stop.guard(judge), &Vec::from_iter(groups)))
        })
    }
}

pub(crate) fn rewards_json(result: Result<Vec<Rewards>, RewardError>) -> PyResult<String> {
    match result {
        Ok(all) => json(&Vec::from_iter(all.iter().map(|one| (one, one.best_rewarded())))),
        Err(RewardError::Fatal(error)) => Err(judge_error(error)),
        Err(error) => Err(value_error(error)),
    }
}
