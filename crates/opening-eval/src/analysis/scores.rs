use opening_data::{Benchmark, PublishedScore};
use opening_display::{Cell, Printout, Table};
use opening_metrics::Bootstrap;
use opening_metrics::scores::{ModelScores, ScoreGroup, ScoreOptions, ScoreSummary, summarise};
use opening_metrics::tables::{beside_published, with_short_score_forms};
use opening_run::results::{LoadedScores, Omissions};
use serde::Serialize;

use super::beside_published::BesidePublished;
use crate::Result;
use crate::error::ensure;
use crate::show::cells::{bounded, number, row, without_repeated_ids};
use crate::show::notes::{EXAMPLES, note_omissions, note_warnings};

/// One view of scores in detail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ScoresBy {
    /// Each criterion, with its count and interval.
    Criterion,
    /// Each category, which is what OpenING calls a topic.
    Category,
    /// Each topic.
    Topic,
    /// Each task.
    Task,
}

impl ScoresBy {
    /// Every view.
    pub const ALL: &[Self] = &[Self::Criterion, Self::Category, Self::Topic, Self::Task];

    /// Its name on the command line and in Python.
    pub fn name(self) -> &'static str {
        match self {
            Self::Criterion => "criterion",
            Self::Category => "category",
            Self::Topic => "topic",
            Self::Task => "task",
        }
    }

    fn needs_tasks(self) -> bool {
        matches!(self, Self::Category | Self::Topic | Self::Task)
    }
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    summary: &'a ScoreSummary,
    unusable: &'a [String],
    flaws: &'a [String],
    omissions: &'a Omissions,
    #[serde(skip_serializing_if = "Option::is_none")]
    beside_published: Option<&'a BesidePublished>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    published: &'a [PublishedScore],
}

/// The mean scores of each model, beside any published ones, as `opening scores` prints them. Where
/// `options` has no benchmark, the tasks are those that the scores' run recorded.
///
/// # Errors
///
/// Fails where the scores are on different rubrics, or `by` needs tasks that are not known.
pub fn scores(
    loaded: LoadedScores,
    by: Option<ScoresBy>,
    options: &ScoreOptions<'_>,
    bootstrap: &Bootstrap,
) -> Result<Printout> {
    let LoadedScores { scores, unusable, flaws, omissions, source, tasks, published, .. } = loaded;
    ensure!(
        published.rows.is_empty() || by.is_none(),
        "published scores have no detail; leave out --by, or their table"
    );
    let mut options = *options;
    options.benchmark = options.benchmark.or(tasks.as_ref());
    let summary = summarise(&scores, &options, bootstrap)?;
    ensure!(
        !by.is_some_and(ScoresBy::needs_tasks) || !summary.tasks.is_empty(),
        "{source}: no instance has a known task; name their benchmark with --benchmark"
    );

    let is_beside_published =
        by.is_none() && options.compat.is_none() && BesidePublished::is_called_for(&scores);
    let against_gold =
        is_beside_published.then(|| BesidePublished::of(&scores, bootstrap)).transpose()?.flatten();
    let json = Json {
        summary: &summary,
        unusable: &unusable,
        flaws: &flaws,
        omissions: &omissions,
        beside_published: against_gold.as_ref(),
        published: &published.rows,
    };
    let mut printout = Printout::new(&json, []);
    describe(&summary, by, options.benchmark, &mut printout);
    if !published.rows.is_empty() {
        let (table, notes) = beside_published(&[&summary], &published)?;
        printout.tables[0] = table;
        printout.notes.extend(notes);
    }
    if let Some(comparison) = &against_gold {
        comparison.describe(&mut printout);
    }
    // The unusable records are counted below, with examples.
    let mut of_runs = omissions;
    of_runs.unusable_scores = 0;
    note_omissions(&mut printout, &of_runs);
    for (messages, what) in [(unusable, "Records left out"), (flaws, "Records used in part")] {
        printout.note_count(messages.len(), what);
        printout.notes.extend(messages.into_iter().take(EXAMPLES));
    }
    Ok(printout)
}

