use std::path::PathBuf;

use anyhow::Result;
use opening_eval::Printout;
use opening_eval::analysis::{Context, RankBy, RankOptions, rank};
use opening_metrics::{Control, TieRule};
use opening_run::results::LoadedVerdicts;

use super::options::{FromArg, IntervalArgs, SizeArgs, one_of};

#[derive(clap::Args)]
pub struct Args {
    /// Vote files or run folders, which are pooled
    #[arg(required = true, value_name = "VERDICTS")]
    files: Vec<PathBuf>,
    /// One view in detail: win rates per category, topic, task or opponent, the intervals under
    /// every tie rule, or how the ranking settles with size
    #[arg(long, value_parser = one_of(RankBy::ALL, RankBy::name))]
    by: Option<RankBy>,
    /// What a tie counts for in the win rate that is shown, and that gives the order
    #[arg(long, default_value = "force_divided", value_parser = one_of(&TieRule::ALL, TieRule::name))]
    rule: TieRule,
    /// Count each battle once, by the majority of its votes
    #[arg(long)]
    majority: bool,
    /// What to take out of the ratings; length and images need --outputs
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = one_of(Control::ALL, Control::name))]
    control: Vec<Control>,
    /// Models left out of the ratings' mean of 1000, so that the others keep their published scale
    #[arg(long, value_name = "A,B,C", value_delimiter = ',')]
    new_model: Vec<String>,
    #[command(flatten)]
    from: FromArg,
    #[command(flatten)]
    answers: SizeArgs,
    #[command(flatten)]
    intervals: IntervalArgs,
}

impl Args {
    pub fn run(self) -> Result<Printout> {
        let bootstrap = &self.intervals.bootstrap()?;
        let verdicts = LoadedVerdicts::pool(&self.files, self.from.decider)?;
        let (benchmark, outputs) = self.answers.read()?;
        let mut options = RankOptions::default();
        options.by = self.by;
        options.rule = Some(self.rule);
        options.majority = self.majority;
        options.controls = self.control;
        options.new_models = self.new_model;
        Ok(rank(verdicts, &options, Context::new(benchmark.as_ref(), outputs.as_ref()), bootstrap)?)
    }
}
