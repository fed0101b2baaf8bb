//! Models of known strengths, and the votes that they would get.

use opening_data::{Model, Roster, Winner};
use opening_metrics::{POINTS_PER_LOG_ODDS, TieRule};
use rand::{Rng, RngExt};

pub(crate) struct World {
    pub(crate) models: Vec<Model>,
    /// The true ratings.
    pub(crate) ratings: Vec<f64>,
}

/// A model's place in [`World::models`].
pub(crate) fn number(name: &str) -> usize {
    name.parse().expect("models are named by their numbers")
}

pub(crate) fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

impl World {
    pub(crate) fn new(ratings: Vec<f64>) -> Self {
        let names = (0..ratings.len()).map(|model| model.to_string());
        Self { models: Roster::from_names(names).models(), ratings }
    }

    /// The chance that the first model is ahead, and the chance of a tie that leans to either.
    /// Ties take as much from each side, so the chance is the same with ties as half.
    pub(crate) fn chances(&self, [a, b]: [usize; 2]) -> (f64, f64) {
        let ahead = logistic((self.ratings[a] - self.ratings[b]) / POINTS_PER_LOG_ODDS);
        (ahead, 0.4 * ahead.min(1.0 - ahead))
    }

    /// The verdict for a draw from 0 to 1.
    pub(crate) fn winner(&self, pair: [usize; 2], draw: f64) -> Winner {
        let (ahead, tie) = self.chances(pair);
        match draw - ahead {
            difference if difference < -tie => Winner::A,
            difference if difference < 0.0 => Winner::TieA,
            difference if difference < tie => Winner::TieB,
            _ => Winner::B,
        }
    }

    /// Each model's luck on one instance. It is Gumbel, so [`logistic`] of a difference is a fair
    /// draw, and it is shared by the model's battles there, so they are not independent.
    pub(crate) fn luck(&self, rng: &mut impl Rng) -> Vec<f64> {
        self.models.iter().map(|_| -(-rng.random::<f64>().ln()).ln()).collect()
    }

    /// A model's true win rate against an opponent drawn at random.
    pub(crate) fn win_rate(&self, model: usize, rule: TieRule) -> f64 {
        self.win_rate_with_forfeits(model, rule, 0.0)
    }

    /// The same where model 0 forfeits this share of its battles.
    pub(crate) fn win_rate_with_forfeits(&self, model: usize, rule: TieRule, share: f64) -> f64 {
        let (mut won, mut counted) = (0.0, 0.0);
        for opponent in (0..self.models.len()).filter(|&other| other != model) {
            let (ahead, tie) = self.chances([model, opponent]);
            let (won_if_played, counted_if_played) = match rule {
                TieRule::ForceDivided | TieRule::TiesHalf => (ahead, 1.0),
                TieRule::WithoutTies => (ahead - tie, 1.0 - 2.0 * tie),
                TieRule::TiesZero => (ahead - tie, 1.0),
            };
            let forfeited = if model == 0 || opponent == 0 { share } else { 0.0 };
            won += (1.0 - forfeited) * won_if_played + forfeited * f64::from(opponent == 0);
            counted += (1.0 - forfeited) * counted_if_played + forfeited;
        }
        won / counted
    }
}