pub(crate) fn describe(
    summary: &ScoreSummary,
    by: Option<ScoresBy>,
    benchmark: Option<&Benchmark>,
    printout: &mut Printout,
) {
    let mut title =
        summary.rubric.as_ref().map_or("Scores".into(), |name| format!("Scores on {name}"));
    if summary.has_mixed_judges() {
        title += ", by several judges";
    } else if !summary.judges.is_empty() {
        title += &format!(", by {}", summary.judges.join("; "));
    }
    printout.tables.push(match by {
        Some(ScoresBy::Criterion) => by_criterion(&title, summary),
        Some(ScoresBy::Category | ScoresBy::Topic) => by_group(&title, summary, &summary.topics),
        Some(ScoresBy::Task) => by_group(&title, summary, &summary.tasks),
        None if summary.compat.is_some() => as_released(&title, summary),
        None => {
            let mut table = Table::new(&title, header(&[], summary));
            summary.models.iter().for_each(|model| table.push(cells(model, summary)));
            with_short_score_forms(table, &summary.criteria)
        }
    });
    if by.is_none() && benchmark.is_some_and(Benchmark::is_split_by_context) {
        printout.tables.push(by_group(
            "With and without a given context",
            summary,
            &summary.topics,
        ));
    }
    printout.note_count(
        summary.repeated_rows,
        match summary.compat {
            Some(_) => "Repeated rows, each counted",
            None => "Repeated rows, averaged into one",
        },
    );
    printout.note_count(summary.inapplicable_marks, "Scores that do not count in their task");
    if by.is_some_and(ScoresBy::needs_tasks) {
        printout.note_count(summary.unplaced, "Left out, as their task is unknown");
    }
    note_warnings(printout, &summary.warnings);
}

fn score_cell(value: Option<f64>) -> Cell {
    number(value, 2)
}

fn header<'a>(lead: &[&'a str], summary: &'a ScoreSummary) -> Vec<&'a str> {
    let fixed = ["model", "instances", "overall", "low", "high"];
    let criteria = summary.criteria.iter().map(String::as_str);
    lead.iter().copied().chain(fixed).chain(criteria).chain(judge_heading(summary)).collect()
}

fn judge_heading(summary: &ScoreSummary) -> Option<&'static str> {
    summary.has_mixed_judges().then_some("judge")
}

fn judge_cell(model: &ModelScores, summary: &ScoreSummary) -> Option<Cell> {
    summary.has_mixed_judges().then(|| model.judges.join("; ").into())
}

fn cells(model: &ModelScores, summary: &ScoreSummary) -> Vec<Cell> {
    let means =
        summary.criteria.iter().map(|name| score_cell(model.criteria.get(name).map(|c| c.mean)));
    let overall = bounded(model.overall, model.interval, score_cell);
    row![[model.name.as_str()], [model.instances], overall, means, judge_cell(model, summary)]
        .collect()
}

fn by_group(title: &str, summary: &ScoreSummary, groups: &[ScoreGroup]) -> Table {
    let mut table = Table::new(title, header(&["id", "group"], summary));
    for group in groups {
        let lead = [group.id.as_str(), group.name.as_deref().unwrap_or("")].map(Cell::from);
        for model in &group.models {
            table.push(lead.iter().cloned().chain(cells(model, summary)));
        }
    }
    with_short_score_forms(without_repeated_ids(table), &summary.criteria)
}

fn by_criterion(title: &str, summary: &ScoreSummary) -> Table {
    let header = ["criterion", "model", "count", "mean", "low", "high"];
    let mut table = Table::new(title, header.into_iter().chain(judge_heading(summary)));
    for name in &summary.criteria {
        for model in &summary.models {
            let Some(criterion) = model.criteria.get(name) else { continue };
            let mean = bounded(Some(criterion.mean), criterion.interval, score_cell);
            table.push(row![
                [name.as_str(), &model.name],
                [criterion.count],
                mean,
                judge_cell(model, summary)
            ]);
        }
    }
    table
}

/// The columns of `model_score_summaries.csv`.
fn as_released(title: &str, summary: &ScoreSummary) -> Table {
    let mut criteria = Vec::from_iter(summary.criteria.iter().map(String::as_str));
    criteria.sort_unstable();
    let mut table = Table::new(
        title,
        [
            &["Rank", "Model_ID", "Model_Name"],
            &criteria[..],
            &["Overall"],
            judge_heading(summary).as_slice(),
        ]
        .concat(),
    );
    for (rank, model) in (1..).zip(&summary.models) {
        let means = criteria.iter().map(|&name| model.criteria.get(name).map(|c| c.mean));
        let lead = [Cell::Count(rank), model.id.as_str().into(), model.name.as_str().into()];
        table.push(
            lead.into_iter()
                .chain(means.chain([model.overall]).map(score_cell))
                .chain(judge_cell(model, summary)),
        );
    }
    table
}
