//! Records and files of the OpenING benchmark for interleaved text and images.
//!
//! A [`Benchmark`] holds [`Instance`]s and [`Outputs`] holds each model's answers to them. Both
//! resolve to [`Content`], which is what a judge sees. A [`Battle`] pairs two models on an
//! instance, and a [`Verdict`] says who won.
//!
//! ```
//! use opening_data::{Battle, Verdict, Verdicts, Winner, write_json};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("verdicts.json");
//! let verdict = Verdict::new(Battle::new("0101001", "anole", "Emu2"), Winner::TieB);
//! write_json(&path, &[&verdict])?;
//! assert_eq!(Verdicts::read(&path)?.verdicts, [verdict]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answer;
mod battle;
mod benchmark;
mod bytes;
#[cfg(feature = "image")]
pub mod check;
mod content;
mod digest;
mod error;
mod fields;
mod ids;
mod images;
mod instance;
mod layouts;
pub mod limits;

mod model;
mod origin;
mod outputs;
mod pairs;
mod paths;
mod probabilities;

mod records;
mod roster;
mod score;
mod sizes;

mod text;
mod threads;
mod verdict;
mod vist;
mod votes;
mod winner;
mod write;

pub use answer::Answer;
pub use battle::{Battle, BattleKey, read_battles};
pub use benchmark::{Benchmark, Question, task_of};
pub use content::{Content, Resolved, Step};
pub use digest::{Digest, Hasher};
pub use error::{Error, Result};
pub use ids::{TaskId, instance_key};
#[cfg(feature = "image")]
pub use image::RgbImage;
pub use images::{Image, ImageFormat};
pub use instance::{Instance, StepRecord};
pub use layouts::markdown::markdown_steps;
pub use model::{GOLD_MODEL, Model, find_model, model_key};
pub use opening_display::{Cell, OnProgress, Phase, Progress, Table};
pub use origin::Origin;
pub use outputs::Outputs;
pub use pairs::PairSet;
pub use probabilities::Probabilities;

pub use roster::{Roster, RosterEntry};
#[expect(deprecated)]
pub use score::Mark;
pub use score::{Criterion, CriterionScore, Needs, OVERALL, Rubric, Score, Scores};
pub use score::{PublishedScore, PublishedScores};
pub use sizes::{AnswerSize, AnswerSizes};

use text::read_text;
pub use verdict::{Explanation, Signals, Verdict, Verdicts};
pub use vist::{Vist, VistStep};
pub use winner::{Side, Winner};
pub use write::{write_json, write_json_lines};

/// For the other `opening` crates, which depend on this exact version. It may change in any
/// release.
#[doc(hidden)]
pub mod internal {
    pub use crate::bytes::read_bytes;

    pub use crate::records::{read_json, read_records, read_settings};
    pub use crate::score::{json_in_reply, without_reasoning};
    pub use crate::text::read_text;
    pub use crate::threads::{map_on_cores, map_on_threads};
    pub use crate::write::write_bytes;
}
