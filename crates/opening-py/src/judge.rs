//! Judging and rewards.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;

use opening::data::Origin;
use opening::judge::reward::{Group, RewardError, batch_rewards};
use opening::judge::{self, JudgeOptions, JudgeSpec, Pair, Prompt, judge_all};
use pyo3::prelude::*;

use crate::convert::{Steps, content, json, judge_error, value_error};

/// The keyword arguments of `opening.Judge`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Settings {
    both_orders: bool,
    only: Option<String>,
    prompt: Option<PathBuf>,
    precision: Option<String>,
    device: String,
    threads: Option<NonZeroUsize>,
    max_pixels: Option<NonZeroU64>,
}

impl Settings {
    fn options(self) -> PyResult<JudgeOptions> {
        let mut options = JudgeOptions::default();
        options.both_orders = self.both_orders;
        options.only = self.only.map(|name| name.parse()).transpose().map_err(value_error)?;
        options.prompt = self.prompt.map(Prompt::read).transpose().map_err(judge_error)?;
        options.local.max_pixels = self.max_pixels;
        let model = &mut options.local.model;
        model.precision =
            self.precision.map(|name| name.parse()).transpose().map_err(value_error)?;
        model.device = self.device.parse().map_err(value_error)?;
        model.threads = self.threads;
        Ok(options)
    }
}

#[pyclass(frozen, module = "opening._native")]
pub(crate) struct Judge(Box<dyn judge::Judge>);

#[pymethods]
impl Judge {
    #[new]
    fn new(py: Python<'_>, spec: &str, settings: Settings) -> PyResult<Self> {
        let (spec, options) =
            (spec.parse::<JudgeSpec>().map_err(value_error)?, settings.options()?);
        py.detach(|| spec.load(&options)).map(Self).map_err(judge_error)
    }

    fn name(&self) -> String {
        self.0.identity().name
    }

    fn origin(&self) -> PyResult<String> {
        json(&Origin::Judge(self.0.identity().digest()))
    }

    /// `{"Ok": judgement}` or `{"Err": error}` for each pair.
    fn judge(&self, py: Python<'_>, pairs: Vec<[Steps; 3]>) -> PyResult<String> {
        py.detach(|| {
            let contents = Vec::from_iter(pairs.into_iter().map(|parts| parts.map(content)));
            let pairs = Vec::from_iter(contents.iter().map(|[input, a, b]| Pair::new(input, a, b)));
            json(&judge_all(&self.0, &pairs))
        })
    }

    /// Each group's rewards, and the best of its candidates that have one.
    fn rewards(
        &self,
        py: Python<'_>,
        groups: Vec<(Steps, Vec<Steps>, Option<Steps>)>,
    ) -> PyResult<String> {
        py.detach(|| {
            let contents = groups.into_iter().map(|(input, candidates, reference)| {
                let candidates = Vec::from_iter(candidates.into_iter().map(content));
                (content(input), candidates, reference.map(content))
            });
            let contents = Vec::from_iter(contents);
            let groups = contents.iter().map(|(input, candidates, reference)| {
                Group::new(input, candidates).against(reference.as_ref())
            });
            match batch_rewards(&self.0, &Vec::from_iter(groups)) {
                Ok(all) => json(&Vec::from_iter(all.iter().map(|one| (one, one.best_rewarded())))),
                Err(RewardError::Fatal(error)) => Err(judge_error(error)),
                Err(error) => Err(value_error(error)),
            }
        })
    }
}
