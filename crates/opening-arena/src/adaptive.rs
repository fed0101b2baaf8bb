//! The next battles, where the ranking is least sure.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use opening_data::{Battle, Instance, Model, Verdict, instance_key};
use opening_metrics::{Bootstrap, POINTS_PER_LOG_ODDS, RatingOptions, ratings};
use rand::seq::SliceRandom;

use crate::posterior::Posterior;
use crate::schedule::{Schedule, check_size};
use crate::{Error, pair_count};

/// The `count` battles among `models` that promise most for their ranking, given the verdicts so
/// far. No decided battle is repeated, and a model with no verdict yet is taken as unknown.
///
/// Close rivals meet more often than others, so rank the result by rating and not by win rate.
///
/// ```
/// use opening_data::{Battle, Instance, Model, TaskId, Verdict, Winner};
///
/// let task = TaskId { topic: 1, task: 1 };
/// let instances: Vec<_> = (1..=50).map(|n| Instance::new(task, n, Vec::new())).collect();
/// let draw = |i: &Instance| Verdict::new(Battle::new(&i.id, "x", "y"), Winner::Tie);
/// let so_far: Vec<_> = instances[..40].iter().map(draw).collect();
///
/// let next = opening_arena::adaptive(&instances, &["x", "y", "new"].map(Model::from), &so_far, 6, 0)?;
/// assert!(next.iter().all(|battle| battle.a.name == "new" || battle.b.name == "new"));
/// # Ok::<(), opening_arena::Error>(())
/// ```
///
/// # Errors
///
/// Fails where a model is named twice, there are too few models for the battles asked, or a limit
/// of size is passed.
pub fn adaptive<'a>(
    instances: impl IntoIterator<Item = &'a Instance>,
    models: &[Model],
    verdicts: &[Verdict],
    count: usize,
    seed: u64,
) -> Result<Vec<Battle>, Error> {
    let instances: Vec<&Instance> = instances.into_iter().collect();
    let mut schedule = Schedule::new(instances.iter().copied(), models, seed)?;
    let number: HashMap<String, usize> = models.iter().map(Model::key).zip(0..).collect();
    let place: HashMap<&str, usize> =
        instances.iter().map(|instance| instance_key(&instance.id)).zip(0..).collect();

    let mut votes: BTreeMap<[usize; 2], usize> = BTreeMap::new();
    let mut decided: HashMap<[usize; 2], HashSet<usize>> = HashMap::new();
    let mut load = vec![0_usize; instances.len()];
    for Verdict { battle, .. } in verdicts {
        let [a, b] = [&battle.a, &battle.b].map(|model| number.get(&model.key()).copied());
        let Some((a, b)) = a.zip(b).filter(|(a, b)| a != b) else { continue };
        let pair = [a.min(b), a.max(b)];
        *votes.entry(pair).or_default() += 1;
        if let Some(&at) = place.get(instance_key(&battle.instance)) {
            load[at] += usize::from(decided.entry(pair).or_default().insert(at));
        }
    }
    let most = pair_count(models.len()) * instances.len() - load.iter().sum::<usize>();
    if !(1..=most).contains(&count) {
        return Err(Error::Count { asked: count, most });
    }
    check_size(count)?;

    // Plain ratings fail only for the number of models, which is far above a schedule's.
    let rated = ratings(verdicts, &RatingOptions::default(), &Bootstrap::OFF)
        .map_err(|_| Error::TooManyModels(model_count(verdicts)))?;
    let strength = |model: &Model| rated.get(&model.name).map(|r| r.value / POINTS_PER_LOG_ODDS);
    let mut posterior = Posterior::new(&Vec::from_iter(models.iter().map(strength)), votes);
    let mut open: Vec<[usize; 2]> =
        (0..models.len()).flat_map(|b| (0..b).map(move |a| [a, b])).collect();
    open.retain(|pair| decided.get(pair).is_none_or(|done| done.len() < instances.len()));
    open.shuffle(&mut schedule.rng);
    let mut order: Vec<usize> = (0..instances.len()).collect();
    order.shuffle(&mut schedule.rng);

    // The instances, least used first, as (load, place in `order`). One only ever moves back in
    // this queue, so each pair's search goes on from where its last one ended.
    let mut queue: BTreeSet<(usize, usize)> = order.iter().map(|&at| load[at]).zip(0..).collect();
    let mut searched_to: HashMap<[usize; 2], (usize, usize)> = HashMap::new();

    for _ in 0..count {
        let pair = posterior.choose(&open).expect("the count was checked");
        let done = decided.entry(pair).or_default();
        let from = searched_to.entry(pair).or_default();
        let free = queue.range(*from..).find(|&&(_, turn)| !done.contains(&order[turn]));
        let (uses, turn) = *free.expect("an open pair has a free instance");
        *from = (uses, turn);
        queue.remove(&(uses, turn));
        queue.insert((uses + 1, turn));

        let at = order[turn];
        done.insert(at);
        schedule.pairs[at].push(pair);
        if done.len() == instances.len() {
            open.retain(|&other| other != pair);
        }
    }
    Ok(schedule.finish())
}

fn model_count(verdicts: &[Verdict]) -> usize {
    let models = verdicts.iter().flat_map(|verdict| [&verdict.battle.a, &verdict.battle.b]);
    models.map(Model::key).collect::<HashSet<_>>().len()
}
