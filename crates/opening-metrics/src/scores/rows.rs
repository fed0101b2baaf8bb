//! Scores reduced to one row per model and instance, in an order that the input's does not change.

use std::collections::{BTreeMap, BTreeSet};

use opening_data::{Model, Rubric, Score, TaskId, instance_key, task_of};

use super::ScoreOptions;
use crate::pooling::UNKNOWN_JUDGE;

/// One answer's marks.
pub(super) struct Row<'a> {
    /// The same spelling in all of a model's rows.
    pub(super) model: &'a Model,
    pub(super) instance: &'a str,
    pub(super) task: Option<TaskId>,
    pub(super) judges: BTreeSet<&'a str>,
    /// Every mark given on each criterion, in ascending order.
    pub(super) marks: BTreeMap<&'a str, Vec<f64>>,
}

pub(super) struct Table<'a> {
    /// By model, then by instance.
    pub(super) rows: Vec<Row<'a>>,
    pub(super) repeated: usize,
    pub(super) inapplicable: usize,
}

impl<'a> Table<'a> {
    pub(super) fn of(
        scores: &'a [Score],
        options: &ScoreOptions<'_>,
        rubric: Option<&Rubric>,
    ) -> Self {
        let mut sorted = Vec::from_iter(scores);
        sorted.sort_by_key(|score| (&score.model.name, &score.model.id, &score.instance));
        let mut models: BTreeMap<String, &Model> = BTreeMap::new();
        let mut rows: BTreeMap<(String, &str), Row<'a>> = BTreeMap::new();
        let mut inapplicable = 0;
        for score in sorted {
            let listed = options.benchmark.and_then(|benchmark| benchmark.get(&score.instance));
            let task = task_of(&score.instance, options.benchmark);
            let model = *models.entry(score.model.key()).or_insert(&score.model);
            let instance = instance_key(&score.instance);
            let empty =
                Row { model, instance, task, judges: BTreeSet::new(), marks: BTreeMap::new() };
            let row = rows.entry((model.key(), instance)).or_insert(empty);
            row.judges.insert(score.judge.as_deref().unwrap_or(UNKNOWN_JUDGE));
            for (name, mark) in &score.criteria {
                let criterion = rubric.and_then(|r| r.criteria.iter().find(|c| c.name == *name));
                if criterion.zip(listed).is_some_and(|(c, i)| !c.applies_to(&i.task_name)) {
                    inapplicable += 1;
                } else if mark.value.is_finite() {
                    row.marks.entry(name).or_default().push(mark.value);
                }
            }
        }
        let repeated = scores.len() - rows.len();
        let mut rows = Vec::from_iter(rows.into_values().filter(|row| !row.marks.is_empty()));
        for marks in rows.iter_mut().flat_map(|row| row.marks.values_mut()) {
            marks.sort_by(f64::total_cmp);
        }
        Self { rows, repeated, inapplicable }
    }

    pub(super) fn models(&self) -> usize {
        self.rows.chunk_by(|x, y| x.model == y.model).count()
    }

    pub(super) fn common_instances(&self) -> usize {
        let models = self.models();
        let mut scored: BTreeMap<&str, usize> = BTreeMap::new();
        self.rows.iter().for_each(|row| *scored.entry(row.instance).or_default() += 1);
        scored.values().filter(|&&count| count == models).count()
    }
}

/// The criteria that some row has a mark on.
pub(super) fn criteria<'a: 'b, 'b>(
    rows: impl IntoIterator<Item = &'b Row<'a>>,
) -> BTreeSet<&'a str> {
    rows.into_iter().flat_map(|row| row.marks.keys().copied()).collect()
}
