//! What every way of pairing shares: checking the request, and turning pairs into battles.

use std::collections::{BTreeMap, HashSet};

use opening_data::{Battle, Instance, Model, instance_key, limits};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::{Error, sides};

/// How many different pairs `models` models form.
pub(crate) fn pair_count(models: usize) -> usize {
    models * models.saturating_sub(1) / 2
}

/// A schedule being built. Models and instances are indices into the request's lists.
pub(crate) struct Schedule<'a, 'm> {
    instances: Vec<&'a Instance>,
    models: &'m [Model],
    /// Each instance's pairs, in the order dealt.
    pub(crate) pairs: Vec<Vec<[usize; 2]>>,
    pub(crate) rng: ChaCha8Rng,
}

impl<'a, 'm> Schedule<'a, 'm> {
    pub(crate) fn new(
        instances: impl IntoIterator<Item = &'a Instance>,
        models: &'m [Model],
        seed: u64,
    ) -> Result<Self, Error> {
        if models.len() < 2 {
            return Err(Error::TooFewModels(models.len()));
        }
        if models.len() > limits::PAIRED_MODELS {
            return Err(Error::TooManyModels(models.len()));
        }
        let mut keys = HashSet::new();
        if let Some(model) = models.iter().find(|model| !keys.insert(model.key())) {
            return Err(Error::RepeatedModel(model.name.clone()));
        }
        if keys.contains("") {
            return Err(Error::BlankName);
        }
        let instances: Vec<&Instance> = instances.into_iter().collect();
        let mut ids = HashSet::new();
        if let Some(instance) = instances.iter().find(|i| !ids.insert(instance_key(&i.id))) {
            return Err(Error::RepeatedInstance(instance.id.clone()));
        }
        if instances.is_empty() {
            return Err(Error::NoInstances);
        }
        let pairs = vec![Vec::new(); instances.len()];
        Ok(Self { instances, models, pairs, rng: ChaCha8Rng::seed_from_u64(seed) })
    }

    /// Whether every instance can have `asked` battles, of the `most` different ones.
    pub(crate) fn check_per_instance(&self, asked: usize, most: usize) -> Result<(), Error> {
        if !(1..=most).contains(&asked) {
            return Err(Error::PerInstance { asked, most });
        }
        check_size(asked.saturating_mul(self.instances.len()))
    }

    pub(crate) fn instances(&self) -> &[&'a Instance] {
        &self.instances
    }

    /// Each task's instances.
    pub(crate) fn tasks(&self) -> Vec<Vec<usize>> {
        let mut tasks: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (at, instance) in self.instances.iter().enumerate() {
            tasks.entry(instance.task).or_default().push(at);
        }
        tasks.into_values().collect()
    }

    /// The battles, instance by instance, with their sides balanced.
    pub(crate) fn finish(mut self) -> Vec<Battle> {
        let mut pairs = self.pairs.concat();
        sides::balance(&mut pairs, self.models.len(), &mut self.rng);
        let ids = (self.instances.iter().zip(&self.pairs))
            .flat_map(|(instance, pairs)| std::iter::repeat_n(&instance.id, pairs.len()));
        let model = |at: usize| self.models[at].clone();
        ids.zip(pairs).map(|(id, [a, b])| Battle::new(id, model(a), model(b))).collect()
    }
}

pub(crate) fn check_size(battles: usize) -> Result<(), Error> {
    if battles > limits::BATTLES { Err(Error::TooManyBattles(battles)) } else { Ok(()) }
}
