//! Loads what battles need, and applies the policy for what is missing.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use opening_data::internal::map_on_cores;
use opening_data::{Battle, Benchmark, Content, Digest, Instance, Outputs, Resolved, Side};
use opening_judge::{ErrorKind, JudgeError, Pair};

use crate::{MissingByModel, OnMissing, Policy, ReadingDoubts};

/// A benchmark, the models' answers to it, and what to do where one is missing.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Answers<'a> {
    /// The instances.
    pub benchmark: &'a Benchmark,
    /// The answers.
    pub outputs: &'a Outputs,
    /// The policy.
    pub policy: Policy,
}

impl<'a> Answers<'a> {
    /// Answers under the default [`Policy`].
    pub fn new(benchmark: &'a Benchmark, outputs: &'a Outputs) -> Self {
        Self { benchmark, outputs, policy: Policy::default() }
    }

    /// Replaces the policy.
    #[must_use]
    pub fn with_policy(self, policy: Policy) -> Self {
        Self { policy, ..self }
    }

    /// The [hash](Battle::content_digest) of what a battle shows now. `None` where its instance
    /// or an answer is absent or cannot be read.
    pub fn content_digest(&self, battle: &Battle) -> Option<Digest> {
        Loader::new(*self).content_digest(battle)
    }

    /// The named models as the folders spell them, or all that have answers where none is named.
    pub(crate) fn models(&self, named: &[String]) -> opening_data::Result<Vec<&'a str>> {
        match named {
            [] => self.outputs.models_for(self.benchmark),
            _ => named.iter().map(|name| self.outputs.find_model(name)).collect(),
        }
    }
}

/// What is to become of one battle.
pub(crate) enum Prepared {
    Judge { pair: LoadedPair, seen: Digest, notes: Vec<String> },
    Forfeit { loser: Side, reason: String },
    Skip(String),
}

/// An input and two answers, shared with the other battles that use them.
pub(crate) struct LoadedPair {
    parts: [Arc<Resolved>; 3],
    pub(crate) digest: Digest,
}

impl LoadedPair {
    pub(crate) fn pair(&self) -> Pair<'_> {
        as_pair(&self.parts)
    }

    pub(crate) fn swapped(&self) -> Loaded<Self> {
        let [input, a, b] = self.parts.clone();
        let parts = [input, b, a];
        Ok(Self { digest: as_pair(&parts).digest()?, parts })
    }
}

fn as_pair(parts: &[Arc<Resolved>; 3]) -> Pair<'_> {
    let [input, a, b]: [&Content; 3] = parts.each_ref().map(|part| &part.content);
    Pair::new(input, a, b)
}

type Loaded<T> = Result<T, JudgeError>;

