use std::path::PathBuf;

use anyhow::Result;
use opening_eval::{Printout, analysis};
use opening_metrics::{Grouping, RegressionOptions, TieRule};
use opening_run::results::Loaded;

use super::options::{FromArg, IntervalArgs, one_of};
use crate::inputs::read_benchmark;

#[derive(clap::Args)]
pub struct Args {
    /// Vote files and run folders, or score files; they are pooled
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// For votes, the win rate to compare
    #[arg(long, default_value = "force_divided", value_parser = one_of(&TieRule::ALL, TieRule::name))]
    rule: TieRule,
    /// For scores, the criterion to compare [default: the overall score]
    #[arg(long, value_name = "NAME")]
    criterion: Option<String>,
    /// Hold one candidate against this model, in place of testing all pairs
    #[arg(long, value_name = "MODEL", requires = "candidate")]
    baseline: Option<String>,
    /// The model to hold against the baseline
    #[arg(long, value_name = "MODEL", requires = "baseline")]
    candidate: Option<String>,
    /// Test the candidate in each such group too [default: task, with --fail-on-regression]
    #[arg(long, requires = "baseline", value_parser = one_of(Grouping::ALL, Grouping::name))]
    by: Option<Grouping>,
    /// Exit with status 3 where the candidate is shown to be worse, overall or in a group
    #[arg(long, requires = "baseline")]
    fail_on_regression: bool,
    /// The benchmark, for the names of topics and tasks, or where ids are not MMSSDDD
    /// [default: the run's]
    #[arg(long, value_name = "FILE", requires = "baseline")]
    benchmark: Option<PathBuf>,
    #[command(flatten)]
    from: FromArg,
    #[command(flatten)]
    intervals: IntervalArgs,
}

impl Args {
    pub fn run(self) -> Result<Printout> {
        let bootstrap = &self.intervals.bootstrap()?;
        let results = self.files.iter().map(|path| Loaded::read(path, self.from.decider));
        let results = results.collect::<Result<_, _>>()?;
        let criterion = self.criterion.as_deref();
        let Some((baseline, candidate)) = self.baseline.zip(self.candidate) else {
            return Ok(analysis::compare(results, self.rule, criterion, bootstrap)?);
        };
        let benchmark = self.benchmark.map(read_benchmark).transpose()?;
        let mut options = RegressionOptions::new(&baseline, &candidate);
        options.by = self.by.or(self.fail_on_regression.then_some(Grouping::Task));
        options.benchmark = benchmark.as_ref();
        options.rule = self.rule;
        options.criterion = criterion;
        let mut printout = analysis::regression(results, &options, bootstrap)?;
        printout.regression = printout.regression.filter(|_| self.fail_on_regression);
        Ok(printout)
    }
}
