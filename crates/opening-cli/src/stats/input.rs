//! Votes and scores from the paths that a user names.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use opening_data::{Score, Scores, Verdict, Verdicts};
use opening_run::RunFolder;
use opening_run::votes::read_votes;

/// The votes of one or more files.
pub struct Votes {
    /// Where they are from, for a title.
    pub source: String,
    pub verdicts: Vec<Verdict>,
    pub undecided: usize,
}

impl Votes {
    /// A vote file, or a run folder: its people's votes, or where it has none its verdicts.
    pub fn read(path: &Path) -> Result<Self> {
        if !path.is_dir() {
            return Self::of(path.display().to_string(), Verdicts::read(path)?);
        }
        let (judged, votes) = (RunFolder::new(path).verdicts(), read_votes(path)?);
        if votes.verdicts.is_empty() && judged.exists() {
            return Self::read(&judged);
        }
        Self::of(format!("{} (people's votes)", path.display()), votes)
    }

    /// The votes to hold against `people`. One run folder in both places means its judge.
    pub fn read_judge(path: &Path, people: &Path) -> Result<Self> {
        let same_run = path.is_dir() && path.canonicalize().ok() == people.canonicalize().ok();
        if !same_run {
            return Self::read(path);
        }
        ensure!(
            !read_votes(path)?.verdicts.is_empty(),
            "{}: nobody has voted in this run",
            path.display()
        );
        Self::read(&RunFolder::new(path).verdicts())
    }

    fn of(source: String, file: Verdicts) -> Result<Self> {
        ensure!(!file.verdicts.is_empty(), "{source}: holds no verdicts");
        Ok(Self { source, verdicts: file.verdicts, undecided: file.undecided })
    }

    /// Several files as one. Where a verdict does not name its judge, its file stands in.
    pub fn pool(paths: &[PathBuf]) -> Result<Self> {
        let files = paths.iter().map(|path| Self::read(path).map(Self::with_judge));
        Ok(Self::join(files.collect::<Result<_>>()?))
    }

    pub fn join(files: Vec<Self>) -> Self {
        let source = files.iter().map(|file| file.source.as_str()).collect::<Vec<_>>().join(", ");
        let undecided = files.iter().map(|file| file.undecided).sum();
        let verdicts = files.into_iter().map(|file| file.verdicts).reduce(|mut all, more| {
            all.extend(more);
            all
        });
        Self { source, verdicts: verdicts.unwrap_or_default(), undecided }
    }

    pub fn with_judge(mut self) -> Self {
        for verdict in &mut self.verdicts {
            verdict.judge.get_or_insert_with(|| self.source.clone());
        }
        self
    }
}

/// A score file, or that of a run folder.
pub fn scores_file(path: &Path) -> PathBuf {
    if path.is_dir() { RunFolder::new(path).scores() } else { path.into() }
}

/// What a file holds, for the commands that take either.
pub enum Results {
    Votes(Votes),
    Scores { scores: Vec<Score>, unusable: usize },
}

impl Results {
    pub fn read(path: &Path) -> Result<Self> {
        Votes::read(path).map(Self::Votes).or_else(|not_votes| {
            let file = Scores::read(scores_file(path), None).ok();
            let file = file.filter(|file| !file.scores.is_empty());
            let file = file.ok_or(not_votes)?;
            Ok(Self::Scores { scores: file.scores, unusable: file.unusable.len() })
        })
    }
}
