//! Lines up two sets of verdicts on the battles that both decide.

use opening_data::Winner;
use serde::Serialize;

use crate::Warning;
use crate::ballot::{Ballot, Ballots, Key};

/// What two sets of verdicts could not be compared on, or only after a change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Unmatched {
    /// Battles that only the reference decides.
    pub only_reference: usize,
    /// Battles that only the candidate decides.
    pub only_candidate: usize,
    /// Further votes on a battle in one set. They count through its majority.
    pub repeated: usize,
    /// Verdicts in which a model met itself. Win rates leave them out, and agreement does not.
    pub self_battles: usize,
    /// Forfeits, which nobody judged.
    pub forfeits: usize,
    /// Verdicts on a battle that the other set decides on other answers.
    pub other_answers: usize,
}

/// A battle that both sets decide, with its models on the reference's sides.
pub(crate) struct Matched<'a> {
    pub(crate) key: Key<'a>,
    /// The unit that it is resampled with: its instance, or the question that this shares.
    pub(crate) instance: &'a str,
    pub(crate) models: [usize; 2],
    pub(crate) reference: Winner,
    pub(crate) candidate: Winner,
    /// The candidate's chance that side A is the better.
    pub(crate) chance_of_a: Option<f64>,
    /// The reference's votes and the candidate's.
    pub(crate) ballots: [Ballot<'a>; 2],
}

pub(crate) struct Matching<'a> {
    /// By instance, and then in the order of their keys.
    pub(crate) battles: Vec<Matched<'a>>,
    pub(crate) left_out: Unmatched,
    pub(crate) instances: usize,
    pub(crate) warnings: Vec<Warning>,
}

/// Both sets are [`Ballots::opinions`].
pub(crate) fn match_battles<'a>(
    reference: &'a Ballots<'a>,
    candidate: &'a Ballots<'a>,
) -> Matching<'a> {
    let mut battles = Vec::new();
    let (mut in_both, mut other_answers) = (0, 0);
    for (&key, ours) in &reference.by_battle {
        let Some(theirs) = candidate.by_battle.get(&key) else { continue };
        in_both += 1;
        let given = ours.votes() + theirs.votes();
        let (ours, theirs) = (ours.on_content_of(theirs), theirs.on_content_of(ours));
        other_answers += given - ours.votes() - theirs.votes();
        if ours.votes() == 0 {
            continue;
        }
        let same_sides = ours.models == theirs.models;
        let (instance_id, ..) = key;
        battles.push(Matched {
            key,
            // Either set may be the one that knows the question.
            instance: if ours.cluster() == instance_id { theirs.cluster() } else { ours.cluster() },
            models: ours.models,
            reference: ours.winner(),
            candidate: if same_sides { theirs.winner() } else { theirs.winner().swapped() },
            chance_of_a: theirs.chance_of_a().map(|p| if same_sides { p } else { 1.0 - p }),
            ballots: [ours, theirs],
        });
    }
    let both = |count: fn(&Ballots<'_>) -> usize| count(reference) + count(candidate);
    let left_out = Unmatched {
        only_reference: reference.by_battle.len() - in_both,
        only_candidate: candidate.by_battle.len() - in_both,
        repeated: both(|set| set.votes - set.by_battle.len()),
        self_battles: 0,
        forfeits: both(|set| set.left_out),
        other_answers,
    };
    // Stable, so battles with no shared question stay in the order of their keys.
    battles.sort_by_key(|battle| battle.instance);
    let instances = battles.chunk_by(Matched::shares_instance).count();
    let warnings = (Warning::few_instances(instances).into_iter())
        .chain(Warning::matched_by_models(both(|set| set.without_instance)))
        .collect();
    Matching { battles, left_out, instances, warnings }
}

impl Matched<'_> {
    pub(crate) fn shares_instance(&self, other: &Self) -> bool {
        self.instance == other.instance && !self.instance.is_empty()
    }
}
