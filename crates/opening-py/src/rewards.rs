//! Groups of candidates, and what they earn.

use opening::data::Content;
use opening::judge::AsyncJudge;
use opening::judge::reward::{Group, RewardError};
use pyo3::prelude::*;

use crate::convert::{Steps, content, contents, json, judge_error, value_error};
use crate::interrupt::wait_for;

/// An input, its candidates and any reference.
pub(crate) type SentGroup = (Steps, Vec<Steps>, Option<Steps>);

#[derive(Clone, Copy)]
pub(crate) enum Reward {
    ShareOfWin,
    OwnScore,
}

/// Each group's rewards, as JSON.
pub(crate) fn earned(
    py: Python<'_>,
    queue: &AsyncJudge,
    reward: Reward,
    groups: Vec<SentGroup>,
) -> PyResult<String> {
    let mut held: Vec<(Content, Vec<Content>, Option<Content>)> = Vec::new();
    for (input, candidates, reference) in groups {
        held.push((content(input)?, contents(candidates)?, reference.map(content).transpose()?));
    }
    let groups = Vec::from_iter(held.iter().map(|(input, candidates, reference)| {
        Group::new(input, candidates).against(reference.as_ref())
    }));
    let result = match reward {
        Reward::ShareOfWin => wait_for(py, queue.rewards(&groups))?,
        Reward::OwnScore => wait_for(py, queue.scores(&groups))?,
    };
    match result {
        Ok(all) => json(&all),
        Err(RewardError::Fatal(error)) => Err(judge_error(error)),
        Err(error) => Err(value_error(error)),
    }
}

/// Each step's text, and the link of its image.
#[pyfunction]
pub(crate) fn markdown_steps(source: &str) -> PyResult<Vec<(String, Option<String>)>> {
    let steps = opening::data::markdown_steps(source).map_err(value_error)?;
    Ok(steps.into_iter().map(|step| (step.text, step.image)).collect())
}
