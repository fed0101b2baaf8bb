//! Summaries of rubric scores: per model and criterion, overall and by topic or task.
//!
//! ```
//! use opening_data::{CriterionScore, Score};
//! use opening_metrics::Bootstrap;
//! use opening_metrics::scores::{ScoreOptions, summarise};
//!
//! let score = |instance: &str, wit: f64, truth: f64| {
//!     let given = |value| CriterionScore::new(value, "");
//!     Score::new(instance, "mine", [("Wit".into(), given(wit)), ("Truth".into(), given(truth))].into())
//! };
//! let scores = [score("0101001", 2.0, 6.0), score("0201001", 4.0, 8.0)];
//! let summary = summarise(&scores, &ScoreOptions::default(), &Bootstrap::default())?;
//! assert_eq!(summary.models[0].overall, Some(5.0));
//! assert_eq!(summary.models[0].criteria["Wit"].mean, 3.0);
//! assert_eq!(summary.topics.len(), 2);
//! # Ok::<(), opening_metrics::Error>(())
//! ```

mod means;
mod rows;
mod set;

use std::collections::{BTreeMap, BTreeSet};

use opening_data::internal::map_on_cores;
use opening_data::{Benchmark, OVERALL, Rubric, Score, TaskId, limits};
use serde::Serialize;

use self::means::Intervals;
pub use self::means::{CriterionMean, ModelScores};
use self::rows::Row;
pub use self::set::ScoreSet;
use crate::pooling::Sources;
use crate::titles::Titles;
use crate::{Bootstrap, Error, Warning};

/// Another program's way of counting, to reproduce its figures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Compat {
    /// As in OpenING's `model_score_summaries.csv`: every row counts, and each criterion's mean
    /// is rounded to two places before the overall mean, which is rounded too.
    Reference,
}

/// The settings of [`summarise`].
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ScoreOptions<'a> {
    /// Where tasks and their names come from. Without it, tasks come from MMSSDDD ids.
    pub benchmark: Option<&'a Benchmark>,
    /// The rubric, unless the scores name a built-in one. It orders the criteria and, with a
    /// benchmark, says in which tasks one does not count.
    pub rubric: Option<&'a Rubric>,
    /// Without it, an answer that was scored twice counts once, and nothing is rounded.
    pub compat: Option<Compat>,
}

/// The result of [`summarise`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ScoreSummary {
    /// The rubric's name, where it is known.
    pub rubric: Option<String>,
    /// The judges that the scores name.
    pub judges: Vec<String>,
    /// Whose way of counting was followed, if not ours.
    pub compat: Option<Compat>,
    /// The criteria that have scores, in the rubric's order or else by name.
    pub criteria: Vec<String>,
    /// The models, best first.
    pub models: Vec<ModelScores>,
    /// The same for each topic, with intervals on the overall scores only.
    pub topics: Vec<ScoreGroup>,
    /// The same for each task.
    pub tasks: Vec<ScoreGroup>,
    /// The instances that every model has a score on.
    pub common_instances: usize,
    /// Rows beyond the first for one model and instance.
    pub repeated_rows: usize,
    /// Answers that count overall and in no group, because their task is unknown.
    pub unplaced: usize,
    /// Scores left out, because their criterion does not count in their task.
    pub inapplicable_marks: usize,
    /// Reasons to doubt the figures.
    pub warnings: Vec<Warning>,
}

impl ScoreSummary {
    /// Whether the scores have several judges, or name a judge only in part. A table of them must
    /// then show each model's.
    pub fn has_mixed_judges(&self) -> bool {
        self.warnings.iter().any(|warning| matches!(warning, Warning::PooledJudges(_)))
    }
}

/// The scores in one topic or task.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ScoreGroup {
    /// `15` for a topic, `15.2` for a task.
    pub id: String,
    /// Its name, where a benchmark was given.
    pub name: Option<String>,
    /// The models, best first.
    pub models: Vec<ModelScores>,
}

