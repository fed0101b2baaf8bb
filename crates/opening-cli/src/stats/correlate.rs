use std::path::PathBuf;

use anyhow::Result;
use opening_eval::{Printout, analysis};
use opening_metrics::TieRule;
use opening_run::results::Loaded;

use super::options::{FromArg, one_of};

#[derive(clap::Args)]
pub struct Args {
    /// A vote file, a run folder or a score file
    first: PathBuf,
    /// Another, of either kind
    second: PathBuf,
    /// For votes, the win rate to rank by
    #[arg(long, default_value = "force_divided", value_parser = one_of(&TieRule::ALL, TieRule::name))]
    rule: TieRule,
    /// For scores, the criterion to rank by [default: the overall score]
    #[arg(long, value_name = "NAME")]
    criterion: Option<String>,
    #[command(flatten)]
    from: FromArg,
}

impl Args {
    pub fn run(self) -> Result<Printout> {
        let read = |path| Loaded::read(path, self.from.decider);
        let sets = [read(&self.first)?, read(&self.second)?];
        Ok(analysis::correlate(&sets, self.rule, self.criterion.as_deref())?)
    }
}
