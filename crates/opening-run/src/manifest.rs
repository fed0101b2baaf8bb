//! A run's file of results, and for a shard the record of where they belong.

use std::collections::BTreeMap;

use opening_data::internal::{read_json, read_text};
use opening_data::{Digest, Hasher, Instance, Resolved, model_key};
use opening_judge::{Identity, Usage};
use serde::{Deserialize, Serialize};

use crate::keeping::{Record, Saved, remove_if_there};
use crate::results_file::ResultsFile;
use crate::{Answers, Error, Result, Run, RunFolder, Shard};

/// `shard.json`: what a merge needs to know of one shard.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub(crate) shard: Shard,
    /// The hash of the whole list of work and of the policy, which all shards must share.
    pub(crate) work: String,
    /// `None` in format version 1.
    pub(crate) content: Option<WorkContent>,
    pub(crate) worker: Identity,
    pub(crate) file: ResultsFile,
    /// The hash of that file's text.
    pub(crate) digest: String,
    /// Each of its records' place in the whole list.
    pub(crate) places: Vec<usize>,
    pub(crate) unfinished: usize,
    pub(crate) usage: Usage,
}

/// The hashes of all the work's inputs and answers, as one shard found them. Shards have no
/// instance in common, so their own parts could not show that the answers changed between them.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct WorkContent {
    pub(crate) inputs: Digest,
    pub(crate) answers: BTreeMap<String, Digest>,
}

impl WorkContent {
    /// From each answer that the work needs, as an instance and a model's name.
    pub(crate) fn of<'a>(
        answers: &Answers<'_>,
        needed: impl Iterator<Item = (&'a Instance, &'a str)>,
    ) -> Self {
        let Answers { benchmark, outputs, .. } = answers;
        let mut by_model: BTreeMap<String, (&str, BTreeMap<&str, &Instance>)> = BTreeMap::new();
        let mut asked: BTreeMap<&str, &Instance> = BTreeMap::new();
        for (instance, model) in needed {
            let (_, instances) =
                by_model.entry(model_key(model)).or_insert((model, BTreeMap::new()));
            instances.insert(&instance.id, instance);
            asked.insert(&instance.id, instance);
        }
        let of_model = |(model, instances): (&str, BTreeMap<&str, &Instance>)| {
            let found =
                instances.values().map(|instance| outputs.answer(benchmark, model, instance));
            (model.to_owned(), digest_of_all(found))
        };
        Self {
            inputs: digest_of_all(
                asked.values().map(|instance| benchmark.input(instance).map(Some)),
            ),
            answers: by_model.into_values().map(of_model).collect(),
        }
    }
}

fn digest_of_all(found: impl Iterator<Item = opening_data::Result<Option<Resolved>>>) -> Digest {
    let mut hasher = Hasher::new("work content");
    for resolved in found {
        match resolved.and_then(|resolved| resolved.map(|r| r.content.digest()).transpose()) {
            Ok(Some(digest)) => hasher.part(digest),
            Ok(None) => hasher.part("absent"),
            Err(_) => hasher.part("unreadable"),
        };
    }
    hasher.finish()
}

impl Manifest {
    pub(crate) fn read(run: &RunFolder) -> Result<Self> {
        if !run.shard().exists() {
            let cause = "is not the run folder of a shard that has come to its end";
            return Err(Error::Shards(format!("{run}: {cause}")));
        }
        Ok(read_json(&run.shard())?)
    }
}

pub(crate) fn text_digest(text: &str) -> String {
    Hasher::new("results").part(text).finish().to_string()
}

pub(crate) fn work_digest(work: &impl Serialize) -> Digest {
    Hasher::new("work").part(serde_json::to_vec(work).unwrap_or_default()).finish()
}

/// What a run's results are part of.
pub(crate) struct Part<'a> {
    pub(crate) work: Digest,
    /// Only a shard takes the time to find this out.
    pub(crate) content: Option<WorkContent>,
    pub(crate) worker: &'a Identity,
    pub(crate) places: Vec<usize>,
    pub(crate) unfinished: usize,
    pub(crate) usage: &'a Usage,
}

impl Run {
    /// Writes the results with their summary where `saved` says, and for a shard where they belong.
    pub(crate) fn save_results<R: Record>(
        &self,
        saved: &Saved,
        records: &[R],
        summary: &impl Serialize,
        answers: &Answers<'_>,
        part: Part<'_>,
    ) -> Result<()> {
        if !self.writes_files() {
            return Ok(());
        }
        let (folder, file) = (saved.folder(self.folder()), R::FILE);
        let path = file.of(folder);
        self.save(&path, &records)?;
        self.save(&file.summary_of(folder), summary)?;
        folder.record_inputs(answers)?;
        let Some(shard) = self.shard else {
            let was_shard = Manifest::read(folder).is_ok_and(|manifest| manifest.file == file);
            return if was_shard { remove_if_there(&folder.shard()) } else { Ok(()) };
        };
        let manifest = Manifest {
            shard,
            work: part.work.to_string(),
            content: part.content,
            worker: part.worker.clone(),
            file,
            digest: text_digest(&read_text(path)?),
            places: part.places,
            unfinished: part.unfinished,
            usage: part.usage.clone(),
        };
        self.save(&folder.shard(), &manifest)
    }
}
