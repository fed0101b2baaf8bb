//! Which instances are held out.

use std::collections::{BTreeSet, HashMap, HashSet};

use opening_data::{Benchmark, Digest, Hasher, Instance, instance_key};
use serde::Serialize;

use crate::{Error, Result};

/// The unit that a [`Split`] keeps on one side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SplitBy {
    /// All the pairs of an instance, and of the instances that share its
    /// [question](opening_data::Battle::question).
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

/// By an instance's id, the question that it shares with other instances, as ready-made pairs do.
pub(crate) type SharedQuestions<'a> = HashMap<&'a str, &'a str>;

/// A seeded choice of held-out instances. It depends only on the benchmark and on which instances
/// share a question, so every export and training with the same split holds out the same ones.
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

    fn unit(&self, instance: &Instance, questions: &SharedQuestions<'_>) -> Digest {
        match (self.by, questions.get(instance.id.as_str())) {
            (SplitBy::Instance, Some(question)) => {
                shuffle_key(self.seed, "question", instance_key(question))
            }
            (SplitBy::Instance, None) => {
                shuffle_key(self.seed, "instance", instance_key(&instance.id))
            }
            (SplitBy::Task, _) => shuffle_key(self.seed, "task", instance.task.to_string()),
        }
    }

    /// The ids of the instances whose unit `chosen` takes, given its place and the units in all.
    fn choose<'a>(
        &self,
        instances: impl Iterator<Item = &'a Instance> + Clone,
        questions: &SharedQuestions<'_>,
        chosen: impl Fn(usize, usize) -> bool,
    ) -> HashSet<&'a str> {
        let units: BTreeSet<Digest> =
            instances.clone().map(|instance| self.unit(instance, questions)).collect();
        let taken = units.iter().enumerate().filter(|&(at, _)| chosen(at, units.len()));
        let taken: HashSet<&Digest> = taken.map(|(_, unit)| unit).collect();
        let in_taken_units =
            instances.filter(|instance| taken.contains(&self.unit(instance, questions)));
        in_taken_units.map(|instance| instance.id.as_str()).collect()
    }

    pub(crate) fn held_out<'a>(
        &self,
        benchmark: &'a Benchmark,
        questions: &SharedQuestions<'_>,
    ) -> HashSet<&'a str> {
        let count = |units: usize| (self.held_out * units as f64).round().max(1.0) as usize;
        let is_held_out = |at, all| self.held_out > 0.0 && at < count(all);
        self.choose(benchmark.instances().iter(), questions, is_held_out)
    }

    /// Deals the units of `instances` into `folds` sets of ids.
    pub(crate) fn folds<'a>(
        &self,
        instances: &[&'a Instance],
        questions: &SharedQuestions<'_>,
        folds: usize,
    ) -> Result<Vec<HashSet<&'a str>>> {
        let units =
            HashSet::<_>::from_iter(instances.iter().map(|i| self.unit(i, questions))).len();
        if !(2..=units).contains(&folds) {
            let cause = format!("{folds} folds are not from 2 to the {units} that the pairs allow");
            return Err(Error::Setting(cause));
        }
        let fold = |fold| {
            self.choose(instances.iter().copied(), questions, move |at, _| at % folds == fold)
        };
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
        let held = |share, seed, of| {
            Split::new(share, SplitBy::Instance, seed).unwrap().held_out(of, &HashMap::new())
        };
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
        let into = |folds| split.folds(&instances, &HashMap::new(), folds);
        let folds = into(5).unwrap();
        for fold in &folds {
            let tasks = HashSet::<_>::from_iter(fold.iter().map(|id| TaskId::of_instance(id)));
            assert_eq!((fold.len(), tasks.len()), (10, 1));
        }
        assert_eq!(HashSet::<_>::from_iter(folds.iter().flatten()).len(), 50);
        assert!(into(1).is_err() && into(6).is_err());
    }

    #[test]
    fn a_question_is_in_one_fold() {
        let benchmark = benchmark(0..12);
        let instances = Vec::from_iter(benchmark.instances());
        let ids = instances.iter().map(|instance| instance.id.as_str());
        let questions = SharedQuestions::from_iter(ids.zip(["p", "q", "r"].into_iter().cycle()));
        for fold in Split::NONE.folds(&instances, &questions, 3).unwrap() {
            let asked = HashSet::<_>::from_iter(fold.iter().map(|id| questions[id]));
            assert_eq!((fold.len(), asked.len()), (4, 1));
        }
    }
}
