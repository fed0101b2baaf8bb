//! Where a command's results go, so that a run never loses the ones that it has.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use opening_data::internal::{read_bytes, write_bytes};
use opening_data::{Hasher, Score, Scores, Verdict, Verdicts, limits};
use opening_judge::{ErrorKind, JudgeError};
use serde::Serialize;

use crate::results_file::ResultsFile;
use crate::{Result, Run, RunFolder};

/// What became of a command's results, and of those that the run had.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Saved {
    /// They are the run's results, and hold all that it had before.
    #[default]
    InPlace,
    /// They are the run's results, and the different ones that it had are set aside.
    Replacing {
        /// The folder of the earlier results, which reads like a run's.
        earlier: RunFolder,
        /// How many those are.
        records: usize,
    },
    /// They are narrower than the run's, or decide nothing, and so are set aside themselves.
    Aside {
        /// Their folder, which reads like a run's.
        folder: RunFolder,
        /// How many results the run keeps.
        kept: usize,
    },
}

impl Saved {
    /// The folder that has the command's results, given that of its run.
    pub fn folder<'a>(&'a self, run: &'a RunFolder) -> &'a RunFolder {
        match self {
            Self::Aside { folder, .. } => folder,
            _ => run,
        }
    }
}

/// A verdict or a score.
pub(crate) trait Record: Serialize + Sized {
    const FILE: ResultsFile;

    fn read_all(file: &Path) -> Result<Vec<Self>>;
    /// The keys of its models.
    fn models(&self) -> Vec<String>;
    /// What must be the same for one record to stand in for another.
    fn essence(&self) -> String;
}

impl Record for Verdict {
    const FILE: ResultsFile = ResultsFile::Verdicts;

    fn read_all(file: &Path) -> Result<Vec<Self>> {
        Ok(Verdicts::read(file)?.verdicts)
    }

    fn models(&self) -> Vec<String> {
        self.battle.key().models.into()
    }

    fn essence(&self) -> String {
        format!("{:?}", (self.battle.key(), self.battle.a.key(), self.winner, &self.judge))
    }
}

impl Record for Score {
    const FILE: ResultsFile = ResultsFile::Scores;

    fn read_all(file: &Path) -> Result<Vec<Self>> {
        Ok(Scores::read(file, None)?.scores)
    }

    fn models(&self) -> Vec<String> {
        vec![self.model.key()]
    }

    fn essence(&self) -> String {
        let criterion_scores = Vec::from_iter(
            self.criteria.iter().map(|(name, on_criterion)| (name, on_criterion.value)),
        );
        format!("{:?}", (&self.instance, self.model.key(), criterion_scores, &self.judge))
    }
}

/// How much a command took on, besides the records that it gave.
pub(crate) struct Extent {
    /// The keys of the models that it was asked about.
    pub(crate) models: BTreeSet<String>,
    /// Whether a judge gave any result. Forfeits need none, so they say nothing of it.
    pub(crate) decided_any: bool,
    /// The failures that trying again will not mend. Results with some are as full as they get.
    pub(crate) lasting_failures: usize,
}

impl Extent {
    /// For records of which nothing more is known.
    pub(crate) fn of(records: &[impl Record]) -> Self {
        let models = records.iter().flat_map(Record::models).collect();
        Self { models, decided_any: !records.is_empty(), lasting_failures: 0 }
    }
}

pub(crate) fn is_lasting(error: &JudgeError) -> bool {
    !matches!(error.kind, ErrorKind::Fatal | ErrorKind::RateLimited | ErrorKind::Transient)
}

impl Run {
    /// Chooses the folder for these results, and sets aside any that they would erase.
    pub(crate) fn make_room<R: Record>(&self, records: &[R], extent: &Extent) -> Result<Saved> {
        let run = self.folder();
        let file = R::FILE.of(run);
        if !self.writes_files() || !file.exists() {
            return Ok(Saved::InPlace);
        }
        // A file that cannot be read is set aside like any other, for its owner to mend.
        let earlier = R::read_all(&file).ok();
        let kept = earlier.as_ref().map_or(0, Vec::len);
        let models = BTreeSet::from_iter(earlier.iter().flatten().flat_map(R::models));

        let has_fewer_models = extent.models.is_subset(&models) && extent.models != models;
        let is_narrower = has_fewer_models || records.len() + extent.lasting_failures < kept;
        // `merge` takes a shard's latest results, and must not be handed older ones.
        let always_replaces = self.replaces || self.shard.is_some();
        if kept > 0 && (!extent.decided_any || (is_narrower && !always_replaces)) {
            let content = serde_json::to_vec(records).unwrap_or_default();
            return Ok(Saved::Aside { folder: aside(run, &content), kept });
        }

        let now: HashSet<String> = records.iter().map(R::essence).collect();
        if earlier
            .is_some_and(|earlier| earlier.iter().all(|record| now.contains(&record.essence())))
        {
            return Ok(Saved::InPlace);
        }
        let earlier = aside(run, &read_bytes(&file, limits::TEXT_FILE_BYTES)?);
        for (from, to) in companions(R::FILE, run).iter().zip(companions(R::FILE, &earlier)) {
            copy_if_there(from, &to)?;
        }
        Ok(Saved::Replacing { earlier, records: kept })
    }
}

/// Named by content, so that setting results aside never overwrites other results.
fn aside(run: &RunFolder, content: &[u8]) -> RunFolder {
    RunFolder::new(run.aside().join(format!("{:.10}", Hasher::new("aside").part(content).finish())))
}

/// A file of results, and the files that say how they were made.
fn companions(file: ResultsFile, run: &RunFolder) -> Vec<PathBuf> {
    let mut files = vec![file.of(run), file.summary_of(run), run.shard(), run.tasks()];
    if file == ResultsFile::Verdicts {
        files.extend([run.battles(), run.plan()]);
    }
    files
}

pub(crate) fn copy_if_there(from: &Path, to: &Path) -> Result<()> {
    if from.exists() {
        write_bytes(to, &read_bytes(from, limits::TEXT_FILE_BYTES)?)?;
    }
    Ok(())
}

pub(crate) fn remove_if_there(file: &Path) -> Result<()> {
    if file.exists() {
        std::fs::remove_file(file).map_err(opening_data::Error::io(file))?;
    }
    Ok(())
}
