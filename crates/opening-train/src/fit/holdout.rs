use std::collections::HashSet;

use opening_data::find_model;

use super::TrainOptions;
use super::summary::involves;
use crate::{Error, Example, Pairs, Result};

pub(super) fn is_in(ids: &HashSet<&str>, example: &Example<'_>) -> bool {
    ids.contains(example.instance.id.as_str())
}

pub(super) fn starved() -> Error {
    Error::Setting("the held-out instances and unseen generators leave no pair to train on".into())
}

/// What is kept out of training.
pub(super) struct Holdout<'a> {
    /// The ids held out, in each fold.
    pub(super) held_out: Vec<HashSet<&'a str>>,
    pub(super) unseen: Vec<&'a str>,
}

impl<'a> Holdout<'a> {
    pub(super) fn of(pairs: &'a Pairs<'_>, options: &TrainOptions) -> Result<Self> {
        options.fit.check()?;
        let examples = pairs.examples();
        if examples.is_empty() {
            return Err(Error::NoPairs(pairs.accounts().clone().into()));
        }
        let battles = || examples.iter().map(|example| &example.verdict.battle);
        let models = || battles().flat_map(|battle| [&*battle.a.name, &*battle.b.name]);
        let unseen = options.unseen.iter().map(|name| find_model(name, models()));
        let instances = Vec::from_iter(examples.iter().map(|example| example.instance));
        let questions = pairs.shared_questions();
        let held_out = match options.folds {
            Some(folds) => options.split.folds(&instances, &questions, folds)?,
            None => vec![options.split.held_out(pairs.corpus().benchmark(), &questions)],
        };
        let plan = Self { held_out, unseen: unseen.collect::<Result<_, _>>()? };
        for held_out in &plan.held_out {
            if !examples.iter().any(|example| plan.is_seen(example) && !is_in(held_out, example)) {
                return Err(starved());
            }
            if !held_out.is_empty() && !examples.iter().any(|example| is_in(held_out, example)) {
                let cause = "no pair is on a held-out instance; hold out more, or cross-validate";
                return Err(Error::Setting(cause.into()));
            }
        }
        Ok(plan)
    }

    pub(super) fn is_seen(&self, example: &Example<'_>) -> bool {
        !self.unseen.iter().any(|model| involves(&example.verdict, model))
    }
}
