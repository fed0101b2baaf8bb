//! The builder that says what to evaluate, and how.

mod answers;
mod judged;
mod performing;
mod scored;

use std::num::NonZeroUsize;
use std::path::Path;

use opening_arena::Pairing;
use opening_data::{Battle, Benchmark, Content, Outputs, PairSet, Progress, Rubric};
use opening_judge::{Judge, JudgeOptions, JudgeSpec, Scorer, Stop};
use opening_run::{Plan, Policy, RunFolder, Shard};

use self::answers::Given;
pub use self::judged::Evaluated;
pub use self::scored::EvaluatedScores;
use crate::worker::Worker;

/// A benchmark, the answers to it and a judge. [`run`](Self::run) gives verdicts and a
/// leaderboard, and [`score`](Self::score) gives each answer's scores.
///
/// Nothing is read, loaded or written before one of those two is called, and they report any
/// mistake in the settings. Without [`resume_in`](Self::resume_in) no file is written at all.
///
/// ```
/// use opening_data::Benchmark;
/// use opening_eval::Evaluation;
/// use opening_judge::FnScorer;
///
/// let benchmark = Benchmark::from_prompts(["How do I brew tea?"])?;
/// let length = FnScorer::new("length", |one| one.answer.steps[0].text.len() as f64);
/// let done = Evaluation::new(&benchmark)
///     .answers("mine", ["Steep it for three minutes."])
///     .answers("base", ["No."])
///     .scorer(&length)
///     .run()?;
/// assert_eq!(done.verdicts().len(), 1);
/// # Ok::<(), opening_eval::Error>(())
/// ```
#[must_use = "an evaluation does nothing until `run` or `score` is called"]
pub struct Evaluation<'a> {
    benchmark: &'a Benchmark,
    outputs: Outputs,
    in_memory: Vec<(String, Given)>,
    policy: Policy,
    plan: Plan,
    battles: Option<Vec<Battle>>,
    worker: Worker<'a>,
    options: JudgeOptions,
    rubric: Option<Rubric>,
    folder: Option<RunFolder>,
    shard: Option<Shard>,
    limit: Option<NonZeroUsize>,
    replace: bool,
    retry_failed: bool,
    with_gold: bool,
    dry_run: bool,
    progress: Box<dyn Fn(Progress) + Sync + 'a>,
    stop: Stop,
}

impl<'a> Evaluation<'a> {
    /// An evaluation with no answers yet, by the built-in judge, which needs the `onnx` feature.
    pub fn new(benchmark: &'a Benchmark) -> Self {
        Self {
            benchmark,
            outputs: Outputs::default(),
            in_memory: Vec::new(),
            policy: Policy::default(),
            plan: Plan::default(),
            battles: None,
            worker: Worker::Named(JudgeSpec::default()),
            options: JudgeOptions::default(),
            rubric: None,
            folder: None,
            shard: None,
            limit: None,
            replace: false,
            retry_failed: false,
            with_gold: false,
            dry_run: false,
            progress: Box::new(|_| {}),
            stop: Stop::default(),
        }
    }

    /// An evaluation of ready-made pairs, each judged as it is given.
    pub fn of_pairs(pairs: &'a PairSet) -> Self {
        Self::new(&pairs.benchmark).outputs(pairs.outputs.clone()).battles(pairs.battles.clone())
    }

    /// Adds a model with one answer for each question, in the benchmark's order.
    pub fn answers(mut self, model: &str, answers: impl IntoIterator<Item: Into<Content>>) -> Self {
        let answers = answers.into_iter().map(Into::into).collect();
        self.in_memory.push((model.into(), Given::InOrder(answers)));
        self
    }

    /// Adds a model with its answers by the ids of their questions. Some may be missing.
    pub fn answers_by_id(
        mut self,
        model: &str,
        answers: impl IntoIterator<Item = (impl ToString, impl Into<Content>)>,
    ) -> Self {
        let answers = answers.into_iter().map(|(id, answer)| (id.to_string(), answer.into()));
        self.in_memory.push((model.into(), Given::ById(answers.collect())));
        self
    }

    /// Sets the answers on disk. Those that were added in memory stay.
    pub fn outputs(self, outputs: Outputs) -> Self {
        Self { outputs, ..self }
    }