/// Reads each input and answer once, and counts what is missing once.
pub(crate) struct Loader<'a> {
    answers: Answers<'a>,
    inputs: HashMap<&'a str, Loaded<Arc<Resolved>>>,
    outputs: HashMap<(&'a str, String), Loaded<Option<Arc<Resolved>>>>,
    /// Answers that [`read_ahead`](Self::read_ahead) has read, and no battle has asked for yet.
    ahead: HashMap<(&'a str, String), opening_data::Result<Option<Resolved>>>,
    battles: HashSet<(&'a str, String, String)>,
    pub(crate) missing: BTreeMap<String, MissingByModel>,
    pub(crate) missing_input_images: Vec<String>,
    pub(crate) reading: ReadingDoubts,
}

impl<'a> Loader<'a> {
    pub(crate) fn new(answers: Answers<'a>) -> Self {
        Self {
            answers,
            inputs: HashMap::new(),
            outputs: HashMap::new(),
            ahead: HashMap::new(),
            battles: HashSet::new(),
            missing: BTreeMap::new(),
            missing_input_images: Vec::new(),
            reading: ReadingDoubts::default(),
        }
    }

    /// Reads these battles' answers and hashes their images, on all cores.
    pub(crate) fn read_ahead<'b>(&mut self, battles: impl Iterator<Item = &'b Battle>) {
        let Answers { benchmark, outputs, .. } = self.answers;
        let mut needed = HashMap::new();
        for (instance, battle) in
            battles.filter_map(|one| Some((benchmark.get(&one.instance)?, one)))
        {
            for model in [&battle.a, &battle.b] {
                needed.insert((instance.id.as_str(), model.key()), (instance, model.name.as_str()));
            }
        }
        needed.retain(|key, _| !self.outputs.contains_key(key));
        let read = map_on_cores(&Vec::from_iter(needed), |(key, (instance, model))| {
            let answer = outputs.answer(benchmark, model, instance);
            if let Ok(Some(answer)) = &answer {
                // Images remember their digests, and a failure shows again when one is needed.
                _ = answer.content.digest();
            }
            (key.clone(), answer)
        });
        self.ahead = read.into_iter().collect();
    }

    pub(crate) fn prepare(&mut self, battle: &Battle) -> Loaded<Prepared> {
        let Answers { benchmark, policy, .. } = self.answers;
        let instance = benchmark.get(&battle.instance).ok_or_else(|| {
            let cause =
                format!("{} has no instance {}", benchmark.path().display(), battle.instance);
            JudgeError::new(ErrorKind::BadInput, cause)
        })?;
        if battle.is_self_battle() && !self.answers.outputs.has_two_answers_for(battle) {
            return Ok(Prepared::Skip("a model meets itself".into()));
        }
        if !self.battles.insert((&instance.id, battle.a.key(), battle.b.key())) {
            return Ok(Prepared::Skip("the battle is listed twice".into()));
        }
        let [a, b] = Side::BOTH.map(|side| self.answer_on_side(instance, battle, side));
        let (a, b) = (a?, b?);

        let mut absences: Vec<(OnMissing, Option<Side>, String)> = Vec::new();
        for (side, answer) in [(Side::A, &a), (Side::B, &b)] {
            let absence = missing_from_answer(policy, &battle.model(side).name, answer.as_deref());
            absences.extend(absence.map(|(rule, note)| (rule, Some(side), note)));
        }
        let input = self.input(instance)?;
        absences.extend(missing_from_input(&input).map(|note| (policy.missing_image, None, note)));

        if let Some((.., reason)) = absences.iter().find(|(rule, ..)| *rule == OnMissing::Skip) {
            return Ok(Prepared::Skip(reason.clone()));
        }
        let forfeits: Vec<(Side, &String)> = (absences.iter())
            .filter(|(rule, ..)| *rule == OnMissing::Forfeit)
            .filter_map(|(_, side, reason)| Some(((*side)?, reason)))
            .collect();
        Ok(match forfeits[..] {
            [] => {
                let parts = [input, a.unwrap_or_default(), b.unwrap_or_default()];
                let pair = LoadedPair { digest: as_pair(&parts).digest()?, parts };
                let Pair { input, a, b, .. } = pair.pair();
                let seen = battle.content_digest(input, [a, b])?;
                let notes = absences.into_iter().map(|(.., note)| note).collect();
                Prepared::Judge { pair, seen, notes }
            }
            [(loser, reason)] => Prepared::Forfeit { loser, reason: reason.clone() },
            _ => Prepared::Skip("both models forfeit".into()),
        })
    }

    pub(crate) fn content_digest(&mut self, battle: &Battle) -> Option<Digest> {
        let instance = self.answers.benchmark.get(&battle.instance)?;
        let a = self.answer_on_side(instance, battle, Side::A).ok()??;
        let b = self.answer_on_side(instance, battle, Side::B).ok()??;
        battle.content_digest(&self.input(instance).ok()?.content, [&a.content, &b.content]).ok()
    }

    pub(crate) fn input(&mut self, instance: &'a Instance) -> Loaded<Arc<Resolved>> {
        let load = || {
            let input = self.answers.benchmark.input(instance)?;
            self.reading.note(&input);
            self.missing_input_images.extend(input.missing_images.iter().cloned());
            Ok(Arc::new(input))
        };
        self.inputs.entry(&instance.id).or_insert_with(load).clone()
    }

    fn answer_on_side(
        &mut self,
        instance: &'a Instance,
        battle: &Battle,
        side: Side,
    ) -> Loaded<Option<Arc<Resolved>>> {
        let Answers { benchmark, outputs, .. } = self.answers;
        if side == Side::B && outputs.has_two_answers_for(battle) {
            return Ok(outputs.answer_on_side(benchmark, battle, side)?.map(Arc::new));
        }
        self.answer(instance, &battle.model(side).name)
    }

    pub(crate) fn answer(
        &mut self,
        instance: &'a Instance,
        model: &str,
    ) -> Loaded<Option<Arc<Resolved>>> {
        let key = opening_data::model_key(model);
        let load = || {
            let read = || self.answers.outputs.answer(self.answers.benchmark, model, instance);
            let answer = self.ahead.remove(&(&instance.id, key.clone())).unwrap_or_else(read)?;
            let row = self.missing.entry(key.clone()).or_insert_with(|| MissingByModel::new(model));
            row.answers_needed += 1;
            match &answer {
                None => row.missing_answers += 1,
                Some(answer) => {
                    self.reading.note(answer);
                    row.missing_images += answer.missing_images.len();
                    row.empty_answers += usize::from(answer.content.is_empty());
                }
            }
            Ok(answer.map(Arc::new))
        };
        self.outputs.entry((&instance.id, key.clone())).or_insert_with(load).clone()
    }
}

/// What a model's answer lacks, and the rule for that.
pub(crate) fn missing_from_answer(
    policy: Policy,
    model: &str,
    answer: Option<&Resolved>,
) -> Option<(OnMissing, String)> {
    match answer.map(|answer| answer.missing_images.len()) {
        None => Some((policy.missing_answer, format!("{model} has no answer"))),
        Some(0) => None,
        Some(count) => {
            Some((policy.missing_image, format!("{model}'s answer is missing {}", images(count))))
        }
    }
}

pub(crate) fn missing_from_input(input: &Resolved) -> Option<String> {
    let count = input.missing_images.len();
    (count > 0).then(|| format!("the input is missing {}", images(count)))
}

fn images(count: usize) -> String {
    format!("{count} image{}", if count == 1 { "" } else { "s" })
}
