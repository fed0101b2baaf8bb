//! Accounts of the work that is not an [`Evaluation`](crate::Evaluation): generating and merging.

pub(crate) mod answers;
pub(crate) mod battles;
#[cfg(feature = "openai")]
pub(crate) mod hosted;
mod merge;
pub(crate) mod notes;

use opening_run::{Run, RunFolder, Shard};

#[cfg(feature = "openai")]
pub use self::hosted::generated;
pub use self::merge::merge;

/// What an account needs to know of a run that has since been closed.
#[derive(Clone, Debug)]
pub(crate) struct Setting {
    /// Its path is empty for a run in memory.
    pub(crate) folder: RunFolder,
    pub(crate) shard: Option<Shard>,
    /// Counts of hosted requests, each with what it counts.
    pub(crate) request_counts: Vec<(usize, &'static str)>,
}

impl Setting {
    pub(crate) fn of(run: &Run) -> Self {
        Self { folder: run.folder().clone(), shard: run.shard(), request_counts: Vec::new() }
    }

    pub(crate) fn has_folder(&self) -> bool {
        !self.folder.path().as_os_str().is_empty()
    }

    /// The shard, unless it is the only one.
    pub(crate) fn lone_shard(&self) -> Option<Shard> {
        self.shard.filter(|&shard| Some(shard) != Shard::new(0, 1))
    }

    fn remedy(&self) -> &'static str {
        if self.has_folder() {
            "the same command tries them again"
        } else {
            "with a run's folder, a second call would try only those again"
        }
    }
}
