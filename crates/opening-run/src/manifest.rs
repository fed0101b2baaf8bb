//! A run's file of results, and for a shard the record of where they belong.

use std::path::PathBuf;

use opening_data::internal::{read_json, read_text};
use opening_data::{Digest, Hasher};
use opening_judge::{Identity, Usage};
use serde::{Deserialize, Serialize};

use crate::{Error, Result, Run, RunFolder, Shard};

/// `shard.json`: what a merge needs to know of one shard.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub(crate) shard: Shard,
    /// The hash of the whole list of work and of the policy, which all shards must share.
    pub(crate) work: String,
    pub(crate) worker: Identity,
    pub(crate) file: ResultsFile,
    /// The hash of that file's text.
    pub(crate) digest: String,
    /// Each of its records' place in the whole list.
    pub(crate) places: Vec<usize>,
    pub(crate) unfinished: usize,
    pub(crate) usage: Usage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ResultsFile {
    Verdicts,
    Scores,
}

impl ResultsFile {
    pub(crate) fn of(self, run: &RunFolder) -> PathBuf {
        match self {
            Self::Verdicts => run.verdicts(),
            Self::Scores => run.scores(),
        }
    }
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
    pub(crate) worker: &'a Identity,
    pub(crate) places: Vec<usize>,
    pub(crate) unfinished: usize,
    pub(crate) usage: &'a Usage,
}

impl Run {
    /// Writes the results, and for a shard where they belong.
    pub(crate) fn save_results(
        &self,
        file: ResultsFile,
        records: &impl Serialize,
        part: Part<'_>,
    ) -> Result<()> {
        let path = file.of(self.folder());
        self.save(&path, records)?;
        let Some(shard) = self.shard.filter(|_| !self.is_rehearsal()) else { return Ok(()) };
        let manifest = Manifest {
            shard,
            work: part.work.to_string(),
            worker: part.worker.clone(),
            file,
            digest: text_digest(&read_text(path)?),
            places: part.places,
            unfinished: part.unfinished,
            usage: part.usage.clone(),
        };
        self.save(&self.folder().shard(), &manifest)
    }
}
