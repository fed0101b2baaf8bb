//! Battles in, verdicts out.

use opening_data::{Battle, Digest, OnProgress, Phase, Progress, Verdict, Winner};
use opening_judge::{Capacity, Identity, Judge, JudgeError, Judgement};

use crate::answers::{LoadedPair, Loader, Prepared};
use crate::manifest::{Part, ResultsFile, work_digest};
use crate::{Answers, BattleCounts, BattleSummary, Cost, Failure, OnMissing, Result, Run, Skipped};
use crate::{Outcome, Work};

/// The `judge` of a verdict that no judge gave.
const FORFEIT: &str = "forfeit";

/// The result of [`Run::judge`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Judged {
    /// The verdicts, in the order of their battles.
    pub verdicts: Vec<Verdict>,
    /// What became of the other battles, and how the run was made.
    pub summary: BattleSummary,
}

impl Run {
    /// Decides every battle that the store does not hold yet, and writes `verdicts.json` and
    /// `summary.json` in the run's folder. A battle's failure is in the summary, not an `Err`.
    pub fn judge(
        &self,
        judge: &dyn Judge,
        answers: &Answers<'_>,
        battles: &[Battle],
        progress: OnProgress<'_>,
    ) -> Result<Judged> {
        refuse_forfeit_by_typo(answers, battles)?;
        let mut loader = Loader::new(*answers);
        let mut prepared = Vec::new();
        let ours = self.share(battles, |battle| &battle.instance);
        for (_, battle) in &ours {
            prepared.push(loader.prepare(battle));
            progress(Progress::new(Phase::Reading, prepared.len(), ours.len()));
        }
        let pairs: Vec<&LoadedPair> = (prepared.iter())
            .filter_map(|prepared| match prepared {
                Ok(Prepared::Judge { pair, .. }) => Some(pair),
                _ => None,
            })
            .collect();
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
            failures: Vec::new(),
            skipped: Vec::new(),
        };
        let mut judged = Judged { verdicts: Vec::new(), summary };
        let mut places = Vec::new();
        for ((place, battle), prepared) in ours.into_iter().zip(prepared) {
            let mut battle = battle.clone();
            // The benchmark's spelling, where a spreadsheet has dropped a leading zero.
            if let Some(instance) = answers.benchmark.get(&battle.instance) {
                battle.instance.clone_from(&instance.id);
            }
            match prepared {
                Ok(Prepared::Judge { notes, .. }) => {
                    judged.record(battle, outcomes.next().unwrap_or(Outcome::NotReached), notes);
                }
                Ok(Prepared::Forfeit { loser, reason }) => {
                    let mut verdict = Judgement::from(loser.pick(Winner::B, Winner::A));
                    verdict.notes.push(reason);
                    judged.verdicts.push(verdict.into_verdict(battle, FORFEIT));
                    judged.summary.counts.forfeited += 1;
                }
                Ok(Prepared::Skip(reason)) => {
                    judged.summary.skipped.push(Skipped { battle, reason });
                    judged.summary.counts.skipped += 1;
                }
                Err(error) => judged.record(battle, Outcome::Failed(error), Vec::new()),
            }
            places.resize(judged.verdicts.len(), place);
        }
        let BattleSummary { judge: worker, policy, counts, cost, .. } = &judged.summary;
        let (work, unfinished) = (work_digest(&(battles, policy)), counts.unfinished());
        let part = Part { work, worker, places, unfinished, usage: &cost.results };
        self.save_results(ResultsFile::Verdicts, &judged.verdicts, part)?;
        self.save(&self.folder().summary(), &judged.summary)?;
        Ok(judged)
    }
}

impl Judged {
    fn record(&mut self, battle: Battle, outcome: Outcome<Judgement>, notes: Vec<String>) {
        let BattleSummary { judge, counts, cost, failures, .. } = &mut self.summary;
        match outcome {
            Outcome::Done { mut output, reused } => {
                *if reused { &mut counts.reused } else { &mut counts.judged } += 1;
                output.notes.extend(notes.into_iter().chain(cost.version_note(&output.usage)));
                self.verdicts.push(output.into_verdict(battle, &judge.name));
            }
            Outcome::Failed(error) => {
                counts.failed += 1;
                failures.push(Failure { battle, error });
            }
            Outcome::NotReached => counts.not_reached += 1,
        }
    }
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
        item.digest
    }

    fn perform(&self, items: &[&LoadedPair]) -> Vec<Result<Judgement, JudgeError>> {
        self.0.judge(&items.iter().map(|item| item.pair()).collect::<Vec<_>>())
    }
}
