//! The scores of an evaluation, and what is made from them.

use std::path::Path;

use opening_data::{Benchmark, Outputs, Rubric, Score, write_json};
use opening_display::Printout;
use opening_metrics::Bootstrap;
use opening_metrics::scores::{ScoreOptions, ScoreSummary, summarise};
use opening_run::results::{LoadedScores, RunCounts};
use opening_run::{AnswerSummary, RunFolder, Scored};
use serde::Serialize;

use super::answers::note_unused;
use crate::analysis::beside_published::BesidePublished;
use crate::work::notes::note_saved;
use crate::work::{RunContext, answers};
use crate::{Error, Result, analysis};

/// What [`Evaluation::score`](super::Evaluation::score) gives. It displays as its
/// [`leaderboard`](Self::leaderboard).
#[derive(Clone, Debug)]
pub struct EvaluatedScores {
    pub(super) benchmark: Benchmark,
    pub(super) outputs: Outputs,
    pub(super) rubric: Option<Rubric>,
    pub(super) seed: u64,
    pub(super) with_gold: bool,
    pub(super) scored: Scored,
    pub(super) context: RunContext,
    /// The result of a dry run, which stands in for the leaderboard.
    pub(super) left_to_do: Option<Printout>,
}

impl EvaluatedScores {
    /// The scores, question by question.
    pub fn scores(&self) -> &[Score] {
        &self.scored.scores
    }

    /// What became of every answer, failures included.
    pub fn summary(&self) -> &AnswerSummary {
        &self.scored.summary
    }

    /// The same result, if every answer that should have scores has them.
    ///
    /// # Errors
    ///
    /// [`Error::Incomplete`] says how many have none, and why the work stopped if it did.
    pub fn complete(self) -> Result<Self> {
        let mut account = Printout::new(&(), []);
        self.describe_work(&mut account);
        account.failure.map_or(Ok(self), |failure| Err(Error::Incomplete(failure)))
    }

    /// The benchmark and the rubric, as [`analysis::scores()`] takes them.
    pub fn options(&self) -> ScoreOptions<'_> {
        let mut options = ScoreOptions::default();
        options.benchmark = Some(&self.benchmark);
        options.rubric = self.rubric.as_ref();
        options
    }

    /// Each model's mean scores, with intervals.
    ///
    /// # Errors
    ///
    /// Fails where the scores cannot be averaged together.
    pub fn means(&self) -> Result<ScoreSummary> {
        Ok(summarise(self.scores(), &self.options(), &Bootstrap::new(self.seed))?)
    }

    /// The means and the account of the work, as `opening score` prints them.
    pub fn leaderboard(&self) -> Printout {
        #[derive(Serialize)]
        struct Json<'a> {
            #[serde(flatten)]
            means: Option<&'a ScoreSummary>,
            #[serde(skip_serializing_if = "Option::is_none")]
            beside_published: Option<&'a BesidePublished>,
            run: &'a AnswerSummary,
        }
        if let Some(left_to_do) = &self.left_to_do {
            return left_to_do.clone();
        }
        let means = self.means();
        let is_beside_published = self.with_gold || BesidePublished::is_called_for(self.scores());
        // It fails only where the means do, which is reported below.
        let against_gold = is_beside_published
            .then(|| BesidePublished::of(self.scores(), &Bootstrap::new(self.seed)).ok()?)
            .flatten();
        let json = Json {
            means: means.as_ref().ok(),
            beside_published: against_gold.as_ref(),
            run: self.summary(),
        };
        let mut printout = Printout::new(&json, []);
        if let Some(means) = json.means.filter(|_| !self.scores().is_empty()) {
            analysis::scores::describe(means, None, Some(&self.benchmark), &mut printout);
        }
        if let Some(comparison) = &against_gold {
            comparison.describe(&mut printout);
        }
        self.describe_work(&mut printout);
        if let Err(error) = means {
            printout.failure = Some(format!("no means: {error}"));
        }
        printout
    }

    fn describe_work(&self, printout: &mut Printout) {
        let Scored { summary, saved, .. } = &self.scored;
        let details = saved.folder(&self.context.folder).score_summary();
        answers::describe(summary, &self.context, &details, printout);
        printout.note_count(summary.beyond_limit, "Answers left out by --limit");
        note_saved(saved, &self.context.folder, "scores", printout);
        note_unused(&self.benchmark, &self.outputs, printout);
    }

    /// The scores with the counts of what failed, for the [`analysis`] functions.
    pub fn loaded(&self) -> LoadedScores {
        let folder = self.scored.saved.folder(&self.context.folder);
        let mut counts = RunCounts::of_answers(folder, self.summary());
        counts.lone_shard = self.context.lone_shard();
        let mut loaded = LoadedScores::default();
        loaded.source = self.summary().workers.iter().map(|worker| worker.name.as_str()).collect();
        loaded.scores = self.scores().to_vec();
        loaded.omissions.runs.push(counts);
        loaded.tasks = Some(self.benchmark.clone());
        loaded
    }

    /// The folder that holds these scores. `None` without a run's folder, and in a dry run.
    pub fn folder(&self) -> Option<&RunFolder> {
        let is_saved = self.context.has_folder() && self.left_to_do.is_none();
        is_saved.then(|| self.scored.saved.folder(&self.context.folder))
    }

    /// Writes the scores to a file, and returns whether it did. It writes nothing in a dry run or
    /// where there is no score, which must not wipe an earlier file.
    ///
    /// # Errors
    ///
    /// Fails where the file cannot be written.
    pub fn write_scores(&self, file: impl AsRef<Path>) -> Result<bool> {
        if self.left_to_do.is_some() || self.scores().is_empty() {
            return Ok(false);
        }
        write_json(file, &self.scores())?;
        Ok(true)
    }

    /// Writes the HTML report, and returns the page to open.
    ///
    /// # Errors
    ///
    /// Fails in a dry run, and where `folder` is neither new, empty nor an earlier report.
    #[cfg(feature = "report")]
    pub fn write_report(&self, folder: impl AsRef<Path>) -> Result<std::path::PathBuf> {
        crate::error::ensure!(self.left_to_do.is_none(), "a dry run has no report");
        let mut report = opening_web::Report::default();
        report.benchmark = Some(&self.benchmark);
        report.outputs = Some(&self.outputs);
        report.bootstrap = Some(Bootstrap::new(self.seed));
        match self.folder() {
            Some(run) => report.add_run(run)?,
            None => report.add_scored(self.loaded(), self.summary()),
        }
        Ok(report.write(folder, &|_| {})?)
    }
}

impl std::fmt::Display for EvaluatedScores {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.leaderboard().fmt(f)
    }
}
