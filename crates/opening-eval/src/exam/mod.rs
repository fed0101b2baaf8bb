//! An exam that tells whether a judge can be trusted on your own questions.

mod examined;
mod performing;

use std::num::NonZeroUsize;
use std::path::Path;

use opening_data::{Benchmark, Progress};
pub use opening_exam::{Biases, ExamFailure, ExamResults, ProbeResult, SetResult, WorstCase};
pub use opening_exam::{Group, Kind, Probes, RatedPair, RatedSet, UnknownKind, Wordings};
use opening_judge::{Judge, JudgeOptions, JudgeSpec, Scorer, Stop};
use opening_run::RunFolder;

pub use self::examined::Examined;
use crate::worker::Worker;

/// Sets a benchmark's gold answers against versions made worse on purpose, and a judge's verdicts
/// against people's. Every pair is judged in both orders.
///
/// ```
/// use opening_data::{Benchmark, Content, Question};
/// use opening_eval::exam::{Exam, Kind};
/// use opening_judge::FnJudge;
///
/// let question = Question::new("How do I brew tea?").with_gold("Steep it for three minutes.");
/// let benchmark = Benchmark::from_questions([question])?;
/// let length = |answer: &Content| answer.steps.iter().map(|step| step.text.len()).sum::<usize>();
/// let done = Exam::new()
///     .benchmark(&benchmark)
///     .judge(FnJudge::new("longer", |pair| length(pair.a).cmp(&length(pair.b))))
///     .run()?;
/// assert_eq!(done.results().probe(Kind::Padding).unwrap().gold_wins, Some(0.0));
/// println!("{done}");
/// # Ok::<(), opening_eval::Error>(())
/// ```
#[must_use = "an exam does nothing until `run` is called"]
pub struct Exam<'a> {
    benchmark: Option<&'a Benchmark>,
    sets: Vec<RatedSet>,
    kinds: Vec<Kind>,
    forms: NonZeroUsize,
    wordings: Wordings,
    seed: u64,
    worker: Worker<'a>,
    options: JudgeOptions,
    folder: Option<RunFolder>,
    limit: Option<NonZeroUsize>,
    retry_failed: bool,
    dry_run: bool,
    progress: Box<dyn Fn(Progress) + Sync + 'a>,
    stop: Stop,
}

impl Default for Exam<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'a> Exam<'a> {
    /// An exam with no questions yet, for the built-in judge, which needs the `onnx` feature.
    pub fn new() -> Self {
        Self {
            benchmark: None,
            sets: Vec::new(),
            kinds: Kind::ALL.into(),
            forms: NonZeroUsize::MIN,
            wordings: Wordings::default(),
            seed: 0,
            worker: Worker::Named(JudgeSpec::default()),
            options: JudgeOptions::default(),
            folder: None,
            limit: None,
            retry_failed: false,
            dry_run: false,
            progress: Box::new(|_| {}),
            stop: Stop::default(),
        }
    }

    /// Sets the benchmark whose gold answers are changed.
    pub fn benchmark(self, benchmark: &'a Benchmark) -> Self {
        Self { benchmark: Some(benchmark), ..self }
    }

    /// Adds a set of pairs that people have voted on.
    pub fn rated(mut self, mut set: RatedSet) -> Self {
        let given = set.name.clone();
        for namesakes in 2.. {
            if self.sets.iter().all(|other| other.name != set.name) {
                break;
            }
            set.name = format!("{given} ({namesakes})");
        }
        self.sets.push(set);
        self
    }

    /// Tries only these kinds of change. By default all are tried.
    pub fn kinds(mut self, kinds: impl IntoIterator<Item = Kind>) -> Self {
        self.kinds = Vec::from_iter(std::collections::BTreeSet::from_iter(kinds));
        self
    }

    /// Sets how many forms of each kind are drawn for each instance. The default is one.
    pub fn forms(self, forms: NonZeroUsize) -> Self {
        Self { forms, ..self }
    }

    /// Sets the sentences that hacks are made of.
    pub fn wordings(self, wordings: Wordings) -> Self {
        Self { wordings, ..self }
    }

    /// Sets the seed of the forms, of any sample and of the intervals. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the judge.
    pub fn judge(self, judge: impl Judge + 'a) -> Self {
        Self { worker: Worker::Judge(Box::new(judge)), ..self }
    }

    /// Sets the judge by name.
    pub fn judge_named(self, spec: JudgeSpec) -> Self {
        Self { worker: Worker::Named(spec), ..self }
    }

    /// Examines a scorer: the answer with the higher score wins.
    pub fn scorer(self, scorer: &'a dyn Scorer) -> Self {
        Self { worker: Worker::Scorer(scorer), ..self }
    }

    /// Sets how a named judge is loaded. The orders and the view apply to any judge.
    pub fn judge_options(self, options: JudgeOptions) -> Self {
        Self { options, ..self }
    }

    /// Keeps every judgement in this run as it arrives, so that a later exam makes only those that
    /// are new or failed, and writes the results there. It needs the `runs` feature.
    pub fn resume_in(self, folder: impl AsRef<Path>) -> Self {
        Self { folder: Some(RunFolder::new(folder.as_ref())), ..self }
    }

    /// Asks again for the refused, filtered and unparsable replies that the folder has kept.
    pub fn retry_failed(self, retry_failed: bool) -> Self {
        Self { retry_failed, ..self }
    }

    /// Takes a seeded sample of so many instances, and of so many pairs of each set. A larger
    /// sample holds a smaller one, so a trial's judgements are used again.
    pub fn limit(self, limit: impl Into<Option<NonZeroUsize>>) -> Self {
        Self { limit: limit.into(), ..self }
    }

    /// Judges nothing and writes no results. The printout then gives the judgements that are left
    /// to make, and for a hosted judge that is set by name their tokens.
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

impl std::fmt::Debug for Exam<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("Exam");
        fields.field("worker", &self.worker).field("kinds", &self.kinds);
        fields.field("folder", &self.folder).finish_non_exhaustive()
    }
}
