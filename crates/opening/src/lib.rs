//! Evaluates models that answer with interleaved text and images, as in the OpenING benchmark
//! (Zhou et al., arXiv 2411.18499).
//!
//! An [`Evaluation`] takes questions, answers and a judge, and gives verdicts, a leaderboard and a
//! report.
//!
//! ```
//! use opening::judge::RandomJudge;
//! use opening::{Benchmark, Evaluation};
//!
//! let benchmark = Benchmark::from_prompts(["How do I brew tea?", "How do I boil an egg?"])?;
//! let done = Evaluation::new(&benchmark)
//!     .answers("mine", ["Steep it for three minutes.", "Simmer it for six minutes."])
//!     .answers("baseline", ["Ask someone.", "Boil it."])
//!     .judge(RandomJudge::new(1))
//!     .run()?;
//! assert_eq!(done.verdicts().len(), 2);
//! println!("{}", done.leaderboard());
//! # Ok::<(), opening::Error>(())
//! ```
//!
//! Its parts can be used alone. Data flows one way: [`data`] → battles from [`arena`] → verdicts
//! from a [`judge`] → figures from [`metrics`].
//!
//! | Feature | Adds |
//! |---|---|
//! | `image` | Decoding of images, `data::check`, and the `Exam` for judges |
//! | `onnx` | The local judges, in `judge::local`; the default judge is one of them |
//! | `openai` | The hosted judges, scorers and generators, in `judge::hosted` |
//! | `report` | The HTML report |
//! | `runs` | Runs that resume, and people's votes. It links SQLite, which fits in a program once |
//! | `train` | Training a judge, and exporting training data |

pub use opening_arena as arena;
pub use opening_data as data;
pub use opening_data::{Benchmark, Content, Image, Outputs, Question, Step, Winner};
pub use opening_display as display;
#[cfg(feature = "image")]
pub use opening_eval::exam::{self, Exam};
pub use opening_eval::{Error, Evaluated, EvaluatedScores, Evaluation, Printout, Result};
pub use opening_eval::{analysis, files, work};
pub use opening_judge as judge;
pub use opening_metrics as metrics;
pub use opening_run as run;
#[cfg(feature = "train")]
pub use opening_train as train;
#[cfg(feature = "report")]
pub use opening_web::{Error as ReportError, Report};
