use std::path::PathBuf;

use anyhow::Result;
use opening_run::{Answers, BattleSummary, Plan, Schedule};
use serde::Serialize;

use super::keeping::KeepingArgs;
use super::options::{AnswerArgs, JudgeArgs};
use super::shard::ShardArgs;
use super::summary;
use crate::output::Output;
use crate::pairing::PairingArgs;
use crate::progress::meter;
use crate::stats::Ranking;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    answers: AnswerArgs,
    /// The folder for the battles, the verdicts and the store that lets the work resume
    #[arg(long, value_name = "DIR")]
    run: PathBuf,
    /// The models, where Human is the gold answer [default: all that have a folder]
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

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    ranking: &'a Ranking,
    plan: &'a Schedule,
    run: &'a BattleSummary,
}

impl Args {
    pub fn run(self) -> Result<Output> {
        let (benchmark, outputs, policy) = self.answers.read()?;
        let answers = Answers::new(&benchmark, &outputs).with_policy(policy);
        let mut plan = Plan::default();
        (plan.models, plan.pairing, plan.seed) =
            (self.models, self.pairing.pairing(), self.pairing.seed);
        let mut schedule = plan.schedule(&answers)?;

        let run = self.judge.hosted.open_run(&self.run, &self.shard)?;
        let run = run.with_limit(self.pairing.limit).with_replacing(self.keeping.replace);
        let (judge, ledger) = self.judge.load()?;
        let judged = run.judge_schedule(&judge, &answers, &mut schedule, &meter())?;
        if run.is_rehearsal() {
            return summary::rehearsed_battles(&judged.summary, &ledger);
        }

        let ranking = Ranking::of_run(&judged.verdicts, &judged.summary.judge.name, plan.seed)?;
        let json = Json { ranking: &ranking, plan: &schedule, run: &judged.summary };
        let mut output = Output::new(&json, [])?;
        ranking.describe(&mut output);
        summary::describe(&judged, &run, &ledger, &mut output);
        output.note_count(schedule.unanswered_instances, "Instances that too few models answered");
        for folder in outputs.ignored_folders() {
            output.notes.push(format!("Ignored, as not named MODEL_output: {}", folder.display()));
        }
        let folder = judged.saved.folder(run.folder());
        output.notes.push(format!("Verdicts: {}", folder.verdicts().display()));
        let has_news = judged.decided_any() || folder == run.folder();
        if !self.no_report && run.shard().is_none() && has_news {
            // The leaderboard is printed even where its report cannot be written.
            match opening_web::write_run_report(folder, &benchmark, &outputs, &meter()) {
                Ok(page) => output.notes.push(format!("Report: {}", page.display())),
                Err(error) => _ = output.failure.get_or_insert(format!("no report: {error}")),
            }
        }
        Ok(output)
    }
}
