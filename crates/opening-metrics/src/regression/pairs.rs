//! A baseline's and a candidate's results, matched like for like.

use std::collections::BTreeMap;

use opening_data::{Side, Verdict, instance_key, model_key};

use crate::TieRule;
use crate::answer_means::AnswerMeans;

/// The two models' results on one instance, against each other or against one opponent.
pub(super) struct Pair<'a> {
    pub(super) instance: &'a str,
    /// The unit that it is resampled with.
    pub(super) cluster: &'a str,
    /// The baseline's and the candidate's.
    pub(super) values: [f64; 2],
    /// The verdicts behind them.
    pub(super) battles: usize,
}

pub(super) struct Pairs<'a> {
    pub(super) pairs: Vec<Pair<'a>>,
    /// The two models' results that the other has no match for.
    pub(super) unpaired: usize,
}

#[derive(Default)]
struct Meeting<'a> {
    cluster: &'a str,
    /// The baseline's shares of a win, and the candidate's.
    credits: [Vec<f64>; 2],
    battles: usize,
}

/// An instance, a turn, and the opponent or `None` where the two met each other. The last tells
/// apart the votes that name no instance.
type Occasion<'a> = (&'a str, Option<u32>, Option<String>, usize);

/// A win rate depends on who was met, so only battles with the same opponent are set side by side.
pub(super) fn of_verdicts<'a>(
    verdicts: &'a [Verdict],
    models: [&str; 2],
    rule: TieRule,
) -> Pairs<'a> {
    let models = models.map(model_key);
    let mut meetings: BTreeMap<Occasion<'_>, Meeting<'_>> = BTreeMap::new();
    for (number, Verdict { battle, winner, .. }) in verdicts.iter().enumerate() {
        let keys = Side::BOTH.map(|side| battle.model(side).key());
        let credit_of = |model: &String| {
            let (side, _) = Side::BOTH.into_iter().zip(&keys).find(|(_, key)| *key == model)?;
            rule.credit(*winner, side)
        };
        let credits = models.each_ref().map(credit_of);
        if battle.is_self_battle() || credits == [None; 2] {
            continue;
        }
        let opponent = keys.iter().find(|key| !models.contains(key)).cloned();
        let unnamed = if battle.instance.is_empty() { number } else { 0 };
        let occasion = (instance_key(&battle.instance), battle.turn, opponent, unnamed);
        let meeting = meetings.entry(occasion).or_default();
        meeting.cluster = instance_key(battle.cluster());
        meeting.battles += 1;
        meeting.credits.iter_mut().zip(credits).for_each(|(all, credit)| all.extend(credit));
    }
    let mut found = Pairs { pairs: Vec::new(), unpaired: 0 };
    for ((instance, ..), Meeting { cluster, credits, battles }) in meetings {
        if credits.iter().any(Vec::is_empty) {
            found.unpaired += battles;
        } else {
            let values = credits.map(|own| own.iter().sum::<f64>() / own.len() as f64);
            found.pairs.push(Pair { instance, cluster, values, battles });
        }
    }
    found
}

pub(super) fn of_scores<'a>([baseline, candidate]: [&AnswerMeans<'a>; 2]) -> Pairs<'a> {
    let pair = |(instance, before, after)| Pair {
        instance,
        cluster: instance,
        values: [before, after],
        battles: 0,
    };
    let pairs = Vec::from_iter(baseline.shared(candidate).map(pair));
    Pairs { unpaired: baseline.answers() + candidate.answers() - 2 * pairs.len(), pairs }
}
