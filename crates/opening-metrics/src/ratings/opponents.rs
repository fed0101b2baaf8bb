//! Who met whom, which decides whether win rates can be set against each other.

use foldhash::HashMap;
use opening_data::{Side, Winner};

use super::arena::Fit;
use super::fit::{CONTROLS, Meeting};
use crate::names::Names;
use crate::{TieRule, Warning};

/// Opponents are uneven where they move some model's expected win rate by more than this.
const UNEVEN_BY: f64 = 0.05;

/// Each pair's wins, with ties as half.
#[derive(Default)]
pub(crate) struct PairWins(HashMap<[usize; 2], [f64; 2]>);

impl PairWins {
    pub(crate) fn add(&mut self, [a, b]: [usize; 2], winner: Winner) {
        let lower = if a < b { Side::A } else { Side::B };
        let won = TieRule::TiesHalf.credit(winner, lower).unwrap_or_default();
        let wins = self.0.entry([a.min(b), a.max(b)]).or_default();
        wins[0] += won;
        wins[1] += 1.0 - won;
    }

    pub(crate) fn opponents(self, models: usize) -> Opponents {
        let meeting = |(models, wins)| Meeting { models, controls: [0.0; CONTROLS], wins };
        let mut meetings = Vec::from_iter(self.0.into_iter().map(meeting));
        meetings.sort_unstable_by_key(|meeting| meeting.models);
        let fit = Fit::of(meetings.clone(), vec![0.0; CONTROLS + models]);
        let chance = |model: usize, opponent: usize| {
            1.0 / (1.0 + (fit.strength(opponent) - fit.strength(model)).exp())
        };

        let (mut battles, mut expected_wins) = (vec![0.0; models], vec![0.0; models]);
        for meeting in &meetings {
            let [a, b] = meeting.models;
            for (model, opponent) in [(a, b), (b, a)] {
                battles[model] += meeting.battles();
                expected_wins[model] += meeting.battles() * chance(model, opponent);
            }
        }
        let groups = fit.groups(0..models);
        let mut opponents =
            Opponents { group: vec![0; models], groups: groups.len(), uneven: Vec::new() };
        for (number, members) in (1..).zip(&groups) {
            for &model in members {
                opponents.group[model] = number;
                let others = members.iter().filter(|&&other| other != model);
                let total: f64 = others.map(|&other| chance(model, other)).sum();
                let against_all = total / (members.len() - 1) as f64;
                let against_those_met = expected_wins[model] / battles[model];
                if (against_those_met - against_all).abs() > UNEVEN_BY {
                    opponents.uneven.push(model);
                }
            }
        }
        opponents
    }
}

/// The models' groups, and the models whose opponents were not those of the rest.
pub(crate) struct Opponents {
    /// Each model's group of models linked by battles. The largest is 1.
    pub(crate) group: Vec<usize>,
    pub(crate) groups: usize,
    /// The models whose win rate would differ, had they met all of their group equally often.
    pub(crate) uneven: Vec<usize>,
}

impl Opponents {
    pub(crate) fn of(verdicts: &[opening_data::Verdict], names: &Names<'_>) -> Self {
        let mut wins = PairWins::default();
        names.contests(verdicts).for_each(|(verdict, pair)| wins.add(pair, verdict.winner));
        wins.opponents(names.names.len())
    }

    pub(crate) fn warnings(&self, names: &Names<'_>) -> Vec<Warning> {
        let uneven = Vec::from_iter(self.uneven.iter().map(|&model| names.names[model].into()));
        let disconnected = (self.groups > 1).then_some(Warning::Disconnected(self.groups));
        let uneven = (!uneven.is_empty()).then_some(Warning::UnevenOpponents(uneven));
        disconnected.into_iter().chain(uneven).collect()
    }
}
