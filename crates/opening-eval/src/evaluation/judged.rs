//! The verdicts of an evaluation, and what is made from them.

use std::path::Path;
#[cfg(feature = "report")]
use std::path::PathBuf;

use opening_data::{Benchmark, Outputs, Verdict, write_json};
use opening_display::Printout;
use opening_metrics::Dissent;
use opening_run::results::{LoadedVerdicts, RunCounts};
use opening_run::{BattleSummary, Judged, RunFolder, Schedule};
use serde::Serialize;

use super::answers::note_unused;
use crate::analysis::{Context, Ranking};
use crate::work::{RunContext, battles};
use crate::{Error, Result};

/// What [`Evaluation::run`](super::Evaluation::run) gives. It displays as its
/// [`leaderboard`](Self::leaderboard).
#[derive(Clone, Debug)]
pub struct Evaluated {
    pub(super) benchmark: Benchmark,
    pub(super) outputs: Outputs,
    /// `None` where the battles were given.
    pub(super) schedule: Option<Schedule>,
    pub(super) seed: u64,
    pub(super) judged: Judged,
    pub(super) context: RunContext,
    /// The result of a dry run, which stands in for every printout.
    pub(super) left_to_do: Option<Printout>,
}

impl Evaluated {
    fn judge_name(&self) -> String {
        self.summary().judge.name_for(&self.summary().cost.results)
    }

    /// The verdicts, in the order of their battles.
    pub fn verdicts(&self) -> &[Verdict] {
        &self.judged.verdicts
    }

    /// What became of every battle, failures included.
    pub fn summary(&self) -> &BattleSummary {
        &self.judged.summary
    }

    /// The same result, if every battle that should have a verdict has one.
    ///
    /// # Errors
    ///
    /// [`Error::Incomplete`] says how many have none, and why the work stopped if it did.
    pub fn complete(self) -> Result<Self> {
        self.work().failure.map_or(Ok(self), |failure| Err(Error::Incomplete(failure)))
    }

    /// The figures of the leaderboard.
    ///
    /// # Errors
    ///
    /// Fails where the ratings cannot be fitted.
    pub fn ranking(&self) -> Result<Ranking> {
        Ranking::of_run(self.verdicts(), &self.judge_name(), self.seed)
    }

