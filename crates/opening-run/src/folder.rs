use std::path::{Path, PathBuf};

/// Where the files of a run are. It opens none of them, and takes no lock.
///
/// ```
/// use opening_run::RunFolder;
///
/// let folder = RunFolder::beside("runs/verdicts.json");
/// assert_eq!(folder.summary(), std::path::Path::new("runs/verdicts.run/summary.json"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RunFolder(PathBuf);

macro_rules! files {
    ($($(#[$doc:meta])* $method:ident: $name:literal,)*) => {
        impl RunFolder {
            $(
                $(#[$doc])*
                pub fn $method(&self) -> PathBuf {
                    self.0.join($name)
                }
            )*

            /// All of the above, whether they exist or not.
            pub fn files(&self) -> Vec<PathBuf> {
                vec![$(self.$method()),*]
            }
        }
    };
}

files! {
    /// The store, with every result, failure and vote.
    store: "store.sqlite",
    /// The battles that were planned for its verdicts.
    battles: "battles.json",
    /// Their [`Schedule`](crate::Schedule).
    plan: "plan.json",
    /// Its verdicts.
    verdicts: "verdicts.json",
    /// Their [`BattleSummary`](crate::BattleSummary).
    summary: "summary.json",
    /// Its scores.
    scores: "scores.json",
    /// Their [`AnswerSummary`](crate::AnswerSummary).
    score_summary: "score-summary.json",
    /// The latest generation's [`AnswerSummary`](crate::AnswerSummary).
    generation_summary: "generation-summary.json",
    /// The settings of its poll.
    poll: "poll.json",
    /// Which [`Shard`](crate::Shard) it is, if it is one.
    shard: "shard.json",
    /// The benchmark's instances with their tasks, and without their content.
    tasks: "tasks.jsonl",
    /// Where the benchmark and the answers are.
    inputs: "inputs.json",
    /// The folder of the results that others replaced, or that were too narrow to replace any.
    aside: "aside",
    /// The folder of generated images.
    images: "images",
    /// The folder of its exams, each in a folder of its own.
    exams: "exams",
    /// The folder of its report.
    report: "report",
}

impl RunFolder {
    /// The run at `path`.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// The run that goes with a file of results: the same name with the extension `.run`.
    pub fn beside(results: impl AsRef<Path>) -> Self {
        Self(results.as_ref().with_extension("run"))
    }

    /// The folder itself.
    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl AsRef<Path> for RunFolder {
    fn as_ref(&self) -> &Path {
        &self.0
    }
}

impl std::fmt::Display for RunFolder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.display().fmt(f)
    }
}
