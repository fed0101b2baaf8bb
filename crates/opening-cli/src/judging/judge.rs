use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use opening_data::{PairSet, read_battles, write_json};
use opening_eval::files::{is_same_path, refuse_overwrite};
use opening_eval::{Evaluation, Printout};

use super::options::{JudgeArgs, PolicyArgs};
use super::results::ResultArgs;
use super::run::{KeepingArgs, ShardArgs};

use crate::inputs::{allows_outside, open_outputs, read_benchmark};
use crate::progress::meter;

#[derive(clap::Args)]
pub struct Args {
    /// The questions, as CSV, JSON or JSON Lines
    #[arg(long, value_name = "FILE", required_unless_present = "pairs")]
    benchmark: Option<PathBuf>,
    /// The folder with each model's answers, as a folder or a file
    #[arg(long, value_name = "DIR", required_unless_present = "pairs")]
    outputs: Option<PathBuf>,
    /// The battles; a file of verdicts serves too
    #[arg(long, value_name = "FILE", required_unless_present = "pairs")]
    battles: Option<PathBuf>,
    /// Records that each hold an input and two answers, in place of the three flags above
    #[arg(long, value_name = "FILE", conflicts_with_all = ["benchmark", "outputs", "battles"])]
    pairs: Option<PathBuf>,
    /// Write the people's votes that --pairs holds to this file
    #[arg(long, value_name = "FILE", requires = "pairs", conflicts_with = "battles")]
    votes: Option<PathBuf>,
    #[command(flatten)]
    policy: PolicyArgs,
    #[command(flatten)]
    results: ResultArgs,
    /// Judge only the first N battles, for a trial
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    #[command(flatten)]
    keeping: KeepingArgs,
    #[command(flatten)]
    shard: ShardArgs,
    #[command(flatten)]
    judge: JudgeArgs,
}

impl Args {
    pub fn run(self) -> Result<Printout> {
        match (&self.pairs, &self.benchmark, &self.outputs, &self.battles) {
            (Some(pairs), ..) => self.judge_pairs(pairs),
            (None, Some(benchmark), Some(outputs), Some(file)) => {
                let (benchmark, outputs) = (read_benchmark(benchmark)?, open_outputs(outputs)?);
                let battles = read_battles(file)?;
                ensure!(!battles.is_empty(), "{}: holds no battles", file.display());
                let evaluation = Evaluation::new(&benchmark).outputs(outputs).battles(battles);
                self.judge(evaluation, &[benchmark.path(), file])
            }
            _ => bail!("give --pairs, or --benchmark with --outputs and --battles"),
        }
    }

    fn judge_pairs(&self, file: &Path) -> Result<Printout> {
        let pairs = PairSet::read(file)?.allowing_outside(allows_outside());
        let mut kept = vec![file];
        if let Some(votes) = &self.votes {
            ensure!(!pairs.votes.is_empty(), "{}: holds no votes", file.display());
            ensure!(!is_same_path(votes, &self.results.out), "--out and --votes are one file");
            refuse_overwrite(votes, [file, &self.results.out])?;
            write_json(votes, &pairs.votes)?;
            kept.push(votes);
        }
        let mut printout = self.judge(Evaluation::of_pairs(&pairs), &kept)?;
        printout.notes.extend(self.votes.iter().map(|file| format!("Votes: {}", file.display())));
        Ok(printout)
    }

    fn judge(&self, evaluation: Evaluation<'_>, inputs: &[&Path]) -> Result<Printout> {
        let evaluation = evaluation
            .policy(self.policy.policy())
            .limit(self.limit)
            .resume_in(self.results.run_folder(inputs.iter().copied())?)
            .shard(self.shard.shard)
            .replace(self.keeping.replace)
            .on_progress(meter());
        let done = self.judge.set_on(evaluation)?.run()?;
        let mut printout = done.work();
        if done.write_verdicts(&self.results.out)? {
            printout.notes.push(format!("Verdicts: {}", self.results.out.display()));
        }
        Ok(printout)
    }
}
