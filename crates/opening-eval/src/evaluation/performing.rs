//! Does the work that an evaluation describes.

use opening_data::{GOLD_MODEL, Outputs, Rubric};
use opening_display::Printout;
use opening_run::{Answers, Cost, Run};

use super::{Evaluated, EvaluatedScores, Evaluation};
use crate::error::ensure;
use crate::work::notes::Failures;
use crate::work::{RunContext, answers::answer_failures, battles::battle_failures};
use crate::worker::{Worker, open_run};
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
        let judge_notes = self.worker.resume(&run, &mut self.options)?;
        let rubric = self.chosen_rubric().unwrap_or_else(|| self.benchmark.rubric());
        let judge = self.stop.guard(self.worker.load_judge(&self.options, Some(rubric))?);
        let judged = match &mut schedule {
            Some(schedule) => run.judge_schedule(&judge, &answers, schedule, &self.progress)?,
            None => {
                let battles = self.battles.as_deref().unwrap_or_default();
                run.judge(&judge, &answers, battles, &self.progress)?
            }
        };
        let reused = judged.summary.counts.reused;
        Ok(Evaluated {
            left_to_do: self.left_to_do(
                reused,
                &judged.summary.cost,
                battle_failures(&judged.summary),
            )?,
            context: RunContext { judge_notes, ..RunContext::with_ledger(&run, &self.options) },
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
        let mut models = self.plan.models.clone();
        if self.with_gold {
            let has_gold =
                self.benchmark.instances().iter().any(|instance| !instance.gold.is_empty());
            ensure!(has_gold, "the benchmark has no gold answers to score");
            if models.is_empty() {
                models.extend(outputs.models_for(self.benchmark)?.into_iter().map(String::from));
            }
            models.push(GOLD_MODEL.into());
        }
        let mut entries = answers.entries(&models)?;
        if self.limit.is_some() {
            // A trial on a few answers should not be spent on absent ones.
            entries.sort_by_key(|entry| !outputs.has_answer(entry.model, entry.instance));
        }
        self.go_offline_for_dry_run()?;
        // A scorer that cannot be loaded should leave no folder behind, so only an old one is
        // opened.
        let has_store = self.folder.as_ref().is_some_and(|folder| folder.store().exists());
        let earlier_run = has_store.then(|| self.open_run()).transpose()?;
        let resumed = earlier_run.as_ref().map(|run| self.worker.resume(run, &mut self.options));
        let judge_notes = resumed.transpose()?.unwrap_or_default();
        let mut rubric = self.chosen_rubric();
        let scorer = match &self.worker {
            Worker::Named(spec) => {
                rubric = rubric.or_else(|| spec.is_hosted().then(|| self.benchmark.rubric()));
                spec.load_scorer(rubric.clone(), &self.options)?
            }
            Worker::Scorer(scorer) => {
                ensure!(self.options.official.is_none(), "this scorer reads no prompt");
                Box::new(*scorer)
            }
            Worker::Judge(judge) => {
                let name = judge.identity().name;
                return Err(Error::Request(format!(
                    "{name} compares two answers, and gives no scores"
                )));
            }
        };
        let scorer = self.stop.guard(scorer);
        let run = earlier_run.map_or_else(|| self.open_run(), Ok)?;
        let scored = run.score(&scorer, &answers, &entries, &self.progress)?;
        let reused = scored.summary.counts.reused;
        Ok(EvaluatedScores {
            left_to_do: self.left_to_do(
                reused,
                &scored.summary.cost,
                answer_failures(&scored.summary),
            )?,
            context: RunContext { judge_notes, ..RunContext::with_ledger(&run, &self.options) },
            benchmark: self.benchmark.clone(),
            seed: self.plan.seed,
            outputs,
            rubric,
            with_gold: self.with_gold,
            scored,
        })
    }

    fn chosen_rubric(&self) -> Option<Rubric> {
        self.rubric.clone().or_else(|| self.options.rubric.clone())
    }

    fn all_outputs(&self) -> Result<Outputs> {
        let mut outputs = self.outputs.clone();
        for (model, given) in &self.in_memory {
            given.add_to(&mut outputs, model, self.benchmark)?;
        }
        Ok(outputs)
    }

    fn open_run(&self) -> Result<Run> {
        let run = open_run(self.folder.as_ref(), self.dry_run, &self.options)?;
        let run = self.shard.into_iter().try_fold(run, Run::for_shard)?;
        Ok(run
            .with_limit(self.limit)
            .with_replacing(self.replace)
            .with_retry_of_failed(self.retry_failed))
    }

    fn go_offline_for_dry_run(&mut self) -> Result<()> {
        ensure!(
            self.worker.is_hosted() || !self.dry_run,
            "a dry run is for a hosted judge, such as openai:MODEL"
        );
        #[cfg(feature = "openai")]
        if self.dry_run {
            crate::work::hosted::go_offline(&mut self.options.hosted.ledger)?;
        }
        Ok(())
    }

    #[cfg(feature = "openai")]
    fn left_to_do(
        &self,
        reused: usize,
        cost: &Cost,
        failures: Failures<'_>,
    ) -> Result<Option<Printout>> {
        let ledger = &self.options.hosted.ledger;
        self.dry_run
            .then(|| crate::work::hosted::left_to_do(ledger, reused, cost, failures))
            .transpose()
    }

    #[cfg(not(feature = "openai"))]
    fn left_to_do(
        &self,
        _reused: usize,
        _cost: &Cost,
        _failures: Failures<'_>,
    ) -> Result<Option<Printout>> {
        Ok(None)
    }
}
