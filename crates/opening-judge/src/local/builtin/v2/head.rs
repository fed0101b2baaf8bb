//! From signals to a score, and from two scores to probabilities.

use std::collections::BTreeMap;

use opening_data::Probabilities;
use serde::{Deserialize, Serialize};

/// An ordered logistic model of the difference between two weighted sums of signals.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[expect(clippy::exhaustive_structs, reason = "it is internal")]
pub struct ScoreHead {
    /// The data that it was fitted on, with their authors and licences.
    pub credits: Vec<String>,
    /// The log-odds that one unit of each signal is worth.
    pub weights: BTreeMap<String, f64>,
    /// The lead at which an outright win is as likely as not.
    pub tie_width: f64,
}

impl ScoreHead {
    /// The chance of each label where A's score is `lead` above B's.
    pub fn probabilities(&self, lead: f64) -> Option<Probabilities> {
        let sigmoid = |log_odds: f64| 1.0 / (1.0 + (-log_odds).exp());
        let [(a, tie_a), (b, tie_b)] = [lead, -lead].map(|lead| {
            let win = sigmoid(lead - self.tie_width);
            (win, sigmoid(lead) - win)
        });
        Probabilities::from_weights([a, b, tie_a, tie_b])
    }
}
