use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use opening_data::Rubric;
use opening_judge::{JudgeOptions, JudgeSpec};
use opening_metrics::Bootstrap;
use opening_metrics::scores::{ScoreOptions, ScoreSummary, summarise};
use opening_run::{AnswerSummary, Answers};
use serde::Serialize;

use super::hosted::HostedArgs;
use super::keeping::{KeepingArgs, note_saved};
use super::options::AnswerArgs;
use super::results::ResultArgs;
use super::shard::ShardArgs;
use super::{scores, summary};
use crate::local::LocalArgs;
use crate::output::Output;
use crate::progress::meter;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    answers: AnswerArgs,
    #[command(flatten)]
    results: ResultArgs,
    /// openai, openai:MODEL, or builtin for the built-in judge's signals
    #[arg(long, value_name = "SPEC", default_value = "openai")]
    judge: JudgeSpec,
    /// opening, interleavedeval or a JSON file [default: the benchmark's own]
    #[arg(long, value_name = "NAME_OR_FILE")]
    rubric: Option<PathBuf>,
    /// The models, where Human is the gold answer [default: all that have a folder]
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

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    scores: &'a ScoreSummary,
    run: &'a AnswerSummary,
}

impl Args {
    pub fn run(self) -> Result<Output> {
        let (benchmark, outputs, policy) = self.answers.read()?;
        let answers = Answers::new(&benchmark, &outputs).with_policy(policy);
        let mut entries = answers.entries(&self.models)?;
        if self.limit.is_some() {
            // A trial on a few answers should not be spent on absent ones.
            entries.sort_by_key(|entry| !outputs.has_answer(entry.model, entry.instance));
        }
        let folder = self
            .results
            .run_folder([benchmark.path()].into_iter().chain(self.rubric.as_deref()))?;
        let own = (benchmark.is_split_by_context() && self.judge.is_hosted())
            .then(Rubric::interleaved_eval);
        let rubric = self.rubric.map(Rubric::load).transpose()?.or(own);

        let mut options = JudgeOptions::default();
        (options.hosted, options.local) =
            (self.hosted.options_for(&self.judge)?, self.local.options());
        let scorer = self.judge.load_scorer(rubric.clone(), &options)?;

        let run = self.hosted.open_run(&folder, &self.shard)?;
        let run = run.with_limit(self.limit).with_replacing(self.keeping.replace);
        let scored = run.score(&*scorer, &answers, &entries, &meter())?;
        let ledger = &options.hosted.ledger;
        if run.is_rehearsal() {
            return summary::rehearsed_answers(&scored.summary, ledger);
        }

        let mut settings = ScoreOptions::default();
        (settings.benchmark, settings.rubric) = (Some(&benchmark), rubric.as_ref());
        let means = summarise(&scored.scores, &settings, &Bootstrap::default())?;
        let mut output = Output::new(&Json { scores: &means, run: &scored.summary }, [])?;
        if !scored.scores.is_empty() {
            scores::describe(&means, None, Some(&benchmark), &mut output);
        }
        self.results.write("Scores", &scored.scores, &mut output)?;
        summary::describe_answers(
            &scored.summary,
            &run,
            &scored.saved.folder(run.folder()).score_summary(),
            ledger,
            &mut output,
        );
        output.note_count(scored.summary.beyond_limit, "Answers left out by --limit");
        note_saved(&scored.saved, run.folder(), "scores", &mut output);
        Ok(output)
    }
}
