//! The cases to look at first.

use std::collections::{BTreeMap, HashMap};

use opening_data::{
    BattleKey, CriterionScore, Explanation, Score, Side, Winner, instance_key, model_key,
};
use serde::Serialize;

use super::OwnBattle;
use crate::signals::reason;

/// How many battles and answers are listed.
const LISTED: usize = 10;

/// A battle that a model lost.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LostBattle {
    /// The instance.
    pub instance: String,
    /// Whom it lost to.
    pub opponent: String,
    /// What the reason calls the model's answer: `A` or `B`.
    pub side: &'static str,
    /// The verdict.
    pub winner: Winner,
    /// The [reason](crate::signals::reason), or else the verdict's notes.
    pub reason: Option<String>,
}

/// An answer with a low score.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LowAnswer {
    /// The instance.
    pub instance: String,
    /// Its overall score.
    pub overall: f64,
    /// Its scores, with the scorer's justifications.
    pub criteria: BTreeMap<String, CriterionScore>,
}

/// The battles that most votes and the surest judge call lost. Among equals, a loss to an opponent
/// that the model mostly beats comes first. Forfeits have nothing to look at.
pub(super) fn battles(all: &[OwnBattle<'_>]) -> Vec<LostBattle> {
    let opponent = |own_battle: &OwnBattle<'_>| {
        own_battle.verdict.battle.model(own_battle.side.other()).clone()
    };
    let (mut by_battle, mut by_opponent) = (HashMap::<BattleKey, f64>::new(), HashMap::new());
    for own_battle in all {
        *by_battle.entry(own_battle.verdict.battle.key()).or_default() += points_lost(own_battle);
        let [points, count] = by_opponent.entry(opponent(own_battle).key()).or_insert([0.0; 2]);
        *points += points_lost(own_battle);
        *count += 1.0;
    }
    let badness = |own_battle: &OwnBattle<'_>| {
        let [points, count] = by_opponent[&opponent(own_battle).key()];
        let in_this_battle = by_battle[&own_battle.verdict.battle.key()];
        let usual_against_opponent = points / count;
        [in_this_battle, margin(own_battle), -usual_against_opponent]
    };
    let is_listed = |own_battle: &&OwnBattle<'_>| {
        own_battle.is_lost() == Some(true)
            && !own_battle.verdict.is_forfeit()
            && !own_battle.verdict.battle.instance.is_empty()
    };
    let lost = all
        .iter()
        .filter(is_listed)
        .map(|own_battle| (badness(own_battle), own_battle.verdict.battle.key(), own_battle));
    let mut lost = Vec::from_iter(lost.filter(|([points, ..], ..)| *points > 0.0));
    lost.sort_by(|(x_badness, x_key, _), (y_badness, y_key, _)| {
        let mut worse_first = y_badness.iter().zip(x_badness).map(|(y, x)| y.total_cmp(x));
        worse_first.find(|order| order.is_ne()).unwrap_or_else(|| x_key.cmp(y_key))
    });
    let mut listed = std::collections::HashSet::new();
    lost.retain(|(_, key, _)| listed.insert(key.clone()));
    let describe = |(.., own_battle): (_, _, &OwnBattle<'_>)| LostBattle {
        instance: own_battle.verdict.battle.instance.clone(),
        opponent: opponent(own_battle).name,
        side: own_battle.side.pick("A", "B"),
        winner: own_battle.verdict.winner,
        reason: reason(own_battle.verdict)
            .or(Some(own_battle.verdict.notes.join("; ")).filter(|notes| !notes.is_empty())),
    };
    lost.into_iter().take(LISTED).map(describe).collect()
}

/// 2 for a loss, 1 for a tie that leans away, and as much less for the opposite.
fn points_lost(own_battle: &OwnBattle<'_>) -> f64 {
    let size = if own_battle.verdict.winner.is_tie() { 1.0 } else { 2.0 };
    own_battle.is_lost().map_or(0.0, |is_lost| if is_lost { size } else { -size })
}

/// How far behind the judge put the model: by its probabilities, or else by its scores.
fn margin(&OwnBattle { verdict, side }: &OwnBattle<'_>) -> f64 {
    let lead_of_a = match (&verdict.probabilities, &verdict.explanation) {
        (Some(chances), _) => chances.a - chances.b,
        (None, Some(Explanation::Signals { a, b })) => {
            a.values().sum::<f64>() - b.values().sum::<f64>()
        }
        _ => 0.0,
    };
    if side == Side::A { -lead_of_a } else { lead_of_a }
}

pub(super) fn answers(key: &str, totals: &[(&str, &str, f64)], scores: &[Score]) -> Vec<LowAnswer> {
    let mut own = Vec::from_iter(totals.iter().filter(|(model, ..)| model_key(model) == key));
    own.sort_by(|(_, x_id, x_total), (_, y_id, y_total)| {
        x_total.total_cmp(y_total).then(x_id.cmp(y_id))
    });
    let mut listed = std::collections::HashSet::new();
    own.retain(|(_, instance, _)| listed.insert(instance_key(instance)));
    let describe = |&&(_, instance, overall): &&(&str, &str, f64)| {
        let score =
            scores.iter().find(|score| score.instance == instance && score.model.key() == key)?;
        Some(LowAnswer { instance: instance.into(), overall, criteria: score.criteria.clone() })
    };
    own.iter().take(LISTED).filter_map(describe).collect()
}
