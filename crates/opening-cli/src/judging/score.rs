use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use opening_data::Rubric;
use opening_eval::{Evaluation, Printout};
use opening_judge::{JudgeOptions, JudgeSpec};

use super::hosted::HostedArgs;
use super::options::{AnswerArgs, OfficialArgs, PolicyArgs};
use super::results::ResultArgs;
use super::run::{KeepingArgs, ShardArgs};
use crate::local::LocalArgs;
use crate::progress::meter;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    answers: AnswerArgs,
    #[command(flatten)]
    policy: PolicyArgs,
    #[command(flatten)]
    results: ResultArgs,
    /// openai, openai:MODEL, or builtin for the built-in judge's signals
    #[arg(long, value_name = "SPEC", default_value = "openai")]
    judge: JudgeSpec,
    /// opening, interleavedeval or a JSON file [default: the benchmark's own]
    #[arg(long, value_name = "NAME_OR_FILE")]
    rubric: Option<PathBuf>,
    #[command(flatten)]
    official: OfficialArgs,
    /// Score the gold answers too, and give each model's difference from them
    #[arg(long)]
    with_gold: bool,
    /// The models, where Human is the gold answer [default: all in --outputs]
    #[arg(long, value_name = "A,B,C", value_delimiter = ',')]
    models: Vec<String>,
    /// Score only the first N answers, for a trial
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    #[command(flatten)]
    keeping: KeepingArgs,
    #[command(flatten)]
    shard: ShardArgs,
    #[command(flatten)]
    hosted: HostedArgs,
    #[command(flatten)]
    local: LocalArgs,
}

impl Args {
    pub fn run(self) -> Result<Printout> {
        let (benchmark, outputs) = self.answers.read()?;
        let inputs = [benchmark.path()].into_iter().chain(self.rubric.as_deref());
        let mut options = JudgeOptions::default();
        options.hosted = self.hosted.options_for(&self.judge)?;
        options.official = self.official.open()?;
        options.local = self.local.options();
        let done = Evaluation::new(&benchmark)
            .outputs(outputs)
            .models(self.models)
            .with_gold(self.with_gold)
            .retry_failed(self.hosted.retries_failed())
            .policy(self.policy.policy())
            .judge_named(self.judge)
            .judge_options(options)
            .resume_in(self.results.run_folder(inputs)?)
            .rubric(self.rubric.map(Rubric::load).transpose()?)
            .limit(self.limit)
            .shard(self.shard.shard)
            .replace(self.keeping.replace)
            .dry_run(self.hosted.is_dry_run())
            .on_progress(meter())
            .score()?;

        let mut printout = done.leaderboard();
        if done.write_scores(&self.results.out)? {
            printout.notes.push(format!("Scores: {}", self.results.out.display()));
        }
        Ok(printout)
    }
}
