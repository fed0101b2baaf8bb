use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::paths::Finder;
use crate::{Answer, Benchmark, Error, GOLD_MODEL, Instance, Resolved, Result};
use crate::{find_model, instance_key, model_key, paths};

const SUFFIX: &str = "_output";

/// A folder that holds one `MODEL_output` folder of answers per model.
///
/// The model `Human` answers with the benchmark's gold answers, unless it has a folder too.
#[derive(Clone, Debug)]
pub struct Outputs {
    root: PathBuf,
    folders: BTreeMap<String, ModelFolder>,
    ignored: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
pub(crate) struct ModelFolder {
    pub(crate) model: String,
    pub(crate) path: PathBuf,
    /// Answer files by instance key. More than one for a key is an ambiguity.
    pub(crate) files: BTreeMap<String, Vec<PathBuf>>,
    finder: Finder,
}

impl Outputs {
    /// Lists the models and their answer files. No answer is read yet.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let root = Finder::default().match_case(path.as_ref());
        let mut outputs =
            Self { root: root.clone(), folders: BTreeMap::new(), ignored: Vec::new() };
        for (name, path) in paths::entries(&root)?.into_iter().filter(|(_, path)| path.is_dir()) {
            let Some(model) = strip_suffix(&name, SUFFIX) else {
                outputs.ignored.push(path);
                continue;
            };
            let folder = ModelFolder::open(model, path)?;
            if let Some(twin) = outputs.folders.insert(model_key(model), folder) {
                let cause = format!("{:?} and {model:?} differ only in letter case", twin.model);
                return Err(Error::file(&root, cause));
            }
        }
        if outputs.folders.is_empty() {
            return Err(Error::file(&root, "holds no folder of answers named like MODEL_output"));
        }
        Ok(outputs)
    }

    /// The folder.
    pub fn path(&self) -> &Path {
        &self.root
    }

    /// The models that have a folder, in name order.
    pub fn models(&self) -> impl Iterator<Item = &str> {
        self.folders.values().map(|folder| folder.model.as_str())
    }

    /// Folders beside the models' whose names do not end in `_output`.
    pub fn ignored_folders(&self) -> &[PathBuf] {
        &self.ignored
    }

    /// The model that a user means by `name`, `Human` included.
    pub fn find_model(&self, name: &str) -> Result<&str> {
        find_model(name, self.models().chain([GOLD_MODEL]))
    }

    /// Whether the model has an answer to the instance, readable or not.
    pub fn has_answer(&self, model: &str, instance: &Instance) -> bool {
        match self.folders.get(&model_key(model)) {
            Some(folder) => folder.files.contains_key(instance_key(&instance.id)),
            None => model_key(model) == model_key(GOLD_MODEL) && !instance.gold.is_empty(),
        }
    }

    /// The model's answer to an instance of `benchmark`, or `None` where it has none.
    pub fn answer(
        &self,
        benchmark: &Benchmark,
        model: &str,
        instance: &Instance,
    ) -> Result<Option<Resolved>> {
        if !self.has_answer(model, instance) {
            return Ok(None);
        }
        match self.folders.get(&model_key(model)) {
            Some(folder) => folder.answer(instance),
            None => benchmark.gold(instance).map(Some),
        }
    }

    #[cfg(feature = "image")]
    pub(crate) fn folders(&self) -> impl Iterator<Item = &ModelFolder> {
        self.folders.values()
    }
}

impl ModelFolder {
    fn open(model: &str, path: PathBuf) -> Result<Self> {
        let mut files: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
        for (name, file) in paths::entries(&path)? {
            if let Some(id) = strip_suffix(&name, ".json").or(strip_suffix(&name, ".jsonl")) {
                files.entry(instance_key(id).into()).or_default().push(file);
            }
        }
        Ok(Self { model: model.into(), path, files, finder: Finder::default() })
    }

    pub(crate) fn answer(&self, instance: &Instance) -> Result<Option<Resolved>> {
        let key = instance_key(&instance.id);
        let Some((file, twins)) = self.files.get(key).and_then(|files| files.split_first()) else {
            return Ok(None);
        };
        let answer = Answer::read(file)?;
        for twin in twins {
            if Answer::read(twin)?.steps != answer.steps {
                let cause = format!("{} holds another answer; remove one", twin.display());
                return Err(Error::file(file, cause));
            }
        }
        if let Some(other) = answer.instance.filter(|id| instance_key(id) != key) {
            return Err(Error::file(file, format!("its `total_uid` is {other}, not its name")));
        }
        // Real files carry the path on the machine that wrote them; only its end still holds.
        let find = |written: &str| self.finder.find_inside(&self.path, paths::base_name(written));
        Resolved::new(&answer.steps, find).map(Some)
    }
}

fn strip_suffix<'a>(name: &'a str, suffix: &str) -> Option<&'a str> {
    let (stem, end) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
    (end.eq_ignore_ascii_case(suffix) && !stem.is_empty()).then_some(stem)
}
