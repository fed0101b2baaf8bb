//! The models' answers, on disk in any layout or in memory.

mod entries;
mod listing;
mod record_file;
mod source;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use self::source::{Held, Source};
use crate::paths::Folder;
use crate::{Battle, Benchmark, Content, Error, GOLD_MODEL, Instance, Resolved, Result, Side};
use crate::{find_model, instance_key, model_key};

/// The answers of some models. It is cheap to clone.
///
/// On disk, each entry of a folder is a model, named after it:
///
/// | Entry | Holds |
/// |---|---|
/// | `NAME_output/` or `NAME/` | `ID.json`, `ID.md`, or a folder `ID/` in Emu3.5's layout |
/// | `NAME.jsonl` or `NAME.json` | A record an answer |
///
/// The model `Human` answers with the benchmark's gold answers, unless it has an entry too.
///
/// ```
/// use opening_data::{Benchmark, Outputs};
///
/// let benchmark = Benchmark::from_prompts(["How do I boil an egg?"])?;
/// let mut outputs = Outputs::default();
/// outputs.add_model("mine", [("1", "For six minutes.")])?;
/// assert!(outputs.has_answer("Mine", &benchmark.instances()[0]));
/// # Ok::<(), opening_data::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Outputs {
    root: PathBuf,
    sources: BTreeMap<String, Source>,
    ignored_folders: Vec<PathBuf>,
    /// Why entries that look like answers are no model's.
    ignored: Vec<String>,
}

impl Outputs {
    /// Adds a model with its answers in memory, each with the id of its instance.
    ///
    /// # Errors
    ///
    /// Fails where the name is blank or taken, or an id is repeated.
    pub fn add_model(
        &mut self,
        name: &str,
        answers: impl IntoIterator<Item = (impl AsRef<str>, impl Into<Content>)>,
    ) -> Result<()> {
        let refused = |cause: &str| Error::file(format!("the answers of {name:?}"), cause);
        if name.trim().is_empty() || self.sources.contains_key(&model_key(name)) {
            return Err(refused("each model needs a name of its own, in any letter case"));
        }
        let mut held = BTreeMap::new();
        for (id, answer) in answers {
            let id = id.as_ref().trim();
            if held
                .insert(instance_key(id).to_owned(), vec![Held::Content(answer.into())])
                .is_some()
            {
                return Err(refused(&format!("the id {id} is used twice")));
            }
        }
        self.insert(Source::new(name.trim(), PathBuf::new(), Folder::new(Path::new("")), held));
        Ok(())
    }

    /// The answers that a file of pairs holds.
    pub(crate) fn of_pairs(file: &Path, sources: impl IntoIterator<Item = Source>) -> Self {
        let mut outputs = Self { root: file.into(), ..Self::default() };
        sources.into_iter().for_each(|source| outputs.insert(source));
        outputs
    }

    fn insert(&mut self, source: Source) {
        self.sources.insert(model_key(&source.model), source);
    }

    /// Whether image paths and links may lead out of a model's folder. They may not by default,
    /// since a model's answer could then send any image on the disk to a hosted judge.
    #[must_use]
    pub fn allowing_outside(mut self, allowed: bool) -> Self {
        self.sources.values_mut().for_each(|source| source.folder.allows_outside = allowed);
        self
    }

    /// Whether [`allowing_outside`](Self::allowing_outside) is on.
    pub fn allows_outside(&self) -> bool {
        self.sources.values().any(|source| source.folder.allows_outside)
    }

    /// The folder. It is empty where all the answers are in memory.
    pub fn path(&self) -> &Path {
        &self.root
    }

    /// The models, in name order. Beside `MODEL_output` folders only a benchmark can tell whether
    /// another entry holds answers, so those are left to [`models_for`](Self::models_for).
    pub fn models(&self) -> impl Iterator<Item = &str> {
        let lists_all = !self.has_marked_folder();
        let is_listed = move |source: &&Source| lists_all || self.is_surely_a_model(source);
        self.sources.values().filter(is_listed).map(|source| source.model.as_str())
    }

    /// Folders beside the models' that hold no answers.
    pub fn ignored_folders(&self) -> &[PathBuf] {
        &self.ignored_folders
    }

    /// The model that a user means by `name`, `Human` included.
    ///
    /// # Errors
    ///
    /// Fails on an unknown name, and suggests the nearest.
    pub fn find_model(&self, name: &str) -> Result<&str> {
        let names = self.sources.values().map(|source| source.model.as_str());
        find_model(name, names.chain([GOLD_MODEL]))
    }

    /// Whether the model has an answer to the instance, readable or not.
    pub fn has_answer(&self, model: &str, instance: &Instance) -> bool {
        match self.sources.get(&model_key(model)) {
            Some(source) => source.has_answer(instance),
            None => model_key(model) == model_key(GOLD_MODEL) && !instance.gold.is_empty(),
        }
    }

    /// The model's answer to an instance of `benchmark`, or `None` where it has none.
    ///
    /// # Errors
    ///
    /// Fails where the answer cannot be read, or a path in it leaves its folder.
    pub fn answer(
        &self,
        benchmark: &Benchmark,
        model: &str,
        instance: &Instance,
    ) -> Result<Option<Resolved>> {
        match self.sources.get(&model_key(model)) {
            Some(source) => Ok(source.answer(benchmark, instance)?.map(|(answer, _layout)| answer)),
            None => self.has_answer(model, instance).then(|| benchmark.gold(instance)).transpose(),
        }
    }

    /// Whether the battle is between two answers of one model, as a ready-made pair can be.
    pub fn has_two_answers_for(&self, battle: &Battle) -> bool {
        self.second_answer(battle).is_some()
    }

    /// The answer on one side of a battle, or `None` where it or the instance is absent.
    ///
    /// # Errors
    ///
    /// Fails as [`answer`](Self::answer) does.
    pub fn answer_on_side(
        &self,
        benchmark: &Benchmark,
        battle: &Battle,
        side: Side,
    ) -> Result<Option<Resolved>> {
        match (
            self.second_answer(battle).filter(|_| side == Side::B),
            benchmark.get(&battle.instance),
        ) {
            (Some((source, second)), _) => source.resolve(second).map(Some),
            (None, Some(instance)) => self.answer(benchmark, &battle.model(side).name, instance),
            (None, None) => Ok(None),
        }
    }

    fn second_answer(&self, battle: &Battle) -> Option<(&Source, &source::Saved)> {
        let source = self.sources.get(&battle.b.key()).filter(|_| battle.is_self_battle())?;
        Some((source, Arc::as_ref(&source.second_answers).get(instance_key(&battle.instance))?))
    }
}
