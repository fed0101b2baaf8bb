use std::path::PathBuf;

use anyhow::Result;
use opening_eval::{Evaluation, Printout};

use super::options::{AnswerArgs, JudgeArgs, PolicyArgs};
use super::run::{KeepingArgs, ShardArgs};
use crate::pairing::PairingArgs;
use crate::progress::meter;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    answers: AnswerArgs,
    #[command(flatten)]
    policy: PolicyArgs,
    /// The folder for the battles, the verdicts and the store that lets the work resume
    #[arg(long, value_name = "DIR")]
    run: PathBuf,
    /// The models, where Human is the gold answer [default: all in --outputs]
    #[arg(long, value_name = "A,B,C", value_delimiter = ',')]
    models: Vec<String>,
    /// Do not write the HTML report into the run's folder
    #[arg(long)]
    no_report: bool,
    #[command(flatten)]
    keeping: KeepingArgs,
    #[command(flatten)]
    shard: ShardArgs,
    #[command(flatten)]
    pairing: PairingArgs,
    #[command(flatten)]
    judge: JudgeArgs,
}

impl Args {
    pub fn run(self) -> Result<Printout> {
        let (benchmark, outputs) = self.answers.read()?;
        let evaluation = Evaluation::new(&benchmark)
            .outputs(outputs)
            .models(self.models)
            .policy(self.policy.policy())
            .pairing(self.pairing.pairing())
            .seed(self.pairing.seed)
            .limit(self.pairing.limit)
            .resume_in(&self.run)
            .shard(self.shard.shard)
            .replace(self.keeping.replace)
            .on_progress(meter());
        let done = self.judge.set_on(evaluation)?.run()?;

        let mut printout = done.leaderboard();
        if !self.no_report {
            // The leaderboard is printed even where its report cannot be written.
            match done.write_run_report(&meter()) {
                Ok(page) => {
                    printout.notes.extend(page.map(|page| format!("Report: {}", page.display())))
                }
                Err(error) => _ = printout.failure.get_or_insert(format!("no report: {error}")),
            }
        }
        Ok(printout)
    }
}
