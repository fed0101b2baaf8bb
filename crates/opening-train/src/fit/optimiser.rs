//! Fits a head with Adam, under a prior that starts from the built-in judge's ranking.

use opening_judge::internal::Head;
use opening_judge::local::BuiltinJudge;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use super::loss::{Labelled, LossTerms, loss};
use crate::{Error, Result};

/// The rank of the change from a caption to its predicted image.
const RANK: usize = 8;
/// How far each kind of weight is expected to move. A signal's is in logits for a typical
/// difference.
const SIGNAL_SPREAD: f64 = 0.5;
const VECTOR_SPREAD: f64 = 0.5;
const DOWN_SPREAD: f64 = 1.0;
const UP_SPREAD: f64 = 0.01;
const FIT_SPREAD: f64 = 5.0;
const TIE_SPREAD: f64 = 2.0;

/// How a head starts from a version of the built-in judge.
#[derive(Clone, Copy)]
pub(super) struct Start {
    /// The logits that a unit of its score is worth.
    score_weight: f64,
    /// A signal that varies less than this is not magnified further.
    least_difference: f64,
}

impl Start {
    pub(super) fn of(judge: &BuiltinJudge) -> Self {
        match judge.version() {
            1 => Self { score_weight: 4.0, least_difference: 0.01 },
            // Its signals for hacks hardly vary among honest answers, and that noise must not
            // outweigh what it knows of them.
            _ => Self { score_weight: 0.7, least_difference: 0.25 },
        }
    }
}

/// How a head is fitted.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FitOptions {
    /// Passes over the pairs; 20 by default.
    pub epochs: usize,
    /// Pairs in a step; 8 by default.
    pub batch: usize,
    /// Adam's first step, in units of each weight's prior spread. It decays along a cosine.
    pub learning_rate: f64,
    /// The weight of each term; IntJudge's by default.
    pub loss_weights: LossTerms,
}

impl Default for FitOptions {
    fn default() -> Self {
        Self { epochs: 20, batch: 8, learning_rate: 0.02, loss_weights: LossTerms::INTJUDGE }
    }
}

impl FitOptions {
    pub(super) fn check(&self) -> Result<()> {
        let sound = (1..=10_000).contains(&self.epochs)
            && self.batch > 0
            && (f64::MIN_POSITIVE..=1.0).contains(&self.learning_rate)
            && self.loss_weights.to_array().iter().all(|weight| (0.0..=1e6).contains(weight));
        let rule = "training needs 1 to 10,000 epochs, a batch of at least 1, a learning rate \
            above 0 and up to 1, and loss weights from 0 to a million";
        sound.then_some(()).ok_or_else(|| Error::Setting(rule.into()))
    }
}

/// Every weight, in a fixed order.
pub(super) fn weights_of(head: &mut Head) -> impl Iterator<Item = &mut f64> {
    let Head { signals, vectors, down, up, fit, tie, .. } = head;
    signals.values_mut().chain(vectors.iter_mut().chain(down).chain(up).flatten()).chain([fit, tie])
}

pub(super) fn zeroed(head: &Head) -> Head {
    let mut zeroed = head.clone();
    weights_of(&mut zeroed).for_each(|weight| *weight = 0.0);
    zeroed
}

/// The prior's spread for each weight that the pairs can inform, in the shape of a head.
fn spreads(pairs: &[Labelled<'_>], least_difference: f64) -> Head {
    let answers = || pairs.iter().flat_map(|pair| [pair.a, pair.b]);
    let mut spreads = Head::default();
    for name in answers().flat_map(|answer| answer.signals.keys()) {
        if !spreads.signals.contains_key(name) {
            let squares = pairs.iter().filter(|p| !p.a.is_empty && !p.b.is_empty).map(|pair| {
                let [a, b] = [pair.a, pair.b].map(|side| side.signals.get(name).unwrap_or(&0.0));
                (a - b).powi(2)
            });
            let difference = (squares.sum::<f64>() / pairs.len() as f64).sqrt();
            spreads.signals.insert(name.clone(), SIGNAL_SPREAD / difference.max(least_difference));
        }
    }
    spreads.vectors = std::array::from_fn(|at| {
        vec![VECTOR_SPREAD; answers().map(|answer| answer.vectors[at].len()).max().unwrap_or(0)]
    });
    if let Some(step) = answers().find_map(|answer| answer.pictured.first()) {
        spreads.down = vec![vec![DOWN_SPREAD; step.caption.len()]; RANK];
        spreads.up = vec![vec![UP_SPREAD; step.image.len()]; RANK];
    }
    spreads.fit = FIT_SPREAD;
    spreads.tie = TIE_SPREAD;
    spreads
}

/// One weight's prior and Adam's state for it.
struct Slot {
    start: f64,
    spread: f64,
    /// The weight's distance from its start, in spreads.
    moved: f64,
    mean: f64,
    square: f64,
}

/// A head for some pairs, and the mean loss of each epoch. `on_epoch` is called after each.
pub(super) fn fit(
    pairs: &[Labelled<'_>],
    start: Start,
    options: &FitOptions,
    seed: u64,
    mut on_epoch: impl FnMut(),
) -> (Head, Vec<LossTerms>) {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut spreads = spreads(pairs, start.least_difference);
    let mut head = zeroed(&spreads);
    head.signals.entry("score".into()).and_modify(|weight| *weight = start.score_weight);
    head.down.iter_mut().flatten().for_each(|weight| *weight = rng.random_range(-1.0..1.0));
    let slot =
        |(&mut start, &mut spread)| Slot { start, spread, moved: 0.0, mean: 0.0, square: 0.0 };
    let mut slots = Vec::from_iter(weights_of(&mut head).zip(weights_of(&mut spreads)).map(slot));

    let (mut pairs, mut gradient) = (pairs.to_vec(), zeroed(&head));
    let count = pairs.len() as f64;
    let steps = (options.epochs * pairs.len().div_ceil(options.batch)) as f64;
    let (mut step, mut history) = (0.0, Vec::new());
    for _ in 0..options.epochs {
        pairs.shuffle(&mut rng);
        let mut means = [0.0; 4];
        for batch in pairs.chunks(options.batch) {
            let terms = loss(&head, batch, options.loss_weights, &mut gradient).to_array();
            means = std::array::from_fn(|at| means[at] + terms[at] * batch.len() as f64 / count);

            // Adam, with β₁ = 0.9 and β₂ = 0.999.
            let cosine_decay = (1.0 + (std::f64::consts::PI * step / steps).cos()) / 2.0;
            step += 1.0;
            let bias_correction = (1.0 - 0.999_f64.powf(step)).sqrt() / (1.0 - 0.9_f64.powf(step));
            let rate = options.learning_rate * cosine_decay * bias_correction;
            let weights = weights_of(&mut head).zip(weights_of(&mut gradient));
            for ((weight, slope), slot) in weights.zip(&mut slots) {
                // The prior counts once for all the pairs, so it fades as they grow.
                let slope = std::mem::take(slope) * slot.spread + slot.moved / count;
                slot.mean += 0.1 * (slope - slot.mean);
                slot.square += 0.001 * (slope * slope - slot.square);
                slot.moved -= rate * slot.mean / (slot.square.sqrt() + 1e-8);
                *weight = slot.start + slot.spread * slot.moved;
            }
        }
        history.push(LossTerms::from_array(means));
        on_epoch();
    }
    (head, history)
}
