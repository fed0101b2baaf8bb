use std::path::PathBuf;

use anyhow::Result;
use opening_eval::{Printout, analysis};
use opening_metrics::TieRule;
use opening_run::results::Loaded;

use super::options::{FromArg, IntervalArgs, one_of};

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
        Ok(analysis::compare(results, self.rule, self.criterion.as_deref(), bootstrap)?)
    }
}
