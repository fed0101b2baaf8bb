//! From prompts and answers to verdicts, a leaderboard and a report, in one call.
//!
//! An [`Evaluation`] takes a benchmark, answers in memory or on disk, and a judge. The
//! [`analysis`] functions give the other figures of the `opening` command. Each result is a
//! [`Printout`]: tables, the notes that a reader needs with them, and the same figures as JSON.
//!
//! ```
//! use opening_data::Benchmark;
//! use opening_eval::Evaluation;
//! use opening_judge::FnJudge;
//!
//! let benchmark = Benchmark::from_prompts(["How do I brew tea?", "How do I boil an egg?"])?;
//! let length = |answer: &opening_data::Content| answer.steps[0].text.len();
//! let done = Evaluation::new(&benchmark)
//!     .answers("mine", ["Steep it for three minutes.", "Simmer it for six minutes."])
//!     .answers("baseline", ["Steep it.", "Boil it."])
//!     .judge(FnJudge::new("longer", |pair| length(pair.a).cmp(&length(pair.b))))
//!     .run()?;
//! assert_eq!(done.ranking()?.leaderboard.models[0].name, "mine");
//! println!("{}", done.leaderboard());
//! # Ok::<(), opening_eval::Error>(())
//! ```

pub mod analysis;
mod error;
mod evaluation;
#[cfg(feature = "image")]
pub mod exam;
pub mod files;
mod show;
pub mod work;
mod worker;

pub use error::{Error, Result};
pub use evaluation::{Evaluated, EvaluatedScores, Evaluation};
pub use opening_display::Printout;
