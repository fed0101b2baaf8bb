//! Verdicts and scores from files and runs, with an account of what is not among them.
//!
//! A file of verdicts says nothing of the battles that failed, and a figure from it can be far
//! off. These loaders find the run that the results came from, and keep its counts beside them.
//!
//! ```
//! use opening_run::results::LoadedVerdicts;
//!
//! # let fixtures = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures");
//! # let run = fixtures.join("released/v1/run/verdicts.json");
//! let loaded = LoadedVerdicts::read(run, None)?;
//! assert_eq!(loaded.verdicts.len(), 2);
//! assert_eq!(loaded.omissions.runs[0].failed, 2);
//! # Ok::<(), opening_run::Error>(())
//! ```

mod decider;
mod omissions;
mod run_counts;
mod scores;
mod verdicts;

use std::path::Path;

use opening_data::internal::{read_bytes, read_json};
use opening_data::limits::TEXT_FILE_BYTES;
use opening_data::{Benchmark, Origin};

pub use self::decider::Decider;
pub use self::omissions::{Omissions, SetAside};
pub use self::run_counts::{ModelCounts, RunCounts, Unit};
pub use self::scores::LoadedScores;
pub use self::verdicts::LoadedVerdicts;
use crate::results_file::ResultsFile;
use crate::{AnswerSummary, BattleSummary, Result, RunFolder};

/// Verdicts or scores, for callers that take either.
#[derive(Clone, Debug)]
#[expect(clippy::exhaustive_enums, reason = "a caller has to handle each kind of result")]
pub enum Loaded {
    /// Verdicts or votes.
    Verdicts(LoadedVerdicts),
    /// Scores.
    Scores(LoadedScores),
}

impl Loaded {
    /// Reads verdicts as [`LoadedVerdicts::read`] does, or else scores.
    ///
    /// # Errors
    ///
    /// Where the path holds neither, the error is that of reading verdicts.
    pub fn read(path: impl AsRef<Path>, decider: Option<Decider>) -> Result<Self> {
        LoadedVerdicts::read(&path, decider).map(Self::Verdicts).or_else(|not_verdicts| {
            let scores = LoadedScores::read(&path, None).ok();
            let scores = scores.filter(|_| decider != Some(Decider::People));
            scores.map(Self::Scores).ok_or(not_verdicts)
        })
    }

    /// Where the results are from, for a title.
    pub fn source(&self) -> &str {
        match self {
            Self::Verdicts(loaded) => &loaded.source,
            Self::Scores(loaded) => &loaded.source,
        }
    }

    /// What is not among the results.
    pub fn omissions(&self) -> &Omissions {
        match self {
            Self::Verdicts(loaded) => &loaded.omissions,
            Self::Scores(loaded) => &loaded.omissions,
        }
    }
}

/// The run whose results a file holds: the folder that it is in, or the one beside it.
fn run_of(file: &Path, kind: ResultsFile) -> Option<RunFolder> {
    let holds_file = |run: &RunFolder| {
        let own = kind.of(run);
        let size = |path: &Path| path.metadata().ok().filter(|m| m.is_file()).map(|m| m.len());
        let bytes = |path: &Path| read_bytes(path, TEXT_FILE_BYTES).ok();
        let is_run = kind.summary_of(run).exists() || run.store().exists();
        is_run
            && size(&own).is_some()
            && size(&own) == size(file)
            && (own == file || bytes(&own) == bytes(file))
    };
    let beside = RunFolder::beside(file);
    let set_aside = beside.aside().read_dir().into_iter().flatten().flatten();
    let set_aside = set_aside.map(|entry| RunFolder::new(entry.path()));
    let within = file.parent().map(RunFolder::new);
    within.into_iter().chain([beside.clone()]).chain(set_aside).find(holds_file)
}

/// The judge in a run's summary, which is the only place where format version 1 has its identity.
struct RecordedJudge {
    name: String,
    origin: Origin,
}

fn recorded_judge(run: &RunFolder, file: ResultsFile) -> Option<RecordedJudge> {
    let summary = file.summary_of(run);
    let identity = match file {
        ResultsFile::Verdicts => read_json::<BattleSummary>(&summary).ok()?.judge,
        ResultsFile::Scores => read_json::<AnswerSummary>(&summary).ok()?.workers.pop()?,
    };
    Some(RecordedJudge { origin: Origin::Judge(identity.digest()), name: identity.name })
}

impl RecordedJudge {
    /// Gives a record that names this judge the origin that it lacks.
    fn complete(&self, name: Option<&str>, origin: &mut Origin) {
        if origin.is_unknown() && name == Some(&self.name) {
            *origin = self.origin;
        }
    }
}

/// The tasks of both, where results are pooled.
fn joined_tasks(first: Option<Benchmark>, second: Option<Benchmark>) -> Result<Option<Benchmark>> {
    match (first, second) {
        (Some(first), Some(second)) => {
            crate::inputs::outline(first.path().into(), [&first, &second]).map(Some)
        }
        (first, second) => Ok(first.or(second)),
    }
}
