use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use opening_data::read_battles;
use opening_metrics::Dissent;
use opening_run::{Answers, BattleSummary};
use serde::Serialize;

use super::keeping::KeepingArgs;
use super::options::{AnswerArgs, JudgeArgs};
use super::results::ResultArgs;
use super::shard::ShardArgs;
use super::summary;
use crate::output::Output;
use crate::progress::meter;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    answers: AnswerArgs,
    /// The battles; a file of verdicts serves too
    #[arg(long, value_name = "FILE")]
    battles: PathBuf,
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

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    summary: &'a BattleSummary,
    #[serde(skip_serializing_if = "Dissent::is_empty")]
    dissent: Dissent,
}

impl Args {
    pub fn run(self) -> Result<Output> {
        let (benchmark, outputs, policy) = self.answers.read()?;
        let answers = Answers::new(&benchmark, &outputs).with_policy(policy);
        let battles = read_battles(&self.battles)?;
        ensure!(!battles.is_empty(), "{}: holds no battles", self.battles.display());
        let folder = self.results.run_folder([benchmark.path(), &self.battles])?;
        let run = self.judge.hosted.open_run(&folder, &self.shard)?;
        let run = run.with_limit(self.limit).with_replacing(self.keeping.replace);
        let (judge, ledger) = self.judge.load()?;
        let judged = run.judge(&judge, &answers, &battles, &meter())?;
        if run.is_rehearsal() {
            return summary::rehearsed_battles(&judged.summary, &ledger);
        }

        let dissent = Dissent::of(&judged.verdicts);
        let mut output = Output::new(&Json { summary: &judged.summary, dissent }, [])?;
        output.notes.extend(dissent.notes());
        summary::describe(&judged, &run, &ledger, &mut output);
        if judged.decided_any() || !self.results.out.exists() {
            self.results.write("Verdicts", &judged.verdicts, &mut output)?;
        }
        Ok(output)
    }
}
