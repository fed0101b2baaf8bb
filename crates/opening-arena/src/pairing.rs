use opening_data::{Battle, Instance, Model, model_key};
use serde::Serialize;

use crate::{Error, pair_count};

/// A way of pairing models, for callers that choose one at run time.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case", tag = "method")]
#[non_exhaustive]
pub enum Pairing {
    /// [`roulette`](crate::roulette).
    Roulette {
        /// Battles on each instance. `None` is the paper's 2, or 1 where only one pair exists.
        per_instance: Option<usize>,
    },
    /// [`all_pairs`](crate::all_pairs).
    AllPairs,
    /// [`new_model`](crate::new_model).
    NewModel {
        /// The new model. The other models are the roster.
        model: String,
        /// Battles on each instance. `None` is 2, or 1 where the roster has one model.
        per_instance: Option<usize>,
    },
}

impl Default for Pairing {
    fn default() -> Self {
        Self::Roulette { per_instance: None }
    }
}

impl Pairing {
    /// The models that take part: those given, and a new model that is not among them.
    pub fn participants(&self, models: &[Model]) -> Vec<Model> {
        let mut all = models.to_vec();
        if let Self::NewModel { model, .. } = self
            && models.iter().all(|other| other.key() != model_key(model))
        {
            all.push(model.trim().into());
        }
        all
    }

    /// The battles among the [`participants`](Self::participants).
    ///
    /// # Errors
    ///
    /// Fails where a model is named twice, there are too few models for the battles asked, or a
    /// limit of size is passed.
    pub fn battles<'a>(
        &self,
        instances: impl IntoIterator<Item = &'a Instance>,
        models: &[Model],
        seed: u64,
    ) -> Result<Vec<Battle>, Error> {
        match self {
            Self::Roulette { per_instance } => {
                let rounds = per_instance.unwrap_or(pair_count(models.len()).min(2));
                crate::roulette(instances, models, rounds, seed)
            }
            Self::AllPairs => crate::all_pairs(instances, models, seed),
            Self::NewModel { model, per_instance } => {
                let (new, roster): (Vec<_>, Vec<_>) = self
                    .participants(models)
                    .into_iter()
                    .partition(|m| m.key() == model_key(model));
                let [new] = &new[..] else { return Err(Error::RepeatedModel(model.clone())) };
                let rounds = per_instance.unwrap_or(roster.len().min(2));
                crate::new_model(instances, new, &roster, rounds, seed)
            }
        }
    }
}
