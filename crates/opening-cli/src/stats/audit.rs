use std::path::PathBuf;

use anyhow::Result;
use opening_eval::{Printout, analysis};
use opening_run::results::LoadedVerdicts;

use super::options::{IntervalArgs, SizeArgs};

#[derive(clap::Args)]
pub struct Args {
    /// People's votes
    human: PathBuf,
    /// Each judge's verdicts
    #[arg(required = true, value_name = "JUDGE")]
    judges: Vec<PathBuf>,
    #[command(flatten)]
    answers: SizeArgs,
    #[command(flatten)]
    intervals: IntervalArgs,
}

impl Args {
    pub fn run(self) -> Result<Printout> {
        let bootstrap = &self.intervals.bootstrap()?;
        let (people, judges) = LoadedVerdicts::read_people_and_judges(&self.human, &self.judges)?;
        let (benchmark, outputs) = self.answers.read()?;
        let context = analysis::Context::new(benchmark.as_ref(), outputs.as_ref());
        Ok(analysis::audit(&people, &judges, context, bootstrap)?)
    }
}
