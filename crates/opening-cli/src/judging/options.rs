//! The flags that `judge` and `eval` share.

use std::path::PathBuf;

use anyhow::Result;
use opening_data::{Benchmark, Outputs};
use opening_eval::Evaluation;
use opening_eval::exam::Exam;
use opening_judge::hosted::HostedOptions;
use opening_judge::{Judge, JudgeOptions, JudgeSpec, Official, Only, Prompt};
use opening_run::{OnMissing, Policy};

use super::hosted::HostedArgs;
use crate::inputs::{open_outputs, read_benchmark};
use crate::local::LocalArgs;

#[derive(clap::Args)]
pub struct AnswerArgs {
    /// The questions, as CSV, JSON or JSON Lines
    #[arg(long, value_name = "FILE")]
    benchmark: PathBuf,
    /// The folder with each model's answers, as a folder or a file
    #[arg(long, value_name = "DIR")]
    outputs: PathBuf,
}

impl AnswerArgs {
    pub fn read(&self) -> Result<(Benchmark, Outputs)> {
        Ok((read_benchmark(&self.benchmark)?, open_outputs(&self.outputs)?))
    }
}

#[derive(clap::Args)]
pub struct PolicyArgs {
    /// Where a model has no answer: skip, forfeit or judge (as an empty answer)
    #[arg(long, value_name = "POLICY", default_value_t = Policy::default().missing_answer)]
    missing_answer: OnMissing,
    /// Where an image is not on disk: skip, forfeit or judge (what is there)
    #[arg(long, value_name = "POLICY", default_value_t = Policy::default().missing_image)]
    missing_image: OnMissing,
}

impl PolicyArgs {
    pub fn policy(&self) -> Policy {
        Policy::new(self.missing_answer, self.missing_image)
    }
}

#[derive(clap::Args)]
pub struct OfficialArgs {
    /// Send what the authors' scripts send, with the wording in this clone of their repository
    #[arg(long, value_name = "DIR")]
    #[arg(conflicts_with_all = ["temperature", "max_image_side", "image_detail"])]
    official: Option<PathBuf>,
}

impl OfficialArgs {
    pub fn open(&self) -> Result<Option<Official>> {
        Ok(self.official.as_ref().map(Official::open).transpose()?)
    }
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Orders {
    One,
    Both,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Judge")]
pub struct JudgeArgs {
    /// builtin, builtin:1, intjudge, local:HUB_ID_OR_FOLDER, local:FILE.safetensors, openai,
    /// openai:MODEL, random:SEED, panel:A,B,C, cascade:CHEAP,COSTLY or scores:SCORER
    #[arg(long, value_name = "SPEC", default_value = "builtin")]
    judge: JudgeSpec,
    /// Judge each battle as given, or in both orders and average
    #[arg(long, value_enum, default_value = "one")]
    orders: Orders,
    /// Show the judge only this part of the answers: text or images
    #[arg(long, value_name = "PART")]
    only: Option<Only>,
    /// Other wording for the judge, as JSON: {"system": …, "request": …}
    #[arg(long, value_name = "FILE")]
    prompt: Option<PathBuf>,
    #[command(flatten)]
    official: OfficialArgs,
    /// Send a hosted judge the local judges' prompt, as for IntJudge on vLLM
    #[arg(long)]
    local_prompt: bool,
    /// Do not ask a hosted judge for the probabilities of its labels
    #[arg(long)]
    no_logprobs: bool,
    #[command(flatten)]
    hosted: HostedArgs,
    #[command(flatten)]
    local: LocalArgs,
}

impl JudgeArgs {
    pub fn load(&self) -> Result<Box<dyn Judge>> {
        Ok(self.judge.load(&self.options()?)?)
    }

    /// The evaluation with this judge.
    pub fn set_on<'a>(&self, evaluation: Evaluation<'a>) -> Result<Evaluation<'a>> {
        let evaluation = evaluation.judge_named(self.judge.clone()).judge_options(self.options()?);
        Ok(evaluation.retry_failed(self.hosted.retries_failed()).dry_run(self.hosted.is_dry_run()))
    }

    /// The exam with this judge. Any judge has a dry run there.
    pub fn set_on_exam<'a>(&self, exam: Exam<'a>) -> Result<Exam<'a>> {
        self.hosted.refuse_server_flags_for(&self.judge)?;
        let options = self.options_with(self.hosted.options()?)?;
        Ok(exam
            .judge_named(self.judge.clone())
            .judge_options(options)
            .retry_failed(self.hosted.retries_failed())
            .dry_run(self.hosted.is_dry_run()))
    }

    fn options(&self) -> Result<JudgeOptions> {
        self.options_with(self.hosted.options_for(&self.judge)?)
    }

    fn options_with(&self, hosted: HostedOptions) -> Result<JudgeOptions> {
        let mut options = JudgeOptions::default();
        options.both_orders = self.orders == Orders::Both;
        options.only = self.only;
        options.prompt = self.prompt.as_ref().map(Prompt::read).transpose()?;
        options.official = self.official.open()?;
        options.local = self.local.options();
        options.hosted = hosted;
        options.hosted.local_prompt = self.local_prompt;
        options.hosted.no_logprobs = self.no_logprobs;
        Ok(options)
    }
}
