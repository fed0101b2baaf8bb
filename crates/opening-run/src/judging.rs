//! Battles in, verdicts out.

use opening_data::internal::read_json;
use opening_data::{Battle, Digest, OnProgress, Phase, Progress, Verdict};
use opening_judge::{Capacity, Identity, Judge, JudgeError, Judgement};

use crate::answers::{LoadedPair, Loader, Prepared};
use crate::keeping::{Extent, Saved, is_lasting};
use crate::manifest::{Part, WorkContent, work_digest};
use crate::pairs::stored_key;
use crate::work::{Stored, digests_in_store};
use crate::{Answers, BattleCounts, BattleSummary, Cost, Failure, OnMissing, Result, Run, Skipped};
use crate::{Outcome, Schedule, Work};

const BATTLES_READ_AT_ONCE: usize = 256;

/// The result of [`Run::judge`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Judged {
    /// The verdicts, in the order of their battles.
    pub verdicts: Vec<Verdict>,
    /// What became of the other battles, and how the run was made.
    pub summary: BattleSummary,
    /// Where they were written.
    pub saved: Saved,
}

/// One of this run's battles, with its place among them all.
struct Pending {
    place: usize,
    battle: Battle,
    prepared: Result<Prepared, JudgeError>,
}

impl Run {
    /// Decides every battle that the store does not hold yet, and writes `verdicts.json` and
    /// `summary.json`. A battle's failure is in the summary, not an `Err`.
    ///
    /// No verdict that the run has is lost: [`Judged::saved`] says which were set aside.
    ///
    /// # Errors
    ///
    /// Fails where the store or the run's files cannot be read or written, or a model that would
    /// forfeit is unknown.
    pub fn judge(
        &self,
        judge: &dyn Judge,
        answers: &Answers<'_>,
        battles: &[Battle],
        progress: OnProgress<'_>,
    ) -> Result<Judged> {
        self.judge_battles(judge, answers, battles, None, progress)
    }

    /// [`judge`](Self::judge) for battles whose sides were drawn, not given. It writes the
    /// schedule with the verdicts.
    ///
    /// A battle that this judge has decided with the sides exchanged, under the same seed, keeps
    /// those sides. So a run reuses its verdicts however it drew their sides at the time.
    ///
    /// # Errors
    ///
    /// Fails where the run cannot be read or written.
    pub fn judge_schedule(
        &self,
        judge: &dyn Judge,
        answers: &Answers<'_>,
        schedule: &mut Schedule,
        progress: OnProgress<'_>,
    ) -> Result<Judged> {
        // People can then start to vote while the judge works.
        if !self.folder().verdicts().exists() {
            self.save_schedule(schedule)?;
        }
        self.judge_battles(judge, answers, &schedule.battles.clone(), Some(schedule), progress)
    }

    fn judge_battles(
        &self,
        judge: &dyn Judge,
        answers: &Answers<'_>,
        battles: &[Battle],
        mut schedule: Option<&mut Schedule>,
        progress: OnProgress<'_>,
    ) -> Result<Judged> {
        refuse_forfeit_by_typo(answers, battles)?;
        let (battles, beyond_limit) = self.within_limit(battles);
        let content = self.shard.map(|_| work_content(answers, battles));
        let mut loader = Loader::new(*answers);
        let mut pending = Vec::new();
        let ours = self.share(battles, |battle| &battle.instance);
        for (at, &(place, battle)) in ours.iter().enumerate() {
            if at.is_multiple_of(BATTLES_READ_AT_ONCE) {
                loader.read_ahead(ours[at..].iter().take(BATTLES_READ_AT_ONCE).map(|next| next.1));
            }
            let mut battle = battle.clone();
            // The benchmark's spelling, where a spreadsheet has dropped a leading zero.
            if let Some(instance) = answers.benchmark.get(&battle.instance) {
                battle.instance.clone_from(&instance.id);
            }
            pending.push(Pending { place, prepared: loader.prepare(&battle), battle });
            progress(Progress::new(Phase::Reading, pending.len(), ours.len()));
        }
        if let Some(schedule) = &mut schedule {
            self.keep_judged_sides(&Judging(judge), &mut pending, schedule)?;
        }

        let pairs = Vec::from_iter(pending.iter().filter_map(|pending| match &pending.prepared {
            Ok(Prepared::Judge { pair, .. }) => Some(pair),
            _ => None,
        }));
        let mut cost = Cost::default();
        let mut outcomes =
            self.perform_at_cost(&Judging(judge), &pairs, |j| &j.usage, &mut cost, progress)?;

        let summary = BattleSummary {
            judge: judge.identity(),
            policy: answers.policy,
            counts: BattleCounts { battles: ours.len(), ..BattleCounts::default() },
            cost,
            models: loader.missing.into_values().collect(),
            missing_input_images: loader.missing_input_images,
            reading: loader.reading,
            failures: Vec::new(),
            skipped: Vec::new(),
            not_reached: Default::default(),
            beyond_limit,
        };
        let mut judged = Judged { verdicts: Vec::new(), summary, saved: Saved::InPlace };
        let mut places = Vec::new();
        for Pending { place, battle, prepared } in pending {
            judged.record(battle, prepared, &mut outcomes);
            places.resize(judged.verdicts.len(), place);
        }

        judged.saved =
            self.make_room(&judged.verdicts, &extent(&judged.verdicts, &judged.summary))?;
        if let Some(schedule) = schedule {
            self.save_schedule_in(judged.saved.folder(self.folder()), schedule)?;
        }
        let BattleSummary { judge: worker, policy, counts, cost, .. } = &judged.summary;
        let (work, unfinished) = (work_digest(&(battles, policy)), counts.unfinished());
        let part = Part { work, content, worker, places, unfinished, usage: &cost.results };
        self.save_results(&judged.saved, &judged.verdicts, &judged.summary, answers, part)?;
        Ok(judged)
    }

