use opening_data::{OVERALL, Score};

use super::{ModelScores, ScoreOptions, summarise};
use crate::{Bootstrap, Error, Warning};

/// Rubric scores as one number each, for [`compare_scores`](crate::compare_scores),
/// [`correlate_scores`](crate::correlate_scores) and [`correlate_models`](crate::correlate_models).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScoreSet<'a> {
    /// Each model and its figure in [`summarise`].
    pub models: Vec<(String, f64)>,
    /// Each answer's model, instance and score.
    pub answers: Vec<(&'a str, &'a str, f64)>,
    /// Reasons to doubt the figures.
    pub warnings: Vec<Warning>,
}

impl<'a> ScoreSet<'a> {
    /// The scores on one criterion, or without one the scorer's own total or else the mean of each
    /// answer's scores.
    ///
    /// # Errors
    ///
    /// Fails where the criterion is unknown, and as [`summarise`] does.
    pub fn of(scores: &'a [Score], criterion: Option<&str>) -> Result<Self, Error> {
        let summary = summarise(scores, &ScoreOptions::default(), &Bootstrap::OFF)?;
        let find = |name: &str| {
            let found =
                summary.criteria.iter().find(|known| known.eq_ignore_ascii_case(name.trim()));
            found.ok_or_else(|| Error::UnknownCriterion(name.into(), summary.criteria.clone()))
        };
        let criterion = criterion.map(find).transpose()?;
        let model = |model: &ModelScores| {
            let mean = |name| model.criteria.get(name).map(|criterion| criterion.mean);
            Some((model.name.clone(), criterion.map_or(model.overall, mean)?))
        };
        let has_total = scores.iter().any(|score| score.criteria.contains_key(OVERALL));
        let counted = criterion.map(String::as_str).or(has_total.then_some(OVERALL));
        let answer = |score: &'a Score| {
            let chosen =
                score.criteria.iter().filter(|(name, _)| counted.is_none_or(|c| c == *name));
            let values: Vec<f64> = chosen.map(|(_, on_criterion)| on_criterion.value).collect();
            // A running mean would round equal scores apart, and break their tie in a ranking.
            let mean = values.iter().sum::<f64>() / values.len() as f64;
            mean.is_finite().then_some((&*score.model.name, &*score.instance, mean))
        };
        Ok(Self {
            models: summary.models.iter().filter_map(model).collect(),
            answers: scores.iter().filter_map(answer).collect(),
            warnings: summary.warnings.clone(),
        })
    }
}
