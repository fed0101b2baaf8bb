use std::path::PathBuf;

use anyhow::Result;
use opening_eval::Printout;
use opening_eval::analysis::{Explained, explain};
use opening_metrics::Grouping;

use super::options::{FromArg, IntervalArgs, one_of};
use crate::inputs::read_benchmark;

#[derive(clap::Args)]
pub struct Args {
    /// Run folders, vote files and score files; they are pooled
    #[arg(required = true, value_name = "RUN")]
    files: Vec<PathBuf>,
    /// The model whose losses to explain
    #[arg(long, value_name = "NAME")]
    model: String,
    /// The groups among which to find its weakest
    #[arg(long, default_value = "task", value_parser = one_of(Grouping::ALL, Grouping::name))]
    by: Grouping,
    /// The benchmark, for the names of topics and tasks, or where ids are not MMSSDDD
    /// [default: the run's]
    #[arg(long, value_name = "FILE")]
    benchmark: Option<PathBuf>,
    #[command(flatten)]
    from: FromArg,
    #[command(flatten)]
    intervals: IntervalArgs,
}

impl Args {
    pub fn run(self) -> Result<Printout> {
        let mut results = Explained::default();
        self.files.iter().try_for_each(|path| results.add(path, self.from.decider))?;
        let benchmark = self.benchmark.map(read_benchmark).transpose()?;
        let bootstrap = &self.intervals.bootstrap()?;
        Ok(explain(results, &self.model, self.by, benchmark.as_ref(), bootstrap)?)
    }
}
