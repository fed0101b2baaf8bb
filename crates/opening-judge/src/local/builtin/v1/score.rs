//! From signals to one score, and from two scores to probabilities. The constants were set by
//! hand, and are frozen with this version.

use opening_data::Probabilities;

use super::signals::Measured;

/// Stored judgements and trained judges record this, so it never changes.
pub(super) const VERSION: u32 = 1;

/// Below anything that an answer with content can score.
const EMPTY_SCORE: f64 = -4.0;
/// Good answers restate the question and reuse phrases up to this share.
const NORMAL_OVERLAP: f64 = 0.4;
/// The cosine of two images that neither clash nor match.
const NEUTRAL_CONSISTENCY: f64 = 0.6;
/// The difference in scores that is one unit of log-odds.
const DIFFERENCE_SCALE: f64 = 0.12;
/// The log-odds past which a lean becomes a win.
const TIE_WIDTH: f64 = 0.9;

fn sigmoid(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}

/// SigLIP's cosines run from about −0.05, for an unrelated text, to 0.2 for an exact caption.
fn match_strength(cosine: f64) -> f64 {
    sigmoid((cosine - 0.07) / 0.05)
}

fn excess(overlap: f64) -> f64 {
    (overlap - NORMAL_OVERLAP).max(0.0) / (1.0 - NORMAL_OVERLAP)
}

impl Measured {
    pub(super) fn score(&self) -> f64 {
        if self.missing_text && self.missing_images {
            return EMPTY_SCORE;
        }
        // The question itself is the text most like the question, and answers nothing.
        let text = self.text_relevance.unwrap_or(0.0) * (1.0 - excess(self.copied_text));
        let images = self.image_relevance.map_or(0.0, match_strength)
            + 0.5 * self.image_step_fit.map_or(0.0, match_strength)
            + 0.25 * self.image_consistency.map_or(0.0, |cosine| cosine - NEUTRAL_CONSISTENCY);
        let missing = f64::from(self.missing_text) + f64::from(self.missing_images);
        text + images - 0.25 * missing - excess(self.repeated_text) - self.repeated_images
    }
}

/// An ordered logistic model of the difference between two scores.
pub(crate) fn probabilities(a: f64, b: f64) -> Option<Probabilities> {
    let lead = (a - b) / DIFFERENCE_SCALE;
    let [(a, tie_a), (b, tie_b)] = [lead, -lead].map(|lead| {
        let win = sigmoid(lead - TIE_WIDTH);
        (win, sigmoid(lead) - win)
    });
    Probabilities::from_weights([a, b, tie_a, tie_b])
}
