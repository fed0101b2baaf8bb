//! IntJudge's four-term loss on a head, with its gradient.

use opening_data::{Side, Winner};
use opening_judge::Prompt;
use opening_judge::internal::{Features, Head, Pictured, dot};
use serde::Serialize;

/// What InfoNCE divides its similarities by, as in CLIP.
const TEMPERATURE: f64 = 0.07;

/// A number for each term of the loss: its value, or its weight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LossTerms {
    /// Cross-entropy on the label.
    pub label: f64,
    /// InfoNCE between the winners' step texts and their images.
    pub contrastive: f64,
    /// The mean squared error of the image features predicted from those texts.
    pub image_features: f64,
    /// max(0, 1 − (the winner's score − the loser's)).
    pub ranking: f64,
}

impl LossTerms {
    /// The weights that IntJudge was trained with.
    pub const INTJUDGE: Self =
        Self { label: 1.0, contrastive: 0.01, image_features: 0.01, ranking: 0.01 };

    pub(super) fn from_array([label, contrastive, image_features, ranking]: [f64; 4]) -> Self {
        Self { label, contrastive, image_features, ranking }
    }

    pub(super) fn to_array(self) -> [f64; 4] {
        [self.label, self.contrastive, self.image_features, self.ranking]
    }
}

/// Two answers' features and their label.
#[derive(Clone, Copy)]
pub(super) struct Labelled<'a> {
    pub(super) a: &'a Features,
    pub(super) b: &'a Features,
    pub(super) winner: Winner,
}

/// Each term's mean over a batch. The gradient of their weighted sum is added to `gradient`,
/// which has the shape of `head`.
pub(super) fn loss(
    head: &Head,
    batch: &[Labelled<'_>],
    weights: LossTerms,
    gradient: &mut Head,
) -> LossTerms {
    let share = 1.0 / batch.len() as f64;
    let mut terms = LossTerms::default();
    for &Labelled { a, b, winner } in batch {
        let lead = head.score(a) - head.score(b);
        let CrossEntropy { loss: entropy, by_logit } = cross_entropy(&head.logits(lead), |at| {
            let label = Prompt::LABELS[at].0;
            // A plain tie is either of the leaning ones.
            label == winner || (winner == Winner::Tie && label.is_tie())
        });
        let sign: f64 = winner.side().map_or(0.0, |side| side.pick(1.0, -1.0));
        let hinge = sign.abs() * (1.0 - sign * lead).max(0.0);
        terms.label += share * entropy;
        terms.ranking += share * hinge;

        gradient.tie += share * weights.label * (by_logit[2] + by_logit[3]);
        let by_lead = weights.label * dot(&by_logit, &Head::SLOPES)
            - weights.ranking * sign * f64::from(hinge > 0.0);
        through_score(head, a, share * by_lead, gradient);
        through_score(head, b, -share * by_lead, gradient);
    }
    (terms.contrastive, terms.image_features) =
        image_terms(head, &winning_steps(batch), weights, gradient);
    terms
}

struct CrossEntropy {
    /// Minus the log of the softmax's mass on the right classes.
    loss: f64,
    /// Its derivative by each logit.
    by_logit: Vec<f64>,
}

fn cross_entropy(logits: &[f64], is_right: impl Fn(usize) -> bool) -> CrossEntropy {
    let log_sum = |counts: &dyn Fn(usize) -> bool| {
        let chosen = || (0..logits.len()).filter(|&at| counts(at)).map(|at| logits[at]);
        let top = chosen().fold(f64::MIN, f64::max);
        top + chosen().map(|logit| (logit - top).exp()).sum::<f64>().ln()
    };
    let (all, right) = (log_sum(&|_| true), log_sum(&is_right));
    let slope = |(at, logit): (usize, &f64)| {
        (logit - all).exp() - if is_right(at) { (logit - right).exp() } else { 0.0 }
    };
    CrossEntropy { loss: all - right, by_logit: logits.iter().enumerate().map(slope).collect() }
}

/// The winners' pictured steps. One that repeats a text or an image would be a false negative.
fn winning_steps<'a>(batch: &[Labelled<'a>]) -> Vec<&'a Pictured> {
    let winner = |pair: &Labelled<'a>| pair.winner.side().map(|s: Side| s.pick(pair.a, pair.b));
    let mut steps: Vec<&Pictured> = Vec::new();
    for step in batch.iter().filter_map(winner).flat_map(|answer| &answer.pictured) {
        if steps.iter().all(|kept| kept.caption != step.caption && kept.image != step.image) {
            steps.push(step);
        }
    }
    steps
}

/// InfoNCE in both directions, and the squared error. That is a mean over components of unit
/// variance, which for vectors of length 1 is their sum.
fn image_terms(
    head: &Head,
    steps: &[&Pictured],
    weights: LossTerms,
    gradient: &mut Head,
) -> (f64, f64) {
    let share = 1.0 / steps.len() as f64;
    let predicted = Vec::from_iter(steps.iter().map(|step| head.predict_image(&step.caption)));
    let row = |text: &Vec<f64>| steps.iter().map(|s| dot(text, &s.image) / TEMPERATURE).collect();
    let logits: Vec<Vec<f64>> = predicted.iter().map(row).collect();
    let column = |image: usize| Vec::from_iter(logits.iter().map(|row| row[image]));
    let finding_image = |text: usize| cross_entropy(&logits[text], |image| image == text);
    let finding_text = |image: usize| cross_entropy(&column(image), |text| text == image);
    let by_text = Vec::from_iter((0..steps.len()).map(finding_image));
    let by_image = Vec::from_iter((0..steps.len()).map(finding_text));

    let (mut contrastive, mut squared) = (0.0, 0.0);
    for (i, (step, mut error)) in steps.iter().zip(predicted).enumerate() {
        add_scaled(&mut error, -1.0, &step.image);
        squared += share * dot(&error, &error);
        contrastive += share * (by_text[i].loss + by_image[i].loss) / 2.0;

        let mut by_prediction = vec![0.0; error.len()];
        add_scaled(&mut by_prediction, 2.0 * share * weights.image_features, &error);
        for (j, other) in steps.iter().enumerate() {
            let both_directions = by_text[i].by_logit[j] + by_image[j].by_logit[i];
            let by_logit = share * weights.contrastive * both_directions / 2.0;
            add_scaled(&mut by_prediction, by_logit / TEMPERATURE, &other.image);
        }
        through_prediction(head, &step.caption, 1.0, &by_prediction, gradient);
    }
    (contrastive, squared)
}

