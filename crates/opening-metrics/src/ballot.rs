//! Several votes on one battle, and their majority.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use opening_data::{Battle, Origin, Probabilities, Side, Verdict, Winner, instance_key};

use crate::TieRule;
use crate::names::Names;

/// What makes two votes votes on one battle: instance, turn, and models in order of number.
pub(crate) type Key<'a> = (&'a str, Option<u32>, [usize; 2]);

pub(crate) fn key(battle: &Battle, [a, b]: [usize; 2]) -> Key<'_> {
    (instance_key(&battle.instance), battle.turn, [a.min(b), a.max(b)])
}

/// Some votes, counted by label in the order of [`Winner::ALL`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Count([usize; 5]);

impl Count {
    pub(crate) fn of(winners: impl IntoIterator<Item = Winner>) -> Self {
        let mut count = Self::default();
        winners.into_iter().for_each(|winner| count.0[winner as usize] += 1);
        count
    }

    pub(crate) fn without(mut self, winner: Winner) -> Self {
        self.0[winner as usize] -= 1;
        self
    }

    pub(crate) fn majority(self) -> Winner {
        let [a, tie_a, plain, tie_b, b] = self.0;
        let ties = tie_a + plain + tie_b;
        match (a + tie_a).cmp(&(b + tie_b)) {
            _ if a > b.max(ties) => Winner::A,
            _ if b > a.max(ties) => Winner::B,
            Ordering::Greater => Winner::TieA,
            Ordering::Equal => Winner::Tie,
            Ordering::Less => Winner::TieB,
        }
    }
}

/// The votes on one battle.
pub(crate) struct Ballot<'a> {
    /// The models on the sides that most votes saw them on.
    pub(crate) models: [usize; 2],
    /// Each vote, and whether it saw the models the other way round.
    votes: Vec<(&'a Verdict, bool)>,
}

impl<'a> Ballot<'a> {
    /// Each rater's vote in name order. A rater who voted twice has the majority of those votes.
    pub(crate) fn by_rater(&self) -> Vec<(Option<&'a str>, Winner)> {
        let turned = |&(vote, swapped): &(&'a Verdict, bool)| {
            (vote.judge.as_deref(), if swapped { vote.winner.swapped() } else { vote.winner })
        };
        let mut votes: Vec<_> = self.votes.iter().map(turned).collect();
        votes.sort_unstable();
        let by_rater = votes.chunk_by(|(x, _), (y, _)| x.is_some() && x == y);
        let majority = |own: &[(Option<&'a str>, Winner)]| {
            let (rater, _) = own[0];
            (rater, Count::of(own.iter().map(|&(_, winner)| winner)).majority())
        };
        by_rater.map(majority).collect()
    }

    pub(crate) fn winner(&self) -> Winner {
        Count::of(self.by_rater().into_iter().map(|vote| vote.1)).majority()
    }

    /// The mean chance that side A is the better, where every vote gives one.
    pub(crate) fn chance_of_a(&self) -> Option<f64> {
        let chance = |&(vote, swapped): &(&Verdict, bool)| {
            let given = vote.probabilities?;
            let Probabilities { a, b, tie_a, tie_b, .. } =
                if swapped { given.swapped() } else { given };
            Some((a + tie_a) / ((a + tie_a) + (b + tie_b)))
        };
        Some(self.votes.iter().map(chance).sum::<Option<f64>>()? / self.votes.len() as f64)
    }

    /// The share of the votes that went to whichever answer they saw first.
    pub(crate) fn share_of_first(&self) -> f64 {
        let credits = self.votes.iter().map(|(vote, _)| vote.winner);
        let credits = credits.filter_map(|winner| TieRule::ForceDivided.credit(winner, Side::A));
        credits.sum::<f64>() / self.votes.len() as f64
    }

    /// The votes that are not known to be on other content than all of `other`'s.
    pub(crate) fn on_content_of(&self, other: &Self) -> Self {
        let is_comparable = |ours: &Verdict| {
            let matches = |theirs: &Verdict| ours.seen.zip(theirs.seen).is_none_or(|(x, y)| x == y);
            other.votes.iter().any(|(theirs, _)| matches(theirs))
        };
        let votes = self.votes.iter().copied().filter(|(vote, _)| is_comparable(vote)).collect();
        Self { models: self.models, votes }
    }

    /// The unit that the battle is resampled with.
    pub(crate) fn cluster(&self) -> &'a str {
        self.votes.first().map_or("", |(vote, _)| instance_key(vote.battle.cluster()))
    }

