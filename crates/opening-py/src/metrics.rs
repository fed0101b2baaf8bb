//! Figures from verdicts.

use opening::metrics::{self, Bootstrap, RatingOptions};
use pyo3::prelude::*;

use crate::convert::{json, value_error, verdicts};
use crate::interrupt::interruptible;

#[pyfunction]
pub(crate) fn leaderboard(
    py: Python<'_>,
    sent: String,
    rounds: usize,
    seed: u64,
) -> PyResult<String> {
    interruptible(py, move |_| {
        let verdicts = verdicts(&sent)?;
        let bootstrap = Bootstrap::new(seed).with_rounds(rounds);
        let ratings = metrics::ratings(&verdicts, &RatingOptions::default(), &bootstrap);
        json(&metrics::rated_leaderboard(&verdicts, &ratings.map_err(value_error)?, &bootstrap))
    })
}

#[pyfunction]
pub(crate) fn agreement(
    py: Python<'_>,
    reference: String,
    candidate: String,
    unseen: Vec<String>,
    rounds: usize,
    seed: u64,
) -> PyResult<String> {
    interruptible(py, move |_| {
        let (reference, candidate) = (verdicts(&reference)?, verdicts(&candidate)?);
        let unseen = Vec::from_iter(unseen.iter().map(String::as_str));
        let bootstrap = Bootstrap::new(seed).with_rounds(rounds);
        let agreement = metrics::agreement(&reference, &candidate, &unseen, &bootstrap);
        json(&agreement.map_err(value_error)?)
    })
}
