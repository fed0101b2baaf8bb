use opening_arena::{Coverage, Pairing, all_pairs_where};
use opening_data::{Battle, Instance, Roster};
use serde::Serialize;

use crate::{Answers, Error, OnMissing, Result};

/// How to pair the models that have answers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Plan {
    /// The models, where `Human` is the gold answer. Empty means every model with a folder.
    pub models: Vec<String>,
    /// Who meets whom.
    pub pairing: Pairing,
    /// The seed of the pairing.
    pub seed: u64,
}

/// The battles of a [`Plan`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Schedule {
    /// The battles, instance by instance.
    #[serde(skip)]
    pub battles: Vec<Battle>,
    /// How they were made, with the models spelt out.
    #[serde(flatten)]
    pub plan: Plan,
    /// Instances without battles, because too few of the models answered them.
    pub unanswered_instances: usize,
    /// How evenly the battles are spread.
    pub coverage: Coverage,
}

impl Schedule {
    /// Exchanges the sides of the battle at `place`.
    pub(crate) fn swap_sides(&mut self, place: usize) {
        let battle = &mut self.battles[place];
        std::mem::swap(&mut battle.a, &mut battle.b);
        for model in &mut self.coverage.models {
            model.side_a += usize::from(model.name == battle.a.name);
            model.side_a = model.side_a.saturating_sub(usize::from(model.name == battle.b.name));
        }
    }
}

impl Plan {
    /// Pairs the models on every instance that can give a verdict: one that two of them answered,
    /// or one of them where a missing answer is not skipped.
    ///
    /// # Errors
    ///
    /// Fails where a model is unknown, or the models and their answers allow no battle.
    pub fn schedule(&self, answers: &Answers<'_>) -> Result<Schedule> {
        let Answers { benchmark, outputs, policy } = answers;
        let mut names: Vec<&str> = answers.models(&self.models)?;
        if let Pairing::NewModel { model, .. } = &self.pairing {
            let new = outputs.find_model(model)?;
            if !names.contains(&new) {
                names.push(new);
            }
        }
        if names.len() < 2 {
            return Err(opening_arena::Error::TooFewModels(names.len()).into());
        }
        let needed = if policy.missing_answer == OnMissing::Skip { 2 } else { 1 };
        let answered = |instance: &Instance| {
            names.iter().filter(|model| outputs.has_answer(model, instance)).count() >= needed
        };
        let instances: Vec<&Instance> =
            benchmark.instances().iter().filter(|i| answered(i)).collect();
        if instances.is_empty() {
            return Err(Error::NothingToCompare(benchmark.path().into()));
        }
        let models = Roster::from_names(&names).models();
        let battles = match &self.pairing {
            // Who has answered what depends on the models, and must not change anyone's side.
            Pairing::AllPairs => {
                all_pairs_where(benchmark.instances(), &models, self.seed, answered)?
            }
            pairing => pairing.battles(instances.iter().copied(), &models, self.seed)?,
        };
        Ok(Schedule {
            plan: Self { models: names.into_iter().map(Into::into).collect(), ..self.clone() },
            unanswered_instances: benchmark.instances().len() - instances.len(),
            coverage: Coverage::measure(instances, &models, &battles),
            battles,
        })
    }
}