    /// Takes only these models, where `Human` is the gold answer. By default all take part.
    pub fn models(mut self, models: impl IntoIterator<Item: Into<String>>) -> Self {
        self.plan.models = models.into_iter().map(Into::into).collect();
        self
    }

    /// Has [`score`](Self::score) cover the gold answers too. On OpenING's rubric, the leaderboard
    /// then has each model's paired difference from them, beside that of the published models.
    pub fn with_gold(self, with_gold: bool) -> Self {
        Self { with_gold, ..self }
    }

    /// Sets what happens where an answer or an image is missing.
    pub fn policy(self, policy: Policy) -> Self {
        Self { policy, ..self }
    }

    /// Sets who meets whom. The default is OpenING's roulette matching.
    pub fn pairing(mut self, pairing: Pairing) -> Self {
        self.plan.pairing = pairing;
        self
    }

    /// Sets the seed of the pairing and of the intervals. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.plan.seed = seed;
        self
    }

    /// Judges these battles, with their sides as given, and draws none.
    pub fn battles(self, battles: Vec<Battle>) -> Self {
        Self { battles: Some(battles), ..self }
    }

    /// Sets the judge. A closure becomes one through [`FnJudge`](opening_judge::FnJudge).
    pub fn judge(self, judge: impl Judge + 'a) -> Self {
        Self { worker: Worker::Judge(Box::new(judge)), ..self }
    }

    /// Sets the judge or the scorer by name. It is loaded only once the answers have been paired.
    pub fn judge_named(self, spec: JudgeSpec) -> Self {
        Self { worker: Worker::Named(spec), ..self }
    }

    /// Sets the scorer. For [`run`](Self::run) it is the judge too: the higher score wins.
    pub fn scorer(self, scorer: &'a dyn Scorer) -> Self {
        Self { worker: Worker::Scorer(scorer), ..self }
    }

    /// Sets how a named judge is loaded. The orders and the view apply to any judge.
    pub fn judge_options(self, options: JudgeOptions) -> Self {
        Self { options, ..self }
    }

    /// Sets the rubric of a hosted scorer. The default is that of the
    /// [judge's options](Self::judge_options), or else [the benchmark's](Benchmark::rubric).
    pub fn rubric(self, rubric: impl Into<Option<Rubric>>) -> Self {
        Self { rubric: rubric.into(), ..self }
    }

    /// Keeps every result in this folder as it arrives, so that a later evaluation does only what
    /// is new, changed, or failed at no cost. It needs the `runs` feature.
    pub fn resume_in(self, folder: impl AsRef<Path>) -> Self {
        Self { folder: Some(RunFolder::new(folder.as_ref())), ..self }
    }

    /// Asks again for the refused, filtered and unparsable replies that the folder has kept.
    pub fn retry_failed(self, retry_failed: bool) -> Self {
        Self { retry_failed, ..self }
    }

    /// Does only this part of the work, for [`merge`](crate::work::merge) to join.
    pub fn shard(self, shard: impl Into<Option<Shard>>) -> Self {
        Self { shard: shard.into(), ..self }
    }

    /// Takes only the first so many battles or answers, for a trial.
    pub fn limit(self, limit: impl Into<Option<NonZeroUsize>>) -> Self {
        Self { limit: limit.into(), ..self }
    }

    /// Makes these the folder's results even where it has fuller ones, which are then set aside.
    pub fn replace(self, replace: bool) -> Self {
        Self { replace, ..self }
    }

    /// Sends nothing and writes no results. The printouts then give the requests and the tokens
    /// that are left to do. It is for a hosted judge that is set by name.
    pub fn dry_run(self, dry_run: bool) -> Self {
        Self { dry_run, ..self }
    }

    /// Calls `progress` as the work goes on, from any thread.
    pub fn on_progress(self, progress: impl Fn(Progress) + Sync + 'a) -> Self {
        Self { progress: Box::new(progress), ..self }
    }

    /// Lets another thread end the work at the next batch. What is finished by then is kept.
    pub fn stop_on(self, stop: &Stop) -> Self {
        Self { stop: stop.clone(), ..self }
    }
}

impl std::fmt::Debug for Evaluation<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("Evaluation");
        fields.field("worker", &self.worker).field("plan", &self.plan);
        fields.field("folder", &self.folder).finish_non_exhaustive()
    }
}
