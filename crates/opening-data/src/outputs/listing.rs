//! Which entries of a folder are models.

use std::path::Path;

use super::{Held, Outputs, Source};
use crate::layouts::mmie;
use crate::paths::{self, Finder, strip_suffix};
use crate::{Benchmark, Error, Result, model_key};

/// The ending that marks a folder as a model's, whatever it holds.
pub(super) const SUFFIX: &str = "_output";

/// What an entry is to one benchmark.
enum Role {
    Model,
    /// The benchmark's own file.
    Questions,
    /// Something else, with the reason.
    Ignored(Error),
}

impl Outputs {
    /// Lists the models of a folder. The answers in a model's own folder are not read yet.
    ///
    /// # Errors
    ///
    /// Fails where the folder holds no model, two entries have one name, or a model's file
    /// cannot be opened.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let root = Finder::default().match_case(path.as_ref());
        let mut outputs = Self { root: root.clone(), ..Self::default() };
        let mut others = Vec::new();
        for (name, path) in paths::entries(&root)? {
            match strip_suffix(&name, SUFFIX).filter(|_| path.is_dir()) {
                Some(model) => outputs.add_entry(Source::of_folder(model, &path)?)?,
                None => others.push((name, path)),
            }
        }
        for (name, path) in others {
            match outputs.open_entry(&name, &path) {
                Err(error) if outputs.has_marked_folder() => {
                    outputs.ignored.push(error.to_string())
                }
                opened => opened?,
            }
        }
        if outputs.sources.is_empty() {
            let cause = "holds no folder of answers named like MODEL_output or MODEL, and no file like MODEL.jsonl";
            return Err(Error::file(&root, cause));
        }
        Ok(outputs)
    }

    fn open_entry(&mut self, name: &str, path: &Path) -> Result<()> {
        if path.is_dir() {
            let source = Source::of_folder(name, path)?;
            if source.answers.is_empty() {
                self.ignored_folders.push(path.into());
                return Ok(());
            }
            return self.add_entry(source);
        }
        match strip_suffix(name, ".jsonl").or(strip_suffix(name, ".json")) {
            Some(model) => self.add_entry(Source::of_file(model, path)?),
            None => Ok(()),
        }
    }

    fn add_entry(&mut self, source: Source) -> Result<()> {
        let Some(twin) = self.sources.get(&model_key(&source.model)) else {
            self.insert(source);
            return Ok(());
        };
        let cause = if twin.model == source.model {
            format!("{} holds the answers of {:?} too; rename one", twin.path.display(), twin.model)
        } else {
            format!("{:?} and {:?} differ only in letter case", twin.model, source.model)
        };
        Err(source.error(cause))
    }

    /// Beside `MODEL_output` folders, other entries are often no answers, and never stop a run.
    pub(super) fn has_marked_folder(&self) -> bool {
        self.sources.values().any(is_marked)
    }

    /// The models that take part in `benchmark`, in name order. An entry that answers none of its
    /// instances is left out, unless it is named `MODEL_output`, and so is the benchmark's file.
    ///
    /// # Errors
    ///
    /// Fails where a model's file holds no record in a known layout, or its answers cannot be
    /// matched to the questions.
    pub fn models_for(&self, benchmark: &Benchmark) -> Result<Vec<&str>> {
        let mut models = Vec::new();
        for source in self.sources.values() {
            if let Role::Model = self.role(source, benchmark)? {
                models.push(source.model.as_str());
            }
        }
        Ok(models)
    }

    /// Each entry that [`models_for`](Self::models_for) leaves out although it looks like answers,
    /// with the reason.
    pub fn ignored_for(&self, benchmark: &Benchmark) -> Vec<String> {
        let reasons =
            self.sources.values().filter_map(|source| match self.role(source, benchmark) {
                Ok(Role::Ignored(reason)) => Some(reason.to_string()),
                _ => None,
            });
        self.ignored.iter().cloned().chain(reasons).collect()
    }

    /// The models' entries, or what stops each from being used.
    #[cfg(feature = "image")]
    pub(crate) fn sources_for(&self, benchmark: &Benchmark) -> Vec<(&Source, Result<bool>)> {
        let is_model =
            |source| self.role(source, benchmark).map(|role| matches!(role, Role::Model));
        self.sources.values().map(|source| (source, is_model(source))).collect()
    }

    /// Whether it is a `MODEL_output` folder, a side of ready-made pairs, or answers in memory.
    pub(super) fn is_surely_a_model(&self, source: &Source) -> bool {
        is_marked(source) || source.path == self.root || source.path.as_os_str().is_empty()
    }

    fn role(&self, source: &Source, benchmark: &Benchmark) -> Result<Role> {
        if self.is_surely_a_model(source) {
            return source.check_numbering(benchmark).map(|()| Role::Model);
        }
        if paths::is_same_file(&source.path, benchmark.path()) {
            let holds_answers = benchmark.layouts() == [mmie::NAME] && !source.answers.is_empty();
            return Ok(if holds_answers { Role::Model } else { Role::Questions });
        }
        let is_readable = |held: &Held| !matches!(held, Held::Unreadable(_));
        let refusal = if source.answers.values().flatten().any(is_readable) {
            source.check_numbering(benchmark).err()
        } else {
            first_fault(source)
        };
        // One object with no id is more likely a file of settings than a model's answers.
        let is_lone_object = source.answers.is_empty() && source.unplaced.len() == 1;
        match refusal {
            Some(reason) if is_lone_object || self.has_marked_folder() => Ok(Role::Ignored(reason)),
            Some(reason) => Err(reason),
            None if source.answers.keys().any(|id| benchmark.get(id).is_some()) => Ok(Role::Model),
            None => {
                let first =
                    source.answers.keys().next().map(|id| format!("; its first id is {id:?}"));
                let cause = format!(
                    "answers none of the benchmark's instances{}",
                    first.unwrap_or_default()
                );
                Ok(Role::Ignored(source.error(cause)))
            }
        }
    }
}

fn is_marked(source: &Source) -> bool {
    source.folder.path == source.path
        && strip_suffix(&source.path.to_string_lossy(), SUFFIX).is_some()
}

fn first_fault(source: &Source) -> Option<Error> {
    let placed = source.answers.values().flatten().filter_map(|held| match held {
        Held::Unreadable(fault) => Some(fault),
        _ => None,
    });
    placed
        .chain(source.unplaced.iter())
        .min_by_key(|fault| fault.record)
        .map(|fault| source.error_of(fault))
}
