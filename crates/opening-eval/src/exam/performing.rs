//! Does the work that an exam describes, a few questions at a time.

use opening_data::{Benchmark, Hasher, Instance, Phase, Progress};
use opening_exam::internal::{Decided, ExamTally, ProbeCase};
use opening_judge::{Capacity, ErrorKind, Identity, Judge, JudgeError, Judgement, Pair};
use opening_run::{Cost, PairOutcome, Run};

use super::examined::{Examined, WorkDone};
use super::{Exam, Probes, RatedSet};
use crate::Result;
use crate::error::ensure;
use crate::work::RunContext;
use crate::worker::open_run;

/// Changed images are held in memory, so only about this many cases are made at once.
const CASES_AT_ONCE: usize = 100;
const MOST_FORMS: usize = 100;

impl<'a> Exam<'a> {
    /// Judges every case in both orders.
    ///
    /// A case that fails is no error here: it is counted and shown with the results, and
    /// [`Examined::complete`] makes it one.
    ///
    /// # Errors
    ///
    /// Fails where there is neither a gold answer nor a set of pairs, the judge cannot be loaded,
    /// or the folder cannot be used.
    pub fn run(mut self) -> Result<Examined> {
        let instances = self.instances()?;
        #[cfg(feature = "openai")]
        if self.dry_run {
            crate::work::hosted::go_offline(&mut self.options.hosted.ledger)?;
        }
        let run = open_run(self.folder.as_ref(), self.dry_run, &self.options)?
            .with_retry_of_failed(self.retry_failed);
        let judge_notes = self.worker.resume(&run, &mut self.options)?;
        let rubric = self.options.rubric.clone().or(self.benchmark.map(Benchmark::rubric));
        let mut judge = self.worker.load_judge(&self.options, rubric)?;
        if self.dry_run && !self.worker.is_hosted() {
            judge = Box::new(Deferring(judge));
        }
        let judge = self.stop.guard(judge);

        let pairs_in =
            |set: &RatedSet| self.limit.map_or(usize::MAX, usize::from).min(set.pairs.len());
        let cases = instances.len() * self.kinds.len() * self.forms.get()
            + self.sets.iter().map(pairs_in).sum::<usize>();
        let mut in_progress = ExamInProgress {
            exam: &self,
            run: &run,
            judge: &judge,
            tally: ExamTally::default(),
            work: WorkDone::default(),
            cost: Cost::default(),
            progress: Progress::new(Phase::Judging, 0, cases),
            is_stopped: false,
        };
        if let Some(benchmark) = self.benchmark {
            in_progress.probe(benchmark, &instances)?;
        }
        self.sets.iter().try_for_each(|set| in_progress.compare_with_people(set))?;

        let ExamInProgress { tally, work, cost, .. } = in_progress;
        let on_disk = self.benchmark.filter(|benchmark| !benchmark.is_in_memory());
        let source = on_disk.map(|benchmark| benchmark.path().display().to_string());
        let results = tally.finish(judge.identity(), source, self.seed);
        let context = RunContext { judge_notes, ..RunContext::with_ledger(&run, &self.options) };
        Examined::new(&self, results, work, cost, context)
    }

    /// The instances with a gold answer, or a sample of them.
    fn instances(&self) -> Result<Vec<&'a Instance>> {
        ensure!(
            self.forms.get() <= MOST_FORMS,
            "an exam takes at most {MOST_FORMS} forms of a kind"
        );
        let Some(benchmark) = self.benchmark else {
            ensure!(
                !self.sets.is_empty(),
                "an exam needs a benchmark, or pairs with people's votes"
            );
            return Ok(Vec::new());
        };
        let with_gold = Vec::from_iter(benchmark.instances().iter().filter(|i| !i.gold.is_empty()));
        let path = benchmark.path().display();
        ensure!(!with_gold.is_empty(), "{path}: has no gold answer to make worse versions of");
        Ok(self.sample(with_gold, |instance| &instance.id))
    }

    /// The items within the limit, in their given order.
    fn sample<T: Copy>(&self, items: Vec<T>, id: impl Fn(&T) -> &str) -> Vec<T> {
        let mut places = Vec::from_iter(0..items.len());
        let shuffle_key = |&at: &usize| {
            Hasher::new("exam").part(self.seed.to_le_bytes()).part(id(&items[at])).finish()
        };
        places.sort_by_cached_key(shuffle_key);
        places.truncate(self.limit.map_or(usize::MAX, usize::from));
        places.sort_unstable();
        places.into_iter().map(|at| items[at]).collect()
    }
}

/// Both orders' verdicts, or the error. There is no error where the work stopped first.
type Outcome = std::result::Result<Decided, Option<JudgeError>>;

struct ExamInProgress<'a> {
    exam: &'a Exam<'a>,
    run: &'a Run,
    judge: &'a dyn Judge,
    tally: ExamTally,
    work: WorkDone,
    cost: Cost,
    /// Counted in cases, skipped ones included.
    progress: Progress,
    /// Whether the judge has given a fatal error, after which it is asked nothing more.
    is_stopped: bool,
}

