use std::collections::HashMap;

use crate::{Battle, Benchmark, Outputs, Resolved, Result, instance_key, model_key};

/// How much an answer holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct AnswerSize {
    /// The characters of its text, without the benchmark's placeholders.
    pub characters: usize,
    /// The images that it names, on disk or not.
    pub images: usize,
}

impl AnswerSize {
    /// A size measured elsewhere.
    pub fn new(characters: usize, images: usize) -> Self {
        Self { characters, images }
    }

    fn of(answer: &Resolved) -> Self {
        let texts = answer.content.steps.iter().map(|step| step.plain_text().chars().count());
        Self::new(texts.sum(), answer.content.images().count() + answer.missing_images.len())
    }
}

/// The sizes of models' answers, for measuring a judge's bias to them.
#[derive(Clone, Debug, Default)]
pub struct AnswerSizes(HashMap<(String, String), AnswerSize>);

fn key(instance: &str, model: &str) -> (String, String) {
    (instance_key(instance).into(), model_key(model))
}

impl AnswerSizes {
    /// Reads the answers in some battles. One that is absent stays unknown.
    ///
    /// # Errors
    ///
    /// Fails where an answer is there and cannot be read.
    pub fn measure<'a>(
        benchmark: &Benchmark,
        outputs: &Outputs,
        battles: impl IntoIterator<Item = &'a Battle>,
    ) -> Result<Self> {
        let mut sizes = Self::default();
        for battle in battles {
            let Some(instance) = benchmark.get(&battle.instance) else { continue };
            for model in [&battle.a.name, &battle.b.name] {
                if sizes.get(&instance.id, model).is_none()
                    && let Some(answer) = outputs.answer(benchmark, model, instance)?
                {
                    sizes.insert(&instance.id, model, AnswerSize::of(&answer));
                }
            }
        }
        Ok(sizes)
    }

    /// Sets the size of one answer.
    pub fn insert(&mut self, instance: &str, model: &str, size: AnswerSize) {
        self.0.insert(key(instance, model), size);
    }

    /// The size of one answer, where it is known.
    pub fn get(&self, instance: &str, model: &str) -> Option<AnswerSize> {
        self.0.get(&key(instance, model)).copied()
    }

    /// The sizes of answers A and B, where both are known.
    pub fn of_battle(&self, battle: &Battle) -> Option<[AnswerSize; 2]> {
        let [a, b] = [&battle.a, &battle.b].map(|model| self.get(&battle.instance, &model.name));
        // One model has one size here, so two of its answers cannot be told apart.
        Some([a?, b?]).filter(|_| !battle.is_self_battle())
    }
}