/// Adds `scale` times the gradient of [`Head::score`].
fn through_score(head: &Head, answer: &Features, scale: f64, gradient: &mut Head) {
    if answer.is_empty {
        return;
    }
    for (name, weight) in &mut gradient.signals {
        *weight += scale * answer.signals.get(name).unwrap_or(&0.0);
    }
    for (weights, vector) in gradient.vectors.iter_mut().zip(&answer.vectors) {
        add_scaled(weights, scale, vector);
    }
    gradient.fit += scale * head.image_fit(answer);
    for step in &answer.pictured {
        let scale = scale * head.fit / answer.pictured.len() as f64;
        through_prediction(head, &step.caption, scale, &step.image, gradient);
    }
}

/// Adds `scale` times the gradient of the dot product of [`Head::predict_image`] with `towards`.
fn through_prediction(
    head: &Head,
    caption: &[f64],
    scale: f64,
    towards: &[f64],
    gradient: &mut Head,
) {
    for (row, (down, up)) in head.down.iter().zip(&head.up).enumerate() {
        add_scaled(&mut gradient.up[row], scale * dot(down, caption), towards);
        add_scaled(&mut gradient.down[row], scale * dot(up, towards), caption);
    }
}

fn add_scaled(sum: &mut [f64], scale: f64, vector: &[f64]) {
    sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += scale * value);
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::super::optimiser::{weights_of, zeroed};
    use super::*;

    fn random_answer(rng: &mut ChaCha8Rng, images: usize) -> Features {
        let mut vector = || Vec::from_iter((0..5).map(|_| rng.random_range(-0.5..0.5)));
        let mut answer = Features::default();
        answer.signals = ["score", "other"].map(String::from).into_iter().zip(vector()).collect();
        answer.vectors = std::array::from_fn(|_| vector());
        let pictured = (0..images).map(|_| Pictured { caption: vector(), image: vector() });
        answer.pictured = pictured.collect();
        answer
    }

    fn blank_head() -> Head {
        let mut head = Head::default();
        head.signals = [("score".into(), 0.0), ("other".into(), 0.0)].into();
        head.vectors = std::array::from_fn(|_| vec![0.0; 5]);
        head.down = vec![vec![0.0; 5]; 2];
        head.up = vec![vec![0.0; 5]; 2];
        head
    }

    #[test]
    fn each_terms_gradient_matches_finite_differences() {
        const STEP: f64 = 1e-5;
        for seed in 0..3 {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            let mut answers = Vec::from_iter((0..10).map(|n| random_answer(&mut rng, n % 3)));
            answers[1].is_empty = true;
            let pairs = answers.chunks(2).zip(Winner::ALL);
            let batch = pairs.map(|(two, winner)| Labelled { a: &two[0], b: &two[1], winner });
            let batch = Vec::from_iter(batch);
            let mut head = blank_head();
            weights_of(&mut head).for_each(|weight| *weight = rng.random_range(-1.0..1.0));

            for term in 0..4 {
                let weights =
                    LossTerms::from_array(std::array::from_fn(|at| f64::from(at == term)));
                let mut gradient = zeroed(&head);
                loss(&head, &batch, weights, &mut gradient);
                let exact = Vec::from_iter(weights_of(&mut gradient).map(|slope| *slope));
                assert!(dot(&exact, &exact) > 1e-3, "term {term} is not exercised");
                for (at, exact) in exact.into_iter().enumerate() {
                    let [above, below] = [STEP, -STEP].map(|step| {
                        let mut moved = head.clone();
                        *weights_of(&mut moved).nth(at).unwrap() += step;
                        loss(&moved, &batch, weights, &mut zeroed(&head)).to_array()[term]
                    });
                    let measured = (above - below) / (2.0 * STEP);
                    assert!((exact - measured).abs() < 1e-7, "{term}, {at}: {exact} {measured}");
                }
            }
        }
    }

    #[test]
    fn the_terms_have_their_textbook_values() {
        let axis = |at| Vec::from_iter((0..5).map(|n| f64::from(n == at)));
        let mut winner = Features::default();
        let steps = [(0, 2), (1, 3), (1, 4)];
        winner.pictured = steps.map(|(t, i)| Pictured { caption: axis(t), image: axis(i) }).into();
        let batch = [Labelled { a: &winner, b: &Features::default(), winner: Winner::A }];
        let terms = loss(&blank_head(), &batch, LossTerms::INTJUDGE, &mut blank_head());
        assert_eq!(terms.to_array(), [4.0_f64.ln(), 2.0_f64.ln(), 2.0, 1.0]);
    }
}
