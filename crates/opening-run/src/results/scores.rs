//! Scores from files and runs.

use std::path::Path;

use opening_data::{Benchmark, PublishedScores, Rubric, Score, Scores};

use super::{Omissions, joined_tasks, recorded_judge, run_of};
use crate::results_file::ResultsFile;
use crate::{Error, Result, RunFolder};

/// The scores of one or more files or runs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LoadedScores {
    /// Where they are from, for a title.
    pub source: String,
    /// The scores.
    pub scores: Vec<Score>,
    /// Why each record that has no usable score was left out.
    pub unusable: Vec<String>,
    /// What is missing or left out in the records that were used.
    pub flaws: Vec<String>,
    /// What is not among the scores.
    pub omissions: Omissions,
    /// The instances' topics and tasks, where a run [records them](RunFolder::read_tasks).
    pub tasks: Option<Benchmark>,
    /// Papers' means, which only [`pool_with_published`](Self::pool_with_published) reads.
    pub published: PublishedScores,
}

impl LoadedScores {
    /// Reads a file of scores or a run's, checking scores as [`Scores::read`] does.
    ///
    /// # Errors
    ///
    /// Fails where the path cannot be read, or holds no usable score.
    pub fn read(path: impl AsRef<Path>, rubric: Option<&Rubric>) -> Result<Self> {
        let path = path.as_ref();
        let file = if path.is_dir() { RunFolder::new(path).scores() } else { path.into() };
        let read = Scores::read(&file, rubric)?;
        if read.scores.is_empty() {
            return Err(Error::Data(match read.unusable.first() {
                None => opening_data::Error::file(path, "holds no scores"),
                Some(first) => opening_data::Error::file(
                    path,
                    format!("no score in this file can be used: {first}"),
                ),
            }));
        }
        Self::new(&file, read)
    }

    /// The scores of a run, which may be none.
    ///
    /// # Errors
    ///
    /// Fails where the run has no `scores.json` that can be read.
    pub fn of_run(run: &RunFolder) -> Result<Self> {
        Self::new(&run.scores(), Scores::read(run.scores(), None)?)
    }

    fn new(file: &Path, Scores { scores, unusable, flaws, .. }: Scores) -> Result<Self> {
        let mut loaded = Self {
            source: file.display().to_string(),
            scores,
            unusable: unusable.iter().map(ToString::to_string).collect(),
            flaws: flaws.iter().map(ToString::to_string).collect(),
            omissions: Omissions { unusable_scores: unusable.len(), ..Omissions::default() },
            ..Self::default()
        };
        if let Some(run) = run_of(file, ResultsFile::Scores) {
            let records = loaded.scores.len() + unusable.len();
            loaded.omissions.count_run(&run, ResultsFile::Scores, records);
            loaded.tasks = run.read_tasks()?;
            if let Some(judge) = recorded_judge(&run, ResultsFile::Scores) {
                for score in &mut loaded.scores {
                    judge.complete(score.judge.as_deref(), &mut score.origin);
                }
            }
        }
        Ok(loaded)
    }

    /// Reads several paths as one set.
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read).
    pub fn pool(paths: &[impl AsRef<Path>], rubric: Option<&Rubric>) -> Result<Self> {
        Self::join(paths.iter().map(|path| Self::read(path, rubric)).collect::<Result<_>>()?)
    }

    /// [`pool`](Self::pool), where a path may also be a table of [`PublishedScores`].
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read) and [`PublishedScores::read`].
    pub fn pool_with_published(
        paths: &[impl AsRef<Path>],
        rubric: Option<&Rubric>,
    ) -> Result<Self> {
        let (mut published, mut raw) = (PublishedScores::default(), Vec::new());
        for path in paths {
            match PublishedScores::read(path)? {
                Some(table) => published.extend(table),
                None => raw.push(path),
            }
        }
        Ok(Self { published, ..Self::pool(&raw, rubric)? })
    }

    /// Joins sets. Among several, a score that names no judge gets `unknown` and its file's name,
    /// so that it cannot pass for another file's.
    ///
    /// # Errors
    ///
    /// Fails only where the runs' tasks cannot be joined.
    pub fn join(sets: Vec<Self>) -> Result<Self> {
        let is_pooled = sets.len() > 1;
        let source = Vec::from_iter(sets.iter().map(|set| set.source.as_str())).join(", ");
        let mut all = Self { source, ..Self::default() };
        for mut set in sets {
            for score in set.scores.iter_mut().filter(|_| is_pooled) {
                score.judge.get_or_insert_with(|| format!("unknown ({})", set.source));
            }
            all.scores.extend(set.scores);
            all.unusable.extend(set.unusable);
            all.flaws.extend(set.flaws);
            all.published.extend(set.published);
            all.omissions.add(set.omissions);
            all.tasks = joined_tasks(all.tasks, set.tasks)?;
        }
        all.omissions.join_shards();
        Ok(all)
    }
}