    /// The leaderboard and the account of the work, as `opening eval` prints them.
    pub fn leaderboard(&self) -> Printout {
        #[derive(Serialize)]
        struct Json<'a> {
            #[serde(flatten)]
            ranking: &'a Ranking,
            plan: &'a Option<Schedule>,
            run: &'a BattleSummary,
        }
        if let Some(left_to_do) = &self.left_to_do {
            return left_to_do.clone();
        }
        let ranking = match self.ranking() {
            Ok(ranking) => ranking,
            Err(error) => {
                let mut printout = self.work();
                printout.failure = Some(format!("no leaderboard: {error}"));
                return printout;
            }
        };
        let json = Json { ranking: &ranking, plan: &self.schedule, run: self.summary() };
        let mut printout = Printout::new(&json, []);
        ranking.describe(&mut printout);
        battles::describe(&self.judged, &self.context, &mut printout);
        let unanswered = self.schedule.as_ref().map_or(0, |plan| plan.unanswered_instances);
        printout.note_count(unanswered, "Instances that too few models answered");
        note_unused(&self.benchmark, &self.outputs, &mut printout);
        if let Some(folder) = self.folder() {
            printout.notes.push(format!("Verdicts: {}", folder.verdicts().display()));
        }
        printout
    }

    /// The account of the work alone, as `opening judge` prints it.
    pub fn work(&self) -> Printout {
        #[derive(Serialize)]
        struct Json<'a> {
            #[serde(flatten)]
            summary: &'a BattleSummary,
            #[serde(skip_serializing_if = "Dissent::is_empty")]
            dissent: Dissent,
        }
        if let Some(left_to_do) = &self.left_to_do {
            return left_to_do.clone();
        }
        let dissent = Dissent::of(self.verdicts());
        let mut printout = Printout::new(&Json { summary: self.summary(), dissent }, []);
        printout.notes.extend(dissent.notes());
        battles::describe(&self.judged, &self.context, &mut printout);
        note_unused(&self.benchmark, &self.outputs, &mut printout);
        printout
    }

    /// The verdicts with the counts of what failed, for the [`analysis`](crate::analysis)
    /// functions.
    pub fn loaded(&self) -> LoadedVerdicts {
        let folder = self.judged.saved.folder(&self.context.folder);
        let mut counts = RunCounts::of_battles(folder, self.summary());
        counts.lone_shard = self.context.lone_shard();
        let mut loaded = LoadedVerdicts::default();
        loaded.source = self.judge_name();
        loaded.verdicts = self.verdicts().to_vec();
        loaded.omissions.runs.push(counts);
        loaded.tasks = Some(self.benchmark.clone());
        loaded
    }

    /// The questions and the answers, for the [`analysis`](crate::analysis) functions.
    pub fn context(&self) -> Context<'_> {
        Context::new(Some(&self.benchmark), Some(&self.outputs))
    }

    /// The folder that holds these verdicts. `None` without a run's folder, and in a dry run.
    pub fn folder(&self) -> Option<&RunFolder> {
        let is_saved = self.context.has_folder() && self.left_to_do.is_none();
        is_saved.then(|| self.judged.saved.folder(&self.context.folder))
    }

    /// Writes the verdicts to a file, and returns whether it did. A dry run writes none, and an
    /// evaluation in which the judge decided nothing does not replace an earlier file.
    ///
    /// # Errors
    ///
    /// Fails where the file cannot be written.
    pub fn write_verdicts(&self, file: impl AsRef<Path>) -> Result<bool> {
        let would_lose_some = !self.judged.decided_any() && file.as_ref().exists();
        if self.left_to_do.is_some() || self.verdicts().is_empty() || would_lose_some {
            return Ok(false);
        }
        write_json(file, &self.verdicts())?;
        Ok(true)
    }
}

#[cfg(feature = "report")]
impl Evaluated {
    /// Writes the HTML report, and returns the page to open.
    ///
    /// # Errors
    ///
    /// Fails in a dry run, and where `folder` is neither new, empty nor an earlier report.
    pub fn write_report(&self, folder: impl AsRef<Path>) -> Result<PathBuf> {
        crate::error::ensure!(self.left_to_do.is_none(), "a dry run has no report");
        Ok(self.report()?.write(folder, &|_| {})?)
    }

    /// Writes the report into the run's folder, as `opening eval` does. It writes none where there
    /// is no such folder, for a shard, or where nothing was decided and the run keeps its results.
    ///
    /// # Errors
    ///
    /// Fails where the report cannot be written.
    pub fn write_run_report(
        &self,
        progress: opening_display::OnProgress<'_>,
    ) -> Result<Option<PathBuf>> {
        let has_news =
            |folder: &&RunFolder| self.judged.decided_any() || **folder == self.context.folder;
        match self.folder().filter(has_news) {
            Some(folder) if self.context.shard.is_none() => {
                Ok(Some(self.report()?.write(folder.report(), progress)?))
            }
            _ => Ok(None),
        }
    }

    fn report(&self) -> Result<opening_web::Report<'_>> {
        let mut report = opening_web::Report::default();
        report.benchmark = Some(&self.benchmark);
        report.outputs = Some(&self.outputs);
        report.bootstrap = Some(opening_metrics::Bootstrap::new(self.seed));
        self.add_to(&mut report)?;
        Ok(report)
    }

    /// Adds these verdicts to a report, as one of its judges.
    ///
    /// # Errors
    ///
    /// Fails where the run's folder cannot be read.
    pub fn add_to(&self, report: &mut opening_web::Report<'_>) -> Result<()> {
        match self.folder() {
            Some(folder) => report.add_run(folder)?,
            None => report.add_judged(self.loaded(), self.summary(), self.schedule.as_ref()),
        }
        Ok(())
    }
}

impl std::fmt::Display for Evaluated {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.leaderboard().fmt(f)
    }
}
