//! What was found wrong with a model's answers, in its losses and in its wins.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use opening_data::{BattleKey, Explanation, Origin, Score, Signals, instance_key, model_key};
use serde::Serialize;

use super::{Evidence, OwnBattle, battles_of};
use crate::signals::{are_built_in, shortcomings};

/// Where a cause is known from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CauseSource {
    /// The built-in judge's measurements.
    Signals,
    /// The scores on a rubric's criteria.
    Criteria,
    /// The errors that raters ticked.
    Tags,
    /// The run's policy on what is missing.
    Forfeits,
}

impl CauseSource {
    /// Its name in JSON and in tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::Signals => "signals",
            Self::Criteria => "criteria",
            Self::Tags => "tags",
            Self::Forfeits => "forfeits",
        }
    }
}

/// One fault of a model's answers. It explains losses where it is much rarer in the wins.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cause {
    /// The fault, such as "lacks images".
    pub cause: String,
    /// Where it is known from.
    pub source: CauseSource,
    /// The losses that have it.
    pub losses: usize,
    /// Their share of the losses that this source covers.
    pub share_of_losses: f64,
    /// Its share of the wins that this source covers.
    pub share_of_wins: Option<f64>,
}

/// What each source that covers one battle finds wrong with the model's answer.
#[derive(Default)]
struct Findings(BTreeMap<CauseSource, BTreeSet<String>>);

impl Findings {
    fn add(&mut self, source: CauseSource, faults: impl IntoIterator<Item = impl Into<String>>) {
        self.0.entry(source).or_default().extend(faults.into_iter().map(Into::into));
    }

    fn add_measured(&mut self, own: &Signals, rival: &Signals) {
        let source = if are_built_in(own) { CauseSource::Signals } else { CauseSource::Criteria };
        self.add(source, shortcomings(own, rival));
    }

    fn add_opinion(&mut self, &OwnBattle { verdict, side }: &OwnBattle<'_>) {
        if let Some(Explanation::Signals { a, b }) = &verdict.explanation {
            self.add_measured(side.pick(a, b), side.pick(b, a));
        }
        if verdict.origin == Origin::Rater || verdict.tags(side).next().is_some() {
            self.add(CauseSource::Tags, verdict.tags(side));
        }
    }
}

/// Counts of wins and of losses, in that order.
type Counts = [usize; 2];

#[derive(Default)]
pub(super) struct Tally {
    pub(super) losses: usize,
    pub(super) unexplained_losses: usize,
    covered: BTreeMap<CauseSource, Counts>,
    faults: BTreeMap<(CauseSource, String), Counts>,
}

impl Tally {
    fn add(&mut self, is_lost: bool, Findings(findings): Findings) {
        let outcome = usize::from(is_lost);
        self.losses += outcome;
        self.unexplained_losses += usize::from(is_lost && findings.is_empty());
        for (source, faults) in findings {
            self.covered.entry(source).or_default()[outcome] += 1;
            faults
                .into_iter()
                .for_each(|fault| self.faults.entry((source, fault)).or_default()[outcome] += 1);
        }
    }

    pub(super) fn causes(&self) -> Vec<Cause> {
        let cause = |((source, cause), &[wins, losses]): (&(CauseSource, String), &Counts)| {
            let [all_wins, all_losses] = match source {
                CauseSource::Forfeits => [0, self.losses],
                _ => self.covered[source],
            };
            (losses > 0).then(|| Cause {
                cause: cause.clone(),
                source: *source,
                losses,
                share_of_losses: losses as f64 / all_losses as f64,
                share_of_wins: (all_wins > 0).then(|| wins as f64 / all_wins as f64),
            })
        };
        let mut causes = Vec::from_iter(self.faults.iter().filter_map(cause));
        causes.sort_by_key(|cause| std::cmp::Reverse(cause.losses));
        causes
    }
}

pub(super) fn values(score: &Score) -> Signals {
    score.criteria.iter().map(|(name, on_criterion)| (name.clone(), on_criterion.value)).collect()
}

/// Each answer's scores, by model key and instance.
fn scores_by_answer(scores: &[Score]) -> HashMap<(String, &str), Signals> {
    scores
        .iter()
        .map(|score| ((score.model.key(), instance_key(&score.instance)), values(score)))
        .collect()
}

pub(super) fn of_battles(key: &str, battles: &[OwnBattle<'_>], evidence: &Evidence<'_>) -> Tally {
    let mut second_opinions: HashMap<BattleKey, Vec<OwnBattle<'_>>> = HashMap::new();
    for opinion in evidence.other_verdicts.iter().flat_map(|verdicts| battles_of(key, verdicts)) {
        if !opinion.verdict.battle.instance.is_empty() {
            second_opinions.entry(opinion.verdict.battle.key()).or_default().push(opinion);
        }
    }
    let (by_answer, mut tally) = (scores_by_answer(evidence.scores), Tally::default());
    for own_battle @ OwnBattle { verdict, side } in battles {
        let Some(is_lost) = own_battle.is_lost() else { continue };
        let mut findings = Findings::default();
        if verdict.is_forfeit() {
            findings.add(CauseSource::Forfeits, is_lost.then_some("lacks its answer or an image"));
        } else {
            let saw_the_same = |other: &&OwnBattle<'_>| {
                verdict.seen.zip(other.verdict.seen).is_none_or(|(x, y)| x == y)
            };
            let others = second_opinions.get(&verdict.battle.key()).into_iter().flatten();
            others
                .filter(saw_the_same)
                .chain([own_battle])
                .for_each(|opinion| findings.add_opinion(opinion));
            let scores_on = |side| {
                by_answer.get(&(
                    verdict.battle.model(side).key(),
                    instance_key(&verdict.battle.instance),
                ))
            };
            if let Some((own, rival)) = scores_on(*side).zip(scores_on(side.other())) {
                findings.add_measured(own, rival);
            }
        }
        tally.add(is_lost, findings);
    }
    tally
}

/// Each of the model's answers against each other model's to the same instance.
pub(super) fn of_scores(key: &str, totals: &[(&str, &str, f64)], scores: &[Score]) -> Tally {
    let mut by_instance: BTreeMap<&str, BTreeMap<String, f64>> = BTreeMap::new();
    for &(model, instance, total) in totals {
        by_instance.entry(instance_key(instance)).or_default().insert(model_key(model), total);
    }
    let (by_answer, mut tally) = (scores_by_answer(scores), Tally::default());
    for (instance, totals) in by_instance {
        let Some(own) = totals.get(key) else { continue };
        for (rival, theirs) in totals.iter().filter(|&(_, theirs)| theirs != own) {
            let mut findings = Findings::default();
            findings.add_measured(
                &by_answer[&(key.into(), instance)],
                &by_answer[&(rival.clone(), instance)],
            );
            tally.add(own < theirs, findings);
        }
    }
    tally
}
