//! The agreement that a judge could reach without reading a word.

use std::cmp::Ordering;
use std::collections::HashMap;

use opening_data::{Battle, Verdict, Winner};
use rand::seq::SliceRandom;

use crate::matching::Matched;
use crate::names::Names;
use crate::{AgreementRule, Bootstrap, Error, Rate, RatingOptions, ratings};

const FOLDS: usize = 10;

/// Guesses each battle for the model that people rate higher on the other folds of instances.
pub(super) fn names_alone(
    battles: &[Matched<'_>],
    names: &Names<'_>,
    bootstrap: &Bootstrap,
) -> Result<Rate, Error> {
    let mut instances: Vec<&[Matched<'_>]> = battles.chunk_by(Matched::shares_instance).collect();
    instances.shuffle(&mut bootstrap.rng());
    let vote = |battle: &Matched<'_>| {
        let [a, b] = battle.models.map(|model| names.names[model]);
        let side = battle.reference.side();
        let winner = side.map_or(Winner::Tie, |side| side.pick(Winner::A, Winner::B));
        Verdict::new(Battle::new("", a, b), winner)
    };
    let mut credits = Vec::new();
    for fold in 0..FOLDS {
        let part = |held_out: bool| {
            let numbered = instances.iter().enumerate();
            numbered.filter(move |(at, _)| (at % FOLDS == fold) == held_out).flat_map(|(_, on)| *on)
        };
        let training: Vec<Verdict> = part(false).map(vote).collect();
        let fitted = ratings(&training, &RatingOptions::default(), &Bootstrap::OFF)?;
        // In hundredths of a point, so that rounding breaks no draw.
        let rounded = fitted.models.iter().map(|m| (&*m.name, (m.rating.value * 100.0).round()));
        let rounded: HashMap<&str, f64> = rounded.collect();
        let rating = |name: &&str| rounded.get(name).copied();
        let by_model: Vec<Option<f64>> = names.names.iter().map(rating).collect();
        for battle in part(true) {
            let [a, b] = battle.models.map(|model| by_model[model]);
            let guess = match a.zip(b).and_then(|(a, b)| a.partial_cmp(&b)) {
                Some(Ordering::Greater) => Winner::A,
                Some(Ordering::Less) => Winner::B,
                _ => Winner::Tie,
            };
            let credit = AgreementRule::ForceDivided.credit(battle.reference, guess);
            credits.extend(credit.map(|credit| (battle.instance, credit)));
        }
    }
    Ok(Rate::of(credits, bootstrap))
}
