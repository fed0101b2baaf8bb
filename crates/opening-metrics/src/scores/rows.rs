//! Scores reduced to one row per model and instance, in an order that the input's does not change.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use opening_data::internal::map_on_cores;
use opening_data::{Model, Rubric, Score, TaskId, instance_key, task_of};

use super::ScoreOptions;
use crate::pooling::UNKNOWN_JUDGE;

/// One answer's scores.
pub(super) struct Row<'a> {
    /// The same spelling in all of a model's rows.
    pub(super) model: &'a Model,
    pub(super) instance: &'a str,
    pub(super) task: Option<TaskId>,
    pub(super) judges: Vec<&'a str>,
    /// Every score given, with the place of its criterion in [`Table::criteria`], in ascending
    /// order.
    pub(super) criterion_scores: Vec<(usize, f64)>,
}

pub(super) struct Table<'a> {
    /// By model, then by instance.
    pub(super) rows: Vec<Row<'a>>,
    /// The name of every criterion in the scores, in alphabetical order.
    pub(super) criteria: Vec<&'a str>,
    pub(super) repeated: usize,
    pub(super) inapplicable: usize,
}

impl<'a> Table<'a> {
    pub(super) fn of(
        scores: &'a [Score],
        options: &ScoreOptions<'_>,
        rubric: Option<&Rubric>,
    ) -> Self {
        let mut names = foldhash::HashSet::default();
        let mut by_model: BTreeMap<String, Vec<&Score>> = BTreeMap::new();
        for score in scores {
            names.extend(score.criteria.keys().map(String::as_str));
            by_model.entry(score.model.key()).or_default().push(score);
        }
        let criteria = Vec::from_iter(BTreeSet::from_iter(names));

        let of_model = |scores: &Vec<&'a Score>| Self::of_model(scores, &criteria, options, rubric);
        let parts = map_on_cores(&Vec::from_iter(by_model.into_values()), of_model);
        Self {
            repeated: parts.iter().map(|part| part.repeated).sum(),
            inapplicable: parts.iter().map(|part| part.inapplicable).sum(),
            rows: parts.into_iter().flat_map(|part| part.rows).collect(),
            criteria,
        }
    }

    fn of_model(
        scores: &[&'a Score],
        criteria: &[&'a str],
        options: &ScoreOptions<'_>,
        rubric: Option<&Rubric>,
    ) -> Self {
        let mut table =
            Self { rows: Vec::new(), criteria: criteria.into(), repeated: 0, inapplicable: 0 };
        let spellings = scores.iter().map(|score| &score.model);
        let Some(model) = spellings.min_by_key(|model| (&model.name, &model.id)) else {
            return table;
        };
        let mut sorted =
            Vec::from_iter(scores.iter().map(|&score| (instance_key(&score.instance), score)));
        sorted.sort_by_key(|&(key, score)| {
            (key, &score.model.name, &score.model.id, &score.instance)
        });

        for of_answer in sorted.chunk_by(|(x, _), (y, _)| x == y) {
            let (instance, first) = of_answer[0];
            let task = task_of(&first.instance, options.benchmark);
            let mut row =
                Row { model, instance, task, judges: Vec::new(), criterion_scores: Vec::new() };
            for (_, score) in of_answer {
                table.add_score(&mut row, score, options, rubric);
            }
            row.criterion_scores.sort_by(|x, y| x.0.cmp(&y.0).then(x.1.total_cmp(&y.1)));
            table.repeated += of_answer.len() - 1;
            table.rows.extend((!row.criterion_scores.is_empty()).then_some(row));
        }
        table
    }

    fn add_score(
        &mut self,
        row: &mut Row<'a>,
        score: &'a Score,
        options: &ScoreOptions<'_>,
        rubric: Option<&Rubric>,
    ) {
        let listed = options.benchmark.and_then(|benchmark| benchmark.get(&score.instance));
        let is_inapplicable = |name: &str| {
            listed.zip(rubric).is_some_and(|(instance, rubric)| {
                let criterion = rubric.criteria.iter().find(|criterion| criterion.name == name);
                criterion.is_some_and(|criterion| !criterion.applies_to(&instance.task_name))
            })
        };
        row.judges.push(score.judge.as_deref().unwrap_or(UNKNOWN_JUDGE));
        row.criterion_scores.reserve_exact(score.criteria.len());
        for (name, on_criterion) in &score.criteria {
            if is_inapplicable(name) {
                self.inapplicable += 1;
            } else if on_criterion.value.is_finite() {
                let place = self.criteria.partition_point(|known| *known < name.as_str());
                row.criterion_scores.push((place, on_criterion.value));
            }
        }
    }

    pub(super) fn models(&self) -> usize {
        self.rows.chunk_by(|x, y| std::ptr::eq(x.model, y.model)).count()
    }

    /// How many models have a score on each instance.
    pub(super) fn models_by_instance(&self) -> Vec<usize> {
        let mut models: HashMap<&str, usize> = HashMap::default();
        self.rows.iter().for_each(|row| *models.entry(row.instance).or_default() += 1);
        models.into_values().collect()
    }

    /// The criteria that some of these rows have a score on.
    pub(super) fn criteria_of(&self, rows: &[&Row<'_>]) -> BTreeSet<&'a str> {
        let mut is_used = vec![false; self.criteria.len()];
        rows.iter()
            .flat_map(|row| &row.criterion_scores)
            .for_each(|&(place, _)| is_used[place] = true);
        self.criteria.iter().zip(is_used).filter_map(|(&name, used)| used.then_some(name)).collect()
    }
}
