use std::path::PathBuf;

use anyhow::Result;
use opening_eval::{Printout, analysis};
use opening_run::results::LoadedVerdicts;

use super::options::{FromArg, IntervalArgs};

#[derive(clap::Args)]
pub struct Args {
    /// The verdicts taken as right, usually people's
    reference: PathBuf,
    /// The verdicts under test
    candidate: PathBuf,
    /// Models that the judge did not see in training
    #[arg(long, value_name = "A,B,C", value_delimiter = ',')]
    unseen: Vec<String>,
    #[command(flatten)]
    from: FromArg,
    #[command(flatten)]
    intervals: IntervalArgs,
}

impl Args {
    pub fn run(self) -> Result<Printout> {
        let bootstrap = &self.intervals.bootstrap()?;
        let [reference, candidate] =
            LoadedVerdicts::read_two([&self.reference, &self.candidate], self.from.decider)?;
        Ok(analysis::agree(&reference, &candidate, &self.unseen, bootstrap)?)
    }
}
