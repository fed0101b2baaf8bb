//! The report: a folder that opens from disk, with every table and chart as a file of its own.
//!
//! Every figure comes from `opening-metrics`. The same input gives the same files.

mod browser;
mod charts;
mod folder;
mod page;
mod paths;
mod sections;
mod sources;
mod tables;

use std::path::{Path, PathBuf};

use opening_data::{Benchmark, OnProgress, Outputs, PublishedScores, Roster};
use opening_exam::ExamResults;
use opening_metrics::Bootstrap;
use opening_run::RunFolder;
use opening_run::results::{LoadedScores, Omissions};

use self::folder::Folder;
use self::sources::{Judge, RunRecord};
use crate::{Error, Result};

/// What a report is made from. Add verdicts or scores, then [`write`](Self::write) it.
///
/// Each verdict file is a judge of its own. The judges are audited against the votes of a run
/// where there are any, and otherwise against the first one added.
///
/// The [crate](crate)'s documentation has an example.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report<'a> {
    /// For the names of topics and tasks, and the inputs and gold answers of battles.
    pub benchmark: Option<&'a Benchmark>,
    /// For the answers of battles, and the judges' bias to length. It needs `benchmark`.
    pub outputs: Option<&'a Outputs>,
    /// For the models' families.
    pub roster: Option<&'a Roster>,
    /// How intervals are drawn. By default from the seed of the first run's plan, or else from 0.
    pub bootstrap: Option<Bootstrap>,
    /// Leaves the battles' images out, for a small folder that is quickly written.
    pub no_images: bool,
    /// Models in the order of their training, for their curve and the change at each step.
    pub checkpoints: Vec<String>,
    judges: Vec<Judge>,
    runs: Vec<RunRecord>,
    scores: Vec<(PathBuf, LoadedScores)>,
    published: PublishedScores,
    exams: Vec<ExamResults>,
    /// By the name of each source, those with no result at all included.
    omissions: Vec<(String, Omissions)>,
}

impl Report<'_> {
    /// Writes the report, and returns the page to open.
    ///
    /// `folder` must be new, empty or an earlier report, whose images are then used again.
    ///
    /// # Errors
    ///
    /// Fails where there is nothing to report, the folder holds something else, or a file cannot be
    /// written.
    pub fn write(&self, folder: impl AsRef<Path>, progress: OnProgress<'_>) -> Result<PathBuf> {
        if !self.has_evaluation() && self.exams.is_empty() {
            return Err(Error::Invalid("a report needs verdicts, a run or scores".into()));
        }
        sections::check_checkpoints(self)?;
        let folder = Folder::claim(folder.as_ref())?;
        let mut sections = sections::figures(self, &folder)?;
        sections.extend(browser::write(self, &folder, progress)?);
        if self.has_evaluation() {
            sections.extend(sections::records(self, &folder)?);
        }
        let page = page::write(self, &sections, &folder)?;
        folder.remove_stale()?;
        Ok(page)
    }

    fn has_evaluation(&self) -> bool {
        let has_scores = !self.scores.is_empty() || !self.published.rows.is_empty();
        !self.judges.is_empty() || !self.runs.is_empty() || has_scores
    }

    fn bootstrap(&self) -> Bootstrap {
        let planned = self.runs.iter().find_map(RunRecord::seed);
        self.bootstrap.unwrap_or_else(|| Bootstrap::new(planned.unwrap_or(0)))
    }
}

/// Writes the report of a run to `report/` in its folder, and returns the page to open. The run
/// may be open, in this process or another.
///
/// # Errors
///
/// Fails where the run's results cannot be read, and as [`Report::write`] does.
pub fn write_run_report(
    run_folder: impl AsRef<Path>,
    benchmark: &Benchmark,
    outputs: &Outputs,
    progress: OnProgress<'_>,
) -> Result<PathBuf> {
    let mut report =
        Report { benchmark: Some(benchmark), outputs: Some(outputs), ..Report::default() };
    report.add_run(&run_folder)?;
    report.write(RunFolder::new(run_folder.as_ref()).report(), progress)
}