/// Each model's mean on each criterion, and its overall score: the mean of those means.
///
/// # Errors
///
/// Fails where the scores are on different rubrics, or there are too many models.
pub fn summarise(
    scores: &[Score],
    options: &ScoreOptions<'_>,
    bootstrap: &Bootstrap,
) -> Result<ScoreSummary, Error> {
    let mut names = BTreeSet::new();
    names.extend(scores.iter().map(|score| score.rubric.as_deref()));
    if names.len() > 1 {
        return Err(Error::MixedRubrics(
            names.iter().map(|n| n.unwrap_or("unnamed").into()).collect(),
        ));
    }
    let name = names.into_iter().flatten().next();
    let built_in = name.and_then(Rubric::built_in);
    let rubric = options.rubric.or(built_in.as_ref());
    let table = rows::Table::of(scores, options, rubric);
    Error::unless_models_within(table.models(), limits::MODELS)?;

    let all_rows = Vec::from_iter(&table.rows);
    let mut criteria = Vec::from_iter(table.criteria_of(&all_rows));
    criteria.retain(|&name| name != OVERALL);
    let place = |name: &str| rubric?.criteria.iter().position(|criterion| criterion.name == name);
    criteria.sort_by_key(|name| place(name).unwrap_or(usize::MAX));
    let topic_names = Titles::of_topics(options.benchmark);
    let task_names = Titles::of_tasks(options.benchmark);
    let mut judges = BTreeSet::new();
    judges.extend(scores.iter().filter_map(|score| score.judge.as_deref()));

    let (mut topics, topic_rows) = groups(&table.rows, &topic_names, |task| task.topic);
    let (mut tasks, task_rows) = groups(&table.rows, &task_names, |task| task);
    let mut to_rank = vec![(all_rows, Intervals::OnOverallAndCriteria)];
    to_rank
        .extend(topic_rows.into_iter().chain(task_rows).map(|rows| (rows, Intervals::OnOverall)));
    let mut rankings = map_on_cores(&to_rank, |(rows, intervals)| {
        means::rank(&table, rows, options.compat, bootstrap, *intervals)
    });
    let models = rankings.remove(0);
    for (group, ranking) in topics.iter_mut().chain(&mut tasks).zip(rankings) {
        group.models = ranking;
    }

    let models_by_instance = table.models_by_instance();
    let instances_by_model = models.iter().map(|model| (model.name.as_str(), model.instances));
    let thin = Warning::thin(models_by_instance.len(), instances_by_model);
    let common_instances =
        models_by_instance.iter().filter(|&&count| count == models.len()).count();
    let is_uneven = models.iter().any(|model| model.instances > common_instances);
    let mut warnings =
        Vec::from_iter(is_uneven.then_some(Warning::UnevenInstances(common_instances)));
    warnings.extend(Sources::of_scores(scores).score_warnings());
    warnings.extend(thin);
    Ok(ScoreSummary {
        rubric: name.or(rubric.map(|rubric| rubric.name.as_str())).map(Into::into),
        judges: judges.into_iter().map(Into::into).collect(),
        compat: options.compat,
        criteria: criteria.into_iter().map(Into::into).collect(),
        models,
        topics,
        tasks,
        common_instances,
        repeated_rows: table.repeated,
        unplaced: table.rows.iter().filter(|row| row.task.is_none()).count(),
        inapplicable_marks: table.inapplicable,
        warnings,
    })
}

/// The groups, with no models yet, and the rows of each.
fn groups<'r, 'a, K: Ord + ToString>(
    rows: &'r [Row<'a>],
    names: &Titles<'_, K>,
    key: impl Fn(TaskId) -> K,
) -> (Vec<ScoreGroup>, Vec<Vec<&'r Row<'a>>>) {
    let mut members: BTreeMap<K, Vec<&Row<'_>>> = BTreeMap::new();
    for (task, row) in rows.iter().filter_map(|row| Some((row.task?, row))) {
        members.entry(key(task)).or_default().push(row);
    }
    let group =
        |key: K| ScoreGroup { id: names.id(&key), name: names.name(&key), models: Vec::new() };
    members.into_iter().map(|(key, rows)| (group(key), rows)).unzip()
}
