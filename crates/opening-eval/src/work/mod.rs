//! Accounts of the work that is not an [`Evaluation`](crate::Evaluation): generating and merging.

pub(crate) mod answers;
pub(crate) mod battles;
#[cfg(feature = "openai")]
pub(crate) mod hosted;
mod merge;
pub(crate) mod notes;

use opening_judge::JudgeOptions;
use opening_run::{Run, RunFolder, Shard};

#[cfg(feature = "openai")]
pub use self::hosted::generated;
pub use self::merge::merge;

/// What an account needs to know of a run that has since been closed.
#[derive(Clone, Debug)]
pub(crate) struct RunContext {
    /// Its path is empty for a run in memory.
    pub(crate) folder: RunFolder,
    pub(crate) shard: Option<Shard>,
    /// Counts of hosted requests, each with what it counts.
    pub(crate) request_counts: Vec<(usize, &'static str)>,
    /// Says so where the judge is an older one than its name stands for elsewhere.
    pub(crate) judge_notes: Vec<String>,
}

impl RunContext {
    pub(crate) fn of(run: &Run) -> Self {
        let (folder, shard) = (run.folder().clone(), run.shard());
        Self { folder, shard, request_counts: Vec::new(), judge_notes: Vec::new() }
    }

    /// With the counts of any hosted requests that were made under these options.
    #[cfg_attr(not(feature = "openai"), expect(unused_variables))]
    pub(crate) fn with_ledger(run: &Run, options: &JudgeOptions) -> Self {
        Self {
            #[cfg(feature = "openai")]
            request_counts: hosted::request_counts(&options.hosted.ledger),
            ..Self::of(run)
        }
    }

    pub(crate) fn has_folder(&self) -> bool {
        !self.folder.path().as_os_str().is_empty()
    }

    /// The shard, unless it is the only one.
    pub(crate) fn lone_shard(&self) -> Option<Shard> {
        self.shard.filter(|&shard| Some(shard) != Shard::new(0, 1))
    }

    pub(crate) fn remedy(&self, failures: &notes::Failures<'_>) -> String {
        let paid_for = failures.iter().filter(|(_, error)| error.is_paid_for()).count();
        match paid_for {
            _ if !self.has_folder() => {
                "with a run's folder, a second call would try only those again".into()
            }
            0 => "the same command tries them again".into(),
            _ => format!(
                "the same command tries them again, except {paid_for} with a refused or unreadable \
                 reply, which --retry-failed pays for again"
            ),
        }
    }
}
