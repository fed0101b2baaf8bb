//! The report and the served pages of the OpenING benchmark.
//!
//! A [`Report`] is a folder that opens from disk, and [`write_run_report`] makes a run's. With the
//! feature `serve`, the module `serve` has the voting and labelling pages, and `labels` turns what
//! was labelled into a benchmark. No page loads anything from the internet.
//!
//! ```
//! use opening_data::{Battle, Verdict, Winner, write_json};
//! use opening_web::Report;
//!
//! # let scratch = tempfile::tempdir()?;
//! # let (file, folder) = (scratch.path().join("verdicts.json"), scratch.path().join("report"));
//! write_json(&file, &[Verdict::new(Battle::new("0101001", "anole", "Emu2"), Winner::A)])?;
//! let mut report = Report::default();
//! report.add_verdicts(&file, Some("my judge"))?;
//! let page = report.write(&folder, &|_| {})?;
//! assert!(std::fs::read_to_string(page)?.contains("anole"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
#[cfg(feature = "serve")]
pub mod labels;
mod markdown;
mod report;
#[cfg(feature = "serve")]
pub mod serve;
mod shown;

pub use error::{Error, Result};
pub use report::{Report, write_run_report};
