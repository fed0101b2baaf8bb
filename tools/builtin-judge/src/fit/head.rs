//! Fits one weight for each signal, on the side of 0 that the signal's meaning allows.

use std::collections::BTreeMap;

use anyhow::Result;
use ndarray::{Array1, Array2};
use opening::data::Side;
use opening::display::{Cell, Table};
use opening::judge::internal::builtin::{Detectors, Direction, Encoders, ScoreHead, signals};
use opening::judge::local::{Reading, Signal};

use super::comparisons::{Comparison, Target};
use super::logistic::minimise;

/// People's votes say little of ties, so this is set and not fitted. It makes a tie of any lead
/// under about 0.7, which is a chance of 2 in 3.
const TIE_WIDTH: f32 = 1.0;
/// What a made-up pair counts for beside one with votes.
const SYNTHETIC_WEIGHT: f32 = 0.15;
/// The faults that are the hardest to see count for this many times as much.
const STRESSED: [(&str, f32); 2] = [("off_topic", 2.0), ("padding", 3.0)];
/// The variance of the prior on each weight, in log-odds for a typical difference in its signal.
const PRIOR_VARIANCE: f32 = 2.0;
const STEPS: usize = 3_000;
/// The least size of some weights. Made-up pairs would fit the text's merits away, since padding
/// has them too, and would drop a fault that only ever comes with another. Nearly all of them share
/// their pictures' subject, so they cannot show what that is worth.
const FLOORS: [(&str, f32); 11] = [
    ("substance", 1.0),
    ("new_content", 0.2),
    ("text_relevance", 0.2),
    ("image_relevance", 10.0),
    ("refusal", 3.0),
    ("restated_request", 0.2),
    ("repeated_sentences", 0.3),
    ("text_images", 3.0),
    ("blank_images", 3.0),
    ("missing_images", 2.0),
    ("repeated_images", 1.0),
];

/// A comparison as the head sees it.
pub struct Measured {
    source: String,
    target: Target,
    weight: f32,
    /// Each signal of the first answer less that of the second.
    differences: Vec<f32>,
}

impl Measured {
    pub fn of(encoders: &Encoders, detectors: &Detectors, comparison: Comparison) -> Result<Self> {
        let Comparison { source, target, sides } = comparison;
        let [first, second] = sides
            .each_ref()
            .map(|[input, answer]| Reading::new(encoders, detectors, input, answer));
        let (first, second) = (first?, second?);
        let mut differences = Vec::new();
        for signal in signals() {
            let difference =
                signal.measure(&first)?.unwrap_or(0.0) - signal.measure(&second)?.unwrap_or(0.0);
            differences.push(difference as f32);
        }
        let stress =
            STRESSED.iter().find(|(kind, _)| source.ends_with(kind)).map_or(1.0, |found| found.1);
        let weight = if source.starts_with("votes") { 1.0 } else { SYNTHETIC_WEIGHT * stress };
        Ok(Self { source, target, weight, differences })
    }

    /// The derivative of this pair's negative log-likelihood by its lead.
    fn slope(&self, lead: f32) -> f32 {
        let sigmoid = |log_odds: f32| 1.0 / (1.0 + (-log_odds).exp());
        self.weight
            * match self.target {
                Target::Preferred => sigmoid(lead) - 1.0,
                Target::Even => sigmoid(lead) - 0.5,
                Target::Wins => sigmoid(lead - TIE_WIDTH) - 1.0,
                Target::Ties => sigmoid(lead + TIE_WIDTH) + sigmoid(lead - TIE_WIDTH) - 1.0,
            }
    }
}

pub fn fit(pairs: &[Measured]) -> ScoreHead {
    let shape = (pairs.len(), signals().count());
    let differences =
        Array2::from_shape_fn(shape, |(pair, signal)| pairs[pair].differences[signal]);
    // The mean size of a difference, weighted by that size: most pairs differ in few signals.
    let typical = Array1::from_iter(
        differences
            .columns()
            .into_iter()
            .map(|column| (column.pow2().sum() / column.abs().sum().max(f32::EPSILON)).max(0.01)),
    );
    let signs = Array1::from_iter(signals().map(|signal| match signal.direction {
        Direction::Merit => 1.0,
        Direction::Fault => -1.0,
    }));
    let floor_of =
        |name| FLOORS.iter().find(|(known, _)| *known == name).map_or(0.0, |found| found.1);
    let floors = Array1::from_iter(signals().map(|signal| floor_of(signal.name))) * &typical;
    let raise_to_floors = |sizes: &mut Array2<f32>| {
        sizes.iter_mut().zip(&floors).for_each(|(size, floor)| *size = size.max(*floor));
    };
    let scales = signs / typical;
    let inputs = differences * &scales;

    let mut sizes = minimise(Array2::zeros((shape.1, 1)), STEPS, |sizes| {
        raise_to_floors(sizes);
        let mut slopes = inputs.dot(sizes);
        slopes.iter_mut().zip(pairs).for_each(|(lead, pair)| *lead = pair.slope(*lead));
        inputs.t().dot(&slopes) + &*sizes / PRIOR_VARIANCE
    });
    raise_to_floors(&mut sizes);
    let rounded = |(size, scale): (&f32, &f32)| (1e3 * f64::from(size * scale)).round() / 1e3 + 0.0;
    let names = signals().map(|signal| signal.name.to_owned());
    let weights = names.zip(sizes.iter().zip(&scales).map(rounded)).collect();
    ScoreHead { weights, tie_width: TIE_WIDTH.into(), ..ScoreHead::default() }
}

/// How the head does on the pairs that it was fitted on. These are no figures to report.
pub fn summary(head: &ScoreHead, pairs: &[Measured]) -> Table {
    let mut verdicts: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    for pair in pairs {
        let terms = signals().zip(&pair.differences);
        let lead = terms
            .map(|(signal, &difference)| head.weights[signal.name] * f64::from(difference))
            .sum();
        verdicts
            .entry(&pair.source)
            .or_default()
            .extend(head.probabilities(lead).map(|p| p.winner()));
    }
    let mut table =
        Table::new("On the fit's own pairs", ["source", "first_ahead", "ties", "pairs"]);
    for (source, winners) in verdicts {
        let share = |count: usize| Cell::Rate(count as f64 / winners.len() as f64);
        let ahead = winners.iter().filter(|winner| winner.side() == Some(Side::A)).count();
        let ties = winners.iter().filter(|winner| winner.is_tie()).count();
        table.push([source.into(), share(ahead), share(ties), winners.len().into()]);
    }
    table
}
