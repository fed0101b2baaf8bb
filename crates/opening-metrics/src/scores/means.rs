//! One model's means.

use std::collections::{BTreeMap, BTreeSet};

use opening_data::OVERALL;
use serde::Serialize;

use super::Compat;
use super::rows::{Row, criteria};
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
    /// mark on a criterion that another model has, since the two means could not be compared.
    pub overall: Option<f64>,
    /// The overall score's interval, from a bootstrap over instances.
    pub interval: Option<Interval>,
    /// The instances that it has marks on.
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
    /// The marks that it is the mean of.
    pub count: usize,
}

/// The models of `rows`, which are in model order, best first. One bootstrap is for the overall
/// scores and one for the criteria.
pub(super) fn rank(
    rows: &[&Row<'_>],
    compat: Option<Compat>,
    bootstraps: [&Bootstrap; 2],
) -> Vec<ModelScores> {
    let expected = criteria(rows.iter().copied());
    let models = rows.chunk_by(|x, y| x.model == y.model);
    let mut models: Vec<_> =
        models.map(|rows| model(rows, &expected, compat, bootstraps)).collect();
    let overall = |model: &ModelScores| model.overall.unwrap_or(f64::NEG_INFINITY);
    models.sort_by(|x, y| overall(y).total_cmp(&overall(x)));
    models
}

fn model(
    rows: &[&Row<'_>],
    expected: &BTreeSet<&str>,
    compat: Option<Compat>,
    [for_overall, for_criteria]: [&Bootstrap; 2],
) -> ModelScores {
    // By criterion: each mark with its instance.
    let mut columns: BTreeMap<&str, Vec<(&str, f64)>> = BTreeMap::new();
    for row in rows {
        for (name, marks) in &row.marks {
            let column = columns.entry(name).or_default();
            match compat {
                None => column.push((row.instance, mean(marks.iter().copied()))),
                Some(Compat::Reference) => {
                    column.extend(marks.iter().map(|&mark| (row.instance, mark)))
                }
            }
        }
    }
    let round = |value: f64| match compat {
        None => value,
        // Decimal formatting rounds exactly as Python's `round` does; scaling by 100 would not.
        Some(Compat::Reference) => format!("{value:.2}").parse().unwrap_or(value),
    };
    let mean_of = |column: &[(&str, f64)]| round(mean(column.iter().map(|&(_, mark)| mark)));

    let counted = if expected.contains(OVERALL) { &BTreeSet::from([OVERALL]) } else { expected };
    let counted: Option<Vec<_>> = counted.iter().map(|name| columns.get(name)).collect();
    let interval = counted.as_ref().and_then(|columns| {
        let marks = columns.iter().enumerate().flat_map(|(criterion, column)| {
            column.iter().map(move |&(instance, mark)| (instance, criterion, mark))
        });
        for_overall.mean_of_means(marks).interval
    });
    let criterion = |(&name, column): (&&str, &Vec<(&str, f64)>)| {
        let interval = for_criteria.mean(column.iter().copied()).interval;
        (name.to_owned(), CriterionMean { mean: mean_of(column), interval, count: column.len() })
    };
    let judges = BTreeSet::from_iter(rows.iter().flat_map(|row| &row.judges));
    ModelScores {
        name: rows[0].model.name.clone(),
        id: rows[0].model.id.clone(),
        judges: judges.into_iter().map(|&judge| judge.into()).collect(),
        overall: counted.map(|columns| round(mean(columns.iter().map(|column| mean_of(column))))),
        interval,
        instances: rows.len(),
        criteria: columns.iter().filter(|(name, _)| **name != OVERALL).map(criterion).collect(),
    }
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len();
    values.sum::<f64>() / count as f64
}
