//! Judges for answers that interleave text and images.
//!
//! A [`Judge`] sees an input and two answers, and never a model's name. A [`Scorer`] rates one
//! answer, and a [`Generator`] makes one. The `onnx` feature adds the local judges and `openai` the
//! hosted ones; [`JudgeSpec`] picks one by the name that the command line uses.
//!
//! ```
//! use opening_data::{Content, Winner};
//! use opening_judge::{BothOrders, FakeJudge, Judge, Pair};
//!
//! let (input, a, b) = (Content::text("Draw a cat."), Content::text("No."), Content::text("Meow."));
//! let pair = Pair::new(&input, &a, &b);
//!
//! // A judge that always prefers what it sees first has no opinion once it has seen both orders.
//! let biased = FakeJudge::always(Winner::A);
//! assert_eq!(biased.judge_one(pair)?.winner, Winner::A);
//! assert_eq!(BothOrders::new(biased).judge_one(pair)?.winner, Winner::Tie);
//! # Ok::<(), opening_judge::JudgeError>(())
//! ```

mod async_judge;
mod both_orders;
mod capacity;
mod cascade;
mod combining;
mod error;
mod fake;
mod function;
mod generator;
mod identity;
mod judge;
mod judgement;
mod official;
mod panel;
mod parallel;
mod pointwise;
mod price;
mod prompt;
mod queue;
mod random;
pub mod reward;
mod scorer;
mod scorer_judge;
mod spec;
mod stop;
mod usage;
mod view;
mod wrapping;

pub use async_judge::AsyncJudge;
pub use both_orders::BothOrders;
pub use capacity::Capacity;
pub use cascade::{Cascade, Threshold};
pub use error::{ErrorKind, JudgeError};
pub use fake::FakeJudge;
pub use function::{FnJudge, FnScorer};
pub use generator::{Drawing, Generator, Script, ScriptStep, Stage};
pub use identity::Identity;
pub use judge::{Judge, Pair};
pub use judgement::Judgement;
pub use official::{Official, Standing};
pub use panel::Panel;
pub use parallel::{judge_all, score_all};
pub use pointwise::Pointwise;
pub use price::Price;
pub use prompt::{Part, Prompt};
pub use queue::QueueStats;
pub use random::RandomJudge;
#[expect(deprecated)]
pub use scorer::Marks;
pub use scorer::{AnswerScores, Scorer, Submission};
pub use scorer_judge::ScorerJudge;
pub use spec::{JudgeOptions, JudgeSpec};
pub use stop::{Stop, Stoppable};
pub use usage::Usage;
pub use view::{ImagesOnly, Only, TextOnly};

#[cfg(feature = "openai")]
pub mod hosted;
#[cfg(feature = "onnx")]
pub mod local;

/// For the other `opening` crates, which depend on this exact version. It may change in any
/// release.
#[doc(hidden)]
pub mod internal {
    /// What fitting the built-in judge needs.
    #[cfg(feature = "onnx")]
    pub mod builtin {
        pub use crate::local::builtin::encoders::{EmbeddedText, Encoders};
        pub use crate::local::builtin::v2::counts::phrase as count_phrase;
        pub use crate::local::builtin::v2::detectors::{Class, Detector, Detectors};
        pub use crate::local::builtin::v2::head::ScoreHead;
        pub use crate::local::builtin::v2::signals::{BuiltIn, Direction, all as signals};
        pub use crate::local::builtin::v2::splitting::sentences;
    }
    pub use crate::both_orders::average_orders;
    #[cfg(feature = "onnx")]
    pub use crate::local::trained::{Features, Head, Pictured, dot};
    pub use crate::parallel::in_batches;
}
