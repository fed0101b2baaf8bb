use opening_data::{Side, Winner};
use serde::Serialize;

use crate::uncertainty::ratio;

/// What a tie counts for in a win rate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[expect(clippy::exhaustive_enums, reason = "these are the paper's four")]
pub enum TieRule {
    /// A tie is a win for the side that it leans to. A plain tie is half a win.
    ForceDivided,
    /// Ties are left out.
    WithoutTies,
    /// A tie is a battle and no win.
    TiesZero,
    /// A tie is half a win.
    TiesHalf,
}

impl TieRule {
    /// The four rules, in the paper's order.
    pub const ALL: [Self; 4] =
        [Self::ForceDivided, Self::WithoutTies, Self::TiesZero, Self::TiesHalf];

    /// Its key in JSON and CSV.
    pub fn name(self) -> &'static str {
        match self {
            Self::ForceDivided => "force_divided",
            Self::WithoutTies => "without_ties",
            Self::TiesZero => "ties_zero",
            Self::TiesHalf => "ties_half",
        }
    }

    /// What it makes of a tie, for readers.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::ForceDivided => "a tie goes to the side it leans to",
            Self::WithoutTies => "ties are left out",
            Self::TiesZero => "a tie is a battle and no win",
            Self::TiesHalf => "a tie is half a win",
        }
    }

    /// The share of a win that `side` gets, or `None` where the battle is left out.
    pub fn credit(self, winner: Winner, side: Side) -> Option<f64> {
        let by_side = winner.side().map_or(0.5, |leader| f64::from(leader == side));
        match self {
            _ if !winner.is_tie() => Some(by_side),
            Self::ForceDivided => Some(by_side),
            Self::WithoutTies => None,
            Self::TiesZero => Some(0.0),
            Self::TiesHalf => Some(0.5),
        }
    }
}

/// How one model's battles ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// Clear wins.
    pub wins: usize,
    /// Ties that lean to it.
    pub ties_for: usize,
    /// Ties that lean nowhere.
    pub ties_plain: usize,
    /// Ties that lean to its opponent.
    pub ties_against: usize,
    /// Clear losses.
    pub losses: usize,
}

impl Tally {
    /// Counts a battle in which the model was on `side`.
    pub fn add(&mut self, winner: Winner, side: Side) {
        *match side.pick(winner, winner.swapped()) {
            Winner::A => &mut self.wins,
            Winner::TieA => &mut self.ties_for,
            Winner::Tie => &mut self.ties_plain,
            Winner::TieB => &mut self.ties_against,
            Winner::B => &mut self.losses,
        } += 1;
    }

    pub(crate) fn from_counts(counts: [f64; 5]) -> Self {
        let [wins, ties_for, ties_plain, ties_against, losses] = counts.map(|n| n as usize);
        Self { wins, ties_for, ties_plain, ties_against, losses }
    }

    fn counts(&self) -> [usize; 5] {
        [self.wins, self.ties_for, self.ties_plain, self.ties_against, self.losses]
    }

    /// All its battles.
    pub fn battles(&self) -> usize {
        self.counts().iter().sum()
    }

    /// Its battles that the rule does not leave out.
    pub fn battles_under(&self, rule: TieRule) -> usize {
        self.credits(rule).map(|(_, count)| count).sum()
    }

    fn credits(&self, rule: TieRule) -> impl Iterator<Item = (f64, usize)> {
        let outcomes = Winner::ALL.into_iter().zip(self.counts());
        outcomes.filter_map(move |(winner, count)| Some((rule.credit(winner, Side::A)?, count)))
    }

    /// Its win rate, or `None` where the rule leaves no battle.
    pub fn win_rate(&self, rule: TieRule) -> Option<f64> {
        let won = self.credits(rule).map(|(credit, count)| credit * count as f64).sum();
        ratio(won, self.battles_under(rule) as f64)
    }

    /// Its win rate under every rule.
    pub fn win_rates(&self) -> WinRates {
        WinRates::from_fn(|rule| self.win_rate(rule))
    }
}

/// Something for each [`TieRule`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PerTieRule<T> {
    /// Under [`TieRule::ForceDivided`].
    pub force_divided: T,
    /// Under [`TieRule::WithoutTies`].
    pub without_ties: T,
    /// Under [`TieRule::TiesZero`].
    pub ties_zero: T,
    /// Under [`TieRule::TiesHalf`].
    pub ties_half: T,
}

impl<T: Copy> PerTieRule<T> {
    /// The value under one rule.
    pub fn get(&self, rule: TieRule) -> T {
        [self.force_divided, self.without_ties, self.ties_zero, self.ties_half][rule as usize]
    }

    pub(crate) fn from_fn(value: impl FnMut(TieRule) -> T) -> Self {
        let [force_divided, without_ties, ties_zero, ties_half] = TieRule::ALL.map(value);
        Self { force_divided, without_ties, ties_zero, ties_half }
    }
}

/// A win rate under each [`TieRule`], as a fraction.
pub type WinRates = PerTieRule<Option<f64>>;