    fn keep_judged_sides(
        &self,
        work: &Judging<'_>,
        pending: &mut [Pending],
        schedule: &mut Schedule,
    ) -> Result<()> {
        let Some(store) = &self.store else { return Ok(()) };
        // Another seed is a request for other sides.
        let plan = read_json::<serde_json::Value>(&self.folder().plan()).unwrap_or_default();
        if plan["seed"].as_u64().is_some_and(|seed| seed != schedule.plan.seed) {
            return Ok(());
        }
        let workers = digests_in_store(&work.identity());
        for Pending { place, battle, prepared } in pending {
            let Ok(Prepared::Judge { pair, .. }) = prepared else { continue };
            if !store.has_outcome(&workers, work.key(pair))?
                && let Ok(swapped) = pair.swapped()
                && store.has_outcome(&workers, work.key(&swapped))?
            {
                *pair = swapped;
                std::mem::swap(&mut battle.a, &mut battle.b);
                schedule.swap_sides(*place);
            }
        }
        Ok(())
    }
}

impl Judged {
    /// Whether the judge gave a verdict, or forfeits settled all that could be settled.
    pub fn decided_any(&self) -> bool {
        extent(&self.verdicts, &self.summary).decided_any
    }

    fn record(
        &mut self,
        battle: Battle,
        prepared: Result<Prepared, JudgeError>,
        outcomes: &mut impl Iterator<Item = Outcome<Judgement>>,
    ) {
        let BattleSummary { judge, counts, cost, failures, skipped, not_reached, .. } =
            &mut self.summary;
        let error = match prepared {
            Ok(Prepared::Judge { seen, notes, .. }) => match outcomes.next() {
                Some(Outcome::Done { mut output, reused }) => {
                    *if reused { &mut counts.reused } else { &mut counts.judged } += 1;
                    output.notes.extend(notes.into_iter().chain(cost.version_note(&output.usage)));
                    let mut verdict = output.into_verdict_by(battle, judge);
                    verdict.seen = Some(seen);
                    return self.verdicts.push(verdict);
                }
                Some(Outcome::Failed(error)) => error,
                Some(Outcome::NotReached) | None => {
                    counts.not_reached += 1;
                    for model in [battle.a, battle.b] {
                        *not_reached.entry(model.name).or_default() += 1;
                    }
                    return;
                }
            },
            Ok(Prepared::Forfeit { loser, reason }) => {
                counts.forfeited += 1;
                return self.verdicts.push(Verdict::forfeit(battle, loser, reason));
            }
            Ok(Prepared::Skip(reason)) => {
                counts.skipped += 1;
                return skipped.push(Skipped { battle, reason });
            }
            Err(error) => error,
        };
        counts.failed += 1;
        failures.push(Failure { battle, error });
    }
}

pub(crate) fn extent(verdicts: &[Verdict], summary: &BattleSummary) -> Extent {
    let BattleSummary { counts, failures, .. } = summary;
    let battles = verdicts.iter().map(|verdict| &verdict.battle);
    let battles = battles.chain(failures.iter().map(|failure| &failure.battle));
    let all_forfeited = counts.forfeited > 0 && counts.unfinished() == 0;
    Extent {
        models: battles.flat_map(|battle| battle.key().models).collect(),
        decided_any: counts.judged + counts.reused > 0 || all_forfeited,
        lasting_failures: failures.iter().filter(|failure| is_lasting(&failure.error)).count(),
    }
}

fn work_content(answers: &Answers<'_>, battles: &[Battle]) -> WorkContent {
    let known = battles.iter().filter_map(|b| Some((answers.benchmark.get(&b.instance)?, b)));
    let needed = known.flat_map(|(instance, b)| [&b.a, &b.b].map(|model| (instance, &*model.name)));
    WorkContent::of(answers, needed)
}

/// A model with no folder at all would lose every battle, and is more likely misspelt.
fn refuse_forfeit_by_typo(answers: &Answers<'_>, battles: &[Battle]) -> Result<()> {
    if answers.policy.missing_answer != OnMissing::Skip {
        let names = battles.iter().flat_map(|battle| [&battle.a.name, &battle.b.name]);
        for name in std::collections::BTreeSet::from_iter(names) {
            answers.outputs.find_model(name)?;
        }
    }
    Ok(())
}

struct Judging<'a>(&'a dyn Judge);

impl Work for Judging<'_> {
    const PHASE: Phase = Phase::Judging;
    type Item = LoadedPair;
    type Output = Judgement;

    fn identity(&self) -> Identity {
        self.0.identity()
    }

    fn capacity(&self) -> Capacity {
        self.0.capacity()
    }

    fn key(&self, item: &LoadedPair) -> Digest {
        stored_key(self.0, item.pair(), item.digest)
    }

    fn perform(&self, items: &[&LoadedPair]) -> Vec<Result<Judgement, JudgeError>> {
        self.0.judge(&items.iter().map(|item| item.pair()).collect::<Vec<_>>())
    }

    fn review(&self, item: &LoadedPair, stored: Stored<Judgement>) -> Option<Stored<Judgement>> {
        self.0.review(item.pair(), stored)
    }
}
