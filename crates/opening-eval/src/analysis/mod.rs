//! The figures of the `opening` command, each as a [`Printout`](crate::Printout).
//!
//! They take verdicts and scores as [`opening_run::results`] loads them, or as an
//! [`Evaluated`](crate::Evaluated) gives them, so that what failed is shown with every figure. For
//! the bare numbers, see [`opening_metrics`].

mod agree;
mod audit;
pub(crate) mod beside_published;
#[cfg(feature = "image")]
mod check;
mod compare;
mod correct;
mod correlate;
mod explain;
mod rank;
mod ranking;
mod ranking_tables;
mod raters;
mod regression;
mod sample;
pub(crate) mod scores;
#[cfg(feature = "train")]
mod training;
mod votes;

use opening_data::{AnswerSizes, Benchmark, Outputs, Verdict};

pub use self::agree::agree;
pub use self::audit::audit;
#[cfg(feature = "image")]
pub use self::check::{CheckOptions, check};
pub use self::compare::compare;
pub use self::correct::correct;
pub use self::correlate::correlate;
pub use self::explain::{Explained, explain};
pub use self::rank::{RankBy, RankOptions, rank};
pub use self::ranking::Ranking;
pub use self::raters::raters;
pub use self::regression::regression;
pub use self::sample::{SampleOptions, sample};
pub use self::scores::{ScoresBy, scores};
#[cfg(feature = "train")]
pub use self::training::{exported, trained};
pub use self::votes::votes;
use crate::Result;

/// The questions and the answers behind some verdicts, as far as they are at hand.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Context<'a> {
    /// The questions.
    pub benchmark: Option<&'a Benchmark>,
    /// The answers.
    pub outputs: Option<&'a Outputs>,
}

impl<'a> Context<'a> {
    /// The benchmark names the topics and tasks. With the answers too, their length and their
    /// images can be measured.
    pub fn new(benchmark: Option<&'a Benchmark>, outputs: Option<&'a Outputs>) -> Self {
        Self { benchmark, outputs }
    }

    fn sizes(&self, verdicts: &[Verdict]) -> Result<Option<AnswerSizes>> {
        let Some((benchmark, outputs)) = self.benchmark.zip(self.outputs) else { return Ok(None) };
        let battles = verdicts.iter().map(|verdict| &verdict.battle);
        Ok(Some(AnswerSizes::measure(benchmark, outputs, battles)?))
    }
}