impl ExamInProgress<'_> {
    fn probe(&mut self, benchmark: &Benchmark, instances: &[&Instance]) -> Result<()> {
        let exam = self.exam;
        let probes = Probes::new(benchmark, exam.seed).with_wordings(exam.wordings.clone());
        self.work.without_gold = benchmark.instances().iter().filter(|i| i.gold.is_empty()).count();
        let mut cases = Vec::new();
        for &instance in instances {
            let (input, gold) = (benchmark.input(instance)?, benchmark.gold(instance)?);
            self.work.missing_images += input.missing_images.len() + gold.missing_images.len();
            for (&kind, form) in exam
                .kinds
                .iter()
                .flat_map(|kind| (0..exam.forms.get()).map(move |form| (kind, form)))
            {
                match probes.make(instance, kind, form) {
                    Ok(Some(changed)) => {
                        let (input, gold) = (input.content.clone(), gold.content.clone());
                        cases.push(ProbeCase {
                            instance: instance.id.clone(),
                            kind,
                            input,
                            gold,
                            changed,
                        });
                    }
                    Ok(None) => {
                        self.tally.skip_probe(kind);
                        self.progress.done += 1;
                    }
                    Err(error) => {
                        self.tally.fail_probe(&instance.id, kind, Some(error.into()));
                        self.progress.done += 1;
                        self.progress.failed += 1;
                    }
                }
                if cases.len() == CASES_AT_ONCE {
                    self.judge_probes(std::mem::take(&mut cases))?;
                }
            }
        }
        self.judge_probes(cases)
    }

    fn judge_probes(&mut self, cases: Vec<ProbeCase>) -> Result<()> {
        let outcomes = self
            .decide(cases.iter().map(|case| Pair::new(&case.input, &case.gold, &case.changed)))?;
        for (case, outcome) in cases.into_iter().zip(outcomes) {
            match outcome {
                Ok(decided) => self.tally.add_probe(case, decided),
                Err(error) => self.tally.fail_probe(&case.instance, case.kind, error),
            }
        }
        Ok(())
    }

    fn compare_with_people(&mut self, set: &RatedSet) -> Result<()> {
        self.tally.start_set(set);
        self.work.missing_images += set.missing_images;
        let pairs = self.exam.sample(Vec::from_iter(&set.pairs), |pair| &pair.id);
        let outcomes = self.decide(pairs.iter().map(|rated| rated.pair()))?;
        pairs
            .into_iter()
            .zip(outcomes)
            .for_each(|(pair, outcome)| self.tally.add_pair(pair, outcome));
        Ok(())
    }

    fn decide<'p>(&mut self, pairs: impl Iterator<Item = Pair<'p>>) -> Result<Vec<Outcome>> {
        let both_orders = Vec::from_iter(pairs.flat_map(|pair| [pair, pair.swapped()]));
        let before = self.progress;
        let cases = both_orders.len() / 2;
        let report = &self.exam.progress;
        let as_part_of_all = |part: Progress| {
            let mut all = before;
            all.done += (cases * part.done).checked_div(part.total).unwrap_or(cases);
            all.failed += part.failed.div_ceil(2);
            report(all);
        };
        // After a fatal error, what the store holds still counts.
        let judge = if self.is_stopped { &Deferring(self.judge) } else { self.judge };
        let outcomes =
            self.run.judge_pairs(judge, &both_orders, &mut self.cost, &as_part_of_all)?;

        let mut judgements = outcomes.into_iter().map(|outcome| self.count(outcome));
        let mut decided = Vec::new();
        while let Some((as_given, exchanged)) = judgements.next().zip(judgements.next()) {
            decided.push(match (as_given, exchanged) {
                (Ok(as_given), Ok(exchanged)) => Ok(Decided::new(as_given, exchanged)),
                (as_given, exchanged) => {
                    let errors = [as_given.err(), exchanged.err()].into_iter().flatten().flatten();
                    Err(errors.max_by_key(|error| error.kind == ErrorKind::Fatal))
                }
            });
        }
        self.progress.done += cases;
        self.progress.failed +=
            decided.iter().filter(|outcome| matches!(outcome, Err(Some(_)))).count();
        Ok(decided)
    }

    fn count(
        &mut self,
        outcome: PairOutcome,
    ) -> std::result::Result<Judgement, Option<JudgeError>> {
        let (counter, result) = match outcome {
            PairOutcome::Judged(judgement) => (&mut self.work.judged, Ok(judgement)),
            PairOutcome::Reused(judgement) => (&mut self.work.reused, Ok(judgement)),
            PairOutcome::NotReached => (&mut self.work.not_reached, Err(None)),
            PairOutcome::Failed(error) => {
                self.is_stopped |= error.kind == ErrorKind::Fatal;
                (&mut self.work.failed, Err(Some(error)))
            }
        };
        *counter += 1;
        result
    }
}

/// Stands in for a judge under its identity, and leaves every pair for later.
struct Deferring<J>(J);

impl<J: Judge> Judge for Deferring<J> {
    fn identity(&self) -> Identity {
        self.0.identity()
    }

    fn judge(&self, pairs: &[Pair<'_>]) -> Vec<std::result::Result<Judgement, JudgeError>> {
        pairs.iter().map(|_| Err(JudgeError::new(ErrorKind::Deferred, "not asked"))).collect()
    }

    fn review(
        &self,
        pair: Pair<'_>,
        stored: std::result::Result<Judgement, JudgeError>,
    ) -> Option<std::result::Result<Judgement, JudgeError>> {
        self.0.review(pair, stored)
    }

    fn revision(&self, pair: Pair<'_>) -> u32 {
        self.0.revision(pair)
    }

    fn capacity(&self) -> Capacity {
        Capacity::new(CASES_AT_ONCE, 1)
    }
}
