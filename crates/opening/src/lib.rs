//! Evaluates models that answer with interleaved text and images, as in the OpenING benchmark
//! (Zhou et al., arXiv 2411.18499).
//!
//! Data flows one way: [`data`] → battles from [`arena`] → verdicts from a [`judge`] → figures
//! from [`metrics`]. Resumable runs are in the separate crate `opening-run`, whose bundled SQLite
//! could clash with a harness's own.
//!
//! | Feature | Adds |
//! |---|---|
//! | `image` | Decoding of images, and `data::check` |
//! | `onnx` | The local judges, in `judge::local` |
//! | `openai` | The hosted judges, scorers and generators, in `judge::hosted` |
//!
//! ```
//! use opening::data::{Battle, Content};
//! use opening::judge::{Judge, Pair, RandomJudge};
//! use opening::metrics::{Bootstrap, leaderboard};
//!
//! let input = Content::text("How do I brew tea?");
//! let (a, b) = (Content::text("Steep it for three minutes."), Content::text("Ask someone."));
//!
//! let judge = RandomJudge::new(1);
//! let judgement = judge.judge_one(Pair::new(&input, &a, &b))?;
//! let verdict = judgement.into_verdict(Battle::new("1", "mine", "theirs"), &judge.identity().name);
//! assert_eq!(leaderboard(&[verdict], &Bootstrap::default()).models.len(), 2);
//! # Ok::<(), opening::judge::JudgeError>(())
//! ```

pub use opening_arena as arena;
pub use opening_data as data;
pub use opening_judge as judge;
pub use opening_metrics as metrics;
