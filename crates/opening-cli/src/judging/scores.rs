use std::path::PathBuf;

use anyhow::{Result, ensure};
use opening_data::{Benchmark, Cell, Rubric, Table};
use opening_metrics::scores::{
    Compat, ModelScores, ScoreGroup, ScoreOptions, ScoreSummary, summarise,
};
use opening_run::results::{LoadedScores, Omissions};
use serde::Serialize;

use super::summary::EXAMPLES;
use crate::cells::{bounded, note_omissions, note_warnings, number, row};
use crate::output::Output;
use crate::stats::{IntervalArgs, one_of};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum By {
    Criterion,
    Topic,
    Task,
}

#[derive(clap::Args)]
pub struct Args {
    /// Score files or scoring runs, which are pooled
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Show each criterion with its count and interval, or each topic or task
    #[arg(long, value_enum)]
    by: Option<By>,
    /// The benchmark, for the names of topics and tasks, or where ids are not MMSSDDD
    /// [default: the run's]
    #[arg(long, value_name = "FILE")]
    benchmark: Option<PathBuf>,
    /// Check marks against this rubric: opening, interleavedeval or a JSON file
    #[arg(long, value_name = "NAME_OR_FILE")]
    rubric: Option<PathBuf>,
    /// Count as OpenING's summary script does: repeated rows count, and means are rounded on the way
    #[arg(long, value_parser = one_of(&[Compat::Reference], |_| "reference"))]
    compat: Option<Compat>,
    #[command(flatten)]
    intervals: IntervalArgs,
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    summary: &'a ScoreSummary,
    unusable: &'a [String],
    flaws: &'a [String],
    omissions: &'a Omissions,
}

impl Args {
    pub fn run(self) -> Result<Output> {
        let rubric = self.rubric.map(Rubric::load).transpose()?;
        let LoadedScores { scores, unusable, flaws, omissions, source, tasks, .. } =
            LoadedScores::pool(&self.files, rubric.as_ref())?;
        let benchmark = self.benchmark.map(Benchmark::read).transpose()?.or(tasks);
        let mut options = ScoreOptions::default();
        (options.benchmark, options.rubric) = (benchmark.as_ref(), rubric.as_ref());
        options.compat = self.compat;
        let summary = summarise(&scores, &options, &self.intervals.bootstrap()?)?;

        ensure!(
            !(matches!(self.by, Some(By::Topic | By::Task)) && summary.tasks.is_empty()),
            "{source}: no instance has a known task; name their benchmark with --benchmark"
        );

        let json =
            Json { summary: &summary, unusable: &unusable, flaws: &flaws, omissions: &omissions };
        let mut output = Output::new(&json, [])?;
        describe(&summary, self.by, benchmark.as_ref(), &mut output);
        // The unusable records are counted below, with examples.
        let mut of_runs = omissions;
        of_runs.unusable_scores = 0;
        note_omissions(&mut output, &of_runs);
        for (messages, what) in [(unusable, "Records left out"), (flaws, "Records used in part")] {
            output.note_count(messages.len(), what);
            output.notes.extend(messages.into_iter().take(EXAMPLES));
        }
        Ok(output)
    }
}

pub fn describe(
    summary: &ScoreSummary,
    by: Option<By>,
    benchmark: Option<&Benchmark>,
    output: &mut Output,
) {
    let mut title =
        summary.rubric.as_ref().map_or("Scores".into(), |name| format!("Scores on {name}"));
    if summary.has_mixed_judges() {
        title += ", by several judges";
    } else if !summary.judges.is_empty() {
        title += &format!(", by {}", summary.judges.join("; "));
    }
    output.tables.push(match by {
        Some(By::Criterion) => by_criterion(&title, summary),
        Some(By::Topic) => by_group(&title, summary, &summary.topics),
        Some(By::Task) => by_group(&title, summary, &summary.tasks),
        None if summary.compat.is_some() => as_released(&title, summary),
        None => {
            let mut table = Table::new(&title, header(&[], summary));
            summary.models.iter().for_each(|model| table.push(cells(model, summary)));
            table
        }
    });
    if by.is_none() && benchmark.is_some_and(Benchmark::is_split_by_context) {
        output.tables.push(by_group("With and without a given context", summary, &summary.topics));
    }
    output.note_count(
        summary.repeated_rows,
        match summary.compat {
            Some(_) => "Repeated rows, each counted",
            None => "Repeated rows, averaged into one",
        },
    );
    output.note_count(summary.inapplicable_marks, "Marks that do not count in their task");
    if matches!(by, Some(By::Topic | By::Task)) {
        output.note_count(summary.unplaced, "Left out, as their task is unknown");
    }
    note_warnings(output, &summary.warnings);
}

fn mark(value: Option<f64>) -> Cell {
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
    let means = summary.criteria.iter().map(|name| mark(model.criteria.get(name).map(|c| c.mean)));
    let overall = bounded(model.overall, model.interval, mark);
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
    table
}

fn by_criterion(title: &str, summary: &ScoreSummary) -> Table {
    let header = ["criterion", "model", "count", "mean", "low", "high"];
    let mut table = Table::new(title, header.into_iter().chain(judge_heading(summary)));
    for name in &summary.criteria {
        for (model, c) in summary.models.iter().filter_map(|m| Some((m, m.criteria.get(name)?))) {
            let mean = bounded(Some(c.mean), c.interval, mark);
            table.push(row![
                [name.as_str(), &model.name],
                [c.count],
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
                .chain(means.chain([model.overall]).map(mark))
                .chain(judge_cell(model, summary)),
        );
    }
    table
}
