//! Which instances are held out.

use std::collections::{BTreeSet, HashSet};

use opening_data::{Benchmark, Digest, Hasher, Instance, instance_key};
use serde::Serialize;

use crate::{Error, Result};

/// The unit that a [`Split`] keeps on one side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SplitBy {
    /// All the pairs of an instance.
    #[default]
    Instance,
    /// All the instances of a task.
    Task,
}

impl std::str::FromStr for SplitBy {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.to_lowercase().as_str() {
            "instance" => Ok(Self::Instance),
            "task" => Ok(Self::Task),
            _ => Err(Error::Setting(format!("{name:?} is none of instance, task"))),
        }
    }
}

/// A seeded choice of held-out instances. It depends on the benchmark and not on the pairs, so
/// every export and training with the same split holds out the same instances.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Split {
    held_out: f64,
    by: SplitBy,
    seed: u64,
}

impl Split {
    /// Holds out nothing.
    pub const NONE: Self = Self { held_out: 0.0, by: SplitBy::Instance, seed: 0 };

    /// Holds out a share of the units, from 0 to under 1. Any share above 0 takes at least one.
    ///
    /// # Errors
    ///
    /// Fails where the share is outside that range.
    pub fn new(held_out: f64, by: SplitBy, seed: u64) -> Result<Self> {
        if !(0.0..1.0).contains(&held_out) {
            let cause = format!("the held-out share is {held_out}, not from 0 to under 1");
            return Err(Error::Setting(cause));
        }
        Ok(Self { held_out, by, seed })
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed
    }

    fn unit(&self, instance: &Instance) -> Digest {
        match self.by {
            SplitBy::Instance => shuffle_key(self.seed, "instance", instance_key(&instance.id)),
            SplitBy::Task => shuffle_key(self.seed, "task", instance.task.to_string()),
        }
    }

    /// The ids of the instances whose unit `chosen` takes, given its place and the units in all.
    fn choose<'a>(
        &self,
        instances: impl Iterator<Item = &'a Instance> + Clone,
        chosen: impl Fn(usize, usize) -> bool,
    ) -> HashSet<&'a str> {
        let units: BTreeSet<Digest> =
            instances.clone().map(|instance| self.unit(instance)).collect();
        let taken = units.iter().enumerate().filter(|&(at, _)| chosen(at, units.len()));
        let taken: HashSet<&Digest> = taken.map(|(_, unit)| unit).collect();
        let in_taken_units = instances.filter(|instance| taken.contains(&self.unit(instance)));
        in_taken_units.map(|instance| instance.id.as_str()).collect()
    }

    pub(crate) fn held_out<'a>(&self, benchmark: &'a Benchmark) -> HashSet<&'a str> {
        let count = |units: usize| (self.held_out * units as f64).round().max(1.0) as usize;
        self.choose(benchmark.instances().iter(), |at, all| self.held_out > 0.0 && at < count(all))
    }

    /// Deals the units of `instances` into `folds` sets of ids.
    pub(crate) fn folds<'a>(
        &self,
        instances: &[&'a Instance],
        folds: usize,
    ) -> Result<Vec<HashSet<&'a str>>> {
        let units = HashSet::<_>::from_iter(instances.iter().map(|i| self.unit(i))).len();
        if !(2..=units).contains(&folds) {
            let cause = format!("{folds} folds are not from 2 to the {units} that the pairs allow");
            return Err(Error::Setting(cause));
        }
        let fold = |fold| self.choose(instances.iter().copied(), move |at, _| at % folds == fold);
        Ok((0..folds).map(fold).collect())
    }
}

/// A seeded draw for a named thing, to order things by.
pub(crate) fn shuffle_key(seed: u64, purpose: &str, name: impl AsRef<[u8]>) -> Digest {
    Hasher::new(purpose).part(seed.to_le_bytes()).part(name).finish()
}

#[cfg(test)]
mod tests {
    use opening_data::TaskId;

    use super::*;

    fn benchmark(ids: impl Iterator<Item = u32>) -> Benchmark {
        let instance = |n| Instance::new(TaskId { topic: 1, task: n % 5 }, n, Vec::new());
        Benchmark::new("b.jsonl", ids.map(instance)).unwrap()
    }

    #[test]
    fn the_share_follows_the_seed_and_not_the_order() {
        let (forward, backward) = (benchmark(0..50), benchmark((0..50).rev()));
        let held =
            |share, seed, of| Split::new(share, SplitBy::Instance, seed).unwrap().held_out(of);
        assert_eq!([0.0, 0.001, 0.2].map(|share| held(share, 0, &forward).len()), [0, 1, 10]);
        assert_eq!(held(0.2, 0, &forward), held(0.2, 0, &backward));
        assert_ne!(held(0.2, 0, &forward), held(0.2, 1, &forward));
        assert!([-0.1, 1.0, f64::NAN].iter().all(|&s| Split::new(s, SplitBy::Task, 0).is_err()));
    }

    #[test]
    fn folds_hold_each_task_once_and_whole() {
        let benchmark = benchmark(0..50);
        let instances = Vec::from_iter(benchmark.instances());
        let split = Split::new(0.0, SplitBy::Task, 3).unwrap();
        let folds = split.folds(&instances, 5).unwrap();
        for fold in &folds {
            let tasks = HashSet::<_>::from_iter(fold.iter().map(|id| TaskId::of_instance(id)));
            assert_eq!((fold.len(), tasks.len()), (10, 1));
        }
        assert_eq!(HashSet::<_>::from_iter(folds.iter().flatten()).len(), 50);
        assert!(split.folds(&instances, 1).is_err() && split.folds(&instances, 6).is_err());
    }
}
