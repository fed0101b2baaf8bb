//! What a run took on and has no result for.

use std::collections::BTreeMap;
use std::path::PathBuf;

use opening_data::internal::read_json;
use opening_data::{Battle, Cell, Table, model_key};
use serde::Serialize;

use crate::manifest::Manifest;
use crate::results_file::ResultsFile;
use crate::{AnswerSummary, BattleSummary, RunFolder, Shard};

/// What a run's counts are of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Unit {
    /// Battles, in a run that judges.
    Battles,
    /// Answers, in a run that scores.
    Answers,
}

impl std::fmt::Display for Unit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Battles => "battles",
            Self::Answers => "answers",
        })
    }
}

/// The battles or answers of a run that have no result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RunCounts {
    /// The run's folder, which is empty for a run in memory.
    pub run: PathBuf,
    /// What is counted.
    pub unit: Unit,
    /// All that the run took on.
    pub total: usize,
    /// Those that failed.
    pub failed: usize,
    /// Those left out by policy.
    pub skipped: usize,
    /// Those not tried, because the run stopped first.
    pub not_reached: usize,
    /// Further ones, which a limit cut off.
    pub beyond_limit: usize,
    /// Which shard the run is, unless all the others were loaded with it.
    pub lone_shard: Option<Shard>,
    /// The models that have any failed, skipped or unreached one, in name order.
    pub models: Vec<ModelCounts>,
}

/// One model's part of [`RunCounts`]. A battle counts for both of its models.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ModelCounts {
    /// The model.
    pub name: String,
    /// Failed.
    pub failed: usize,
    /// Left out by policy.
    pub skipped: usize,
    /// Not tried. `None` in a run of format version 1, which counts these only in all.
    pub not_reached: Option<usize>,
}

impl RunCounts {
    /// The counts in the summary of a run that judged.
    pub fn of_battles(run: &RunFolder, summary: &BattleSummary) -> Self {
        fn names(battle: &Battle) -> [&str; 2] {
            [&battle.a.name, &battle.b.name]
        }
        let failed = summary.failures.iter().flat_map(|failure| names(&failure.battle));
        let skipped = summary.skipped.iter().flat_map(|skipped| names(&skipped.battle));
        let counts = summary.counts;
        Self {
            run: run.path().into(),
            unit: Unit::Battles,
            total: counts.battles,
            failed: counts.failed,
            skipped: counts.skipped,
            not_reached: counts.not_reached,
            beyond_limit: summary.beyond_limit,
            lone_shard: None,
            models: by_model(failed, skipped, &summary.not_reached, counts.not_reached),
        }
    }

    /// The counts in the summary of a run that scored.
    pub fn of_answers(run: &RunFolder, summary: &AnswerSummary) -> Self {
        let failed = summary.failures.iter().map(|failure| failure.model.as_str());
        let skipped = summary.skipped.iter().map(|skipped| skipped.model.as_str());
        let counts = summary.counts;
        Self {
            run: run.path().into(),
            unit: Unit::Answers,
            total: counts.answers,
            failed: counts.failed,
            skipped: counts.skipped,
            not_reached: counts.not_reached,
            beyond_limit: summary.beyond_limit,
            lone_shard: None,
            models: by_model(failed, skipped, &summary.not_reached, counts.not_reached),
        }
    }

    /// `None` where the run has no summary, or one that is not of its `records` results.
    pub(crate) fn read(run: &RunFolder, file: ResultsFile, records: usize) -> Option<Self> {
        let summary = file.summary_of(run);
        let mut counts = match file {
            ResultsFile::Verdicts => Self::of_battles(run, &read_json(&summary).ok()?),
            ResultsFile::Scores => Self::of_answers(run, &read_json(&summary).ok()?),
        };
        let manifest = Manifest::read(run).ok().filter(|manifest| manifest.file == file);
        // Format version 1 records no tasks, and shows a limit only by the size of its plan.
        if file == ResultsFile::Verdicts && manifest.is_none() && !run.tasks().exists() {
            let plan = read_json::<serde_json::Value>(&run.plan()).unwrap_or_default();
            let planned = plan["coverage"]["battles"].as_u64().unwrap_or(0) as usize;
            counts.beyond_limit = planned.saturating_sub(counts.total);
        }
        counts.lone_shard = manifest.map(|manifest| manifest.shard).filter(|shard| shard.count > 1);
        (records + counts.without_result() == counts.total).then_some(counts)
    }

    /// Those that failed, were skipped or were not reached.
    pub fn without_result(&self) -> usize {
        self.failed + self.skipped + self.not_reached
    }

    fn name(&self) -> String {
        if self.run.as_os_str().is_empty() {
            "this evaluation".into()
        } else {
            self.run.display().to_string()
        }
    }

    /// The counts per model, unless every item has a result.
    pub fn table(&self) -> Option<Table> {
        let title = format!("The {} of {} that have no result", self.unit, self.name());
        let mut table = Table::new(title, ["model", "failed", "skipped", "not_reached"]);
        for ModelCounts { name, failed, skipped, not_reached } in &self.models {
            let not_reached = not_reached.map_or(Cell::Empty, Cell::Count);
            table.push([name.as_str().into(), (*failed).into(), (*skipped).into(), not_reached]);
        }
        (!self.models.is_empty()).then_some(table)
    }

    /// What a reader of the run's figures must know, a sentence each.
    pub fn warnings(&self) -> Vec<String> {
        let Self { unit, total, failed, skipped, not_reached, beyond_limit, .. } = self;
        let (run, lacking) = (self.name(), self.without_result());
        let incomplete = (lacking > 0).then(|| {
            format!(
                "{lacking} of the {total} {unit} of {run} have no result ({failed} failed, {skipped} \
                 skipped, {not_reached} not reached), and the figures hold only if those are like the rest"
            )
        });
        let trial = (*beyond_limit > 0).then(|| {
            format!("{run} is a trial on the first {unit}: a limit cut off {beyond_limit} more")
        });
        let shard = self.lone_shard.map(|shard| {
            format!("{run} is only shard {shard} of a run; merge the shards for all of it")
        });
        [incomplete, trial, shard].into_iter().flatten().collect()
    }
}

fn by_model<'a>(
    failed: impl Iterator<Item = &'a str>,
    skipped: impl Iterator<Item = &'a str>,
    not_reached: &BTreeMap<String, usize>,
    all_not_reached: usize,
) -> Vec<ModelCounts> {
    let mut models: BTreeMap<String, ModelCounts> = BTreeMap::new();
    let knows_unreached = all_not_reached == 0 || !not_reached.is_empty();
    let mut count = |name: &str, add: &dyn Fn(&mut ModelCounts)| {
        let not_reached = knows_unreached.then_some(0);
        let new = || ModelCounts { name: name.into(), not_reached, ..ModelCounts::default() };
        add(models.entry(model_key(name)).or_insert_with(new));
    };
    failed.for_each(|name| count(name, &|model| model.failed += 1));
    skipped.for_each(|name| count(name, &|model| model.skipped += 1));
    for (name, more) in not_reached {
        count(name, &|model| model.not_reached = Some(model.not_reached.unwrap_or(0) + more));
    }
    models.into_values().collect()
}
