//! The trained weights, and what they compute.

use std::collections::BTreeMap;

use opening_data::Probabilities;

use super::{Features, Pictured};

/// Weights that turn an answer's [`Features`] into a score, and two scores into a verdict.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Head {
    /// A weight for each named signal. Any other signal counts for nothing.
    pub signals: BTreeMap<String, f64>,
    /// Weights for each of [`Features::vectors`].
    pub vectors: [Vec<f64>; 4],
    /// The rows that take a caption to a few numbers, in [`predict_image`](Self::predict_image).
    pub down: Vec<Vec<f64>>,
    /// For each of those numbers, the direction in which it moves the prediction.
    pub up: Vec<Vec<f64>>,
    /// The weight of [`image_fit`](Self::image_fit).
    pub fit: f64,
    /// The logit of each leaning tie between equal scores, where that of a win is 0.
    pub tie: f64,
}

/// The dot product over the components that both have.
pub fn dot(x: &[f64], y: &[f64]) -> f64 {
    x.iter().zip(y).map(|(x, y)| x * y).sum()
}

impl Head {
    /// How each label's logit grows with A's lead, in the order of [`Probabilities`].
    pub const SLOPES: [f64; 4] = [1.0, -1.0, 1.0 / 3.0, -1.0 / 3.0];
    /// An empty answer's score. It is not learnt, so that such an answer always loses.
    pub const EMPTY_SCORE: f64 = -1_000.0;

    /// The image embedding that a caption leads one to expect: its own, plus a low-rank change.
    pub fn predict_image(&self, caption: &[f64]) -> Vec<f64> {
        let mut predicted = caption.to_vec();
        for (down, up) in self.down.iter().zip(&self.up) {
            let amount = dot(down, caption);
            predicted.iter_mut().zip(up).for_each(|(value, up)| *value += amount * up);
        }
        predicted
    }

    /// The mean dot product of each image with its prediction, or 0 without any.
    pub fn image_fit(&self, answer: &Features) -> f64 {
        let fit = |step: &Pictured| dot(&self.predict_image(&step.caption), &step.image);
        answer.pictured.iter().map(fit).sum::<f64>() / answer.pictured.len().max(1) as f64
    }

    /// The answer's score. Only the difference between two scores has a meaning.
    pub fn score(&self, answer: &Features) -> f64 {
        if answer.is_empty {
            return Self::EMPTY_SCORE;
        }
        let weighted = |(name, value): (&String, &f64)| Some(self.signals.get(name)? * value);
        let signals: f64 = answer.signals.iter().filter_map(weighted).sum();
        let vectors: f64 = self.vectors.iter().zip(&answer.vectors).map(|(w, x)| dot(w, x)).sum();
        signals + vectors + self.fit * self.image_fit(answer)
    }

    /// The four labels' logits where A's score is `lead` above B's.
    pub fn logits(&self, lead: f64) -> [f64; 4] {
        let [a, b, tie_a, tie_b] = Self::SLOPES.map(|slope| slope * lead);
        [a, b, tie_a + self.tie, tie_b + self.tie]
    }

    /// The softmax of the [`logits`](Self::logits), or `None` where `lead` is not finite.
    pub fn probabilities(&self, lead: f64) -> Option<Probabilities> {
        let logits = self.logits(lead);
        let top = logits.into_iter().fold(f64::MIN, f64::max);
        Probabilities::from_weights(logits.map(|logit| (logit - top).exp()))
    }
}
