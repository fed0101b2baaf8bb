//! The parts of an exam for judges: [`Probes`] make gold answers worse on purpose, a [`RatedSet`]
//! holds pairs that people have voted on, and [`ExamResults`] say what a judge made of both.
//!
//! `opening::Exam` puts them together, and training takes its synthetic pairs from [`Probes`].

mod probes;
mod rated;
mod results;

pub use probes::{Group, Kind, Probes, UnknownKind, Wordings};
pub use rated::{RatedPair, RatedSet};
pub use results::{Biases, ExamFailure, ExamResults, ProbeResult, SetResult, WorstCase};

/// For the other `opening` crates, which depend on this exact version. It may change in any
/// release.
#[doc(hidden)]
pub mod internal {
    pub use crate::results::{Decided, ExamTally, ProbeCase};
}
