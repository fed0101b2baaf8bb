use opening_display::Printout;
use opening_metrics::{Bootstrap, Regression, RegressionOptions};
use opening_run::results::Loaded;
use serde::Serialize;

use super::compare::pooled;
use crate::Result;
use crate::show::notes::{note_warnings, with_intervals};

#[derive(Serialize)]
struct Figures<'a> {
    #[serde(flatten)]
    found: &'a Regression,
    regressed: bool,
}

/// A candidate against its baseline, as `opening compare --baseline` prints it.
/// [`Printout::regression`] says where the candidate is shown to be worse. Where `options` has no
/// benchmark, the tasks are those that the results' run recorded.
///
/// # Errors
///
/// Fails where `results` mixes verdicts with scores, or the two models cannot be paired.
pub fn regression(
    results: Vec<Loaded>,
    options: &RegressionOptions<'_>,
    bootstrap: &Bootstrap,
) -> Result<Printout> {
    let (votes, scores) = pooled(results, options.criterion)?;
    let mut options = *options;
    options.benchmark = options.benchmark.or(votes.tasks.as_ref()).or(scores.tasks.as_ref());
    let found = match scores.scores.is_empty() {
        true => Regression::of_verdicts(&votes.verdicts, &options, bootstrap)?,
        false => Regression::of_scores(&scores.scores, &options, bootstrap)?,
    };
    let figures = Figures { found: &found, regressed: found.is_shown() };
    let omissions = [&votes.omissions, &scores.omissions];
    let mut printout = with_intervals(figures, [found.table()], omissions, bootstrap);
    printout.notes.insert(0, found.conclusion());
    printout.notes.extend(found.notes());
    note_warnings(&mut printout, &found.warnings);
    printout.regression = found.is_shown().then(|| found.conclusion());
    Ok(printout)
}
