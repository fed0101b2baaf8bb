use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use crate::Winner;

/// How likely a judge finds each of the four labels. They sum to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
#[non_exhaustive]
pub struct Probabilities {
    /// A is better.
    #[serde(rename = "A")]
    pub a: f64,
    /// B is better.
    #[serde(rename = "B")]
    pub b: f64,
    /// A tie that leans to A.
    #[serde(rename = "Tie(A)")]
    pub tie_a: f64,
    /// A tie that leans to B.
    #[serde(rename = "Tie(B)")]
    pub tie_b: f64,
}

impl Probabilities {
    /// Scales weights for A, B, Tie(A) and Tie(B) to sum to 1. `None` where one is negative or
    /// not finite, or all are zero.
    pub fn from_weights(weights: [f64; 4]) -> Option<Self> {
        let total = Self::total(weights)?;
        Some(Self::from_array(weights.map(|weight| weight / total)))
    }

    fn total(weights @ [a, b, tie_a, tie_b]: [f64; 4]) -> Option<f64> {
        // Summed in pairs, so that exchanging the sides cannot change the rounding.
        let total = (a + b) + (tie_a + tie_b);
        (total.is_finite() && total > 0.0 && weights.iter().all(|&w| w >= 0.0)).then_some(total)
    }

    fn from_array([a, b, tie_a, tie_b]: [f64; 4]) -> Self {
        Self { a, b, tie_a, tie_b }
    }

    /// A, B, Tie(A) and Tie(B), in that order.
    pub fn to_array(self) -> [f64; 4] {
        [self.a, self.b, self.tie_a, self.tie_b]
    }

    /// The same probabilities with the sides exchanged.
    #[must_use]
    pub fn swapped(self) -> Self {
        Self::from_array([self.b, self.a, self.tie_b, self.tie_a])
    }

    /// The likeliest of A, B and a tie, and for a tie the likelier lean. This is the label that
    /// greedy decoding writes. Exactly equal chances give a plain tie.
    pub fn winner(self) -> Winner {
        let tie = self.tie_a + self.tie_b;
        if self.a > self.b && self.a > tie {
            return Winner::A;
        }
        if self.b > self.a && self.b > tie {
            return Winner::B;
        }
        match (self.tie_a, self.a).partial_cmp(&(self.tie_b, self.b)) {
            Some(Ordering::Greater) => Winner::TieA,
            Some(Ordering::Less) => Winner::TieB,
            _ => Winner::Tie,
        }
    }
}

type Unchecked = std::collections::BTreeMap<String, f64>;

impl TryFrom<Unchecked> for Probabilities {
    type Error = &'static str;

    fn try_from(labelled: Unchecked) -> Result<Self, Self::Error> {
        let of = |winner| labelled.iter().find(|(l, _)| Winner::from_label(l) == Some(winner));
        let values = [Winner::A, Winner::B, Winner::TieA, Winner::TieB]
            .map(|winner| of(winner).map_or(0.0, |(_, &value)| value));
        // Files may have been rounded, so the sum is only checked loosely.
        Self::total(values)
            .filter(|total| (total - 1.0).abs() <= 0.025)
            .map(|_| Self::from_array(values))
            .ok_or("the probabilities of A, B, Tie(A) and Tie(B) must be at least 0 and sum to 1")
    }
}
