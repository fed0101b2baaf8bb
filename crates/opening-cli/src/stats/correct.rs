use std::path::PathBuf;

use anyhow::Result;
use opening_eval::{Printout, analysis};
use opening_metrics::TieRule;
use opening_run::results::LoadedVerdicts;

use super::options::{IntervalArgs, one_of};

#[derive(clap::Args)]
pub struct Args {
    /// People's votes on a random part of the judged battles
    human: PathBuf,
    /// The judge's verdicts on all battles
    judge: PathBuf,
    /// The win rate in the table; JSON has all four
    #[arg(long, default_value = "force_divided", value_parser = one_of(&TieRule::ALL, TieRule::name))]
    rule: TieRule,
    #[command(flatten)]
    intervals: IntervalArgs,
}

impl Args {
    pub fn run(self) -> Result<Printout> {
        let bootstrap = &self.intervals.bootstrap()?;
        let (people, judges) = LoadedVerdicts::read_people_and_judges(&self.human, &[self.judge])?;
        Ok(analysis::correct(&people, &judges[0], self.rule, bootstrap)?)
    }
}
