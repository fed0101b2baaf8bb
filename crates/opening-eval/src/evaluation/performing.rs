//! Does the work that an evaluation describes.

use opening_data::Outputs;
use opening_display::Printout;
use opening_judge::{Judge, ScorerJudge};
use opening_run::{Answers, Run};

use super::{Evaluated, EvaluatedScores, Evaluation, Worker};
use crate::error::ensure;
use crate::work::notes::Failures;
use crate::work::{Setting, answers::answer_failures, battles::battle_failures};
use crate::{Error, Result};

impl Evaluation<'_> {
    /// Pairs the models and judges every battle.
    ///
    /// A battle that fails is no error here: it is counted and shown with the leaderboard, and
    /// [`Evaluated::complete`] makes it one.
    ///
    /// # Errors
    ///
    /// Fails where the answers do not fit the benchmark, there are no two models to compare, the
    /// judge cannot be loaded, or the folder cannot be used.
    pub fn run(mut self) -> Result<Evaluated> {
        let outputs = self.all_outputs()?;
        let answers = Answers::new(self.benchmark, &outputs).with_policy(self.policy);
        let mut schedule = match &self.battles {
            Some(_) => None,
            None => Some(self.plan.schedule(&answers)?),
        };
        self.go_offline_for_dry_run()?;
        let run = self.open_run()?;
        let judge = self.stop.guard(self.load_judge()?);
        let judged = match &mut schedule {
            Some(schedule) => run.judge_schedule(&judge, &answers, schedule, &self.progress)?,
            None => {
                let battles = self.battles.as_deref().unwrap_or_default();
                run.judge(&judge, &answers, battles, &self.progress)?
            }
        };
        let reused = judged.summary.counts.reused;
        Ok(Evaluated {
            left_to_do: self.left_to_do(reused, battle_failures(&judged.summary))?,
            setting: self.setting(&run),
            benchmark: self.benchmark.clone(),
            seed: self.plan.seed,
            outputs,
            schedule,
            judged,
        })
    }

    /// Scores every answer by itself, with the scorer or with the judge that is set by name.
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run). A judge that only compares gives no scores.
    pub fn score(mut self) -> Result<EvaluatedScores> {
        let outputs = self.all_outputs()?;
        let answers = Answers::new(self.benchmark, &outputs).with_policy(self.policy);
        let mut entries = answers.entries(&self.plan.models)?;
        if self.limit.is_some() {
            // A trial on a few answers should not be spent on absent ones.
            entries.sort_by_key(|entry| !outputs.has_answer(entry.model, entry.instance));
        }
        self.go_offline_for_dry_run()?;
        let mut rubric = self.rubric.clone();
        let scorer = match &self.worker {
            Worker::Named(spec) => {
                rubric = rubric.or_else(|| spec.is_hosted().then(|| self.benchmark.rubric()));
                spec.load_scorer(rubric.clone(), &self.options)?
            }
            Worker::Scorer(scorer) => Box::new(*scorer),
            Worker::Judge(judge) => {
                let name = judge.identity().name;
                return Err(Error::Request(format!(
                    "{name} compares two answers, and gives no scores"
                )));
            }
        };
        let scorer = self.stop.guard(scorer);
        let run = self.open_run()?;
        let scored = run.score(&scorer, &answers, &entries, &self.progress)?;
        let reused = scored.summary.counts.reused;
        Ok(EvaluatedScores {
            left_to_do: self.left_to_do(reused, answer_failures(&scored.summary))?,
            setting: self.setting(&run),
            benchmark: self.benchmark.clone(),
            seed: self.plan.seed,
            outputs,
            rubric,
            scored,
        })
    }

    fn all_outputs(&self) -> Result<Outputs> {
        let mut outputs = self.outputs.clone();
        for (model, given) in &self.in_memory {
            given.add_to(&mut outputs, model, self.benchmark)?;
        }
        Ok(outputs)
    }

    fn open_run(&self) -> Result<Run> {
        let run = match &self.folder {
            None => Run::in_memory(),
            Some(folder) if self.dry_run => Run::rehearse(folder)?,
            Some(folder) => Run::open(folder)?,
        };
        let run = self.shard.into_iter().try_fold(run, Run::for_shard)?;
        Ok(run.with_limit(self.limit).with_replacing(self.replace))
    }

    fn load_judge(&self) -> Result<Box<dyn Judge + '_>> {
        let judge: Box<dyn Judge> = match &self.worker {
            Worker::Named(spec) => {
                let mut options = self.options.clone();
                options.rubric =
                    Some(self.rubric.clone().unwrap_or_else(|| self.benchmark.rubric()));
                return Ok(spec.load(&options)?);
            }
            Worker::Judge(judge) => Box::new(judge),
            Worker::Scorer(scorer) => Box::new(ScorerJudge::new(*scorer)),
        };
        ensure!(self.options.prompt.is_none(), "this judge reads no prompt");
        Ok(self.options.wrap(judge))
    }

    fn go_offline_for_dry_run(&mut self) -> Result<()> {
        let is_hosted = matches!(&self.worker, Worker::Named(spec) if spec.is_hosted());
        ensure!(
            is_hosted || !self.dry_run,
            "a dry run is for a hosted judge, such as openai:MODEL"
        );
        #[cfg(feature = "openai")]
        if self.dry_run && self.options.hosted.ledger.is_live() {
            self.options.hosted.ledger = crate::work::hosted::counting_ledger()?;
        }
        Ok(())
    }
}

#[cfg(feature = "openai")]
impl Evaluation<'_> {
    fn setting(&self, run: &Run) -> Setting {
        let request_counts = crate::work::hosted::request_counts(&self.options.hosted.ledger);
        Setting { request_counts, ..Setting::of(run) }
    }

    fn left_to_do(&self, reused: usize, failures: Failures<'_>) -> Result<Option<Printout>> {
        let ledger = &self.options.hosted.ledger;
        self.dry_run.then(|| crate::work::hosted::left_to_do(ledger, reused, failures)).transpose()
    }
}

#[cfg(not(feature = "openai"))]
impl Evaluation<'_> {
    fn setting(&self, run: &Run) -> Setting {
        Setting::of(run)
    }

    fn left_to_do(&self, _reused: usize, _failures: Failures<'_>) -> Result<Option<Printout>> {
        Ok(None)
    }
}
