use std::path::PathBuf;

use anyhow::Result;
use opening_data::Rubric;
use opening_eval::Printout;
use opening_eval::analysis::{ScoresBy, scores};
use opening_metrics::scores::{Compat, ScoreOptions};
use opening_run::results::LoadedScores;

use crate::inputs::read_benchmark;
use crate::stats::{IntervalArgs, one_of};

#[derive(clap::Args)]
pub struct Args {
    /// Score files or scoring runs, which are pooled, and CSV tables of published scores
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Show each criterion with its count and interval, or each category, topic or task
    #[arg(long, value_parser = one_of(ScoresBy::ALL, ScoresBy::name))]
    by: Option<ScoresBy>,
    /// The benchmark, for the names of topics and tasks, or where ids are not MMSSDDD
    /// [default: the run's]
    #[arg(long, value_name = "FILE")]
    benchmark: Option<PathBuf>,
    /// Check scores against this rubric: opening, interleavedeval or a JSON file
    #[arg(long, value_name = "NAME_OR_FILE")]
    rubric: Option<PathBuf>,
    /// Count as OpenING's summary script does: repeated rows count, and means are rounded on the
    /// way
    #[arg(long, value_parser = one_of(&[Compat::Reference], |_| "reference"))]
    compat: Option<Compat>,
    #[command(flatten)]
    intervals: IntervalArgs,
}

impl Args {
    pub fn run(self) -> Result<Printout> {
        let rubric = self.rubric.map(Rubric::load).transpose()?;
        let loaded = LoadedScores::pool_with_published(&self.files, rubric.as_ref())?;
        let benchmark = self.benchmark.map(read_benchmark).transpose()?;
        let mut options = ScoreOptions::default();
        options.benchmark = benchmark.as_ref();
        options.rubric = rubric.as_ref();
        options.compat = self.compat;
        Ok(scores(loaded, self.by, &options, &self.intervals.bootstrap()?)?)
    }
}
