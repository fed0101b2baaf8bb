use opening_data::{Battle, Instance, Model};
use rand::seq::SliceRandom;

use crate::schedule::Schedule;
use crate::{Error, pair_count};

/// The paper's roulette matching, with `per_instance` battles on every instance.
///
/// In each task the models are shuffled into a ring, whose neighbours are dealt to the instances
/// in turn. So each of M models meets every task that has at least M−1 instances. Every further
/// round gives an instance a new pair, of models that it has not had while there are any.
///
/// # Errors
///
/// Fails where a model is named twice, there are too few models for the battles asked, or a limit
/// of size is passed.
pub fn roulette<'a>(
    instances: impl IntoIterator<Item = &'a Instance>,
    models: &[Model],
    per_instance: usize,
    seed: u64,
) -> Result<Vec<Battle>, Error> {
    let mut schedule = Schedule::new(instances, models, seed)?;
    schedule.check_per_instance(per_instance, pair_count(models.len()))?;
    let mut order: Vec<usize> = (0..models.len()).collect();
    let mut overall = Meetings::new(models.len());
    let tasks = schedule.tasks();

    for task in &tasks {
        // A shuffled ring has no first pair, so starting at its head is a random start.
        order.shuffle(&mut schedule.rng);
        for (turn, &instance) in task.iter().enumerate() {
            let pair = [turn, turn + 1].map(|place| order[place % order.len()]);
            overall.add(pair);
            schedule.pairs[instance].push(pair);
        }
    }
    let mut here = Meetings::new(models.len());
    for &instance in tasks.iter().flatten() {
        here.add(schedule.pairs[instance][0]);
        for _ in 1..per_instance {
            order.shuffle(&mut schedule.rng);
            let pair = next_pair(&order, &here, &overall);
            here.add(pair);
            overall.add(pair);
            schedule.pairs[instance].push(pair);
        }
        schedule.pairs[instance].iter().for_each(|&pair| here.forget(pair));
    }
    Ok(schedule.finish())
}

/// The models seen least on this instance; among those, the ones that have met least overall.
fn next_pair(order: &[usize], here: &Meetings, overall: &Meetings) -> [usize; 2] {
    let models = || order.iter().copied();
    let first = models().min_by_key(|&model| (here.battles[model], overall.battles[model]));
    let second = first.and_then(|first| {
        models().filter(|&model| model != first && here.between(first, model) == 0).min_by_key(
            |&model| (here.battles[model], overall.between(first, model), overall.battles[model]),
        )
    });
    // While any pair is unused, the model with the fewest battles here has one of them.
    [first, second].map(|model| model.expect("the number of rounds was checked"))
}

struct Meetings {
    battles: Vec<usize>,
    pairs: Vec<usize>,
}

impl Meetings {
    fn new(models: usize) -> Self {
        Self { battles: vec![0; models], pairs: vec![0; pair_count(models)] }
    }

    fn add(&mut self, [a, b]: [usize; 2]) {
        self.battles[a] += 1;
        self.battles[b] += 1;
        self.pairs[Self::slot(a, b)] += 1;
    }

    fn forget(&mut self, [a, b]: [usize; 2]) {
        self.battles[a] -= 1;
        self.battles[b] -= 1;
        self.pairs[Self::slot(a, b)] -= 1;
    }

    fn between(&self, a: usize, b: usize) -> usize {
        self.pairs[Self::slot(a, b)]
    }

    fn slot(a: usize, b: usize) -> usize {
        pair_count(a.max(b)) + a.min(b)
    }
}
