use std::fmt;

/// What long work is busy with. It displays as a word for a progress bar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// Checking instances and answers.
    Checking,
    /// Reading and hashing answers, to learn what a run's store holds already.
    Reading,
    /// Judging battles.
    Judging,
    /// Scoring answers.
    Scoring,
    /// Writing the steps of generated answers.
    Writing,
    /// Drawing their images.
    Drawing,
    /// Putting battles into a report.
    Reporting,
    /// Running the encoders over training pairs.
    Embedding,
    /// Fitting a judge, counted in epochs.
    Fitting,
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// How far a phase has come. In a run, `done` counts only what is committed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The phase.
    pub phase: Phase,
    /// Items finished, failures included.
    pub done: usize,
    /// Items in this phase.
    pub total: usize,
    /// Items failed.
    pub failed: usize,
}

impl Progress {
    /// Progress with no failures.
    pub fn new(phase: Phase, done: usize, total: usize) -> Self {
        Self { phase, done, total, failed: 0 }
    }
}

/// What long work tells of its [`Progress`], perhaps from several threads. `&|_| {}` ignores it.
pub type OnProgress<'a> = &'a (dyn Fn(Progress) + Sync);
