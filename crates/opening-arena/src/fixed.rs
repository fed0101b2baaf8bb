//! Schedules whose pairs are given, not drawn.

use opening_data::{Battle, Instance, Model};
use rand::seq::SliceRandom;

use crate::schedule::{Schedule, check_size};
use crate::{Error, pair_count, sides};

/// Every pair of models on every instance. The seed only decides the sides.
///
/// A battle's sides do not depend on the other models, so a run that gains a model keeps its
/// verdicts. Each pair swaps sides from one instance to the next.
///
/// # Errors
///
/// Fails where a model is named twice, there are too few models for the battles asked, or a limit
/// of size is passed.
pub fn all_pairs<'a>(
    instances: impl IntoIterator<Item = &'a Instance>,
    models: &[Model],
    seed: u64,
) -> Result<Vec<Battle>, Error> {
    all_pairs_where(instances, models, seed, |_| true)
}

/// The battles of [`all_pairs`] on the instances that are `wanted`, on the same sides.
///
/// # Errors
///
/// Fails where models or instances repeat, or are too few or too many.
pub fn all_pairs_where<'a>(
    instances: impl IntoIterator<Item = &'a Instance>,
    models: &[Model],
    seed: u64,
    wanted: impl Fn(&Instance) -> bool,
) -> Result<Vec<Battle>, Error> {
    let schedule = Schedule::new(instances, models, seed)?;
    let mut numbered = Vec::from_iter(schedule.instances().iter().enumerate());
    numbered.retain(|(_, instance)| wanted(instance));
    let count = numbered.len().saturating_mul(pair_count(models.len()));
    check_size(count)?;

    let mut battles = Vec::with_capacity(count);
    for (place, instance) in numbered {
        for (at, first) in models.iter().enumerate() {
            for second in &models[at + 1..] {
                let [a, b] = sides::alternating([first, second], place, seed);
                battles.push(Battle::new(&instance.id, a.clone(), b.clone()));
            }
        }
    }
    Ok(battles)
}

/// One new model against `per_instance` models of a fixed roster on every instance.
///
/// Opponents are dealt in turn, so the new model meets each equally often, to within one battle,
/// in every task and overall.
///
/// # Errors
///
/// Fails where a model is named twice, there are too few models for the battles asked, or a limit
/// of size is passed.
pub fn new_model<'a>(
    instances: impl IntoIterator<Item = &'a Instance>,
    new: &Model,
    roster: &[Model],
    per_instance: usize,
    seed: u64,
) -> Result<Vec<Battle>, Error> {
    let models = [roster, std::slice::from_ref(new)].concat();
    let mut schedule = Schedule::new(instances, &models, seed)?;
    schedule.check_per_instance(per_instance, roster.len())?;
    let mut order: Vec<usize> = (0..roster.len()).collect();
    order.shuffle(&mut schedule.rng);
    let mut pairs = order.into_iter().cycle().map(|opponent| [roster.len(), opponent]);
    for instance in schedule.tasks().concat() {
        schedule.pairs[instance].extend(pairs.by_ref().take(per_instance));
    }
    Ok(schedule.finish())
}
