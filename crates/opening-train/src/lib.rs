//! Training data and a trainable judge for the OpenING benchmark.
//!
//! A [`Corpus`] is a benchmark that keeps its test split out of training. Votes and
//! reference-augmented answers on it become [`Pairs`], which [`export`] writes for other trainers
//! and [`train`] fits a judge to.
//!
//! ```
//! use opening_data::{Battle, Benchmark, Outputs, Verdict, Winner};
//! use opening_judge::Prompt;
//! use opening_train::{Corpus, Pairs, Split, export};
//!
//! # let demo = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/demo");
//! # let folder = tempfile::tempdir()?;
//! let corpus = Corpus::new(Benchmark::read(demo.join("benchmark.jsonl"))?);
//! let votes = [Verdict::new(Battle::new("0101001", "careful", "hasty"), Winner::A)];
//! let mut pairs = Pairs::new(&corpus);
//! pairs.add_votes(&Outputs::open(demo.join("outputs"))?, &votes)?;
//!
//! let exported = export::judge(&pairs, &Split::NONE, &Prompt::default(), folder.path())?;
//! assert_eq!(exported.train, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod corpus;
mod error;
pub mod export;
mod fit;
mod pairs;
mod split;

pub use corpus::Corpus;
pub use error::{Error, Result};
pub use fit::{
    FitOptions, HeldOut, LossTerms, TrainOptions, TrainSummary, Trained, Variant, train,
};
pub use opening_exam::Kind;
pub use pairs::{Accounts, Example, Failure, LeftOut, Pairs, Source};
pub use split::{Split, SplitBy};