    pub(crate) fn votes(&self) -> usize {
        self.votes.len()
    }

    /// The battle, with the models on the sides of [`models`](Self::models).
    pub(crate) fn battle(&self) -> Battle {
        let (vote, swapped) =
            *self.votes.iter().min_by_key(|vote| vote.1).expect("a ballot has a vote");
        if swapped { vote.battle.clone().swapped() } else { vote.battle.clone() }
    }

    /// What all the votes have in common, if they do.
    fn common<T: PartialEq>(&self, of: impl Fn(&Verdict) -> T) -> Option<T> {
        let first = of(self.votes.first()?.0);
        self.votes.iter().all(|(vote, _)| of(vote) == first).then_some(first)
    }
}

/// Some verdicts, grouped by battle.
pub(crate) struct Ballots<'a> {
    pub(crate) by_battle: BTreeMap<Key<'a>, Ballot<'a>>,
    /// The votes in the ballots.
    pub(crate) votes: usize,
    /// The verdicts that were not taken.
    pub(crate) left_out: usize,
    pub(crate) without_instance: usize,
}

impl<'a> Ballots<'a> {
    /// Every verdict but the forfeits, which are nobody's opinion. Two answers of one model can be
    /// judged like any others, so their battle counts.
    pub(crate) fn opinions(verdicts: &'a [Verdict], names: &Names<'_>) -> Self {
        Self::of(verdicts, names, |verdict| !verdict.is_forfeit())
    }

    pub(crate) fn of(
        verdicts: &'a [Verdict],
        names: &Names<'_>,
        taken: impl Fn(&Verdict) -> bool,
    ) -> Self {
        let mut by_battle: BTreeMap<Key<'_>, Ballot<'_>> = BTreeMap::new();
        let (mut votes, mut without_instance) = (0, 0);
        for verdict in verdicts.iter().filter(|verdict| taken(verdict)) {
            let pair = names.numbers(&verdict.battle);
            let key @ (instance, _, models) = key(&verdict.battle, pair);
            let ballot = by_battle.entry(key).or_insert(Ballot { models, votes: Vec::new() });
            ballot.votes.push((verdict, pair != models));
            votes += 1;
            without_instance += usize::from(instance.is_empty());
        }
        for ballot in by_battle.values_mut() {
            // A battle takes the sides on which most of its votes saw it.
            let swapped_votes = ballot.votes.iter().filter(|&&(_, swapped)| swapped).count();
            if 2 * swapped_votes > ballot.votes.len() {
                ballot.models.reverse();
                ballot.votes.iter_mut().for_each(|(_, swapped)| *swapped = !*swapped);
            }
        }
        Self { by_battle, votes, left_out: verdicts.len() - votes, without_instance }
    }
}

/// One verdict per battle: the majority of its votes, whichever sides they saw.
///
/// A or B wins with more votes than the other and than the ties. Anything else is a tie that
/// leans the way of most votes. A battle's only vote is kept whole.
///
/// ```
/// use opening_data::{Battle, Verdict, Winner};
///
/// let vote = |a, b, winner| Verdict::new(Battle::new("1", a, b), winner);
/// let votes = [vote("x", "y", Winner::A), vote("y", "x", Winner::B), vote("x", "y", Winner::B)];
/// assert_eq!(opening_metrics::majority(&votes)[0].winner, Winner::A);
/// ```
pub fn majority(votes: &[Verdict]) -> Vec<Verdict> {
    let reduce = |ballot: &Ballot<'_>| match ballot.votes[..] {
        [(only, _)] => only.clone(),
        _ => {
            let mut verdict = Verdict::new(ballot.battle(), ballot.winner());
            verdict.judge = Some("majority vote".into());
            verdict.origin = match ballot.common(Verdict::is_forfeit) {
                Some(true) => Origin::Forfeit,
                _ => ballot.common(|vote| vote.origin).unwrap_or_default(),
            };
            verdict.seen = ballot.common(|vote| vote.seen).flatten();
            verdict
        }
    };
    Ballots::of(votes, &Names::of(votes), |_| true).by_battle.values().map(reduce).collect()
}
