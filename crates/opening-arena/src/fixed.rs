//! Schedules whose pairs are given, not drawn.

use opening_data::{Battle, Instance, Model};
use rand::seq::SliceRandom;

use crate::Error;
use crate::schedule::{Schedule, check_per_instance};

/// Every pair of models on every instance. The seed only decides the sides.
pub fn all_pairs<'a>(
    instances: impl IntoIterator<Item = &'a Instance>,
    models: &[Model],
    seed: u64,
) -> Result<Vec<Battle>, Error> {
    let mut schedule = Schedule::new(instances, models, seed)?;
    let count = models.len();
    schedule.pairs.fill((0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b])).collect());
    Ok(schedule.finish())
}

/// One new model against `per_instance` models of a fixed roster on every instance.
///
/// Opponents are dealt in turn, so the new model meets each equally often, to within one battle,
/// in every task and overall.
pub fn new_model<'a>(
    instances: impl IntoIterator<Item = &'a Instance>,
    new: &Model,
    roster: &[Model],
    per_instance: usize,
    seed: u64,
) -> Result<Vec<Battle>, Error> {
    let models = [roster, std::slice::from_ref(new)].concat();
    let mut schedule = Schedule::new(instances, &models, seed)?;
    check_per_instance(per_instance, roster.len())?;
    let mut order: Vec<usize> = (0..roster.len()).collect();
    order.shuffle(&mut schedule.rng);
    let mut pairs = order.into_iter().cycle().map(|opponent| [roster.len(), opponent]);
    for instance in schedule.tasks().concat() {
        schedule.pairs[instance].extend(pairs.by_ref().take(per_instance));
    }
    Ok(schedule.finish())
}
