//! Resumable evaluation runs.
//!
//! A [`Run`] is a folder with a SQLite store. Every judgement is committed as it arrives, keyed by
//! the judge's identity and the content judged, so running again does only what is new, changed
//! or failed. Scoring and generating resume in the same way. Without the `sqlite` feature there is
//! only [`Run::in_memory`].
//!
//! ```
//! use opening_data::{Benchmark, Outputs};
//! use opening_judge::RandomJudge;
//! use opening_run::{Answers, Plan, Run};
//!
//! # let demo = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/demo");
//! # let folder = tempfile::tempdir()?;
//! let benchmark = Benchmark::read(demo.join("benchmark.jsonl"))?;
//! let outputs = Outputs::open(demo.join("outputs"))?;
//! let answers = Answers::new(&benchmark, &outputs);
//! let battles = Plan::default().schedule(&answers)?.battles;
//!
//! let run = Run::open(folder.path())?;
//! let first = run.judge(&RandomJudge::new(0), &answers, &battles, &|_| {})?;
//! let again = run.judge(&RandomJudge::new(0), &answers, &battles, &|_| {})?;
//! assert_eq!(again.verdicts, first.verdicts);
//! assert_eq!(again.summary.counts.judged, 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answer_summary;
mod answers;
mod battle_summary;
mod cost;
mod error;
mod folder;
mod generating;
mod inputs;
mod judging;
mod keeping;
mod lock;
mod manifest;
mod merge;
mod pairs;
mod plan;
mod policy;
mod reading;
pub mod results;
mod results_file;
mod run;
mod scoring;
mod shard;
mod sharding;
mod store;
pub mod votes;
mod work;

pub use answer_summary::{AboutAnswer, AnswerCounts, AnswerSummary, Remark};
pub use answers::Answers;
pub use battle_summary::{BattleCounts, BattleSummary, Failure, MissingByModel, Skipped};
pub use cost::{Cost, Dollars};
pub use error::{Error, Result};
pub use folder::RunFolder;
pub use generating::{Generation, GenerationMode};
pub use judging::Judged;
pub use keeping::Saved;
pub use merge::{Merged, merge};
pub use pairs::PairOutcome;
pub use plan::{Plan, Schedule};
pub use policy::{OnMissing, Policy};
pub use reading::ReadingDoubts;
pub use run::Run;
pub use scoring::{Entry, Scored};
pub use shard::Shard;
pub use store::FORMAT_VERSION;
use work::{Outcome, Work};

/// For the other `opening` crates, which depend on this exact version. It may change in any
/// release.
#[doc(hidden)]
pub mod internal {
    pub use crate::lock::Lock;
}
