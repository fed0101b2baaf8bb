//! One model's means.

use std::collections::{BTreeMap, BTreeSet};

use opening_data::OVERALL;
use serde::Serialize;

use super::Compat;
use super::rows::{Row, Table};
use crate::uncertainty::dense::Column;
use crate::{Bootstrap, Interval};

/// One model's scores.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ModelScores {
    /// The model.
    pub name: String,
    /// Its id in the files.
    pub id: String,
    /// Who scored it, with `unknown` for the scores that do not say.
    pub judges: Vec<String>,
    /// The mean of its criterion means, or of the scorer's own [`OVERALL`]. `None` where it has no
    /// score on a criterion that another model has, since the two means could not be compared.
    pub overall: Option<f64>,
    /// The overall score's interval, from a bootstrap over instances.
    pub interval: Option<Interval>,
    /// The instances that it has scores on.
    pub instances: usize,
    /// Its mean on each criterion.
    pub criteria: BTreeMap<String, CriterionMean>,
}

/// One model's mean on one criterion.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CriterionMean {
    /// The mean.
    pub mean: f64,
    /// Its interval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<Interval>,
    /// The scores that it is the mean of.
    pub count: usize,
}

/// Which figures get an interval.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Intervals {
    OnOverall,
    OnOverallAndCriteria,
}

/// One model's scores on one criterion, each with the place of its row.
type ScoresByRow = Vec<(usize, f64)>;

/// The models of `rows`, which are in model order, best first.
pub(super) fn rank(
    table: &Table<'_>,
    rows: &[&Row<'_>],
    compat: Option<Compat>,
    bootstrap: &Bootstrap,
    intervals: Intervals,
) -> Vec<ModelScores> {
    let mut counted = table.criteria_of(rows);
    if counted.contains(OVERALL) {
        counted = BTreeSet::from([OVERALL]);
    }
    let mut models = Vec::new();
    // The columns behind each interval, and the model and any criterion that it is for.
    let (mut samples, mut owners) = (Vec::new(), Vec::new());
    for rows in rows.chunk_by(|x, y| std::ptr::eq(x.model, y.model)) {
        let mut by_criterion = scores_by_criterion(table, rows, compat);
        let of_overall: Option<Vec<&ScoresByRow>> =
            counted.iter().map(|name| by_criterion.get(name)).collect();
        let overall = of_overall.as_ref().map(|criteria| {
            round(mean(criteria.iter().map(|scores| mean_of(scores, compat))), compat)
        });
        if let Some(criteria) = of_overall {
            samples.push(columns(&criteria, rows.len()));
            owners.push((models.len(), None));
        }
        by_criterion.remove(OVERALL);
        for (&name, scores) in
            by_criterion.iter().filter(|_| intervals == Intervals::OnOverallAndCriteria)
        {
            samples.push(columns(&[scores], rows.len()));
            owners.push((models.len(), Some(name)));
        }
        models.push(without_intervals(rows, &by_criterion, overall, compat));
    }

    for ((model, criterion), estimate) in
        owners.into_iter().zip(bootstrap.means_of_columns(&samples))
    {
        let model = &mut models[model];
        match criterion.and_then(|name| model.criteria.get_mut(name)) {
            Some(criterion) => criterion.interval = estimate.interval,
            None => model.interval = estimate.interval,
        }
    }
    let overall = |model: &ModelScores| model.overall.unwrap_or(f64::NEG_INFINITY);
    models.sort_by(|x, y| overall(y).total_cmp(&overall(x)));
    models
}

/// An answer that was scored twice counts once, with its mean, except as the reference counts.
fn scores_by_criterion<'a>(
    table: &Table<'a>,
    rows: &[&Row<'_>],
    compat: Option<Compat>,
) -> BTreeMap<&'a str, ScoresByRow> {
    let mut by_place = vec![ScoresByRow::new(); table.criteria.len()];
    for (at, row) in rows.iter().enumerate() {
        for repeats in row.criterion_scores.chunk_by(|(x, _), (y, _)| x == y) {
            let (criterion, _) = repeats[0];
            let scores = &mut by_place[criterion];
            let values = repeats.iter().map(|&(_, value)| value);
            match compat {
                None => scores.push((at, mean(values))),
                Some(Compat::Reference) => scores.extend(values.map(|value| (at, value))),
            }
        }
    }
    table.criteria.iter().copied().zip(by_place).filter(|(_, scores)| !scores.is_empty()).collect()
}

/// The criteria over the rows that have a score on any of them, which are what is resampled.
fn columns(criteria: &[&ScoresByRow], rows: usize) -> Vec<Column> {
    let mut is_scored = vec![false; rows];
    criteria.iter().copied().flatten().for_each(|&(row, _)| is_scored[row] = true);
    let (mut instances, mut instance_of_row) = (0, Vec::with_capacity(rows));
    for scored in is_scored {
        instance_of_row.push(instances);
        instances += usize::from(scored);
    }
    let column = |scores: &&ScoresByRow| {
        Column::new(instances, scores.iter().map(|&(row, value)| (instance_of_row[row], value)))
    };
    criteria.iter().map(column).collect()
}

fn without_intervals(
    rows: &[&Row<'_>],
    by_criterion: &BTreeMap<&str, ScoresByRow>,
    overall: Option<f64>,
    compat: Option<Compat>,
) -> ModelScores {
    let criterion = |(&name, scores): (&&str, &ScoresByRow)| {
        (
            name.to_owned(),
            CriterionMean { mean: mean_of(scores, compat), interval: None, count: scores.len() },
        )
    };
    let mut judges = BTreeSet::<&str>::new();
    judges.extend(rows.iter().flat_map(|row| &row.judges));
    ModelScores {
        name: rows[0].model.name.clone(),
        id: rows[0].model.id.clone(),
        judges: judges.into_iter().map(Into::into).collect(),
        overall,
        interval: None,
        instances: rows.len(),
        criteria: by_criterion.iter().map(criterion).collect(),
    }
}

fn mean_of(scores: &ScoresByRow, compat: Option<Compat>) -> f64 {
    round(mean(scores.iter().map(|&(_, value)| value)), compat)
}

fn round(value: f64, compat: Option<Compat>) -> f64 {
    match compat {
        None => value,
        // Decimal formatting rounds exactly as Python's `round` does; scaling by 100 would not.
        Some(Compat::Reference) => format!("{value:.2}").parse().unwrap_or(value),
    }
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len();
    values.sum::<f64>() / count as f64
}
